//! What Objects, parts and Connectors have in common: a frame that moves.

use crate::error::mismatch;
use crate::limits::{MAX_MAGNITUDE, MAX_SHAPES};
use crate::{Result, Shape, ShapeHandle, Universe, check};
use glam::DVec3;
use s2core::sim::{ColliderDef, Motion, Twist};
use s2core::universe::Mass;
use s2math::MassProperties;
use s2utils::Key;

/// The readers of a view that has `fn state(&self) -> PartState`.
macro_rules! motion_readers {
    () => {
        /// The position of its frame's origin in the world, in metres.
        #[inline]
        pub fn position(&self) -> DVec3 {
            self.pose().position
        }

        /// The orientation of its frame in the world.
        #[inline]
        pub fn rotation(&self) -> glam::DQuat {
            self.pose().rotation
        }

        /// The velocity of its frame's origin, in m/s along world axes.
        pub fn velocity(&self) -> DVec3 {
            self.state().twist.linear
        }

        /// The angular velocity of its frame, in rad/s about world axes.
        pub fn angular_velocity(&self) -> DVec3 {
            self.state().twist.angular
        }

        /// The velocity of the point of its frame that is now at this place in the world.
        pub fn velocity_at(&self, point: impl crate::IntoVec3) -> DVec3 {
            let state = self.state();
            state.twist.at(point.into_vec3() - state.pose.position)
        }
    };
}
pub(super) use motion_readers;

/// The writers of a view that has `part()`, `refuse(error)` and `place(pose, twist)`.
macro_rules! motion_writers {
    () => {
        /// Puts its frame at a pose in the world, at once and with the velocity that it has.
        pub fn set_pose(&mut self, pose: impl IntoPose) -> Result<()> {
            let pose = check::pose(pose.into_pose()).map_err(|error| self.refuse(error))?;
            self.place(Some(pose), None);
            Ok(())
        }

        /// Changes the position alone.
        pub fn set_position(&mut self, position: impl IntoVec3) -> Result<()> {
            self.set_pose((position, self.read().rotation()))
        }

        /// Changes the orientation alone.
        pub fn set_rotation(&mut self, rotation: impl IntoQuat) -> Result<()> {
            self.set_pose((self.read().position(), rotation))
        }

        /// Sets the velocity of its frame's origin, in m/s along world axes. Locked directions are
        /// left out.
        pub fn set_velocity(&mut self, velocity: impl IntoVec3) -> Result<()> {
            self.set_twist(velocity.into_vec3(), self.read().angular_velocity())
        }

        /// Sets the angular velocity about its frame's origin, in rad/s about world axes. Locked
        /// directions are left out.
        pub fn set_angular_velocity(&mut self, angular_velocity: impl IntoVec3) -> Result<()> {
            self.set_twist(self.read().velocity(), angular_velocity.into_vec3())
        }

        fn set_twist(&mut self, linear: DVec3, angular: DVec3) -> Result<()> {
            let twist = self.universe.check_twist(self.part(), linear, angular);
            let twist = twist.map_err(|error| self.refuse(error))?;
            self.place(None, Some(twist));
            Ok(())
        }

        /// Applies a force at the centre of mass of the part's body, in newtons along world axes.
        ///
        /// Forces and torques add up, and last for the next step alone. Like impulses, they do
        /// nothing to what isn't dynamic, or is disabled.
        pub fn apply_force(&mut self, force: impl IntoVec3) -> Result<()> {
            self.push(Push::Force, force.into_vec3(), DVec3::ZERO, None)
        }

        /// Applies a force at a point in the world, for the next step.
        pub fn apply_force_at(&mut self, force: impl IntoVec3, point: impl IntoVec3) -> Result<()> {
            self.push(Push::Force, force.into_vec3(), DVec3::ZERO, Some(point.into_vec3()))
        }

        /// Applies a torque for the next step, in N·m about world axes.
        pub fn apply_torque(&mut self, torque: impl IntoVec3) -> Result<()> {
            self.push(Push::Force, DVec3::ZERO, torque.into_vec3(), None)
        }

        /// Applies an impulse at the centre of mass of the part's body, in N·s along world axes.
        /// That body's velocity changes at once. So do those of all parts in a reduced Model; other
        /// joints and Constraints pass it on in the next step.
        pub fn apply_impulse(&mut self, impulse: impl IntoVec3) -> Result<()> {
            self.push(Push::Impulse, impulse.into_vec3(), DVec3::ZERO, None)
        }

        /// Applies an impulse at a point in the world.
        pub fn apply_impulse_at(
            &mut self,
            impulse: impl IntoVec3,
            point: impl IntoVec3,
        ) -> Result<()> {
            self.push(Push::Impulse, impulse.into_vec3(), DVec3::ZERO, Some(point.into_vec3()))
        }

        /// Applies an angular impulse, in N·m·s about world axes.
        pub fn apply_angular_impulse(&mut self, impulse: impl IntoVec3) -> Result<()> {
            self.push(Push::Impulse, DVec3::ZERO, impulse.into_vec3(), None)
        }

        fn push(
            &mut self,
            kind: Push,
            linear: DVec3,
            angular: DVec3,
            at: Option<DVec3>,
        ) -> Result<()> {
            let outcome = self.universe.push(self.part(), kind, [linear, angular], at);
            outcome.map_err(|error| self.refuse(error))
        }

        /// Sets the part's [mass](crate::Part::mass), in kilograms. Mass properties that were given
        /// in full keep their centre and are scaled. No point changes its velocity.
        pub fn set_mass(&mut self, mass: f64) -> Result<()> {
            check::amount("the mass", mass).map_err(|error| self.refuse(error))?;
            self.universe.scale_mass(self.part(), mass)
        }

        /// Sets the part's [mass properties](crate::Part::mass_properties), in its own frame.
        pub fn set_mass_properties(&mut self, properties: MassProperties) -> Result<()> {
            let properties =
                check::mass_properties(properties).map_err(|error| self.refuse(error))?;
            self.universe.set_mass(self.part(), Mass::Given(Box::new(properties)))
        }

        /// Adds a shape to the part. Its mass follows, unless that was given.
        pub fn add_shape(&mut self, shape: impl Into<Shape>) -> Result<ShapeHandle> {
            self.universe.add_shape(self.part(), &shape.into())
        }
    };
}
pub(super) use motion_writers;

