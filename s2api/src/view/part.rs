//! Reading and changing a part.

use super::Cursor;
use super::frame::{Push, motion_readers, motion_writers};
use crate::lower::object::ROOT_NAME;
use crate::{
    ConnectorRef, Contact, Error, IntoPose, IntoQuat, IntoVec3, Motion, ObjectRef, Result, Shape,
    ShapeHandle, ShapeRef, check,
};
use glam::DVec3;
use s2core::model::PartState;
use s2core::sim::Twist;
use s2core::universe::{Item, Mass, PartRecord};
use s2math::{MassProperties, Pose};
use s2utils::Key;

views! {
    PartHandle;
    /// Reads a [`Part`](crate::Part).
    PartRef;
    /// Changes a [`Part`](crate::Part), and wakes what the change disturbs.
    ///
    /// The parts that share its body follow a new pose or velocity. If that opens joints, the next
    /// steps close them. In a reduced Model all that hangs from it follows too, and its own joint is
    /// closed at once, as in a switch. [`ObjectMut::set_part_poses`](crate::ObjectMut::set_part_poses)
    /// moves all parts together, and can refuse what their joints don't allow.
    PartMut
}

impl<'a> PartRef<'a> {
    #[inline]
    fn record(&self) -> &'a PartRecord {
        &self.universe.core.parts()[self.key]
    }

    fn state(&self) -> PartState {
        self.universe.core.part_state(self.key)
    }

    /// The Object that it belongs to.
    pub fn object(&self) -> ObjectRef<'a> {
        Cursor::at(self.universe, self.record().object)
    }

    /// Its name. A root that was given none is `root`.
    #[inline]
    pub fn name(&self) -> &'a str {
        self.record().name.as_deref().unwrap_or(ROOT_NAME)
    }

    /// The number attached to it.
    pub fn user_data(&self) -> u64 {
        self.record().user_data
    }

    /// The pose of its frame in the world.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.universe.core.part_pose(self.key)
    }

    motion_readers!();

    /// Its mass, in kilograms.
    pub fn mass(&self) -> f64 {
        self.mass_properties().mass
    }

    /// Its mass, centre of mass and inertia, in its own frame.
    pub fn mass_properties(&self) -> MassProperties {
        self.universe.core.part_mass(self.key)
    }

    /// Its centre of mass, in the world.
    pub fn center_of_mass(&self) -> DVec3 {
        self.pose().transform_point(self.mass_properties().center)
    }

    /// What moves it: as for its Object, but that the parts on a fixed base are fixed.
    pub fn motion(&self) -> Motion {
        Motion::lift(self.universe.core.part_motion(self.key))
    }

    /// Whether it could move, but sleeps.
    pub fn is_asleep(&self) -> bool {
        self.universe.core.is_asleep(self.key)
    }

    /// The solver that took it in the last step, if it is dynamic and awake.
    pub fn solver(&self) -> Option<crate::Solver> {
        self.universe.core.solver_of(self.key).map(crate::Solver::lift)
    }

    /// The contacts of its shapes, which may be on either side of each.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> + use<'a> {
        self.shapes().flat_map(|shape| shape.contacts())
    }

    /// The sum of the contact forces on it, in newtons along world axes, as a mean over the last
    /// step.
    pub fn contact_force(&self) -> DVec3 {
        self.universe.core.contact_force(self.key)
    }

    /// Its shapes, in the order in which they were added.
    #[inline]
    pub fn shapes(&self) -> impl Iterator<Item = ShapeRef<'a>> + use<'a> {
        self.universe.views(self.record().shapes.iter().copied())
    }

    /// The part that has its solid shapes and their contacts, and a share of its mass, if it is
    /// [deformable](crate::Part::deformable). That of `wheel` is named `wheel.skin`, and comes after
    /// the parts of the description.
    pub fn skin(&self) -> Option<PartRef<'a>> {
        Some(Cursor::at(self.universe, self.universe.core.skin(self.key)?))
    }

    /// The pose of its skin in its own frame. Without one, that is the identity.
    pub fn deformation(&self) -> Pose {
        self.skin().map_or(Pose::IDENTITY, |skin| self.pose().inverse_mul(&skin.pose()))
    }

    /// The Connectors on it.
    pub fn connectors(&self) -> impl Iterator<Item = ConnectorRef<'a>> + use<'a> {
        self.universe.views(self.record().connectors().iter().copied())
    }
}

impl PartMut<'_> {
    fn part(&self) -> Key {
        self.key
    }

    fn refuse(&self, error: Error) -> Error {
        self.universe.blame_part(self.key, error)
    }

    fn place(&mut self, pose: Option<Pose>, twist: Option<Twist>) {
        self.universe.core.move_part(self.key, pose, twist);
    }

    motion_writers!();

    /// Drops a mass that was given, for that which follows from the density of its shapes.
    pub fn set_mass_from_shapes(&mut self) -> Result<()> {
        self.universe.set_mass(self.key, Mass::FromShapes)
    }

    /// Sets the friction of each of its shapes.
    pub fn set_friction(&mut self, friction: f64) -> Result<()> {
        check::coefficient("friction", friction).map_err(|error| self.refuse(error))?;
        self.universe.edit_shapes(self.key, |collider| collider.material.friction = friction);
        Ok(())
    }

    /// Replaces the number attached to it.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.universe.core.set_user_data(Item::Part(self.key), user_data);
    }
}
