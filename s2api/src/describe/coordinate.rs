//! The settings that inner joints and Constraints share: limits, springs, motors and friction.

use super::Name;
use crate::{JointKind, Prescription, Softness};
use glam::DVec3;

/// What acts on one coordinate of a joint. By default, nothing.
///
/// Positions are in metres or radians, speeds per second, and efforts in newtons or N·m.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Coordinate {
    /// The least and greatest position. They may be equal or infinite, and a hinge's may be more
    /// than a turn apart.
    pub limits: Option<[f64; 2]>,
    /// Effort per unit of distance from `rest`.
    pub spring: f64,
    /// Effort per unit of speed.
    pub damper: f64,
    /// Where the spring is slack.
    pub rest: f64,
    /// What drives it.
    pub motor: Option<Motor>,
    /// The effort of dry friction.
    pub friction: f64,
    /// An inertia of the coordinate alone, in kg·m² or kg: that of a rotor, times the square of its
    /// gear ratio. It has kinetic energy, and no weight or momentum. On a ball's `twist`, `swing_y`
    /// and `swing_z`, it acts on the angular velocity about the first frame's X, Y and Z.
    pub armature: f64,
}

impl Coordinate {
    /// A coordinate on which nothing acts.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the least and greatest position.
    pub fn limits(self, min: f64, max: f64) -> Self {
        Self { limits: Some([min, max]), ..self }
    }

    /// Sets the stiffness of the spring.
    pub fn spring(self, stiffness: f64) -> Self {
        Self { spring: stiffness, ..self }
    }

    /// Sets the viscous damping.
    pub fn damper(self, damping: f64) -> Self {
        Self { damper: damping, ..self }
    }

    /// Sets where the spring is slack.
    pub fn rest(self, rest: f64) -> Self {
        Self { rest, ..self }
    }

    /// Sets the motor.
    pub fn motor(self, motor: Motor) -> Self {
        Self { motor: Some(motor), ..self }
    }

    /// Sets the effort of dry friction.
    pub fn friction(self, friction: f64) -> Self {
        Self { friction, ..self }
    }

    /// Sets the inertia of the coordinate alone.
    pub fn armature(self, armature: f64) -> Self {
        Self { armature, ..self }
    }
}

/// Drives a coordinate q with the effort
/// `feed_forward + stiffness·(position − q) + damping·(velocity − q̇)`, held within `±cap`.
///
/// Positions are in metres or radians, velocities per second, and efforts in newtons or N·m. It is
/// integrated implicitly, so high gains are stable.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motor {
    /// The position to reach.
    pub position: f64,
    /// The velocity to reach.
    pub velocity: f64,
    /// Effort per unit of error in position.
    pub stiffness: f64,
    /// Effort per unit of error in velocity. If infinite, the motor uses whatever effort it takes.
    pub damping: f64,
    /// Effort added whatever the errors.
    pub feed_forward: f64,
    /// The most effort, either way. May be infinite.
    pub cap: f64,
}

impl Motor {
    /// A constant effort.
    pub const fn effort(effort: f64) -> Self {
        Self::servo(0.0, 0.0, 0.0).feed_forward(effort)
    }

    /// Holds a velocity, with an effort of at most `cap`.
    pub const fn velocity(velocity: f64, cap: f64) -> Self {
        Self::servo(0.0, 0.0, f64::INFINITY).target_velocity(velocity).cap(cap)
    }

    /// Pulls towards a position.
    pub const fn servo(position: f64, stiffness: f64, damping: f64) -> Self {
        Self { position, velocity: 0.0, stiffness, damping, feed_forward: 0.0, cap: f64::INFINITY }
    }

    /// Sets the velocity that the damping pulls towards.
    pub const fn target_velocity(self, velocity: f64) -> Self {
        Self { velocity, ..self }
    }

    /// Sets the effort added whatever the errors.
    pub const fn feed_forward(self, feed_forward: f64) -> Self {
        Self { feed_forward, ..self }
    }

    /// Sets the most effort.
    pub const fn cap(self, cap: f64) -> Self {
        Self { cap, ..self }
    }
}