#[derive(Clone, Copy)]
pub(super) enum Push {
    Force,
    Impulse,
}

impl Universe {
    pub(super) fn check_twist(&self, part: Key, linear: DVec3, angular: DVec3) -> Result<Twist> {
        check::velocity("the velocity", linear)?;
        check::velocity("the angular velocity", angular)?;
        let moves = (linear, angular) != (DVec3::ZERO, DVec3::ZERO);
        if moves && self.core.part_motion(part) == Motion::Static {
            return Err(mismatch("it is fixed to the world, and so can't have a velocity"));
        }
        Ok(Twist { linear, angular })
    }

    pub(super) fn push(
        &mut self,
        part: Key,
        kind: Push,
        [linear, angular]: [DVec3; 2],
        point: Option<DVec3>,
    ) -> Result<()> {
        let point = point.map(|point| check::position("the point", point)).transpose()?;
        match kind {
            Push::Force => {
                let force = check::vector("the force", linear, f64::MAX)?;
                let torque = check::vector("the torque", angular, f64::MAX)?;
                self.core.apply_force(part, force, torque, point);
            }
            Push::Impulse => {
                let linear = check::vector("the impulse", linear, MAX_MAGNITUDE)?;
                let angular = check::vector("the angular impulse", angular, MAX_MAGNITUDE)?;
                self.core.apply_impulse(part, linear, angular, point);
            }
        }
        Ok(())
    }

    pub(super) fn scale_mass(&mut self, part: Key, mass: f64) -> Result<()> {
        let scaled = match &self.core.parts()[part].mass {
            Mass::Given(old) if old.mass > 0.0 => {
                let new =
                    check::mass_properties(MassProperties { mass, ..old.scaled(mass / old.mass) });
                Mass::Given(Box::new(new.map_err(|error| self.blame_part(part, error))?))
            }
            _ => Mass::Total(mass),
        };
        self.set_mass(part, scaled)
    }

    pub(super) fn set_mass(&mut self, part: Key, mass: Mass) -> Result<()> {
        let object = self.core.parts()[part].object;
        self.core.set_mass(part, mass).map_err(|fault| self.unbuildable(object, fault))
    }

    pub(super) fn add_shape(&mut self, part: Key, shape: &Shape) -> Result<ShapeHandle> {
        let room = check::count("shapes", self.core.shapes().len() + 1, MAX_SHAPES);
        let def =
            room.and_then(|()| shape.lower()).map_err(|error| self.blame_part(part, error))?;
        let object = self.core.parts()[part].object;
        let key =
            self.core.add_shape(part, def).map_err(|fault| self.unbuildable(object, fault))?;
        Ok(ShapeHandle { lineage: self.lineage, key })
    }

    pub(super) fn edit_shapes(&mut self, part: Key, edit: impl Fn(&mut ColliderDef)) {
        for shape in self.core.parts()[part].shapes.clone() {
            self.core.edit_collider(shape, &edit);
        }
    }
}
