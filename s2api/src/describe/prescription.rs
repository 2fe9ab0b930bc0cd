//! Motion that is given, and not found from forces.

use crate::{Constraint, Keyframes, Object};

/// The motion of one [`Dof`](crate::Dof) of an Object, or of one coordinate of a Constraint. The
/// rest stay dynamic, and feel the effort that it takes.
///
/// It is exact, whatever is in its way, unless it has a [`cap`](Self::cap). It stands in for any
/// motor or control on its coordinate. While a Model freezes the coordinate, or the Object is
/// disabled, it waits and its clock stands still; it then eases in again, over a quarter of a
/// second at least.
///
/// ```
/// # use s2api::prelude::*;
/// let sweep = Keyframes::cubic([(0.0, 0.0), (2.0, 1.5), (4.0, 0.0)]).looping();
/// let tank = Object::new("hull", Shape::cuboid([3.0, 1.0, 5.0]))
///     .part("turret", Shape::cube(1.5), Joint::hinge("hull", [0.0, 1.3, 0.0], DVec3::Y))
///     .prescribe("turret", Prescription::curve(sweep))
///     .prescribe("hull.z", Prescription::velocity(2.0).cap(50e3));
/// ```
///
/// # Turns
/// The velocity of a `turn_x`, `turn_y` or `turn_z` is the angular velocity about that axis. For
/// positions, the rotation is taken as a twist about one axis, which counts whole turns, and then
/// a tilt of that axis, whose rotation vector gives the other two turns. The twist is:
///
/// 1. the turn whose position goes past [`MAX_TILT`](crate::limits::MAX_TILT), as only one may;
/// 2. or else the only one that has a position, or the only one that has none;
/// 3. or else `turn_y`.
///
/// So `turn_y` alone sets a heading and leaves the Object free to tip, and `turn_x` and `turn_z`
/// at zero keep it upright at any heading. While it turns about one axis alone, each is the
/// coordinate that the `Dof` reads.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Prescription {
    pub(crate) aim: Aim,
    pub(crate) cap: f64,
    pub(crate) ease: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Aim {
    Position(f64),
    Velocity(f64),
    Curve(Keyframes),
}

impl Prescription {
    fn new(aim: Aim) -> Self {
        Self { aim, cap: f64::INFINITY, ease: 0.0 }
    }

    /// Reaches a position at the end of the next step, and stays there. In metres or radians.
    pub fn position(position: f64) -> Self {
        Self::new(Aim::Position(position))
    }

    /// Moves at a velocity, in m/s or rad/s.
    pub fn velocity(velocity: f64) -> Self {
        Self::new(Aim::Velocity(velocity))
    }

    /// Follows positions in time. Time zero is when the prescription is given.
    pub fn curve(positions: Keyframes) -> Self {
        Self::new(Aim::Curve(positions))
    }

    /// Makes it yielding: it uses at most this effort, in newtons or N·m, and contacts and limits
    /// win over it. One that is exact ignores its coordinate's limits.
    pub fn cap(self, effort: f64) -> Self {
        Self { cap: effort, ..self }
    }

    /// Has it take over smoothly from the motion that it finds, in this many seconds. By default it
    /// does so within one step.
    pub fn ease(self, seconds: f64) -> Self {
        Self { ease: seconds, ..self }
    }
}

impl Object {
    /// Prescribes the motion of the [`Dof`](crate::Dof) of this name, or of `joint.coordinate`.
    /// Those of the root can be prescribed on a kinematic Object too.
    pub fn prescribe(mut self, dof: impl AsRef<str>, prescription: Prescription) -> Self {
        self.prescriptions.push((dof.as_ref().into(), prescription));
        self
    }
}

impl Constraint {
    /// Prescribes the motion of a coordinate. [`JointKind`](crate::JointKind) lists their names.
    pub fn prescribe(mut self, coordinate: impl AsRef<str>, prescription: Prescription) -> Self {
        self.settings.prescriptions.push((coordinate.as_ref().into(), prescription));
        self
    }
}
