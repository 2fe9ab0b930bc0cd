//! Reading and changing an inner joint or a Constraint.

use super::Cursor;
use crate::describe::Change;
use crate::error::{label, mismatch};
use crate::lower::constraint::check_strength;
use crate::lower::coordinate::Coordinates;
use crate::{Coordinate, Error, JointKind, Motor, PartRef, Result, Universe};
use glam::DVec3;
use s2core::sim::Axis;
use s2core::universe::{Item, JointRecord, Standing, Strength};
use s2math::Pose;
use s2utils::Key;
use smallvec::SmallVec;

views! {
    JointHandle;
    /// Reads a [`Joint`](crate::Joint). Its first end is on the parent.
    JointRef;
    /// Changes a [`Joint`](crate::Joint), and wakes its Object.
    JointMut
}

views! {
    ConstraintHandle;
    /// Reads a [`Constraint`](crate::Constraint).
    ConstraintRef;
    /// Changes a [`Constraint`](crate::Constraint), and wakes what it joins.
    ConstraintMut
}

/// One coordinate of a joint or Constraint, in radians or metres.
///
/// Efforts are in N·m or newtons, are means over the last step, and are positive where they drive
/// the coordinate up.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CoordinateState {
    /// As [`JointKind`] lists it.
    pub name: &'static str,
    /// Whether it is an angle.
    pub angular: bool,
    /// Its value.
    pub position: f64,
    /// Its rate.
    pub velocity: f64,
    /// Of its limits.
    pub limit_effort: f64,
    /// Of its spring and damper.
    pub spring_effort: f64,
    /// Of its motor, control or prescription.
    pub motor_effort: f64,
    /// Of its dry friction.
    pub friction_effort: f64,
    /// What acts on it, apart from a control.
    pub settings: Coordinate,
}

impl Universe {
    fn coordinate_settings(&self, joint: Key, index: usize) -> Coordinate {
        let settings = Coordinate::lift(&self.core.joint_axis(joint, index));
        let controlled = self.core.joints()[joint].controlled[index];
        Coordinate { motor: settings.motor.filter(|_| !controlled), ..settings }
    }

    fn coordinate_state(&self, joint: Key, index: usize) -> CoordinateState {
        let kind = &self.core.joints()[joint].law.coordinates()[index];
        let state = self.core.joint_coordinate(joint, index);
        CoordinateState {
            name: kind.name,
            angular: kind.angular,
            position: state.position,
            velocity: state.velocity,
            limit_effort: state.limit_effort,
            spring_effort: state.spring_effort,
            motor_effort: state.motor_effort,
            friction_effort: state.friction_effort,
            settings: self.coordinate_settings(joint, index),
        }
    }

    fn changed_axes(&self, joint: Key, change: &Change) -> Result<SmallVec<[Axis; 4]>> {
        let record = &self.core.joints()[joint];
        let kind = JointKind::lift(&record.law);
        let mut coordinates: Coordinates = (0..kind.coordinates().len())
            .map(|index| self.coordinate_settings(joint, index))
            .collect();
        change.apply(kind, &mut coordinates)?;
        let lower = |(index, coordinate): (usize, &Coordinate)| {
            let prescription = self.core.joint_axis(joint, index).prescription;
            let axis = Axis { prescription, ..coordinate.lower(kind, index)? };
            match (record.controlled[index], axis.motor) {
                (false, _) => Ok(axis),
                (true, None) => {
                    Ok(Axis { motor: self.core.joint_axis(joint, index).motor, ..axis })
                }
                (true, Some(_)) => Err(mismatch("a control drives it, so it takes no motor")),
            }
        };
        coordinates.iter().enumerate().map(lower).collect()
    }

    fn change_joint(&mut self, joint: Key, change: Change) -> Result<()> {
        let axes = self.changed_axes(joint, &change).map_err(|it| self.blame_joint(joint, it))?;
        for (index, axis) in axes.into_iter().enumerate() {
            self.core.set_joint_axis(joint, index, axis);
        }
        Ok(())
    }

