//! Reading and changing an Object.

use super::Cursor;
use super::frame::{Push, motion_readers, motion_writers};
use crate::error::mismatch;
use crate::lower::object::check_settings;
use crate::{
    ConnectorRef, Contact, ControlRef, Error, IntoPose, IntoQuat, IntoVec3, JointRef,
    LevelOfDetail, Model, Motion, PartRef, Result, Shape, ShapeHandle, check,
};
use cold::{Aabb, Filter};
use glam::DVec3;
use s2core::model::PartState;
use s2core::sim::{Locks, Twist};
use s2core::universe::{Item, Mass, ObjectRecord, ObjectSettings};
use s2math::{MassProperties, Pose};
use s2utils::Key;

views! {
    ObjectHandle;
    /// Reads an [`Object`](crate::Object). Its frame is that of its root part.
    ObjectRef;
    /// Changes an [`Object`](crate::Object), and wakes what the change disturbs.
    ///
    /// A new pose or velocity is the root's, and the other parts keep theirs relative to it. Where
    /// a method speaks of "the part", that is the root.
    ObjectMut
}

impl<'a> ObjectRef<'a> {
    #[inline]
    fn record(&self) -> &'a ObjectRecord {
        &self.universe.core.objects()[self.key]
    }

    fn state(&self) -> PartState {
        self.universe.core.part_state(self.record().root)
    }

    /// Its name, which is empty if it was given none.
    #[inline]
    pub fn name(&self) -> &'a str {
        self.record().name.as_deref().unwrap_or_default()
    }

    /// The number attached to it.
    pub fn user_data(&self) -> u64 {
        self.record().user_data
    }

    /// The pose of its frame in the world.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.universe.core.part_pose(self.record().root)
    }

    motion_readers!();

    /// The mass of all its parts, in kilograms. [`ObjectMut::set_mass`] sets that of the root alone.
    pub fn mass(&self) -> f64 {
        self.parts().map(|part| part.mass()).sum()
    }

    /// The centre of that mass, in the world.
    pub fn center_of_mass(&self) -> DVec3 {
        self.universe.core.totals(self.key).center
    }

    /// Its linear momentum, in kg·m/s along world axes.
    pub fn momentum(&self) -> DVec3 {
        self.universe.core.totals(self.key).momentum
    }

    /// Its angular momentum about its centre of mass, in kg·m²/s about world axes.
    pub fn angular_momentum(&self) -> DVec3 {
        self.universe.core.totals(self.key).angular_momentum
    }

    /// Its kinetic energy, in joules.
    pub fn kinetic_energy(&self) -> f64 {
        self.universe.core.totals(self.key).kinetic_energy
    }

    /// The box around all its shapes in the world, if it has any.
    pub fn bounds(&self) -> Option<Aabb> {
        let shapes = self.parts().flat_map(|part| part.shapes());
        shapes.map(|shape| shape.bounds()).reduce(|all, next| all.union(&next))
    }

    /// The contacts of all its parts. One between two of them comes twice.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> + use<'a> {
        self.parts().flat_map(|part| part.contacts())
    }

    /// The sum of the contact forces on it, in newtons along world axes, as a mean over the last
    /// step.
    pub fn contact_force(&self) -> DVec3 {
        self.parts().map(|part| part.contact_force()).sum()
    }

    /// What moves it.
    #[inline]
    pub fn motion(&self) -> Motion {
        Motion::lift(self.record().settings.motion)
    }

    /// What stands for it while it is dynamic.
    pub fn model(&self) -> Model {
        Model::lift(self.record().settings.model)
    }

    /// The policy that chooses its Model, if it has one.
    pub fn level_of_detail(&self) -> Option<&'a LevelOfDetail> {
        self.universe.detail.policy(self.key)
    }

    /// Its degrees of freedom in its Model: the root's that aren't locked, and those of its joints
    /// that aren't frozen, less those that are prescribed. Constraints aren't counted, and what isn't
    /// dynamic has none. In the reduced Model, each [tie](crate::Object::tie) takes one away.
    pub fn dof(&self) -> usize {
        self.universe.core.degrees_of_freedom(self.key)
    }

    /// Whether its root is fixed to the world while it is dynamic.
    pub fn has_fixed_base(&self) -> bool {
        self.record().settings.fixed_base
    }

    /// Whether it takes part in steps and queries.
    #[inline]
    pub fn is_enabled(&self) -> bool {
        self.record().settings.enabled
    }

    /// Whether it has parts that could move, and all of them sleep.
    pub fn is_asleep(&self) -> bool {
        let mut moving = self.parts().filter(|part| part.motion() != Motion::Fixed).peekable();
        moving.peek().is_some() && moving.all(|part| part.is_asleep())
    }

    /// The rates at which its linear and angular velocity decay, in 1/s.
    pub fn damping(&self) -> (f64, f64) {
        (self.record().settings.linear_damping, self.record().settings.angular_damping)
    }

    /// What gravity is multiplied by.
    pub fn gravity_scale(&self) -> f64 {
        self.record().settings.gravity_scale
    }

    /// The world axes along which the root's body can't move.
    pub fn locked_translation(&self) -> [bool; 3] {
        self.record().settings.locks.translation
    }

    /// The world axes about which the root's body can't turn.
    pub fn locked_rotation(&self) -> [bool; 3] {
        self.record().settings.locks.rotation
    }

    /// Whether parts that no joint joins directly collide.
    pub fn has_self_collision(&self) -> bool {
        self.record().settings.self_collision
    }

    /// Whether its collisions are [continuous](crate::Object::continuous).
    pub fn is_continuous(&self) -> bool {
        self.record().settings.continuous
    }

    /// Whether it may sleep, where the Universe [allows](crate::Universe::allow_sleep) that.
    pub fn can_sleep(&self) -> bool {
        self.record().settings.can_sleep
    }

    /// Its first part.
    pub fn root(&self) -> PartRef<'a> {
        Cursor::at(self.universe, self.record().root)
    }

    /// Its parts, in the order of its description.
    #[inline]
    pub fn parts(&self) -> impl Iterator<Item = PartRef<'a>> + use<'a> {
        self.universe.views(self.record().parts())
    }

    /// The joint of each part after the root.
    pub fn joints(&self) -> impl Iterator<Item = JointRef<'a>> + use<'a> {
        self.universe.views(self.record().joints())
    }

    /// Its controls, in the order of its description.
    pub fn controls(&self) -> impl Iterator<Item = ControlRef<'a>> + use<'a> {
        self.universe.views(self.record().controls().iter().copied())
    }

    /// The Connectors on its parts.
    pub fn connectors(&self) -> impl Iterator<Item = ConnectorRef<'a>> + use<'a> {
        self.parts().flat_map(|part| part.connectors())
    }
}

