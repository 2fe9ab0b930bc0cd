//! Clips, stances and goals.

use super::{Host, Name};
use crate::{Anchor, IntoPose, IntoQuat, IntoVec3, Keyframes, PoseKeyframes};
use glam::DVec3;
use s2math::Pose;

/// The motion of any of an Object's joints, and of its root, for [`play`](crate::ObjectMut::play).
///
/// It goes by names, so one clip serves every Object that has them. Clones share the keys.
///
/// ```
/// # use s2api::prelude::*;
/// let lift = |angle| DQuat::from_rotation_z(angle);
/// let wave = Clip::new()
///     .rotation("shoulder", PoseKeyframes::cubic([(0.0, lift(0.0)), (0.5, lift(1.5))]))
///     .dof("elbow", Keyframes::cubic([(0.0, 0.3), (0.3, 1.2), (0.6, 0.3)]).looping())
///     .fade(0.2);
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Clip {
    pub(crate) channels: Vec<(Name, Channel)>,
    pub(crate) origin: Pose,
    pub(crate) start: f64,
    pub(crate) speed: f64,
    pub(crate) fade: f64,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Channel {
    Dof(Keyframes),
    Pose(PoseKeyframes),
    Rotation(PoseKeyframes),
}

impl Default for Clip {
    fn default() -> Self {
        Self::new()
    }
}

impl Clip {
    /// A clip that moves nothing yet.
    pub fn new() -> Self {
        Self { channels: Vec::new(), origin: Pose::IDENTITY, start: 0.0, speed: 1.0, fade: 0.0 }
    }

    fn with(mut self, name: &str, channel: Channel) -> Self {
        self.channels.push((name.into(), channel));
        self
    }

    /// Moves the [`Dof`](crate::Dof) of this name. Of three turns, those that get no keys are zero.
    pub fn dof(self, name: impl AsRef<str>, keys: Keyframes) -> Self {
        self.with(name.as_ref(), Channel::Dof(keys))
    }

    /// Moves the root part of this name in the world, or the second frame of a six-axis joint in
    /// its first.
    pub fn pose(self, name: impl AsRef<str>, keys: PoseKeyframes) -> Self {
        self.with(name.as_ref(), Channel::Pose(keys))
    }

    /// Turns one of those, or a ball joint, and takes no notice of the keys' positions.
    pub fn rotation(self, name: impl AsRef<str>, keys: PoseKeyframes) -> Self {
        self.with(name.as_ref(), Channel::Rotation(keys))
    }

    /// Sets the frame in the world that the root's [`pose`](Self::pose) or
    /// [`rotation`](Self::rotation) is in, so that a clip can be played anywhere.
    pub fn origin(self, pose: impl IntoPose) -> Self {
        Self { origin: pose.into_pose(), ..self }
    }

    /// Sets the time in its keys at which it starts, in seconds; zero by default.
    pub fn start(self, time: f64) -> Self {
        Self { start: time, ..self }
    }

    /// Sets how fast it is played; 1 by default. It may be zero or negative.
    pub fn speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// Has each joint go over to it from the motion that it has in this many seconds, and not in
    /// one step.
    pub fn fade(self, seconds: f64) -> Self {
        Self { fade: seconds, ..self }
    }
}

/// How firmly a joint or a root follows its animation, for
/// [`set_stance`](crate::ObjectMut::set_stance).
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Stance {
    /// The stiffness and the damping; none if it is kinematic.
    pub(crate) gains: Option<[f64; 2]>,
    pub(crate) cap: f64,
}

impl Stance {
    /// It follows exactly, whatever is in its way. That needs the direct Solver.
    pub fn kinematic() -> Self {
        Self { gains: None, cap: f64::INFINITY }
    }

    /// Each coordinate is pulled to its position and its velocity by a spring and a damper, in
    /// N/m and N·s/m, or N·m/rad and N·m·s/rad. It is stable at any gain.
    pub fn servo(stiffness: f64, damping: f64) -> Self {
        Self { gains: Some([stiffness, damping]), cap: f64::INFINITY }
    }

    /// It doesn't follow. The joint's own limits, springs, friction and motors still act.
    pub fn limp() -> Self {
        Self::servo(0.0, 0.0)
    }

    /// Sets the most effort of a servo on each coordinate, in newtons or N·m.
    pub fn cap(self, effort: f64) -> Self {
        Self { cap: effort, ..self }
    }
}

/// Where a part is to be, for [`reach`](crate::ObjectMut::reach): inverse kinematics at each step.
/// It is in metres, and in the world unless it is [`relative_to`](Self::relative_to) something.
///
/// ```
/// # use s2api::prelude::*;
/// # fn pick(carton: ObjectHandle) {
/// let above = Goal::position([0.0, 0.3, 0.0]).relative_to(carton).up_to("shoulder").fade(0.5);
/// # }
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Goal {
    pub(crate) place: Place,
    /// Whether the position counts, and the rotation.
    pub(crate) counts: [bool; 2],
    pub(crate) point: DVec3,
    pub(crate) frame: Host,
    pub(crate) top: Option<Name>,
    pub(crate) fade: f64,
}

#[derive(Clone, Debug)]
pub(crate) enum Place {
    Still(Pose),
    Path(PoseKeyframes),
}

impl Goal {
    fn new(place: Place, counts: [bool; 2]) -> Self {
        Self { place, counts, point: DVec3::ZERO, frame: Host::World, top: None, fade: 0.0 }
    }

    /// Puts the part's origin at a position, turned any way.
    pub fn position(position: impl IntoVec3) -> Self {
        Self::pose(position.into_vec3()).any_rotation()
    }

    /// Gives the part an orientation, anywhere.
    pub fn rotation(rotation: impl IntoQuat) -> Self {
        Self::new(Place::Still(Pose::from_rotation(rotation.into_quat())), [false, true])
    }

    /// Gives the part both.
    pub fn pose(pose: impl IntoPose) -> Self {
        Self::new(Place::Still(pose.into_pose()), [true; 2])
    }

    /// Takes the part through these poses. Time zero is when the goal is given.
    pub fn path(keys: PoseKeyframes) -> Self {
        Self::new(Place::Path(keys), [true; 2])
    }

    /// Lets the part turn any way.
    pub fn any_rotation(self) -> Self {
        Self { counts: [self.counts[0], false], ..self }
    }

    /// Has this point of the part's frame go to the position, in place of its origin.
    pub fn point(self, point: impl IntoVec3) -> Self {
        Self { point: point.into_vec3(), ..self }
    }

    /// Puts the goal in the frame of a part or an Object, with which it moves. A name is that of a
    /// part of the same Object. If that is removed, the joints are no longer moved for the goal.
    pub fn relative_to(self, anchor: impl Into<Anchor>) -> Self {
        Self { frame: anchor.into().0, ..self }
    }

    /// Moves no joint nearer to the root than this one. By default, all between the part and the
    /// root may move.
    pub fn up_to(self, joint: impl AsRef<str>) -> Self {
        Self { top: Some(joint.as_ref().into()), ..self }
    }

    /// Has the joints go over to it from the motion that they have in this many seconds, and not
    /// in one step.
    pub fn fade(self, seconds: f64) -> Self {
        Self { fade: seconds, ..self }
    }
}