    pub(crate) fn blame_joint(&self, joint: Key, error: Error) -> Error {
        let JointRecord { name, inner, sites, .. } = &self.core.joints()[joint];
        let error =
            error.within(label(if *inner { "joint" } else { "Constraint" }, name.as_deref()));
        match sites[1].part.or(sites[0].part) {
            Some(part) => self.blame(self.core.parts()[part].object, error),
            None => error,
        }
    }
}

macro_rules! joint_methods {
    ($($read:ident, $write:ident);+) => {$(
        impl<'a> $read<'a> {
            fn record(&self) -> &'a JointRecord {
                &self.universe.core.joints()[self.key]
            }

            /// Its name, which is empty if it has none.
            pub fn name(&self) -> &'a str {
                self.record().name.as_deref().unwrap_or_default()
            }

            /// The number attached to it.
            pub fn user_data(&self) -> u64 {
                self.record().user_data
            }

            /// What it leaves free.
            pub fn kind(&self) -> JointKind {
                JointKind::lift(&self.record().law)
            }

            /// The part that each end is on, or none for the world.
            pub fn parts(&self) -> [Option<PartRef<'a>>; 2] {
                self.record().pair().map(|site| site.part.map(|it| Cursor::at(self.universe, it)))
            }

            /// The frame of each end, in the world.
            pub fn frames(&self) -> [Pose; 2] {
                self.record().pair().map(|site| self.universe.core.site_state(&site).pose)
            }

            /// Whether it is being solved. It isn't while both ends are on one body or on a
            /// disabled Object, nor is a disabled or broken Constraint; then all but its positions
            /// read zero.
            pub fn is_active(&self) -> bool {
                self.record().is_live()
            }

            /// Whether its two bodies collide with each other.
            pub fn collides(&self) -> bool {
                self.universe.core.joint_collides(self.key)
            }

            /// All the force that it puts on its second end, in newtons along world axes, as a
            /// mean over the last step.
            pub fn force(&self) -> DVec3 {
                self.universe.core.joint_load(self.key).0
            }

            /// The same for the torque about the origin of that end, in N·m.
            pub fn torque(&self) -> DVec3 {
                self.universe.core.joint_load(self.key).1
            }

            /// Its coordinates, in the order in which [`JointKind`] lists them.
            pub fn coordinates(&self) -> impl ExactSizeIterator<Item = CoordinateState> + use<'a> {
                let Self { universe, key } = *self;
                let count = self.kind().coordinates().len();
                (0..count).map(move |index| universe.coordinate_state(key, index))
            }

            /// The coordinate of this name.
            pub fn coordinate(&self, name: &str) -> Result<CoordinateState> {
                let index = self.kind().index_of(name);
                let index = index.map_err(|error| self.universe.blame_joint(self.key, error))?;
                Ok(self.universe.coordinate_state(self.key, index))
            }

            /// The value of its first coordinate, in metres or radians, or zero if it has none.
            pub fn position(&self) -> f64 {
                self.coordinates().next().map_or(0.0, |state| state.position)
            }

            /// The rate of its first coordinate, in m/s or rad/s, or zero if it has none.
            pub fn velocity(&self) -> f64 {
                self.coordinates().next().map_or(0.0, |state| state.velocity)
            }
        }

        impl $write<'_> {
            /// Sets the least and greatest position of the first coordinate, in metres or radians.
            /// Either may be infinite.
            pub fn set_limits(&mut self, min: f64, max: f64) -> Result<()> {
                self.universe.change_joint(self.key, Change::Limits([min, max]))
            }

            /// Sets the greatest angle between a ball's two axes, in radians.
            pub fn set_swing_limit(&mut self, angle: f64) -> Result<()> {
                self.universe.change_joint(self.key, Change::SwingLimit(angle))
            }

            /// Sets the stiffness of the spring on each [main coordinate](JointKind), in N/m or
            /// N·m/rad.
            pub fn set_spring(&mut self, stiffness: f64) -> Result<()> {
                self.universe.change_joint(self.key, Change::Spring(stiffness))
            }

            /// Sets the damping on each [main coordinate](JointKind), in N·s/m or N·m·s/rad.
            pub fn set_damper(&mut self, damping: f64) -> Result<()> {
                self.universe.change_joint(self.key, Change::Damper(damping))
            }

            /// Sets where the spring of the first coordinate is slack, in metres or radians.
            pub fn set_rest(&mut self, position: f64) -> Result<()> {
                self.universe.change_joint(self.key, Change::Rest(position))
            }

            /// Sets the motor of the first coordinate, or takes it away with `None`.
            pub fn set_motor(&mut self, motor: impl Into<Option<Motor>>) -> Result<()> {
                self.universe.change_joint(self.key, Change::Motor(motor.into()))
            }

            /// Sets the effort of dry friction on each [main coordinate](JointKind), in newtons or
            /// N·m.
            pub fn set_friction(&mut self, effort: f64) -> Result<()> {
                self.universe.change_joint(self.key, Change::Friction(effort))
            }

            /// Sets the [armature](Coordinate::armature) of each [main coordinate](JointKind).
            pub fn set_armature(&mut self, inertia: f64) -> Result<()> {
                self.universe.change_joint(self.key, Change::Armature(inertia))
            }

            /// Replaces all settings of one coordinate.
            pub fn set_coordinate(&mut self, name: &str, settings: Coordinate) -> Result<()> {
                self.universe.change_joint(self.key, Change::Whole(name.into(), settings))
            }

            /// Sets whether its two bodies collide with each other.
            pub fn set_collide(&mut self, collide: bool) {
                self.universe.core.set_joint_collide(self.key, collide);
            }

            /// Replaces the number attached to it.
            pub fn set_user_data(&mut self, user_data: u64) {
                self.universe.core.set_user_data(Item::Joint(self.key), user_data);
            }
        }
    )+};
}