impl ObjectMut<'_> {
    fn part(&self) -> Key {
        self.read().record().root
    }

    fn refuse(&self, error: Error) -> Error {
        self.universe.blame(self.key, error)
    }

    fn place(&mut self, pose: Option<Pose>, twist: Option<Twist>) {
        self.universe.core.move_object(self.key, pose, twist);
    }

    motion_writers!();

    /// Has a kinematic Object reach this pose at the end of the next step, pushing what is in its
    /// way, and then stop. For that step it overrides any velocity.
    pub fn set_target(&mut self, pose: impl IntoPose) -> Result<()> {
        let pose = check::pose(pose.into_pose()).map_err(|error| self.refuse(error))?;
        if self.read().motion() != Motion::Kinematic {
            return Err(self.refuse(mismatch("only a kinematic Object takes a target")));
        }
        self.universe.core.set_target(self.key, pose);
        Ok(())
    }

    /// Sets the friction of every shape of every part.
    pub fn set_friction(&mut self, friction: f64) -> Result<()> {
        check::coefficient("friction", friction).map_err(|error| self.refuse(error))?;
        for part in self.read().record().parts().collect::<Vec<_>>() {
            self.universe.edit_shapes(part, |collider| collider.material.friction = friction);
        }
        Ok(())
    }

    /// Sets the filter of every shape of every part.
    pub fn set_filter(&mut self, filter: Filter) {
        for part in self.read().record().parts().collect::<Vec<_>>() {
            self.universe.edit_shapes(part, |collider| collider.filter = filter);
        }
    }

    fn settings(&self) -> ObjectSettings {
        self.read().record().settings
    }

    fn rebuild(&mut self, settings: ObjectSettings) -> Result<()> {
        let outcome = self.universe.core.rebuild(self.key, settings);
        outcome.map_err(|fault| self.universe.unbuildable(self.key, fault))
    }

    /// Sets the policy that chooses its Model from the next step on. With `None`, it stays in the
    /// Model that it has.
    pub fn set_level_of_detail(&mut self, policy: impl Into<Option<LevelOfDetail>>) -> Result<()> {
        let policy = policy.into();
        policy.iter().try_for_each(|policy| self.universe.check_policy(self.key, policy))?;
        self.universe.detail.set_policy(self.key, policy);
        Ok(())
    }

    /// Changes what moves it. A fixed Object stops, and a kinematic one goes on as its root did.
    pub fn set_motion(&mut self, motion: Motion) -> Result<()> {
        self.rebuild(ObjectSettings { motion: motion.lower(), ..self.settings() })
    }

    /// Fixes its root to the world where it is now, or sets it free.
    pub fn set_fixed_base(&mut self, fixed_base: bool) -> Result<()> {
        self.rebuild(ObjectSettings { fixed_base, ..self.settings() })
    }

    /// Parks it in no System, out of steps and queries, or puts it back. Meanwhile it keeps its state,
    /// Model and handles, can be read and changed, and its Constraints wait.
    pub fn set_enabled(&mut self, enabled: bool) -> Result<()> {
        self.rebuild(ObjectSettings { enabled, ..self.settings() })
    }

    fn tune(&mut self, settings: ObjectSettings) {
        self.universe.core.tune(self.key, settings);
    }

    fn check_and_tune(&mut self, settings: ObjectSettings) -> Result<()> {
        self.tune(check_settings(settings).map_err(|error| self.refuse(error))?);
        Ok(())
    }

    /// Sets the rates at which its linear and angular velocity decay, in 1/s.
    pub fn set_damping(&mut self, linear: f64, angular: f64) -> Result<()> {
        let (linear_damping, angular_damping) = (linear, angular);
        self.check_and_tune(ObjectSettings { linear_damping, angular_damping, ..self.settings() })
    }

    /// Sets what gravity is multiplied by.
    pub fn set_gravity_scale(&mut self, gravity_scale: f64) -> Result<()> {
        self.check_and_tune(ObjectSettings { gravity_scale, ..self.settings() })
    }

    /// Sets the world axes along which the root's body can't move, and stops it along them.
    pub fn lock_translation(&mut self, axes: [bool; 3]) {
        let old = self.settings();
        self.tune(ObjectSettings { locks: Locks { translation: axes, ..old.locks }, ..old });
    }

    /// Sets the world axes about which the root's body can't turn, and stops it about them.
    pub fn lock_rotation(&mut self, axes: [bool; 3]) {
        let old = self.settings();
        self.tune(ObjectSettings { locks: Locks { rotation: axes, ..old.locks }, ..old });
    }

    /// Sets whether parts that no joint joins directly collide.
    pub fn set_self_collision(&mut self, self_collision: bool) {
        self.tune(ObjectSettings { self_collision, ..self.settings() });
    }

    /// Sets whether its collisions are [continuous](crate::Object::continuous).
    pub fn set_continuous(&mut self, continuous: bool) {
        self.tune(ObjectSettings { continuous, ..self.settings() });
    }

    /// Sets whether it may sleep.
    pub fn set_can_sleep(&mut self, can_sleep: bool) {
        self.tune(ObjectSettings { can_sleep, ..self.settings() });
    }

    /// Wakes it, and all that it touches or is joined to. On a fixed or a kinematic Object, that wakes
    /// what rests there, as a conveyor must when it starts.
    pub fn wake(&mut self) {
        self.universe.core.disturb(self.key);
    }

    /// Replaces the number attached to it.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.universe.core.set_user_data(Item::Object(self.key), user_data);
    }
}