/// One call of a builder or setter, kept until it can be checked against the kind of joint.
#[derive(Clone, Debug)]
pub(crate) enum Change {
    Limits([f64; 2]),
    SwingLimit(f64),
    Spring(f64),
    Damper(f64),
    Rest(f64),
    Motor(Option<Motor>),
    Friction(f64),
    Armature(f64),
    Whole(Name, Coordinate),
    /// Changes no coordinate, but only a wheel may have it.
    Steered,
}

#[derive(Clone, Debug)]
pub(crate) struct JointSettings {
    pub(crate) kind: JointKind,
    pub(crate) name: Option<Name>,
    pub(crate) second_axis: Option<DVec3>,
    /// Of a screw.
    pub(crate) lead: f64,
    pub(crate) changes: Vec<Change>,
    pub(crate) collide: bool,
    /// Of a Constraint.
    pub(crate) softness: Softness,
    /// Of a Constraint.
    pub(crate) prescriptions: Vec<(Name, Prescription)>,
    pub(crate) user_data: u64,
}

impl JointSettings {
    pub(super) fn new(kind: JointKind) -> Self {
        Self {
            kind,
            name: None,
            second_axis: None,
            lead: 0.0,
            changes: Vec::new(),
            collide: false,
            softness: Softness::new(),
            prescriptions: Vec::new(),
            user_data: 0,
        }
    }
}

/// The builders of a type that has `settings: JointSettings`.
macro_rules! joint_builders {
    () => {
        fn with(mut self, change: Change) -> Self {
            self.settings.changes.push(change);
            self
        }

        /// Sets the direction of Y, given like the [`axis`](Self::axis) and square to it: a wheel's
        /// suspension, or a universal joint's second pivot. By default it is where the shortest
        /// turn from X to the axis takes Y.
        pub fn second_axis(mut self, direction: impl IntoVec3) -> Self {
            self.settings.second_axis = Some(direction.into_vec3());
            self
        }

        /// Lets a wheel turn about its suspension's axis too, in the coordinate `steer`.
        pub fn steered(mut self) -> Self {
            if self.settings.kind == JointKind::Wheel {
                self.settings.kind = JointKind::SteeredWheel;
            }
            self.with(Change::Steered)
        }

        /// Sets the least and greatest position of the first coordinate: for a ball, its twist.
        /// They may be equal or infinite, and a hinge's may be more than a turn apart.
        pub fn limits(self, min: f64, max: f64) -> Self {
            self.with(Change::Limits([min, max]))
        }

        /// Keeps a ball's two axes within this angle of each other, in radians.
        pub fn swing_limit(self, angle: f64) -> Self {
            self.with(Change::SwingLimit(angle))
        }

        /// Puts a spring on each [main coordinate](JointKind), in N/m or N·m/rad.
        pub fn spring(self, stiffness: f64) -> Self {
            self.with(Change::Spring(stiffness))
        }

        /// Puts a damper on each [main coordinate](JointKind), in N·s/m or N·m·s/rad.
        pub fn damper(self, damping: f64) -> Self {
            self.with(Change::Damper(damping))
        }

        /// Sets where the spring of the first coordinate is slack.
        pub fn rest(self, position: f64) -> Self {
            self.with(Change::Rest(position))
        }

        /// Puts a motor on the first coordinate.
        pub fn motor(self, motor: Motor) -> Self {
            self.with(Change::Motor(Some(motor)))
        }

        /// Puts dry friction on each [main coordinate](JointKind), in newtons or N·m.
        pub fn friction(self, effort: f64) -> Self {
            self.with(Change::Friction(effort))
        }

        /// Gives each [main coordinate](JointKind) an [inertia of its own](Coordinate::armature), in
        /// kg·m² or kg.
        pub fn armature(self, inertia: f64) -> Self {
            self.with(Change::Armature(inertia))
        }

        /// Replaces all settings of one coordinate. [`JointKind`] lists their names.
        pub fn coordinate(self, name: impl AsRef<str>, settings: Coordinate) -> Self {
            self.with(Change::Whole(name.as_ref().into(), settings))
        }

        /// Sets whether the two bodies collide with each other; they don't by default.
        pub fn collide(mut self, collide: bool) -> Self {
            self.settings.collide = collide;
            self
        }

        /// Attaches a number.
        pub fn user_data(mut self, user_data: u64) -> Self {
            self.settings.user_data = user_data;
            self
        }
    };
}
pub(super) use joint_builders;