joint_methods!(JointRef, JointMut; ConstraintRef, ConstraintMut);

impl ConstraintRef<'_> {
    /// Whether it is meant to hold: it is neither disabled nor broken.
    pub fn is_enabled(&self) -> bool {
        self.record().standing == Standing::Enabled
    }

    /// Whether it has broken, and has not been enabled since.
    pub fn is_broken(&self) -> bool {
        self.record().standing == Standing::Broken
    }

    /// The force over which it breaks, in newtons. Infinite by default.
    pub fn breaks_at(&self) -> f64 {
        self.universe.core.strength(self.key).force
    }

    /// The torque over which it breaks, in N·m. Infinite by default.
    pub fn breaks_at_torque(&self) -> f64 {
        self.universe.core.strength(self.key).torque
    }
}

impl ConstraintMut<'_> {
    /// Switches it on or off. While off it keeps its settings, and its bodies collide as if it
    /// weren't there. Switching it on mends it if it broke, and pulls its ends back together.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.universe.core.set_constraint_enabled(self.key, enabled);
    }

    /// Sets the force over which it breaks, in newtons. May be infinite.
    pub fn set_breaks_at(&mut self, force: f64) -> Result<()> {
        self.set_strength(Strength { force, ..self.universe.core.strength(self.key) })
    }

    /// Sets the torque over which it breaks, in N·m. May be infinite.
    pub fn set_breaks_at_torque(&mut self, torque: f64) -> Result<()> {
        self.set_strength(Strength { torque, ..self.universe.core.strength(self.key) })
    }

    fn set_strength(&mut self, strength: Strength) -> Result<()> {
        let strength =
            check_strength(strength).map_err(|error| self.universe.blame_joint(self.key, error))?;
        self.universe.core.set_strength(self.key, strength);
        Ok(())
    }
}
