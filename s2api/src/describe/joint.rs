//! How a part hangs from its parent.

use super::coordinate::joint_builders;
use super::{Change, JointSettings, Name};
use crate::{Coordinate, IntoPose, IntoQuat, IntoVec3, JointKind, Motor};
use glam::{DQuat, DVec3};
use s2math::Pose;

/// Hangs a part of an [`Object`](crate::Object) from its parent, and so places it.
///
/// Each constructor takes the parent's name and `at`, the joint's position or pose in the parent's
/// frame. With all coordinates zero the child's frame lies there too, unless
/// [`on_child`](Self::on_child) says otherwise. An `axis` is in the axes of `at`. Lengths are in
/// metres, and angles in radians.
///
/// ```
/// # use s2api::prelude::*;
/// let link = Part::new(Shape::capsule(DVec3::Y, 0.05, 0.4));
/// let elbow = Joint::hinge("upper", [0.0, -0.25, 0.0], DVec3::Z).on_child([0.0, 0.25, 0.0]);
/// let arm = Object::new("upper", &link).part("lower", &link, elbow.limits(0.0, 2.5).start(1.0));
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Joint {
    pub(crate) parent: Name,
    pub(crate) on_parent: Pose,
    pub(crate) on_child: Pose,
    pub(crate) axis: DVec3,
    pub(crate) start: Option<f64>,
    pub(crate) start_velocity: Option<f64>,
    pub(crate) start_rotation: Option<DQuat>,
    pub(crate) settings: JointSettings,
}

impl Joint {
    pub(crate) fn new(kind: JointKind, parent: &str, on_parent: Pose) -> Self {
        Self {
            parent: parent.into(),
            on_parent,
            on_child: Pose::IDENTITY,
            axis: DVec3::X,
            start: None,
            start_velocity: None,
            start_rotation: None,
            settings: JointSettings::new(kind),
        }
    }

    /// Lets the part turn about `axis`.
    pub fn hinge(parent: impl AsRef<str>, at: impl IntoPose, axis: impl IntoVec3) -> Self {
        Self::new(JointKind::Hinge, parent.as_ref(), at.into_pose()).axis(axis)
    }

    /// Lets the part slide along `axis`.
    pub fn slider(parent: impl AsRef<str>, at: impl IntoPose, axis: impl IntoVec3) -> Self {
        Self::new(JointKind::Slider, parent.as_ref(), at.into_pose()).axis(axis)
    }

    /// Lets the part turn every way. It twists about X unless given an [`axis`](Self::axis).
    pub fn ball(parent: impl AsRef<str>, at: impl IntoPose) -> Self {
        Self::new(JointKind::Ball, parent.as_ref(), at.into_pose())
    }

    /// Lets the part turn about `axis`, which is fixed in the parent, and about `second_axis`,
    /// which is fixed in the part. The two must be square to each other.
    pub fn universal(
        parent: impl AsRef<str>,
        at: impl IntoPose,
        axis: impl IntoVec3,
        second_axis: impl IntoVec3,
    ) -> Self {
        let joint = Self::new(JointKind::Universal, parent.as_ref(), at.into_pose());
        joint.axis(axis).second_axis(second_axis)
    }

    /// Lets the part slide across `normal`, and turn about it.
    pub fn planar(parent: impl AsRef<str>, at: impl IntoPose, normal: impl IntoVec3) -> Self {
        Self::new(JointKind::Planar, parent.as_ref(), at.into_pose()).axis(normal)
    }

    /// Lets the part slide along `axis`, and turn about it.
    pub fn cylindrical(parent: impl AsRef<str>, at: impl IntoPose, axis: impl IntoVec3) -> Self {
        Self::new(JointKind::Cylindrical, parent.as_ref(), at.into_pose()).axis(axis)
    }

    /// Lets the part turn about `axis`, and advance along it by `lead` metres a turn. A negative
    /// lead makes a left-handed thread.
    pub fn screw(
        parent: impl AsRef<str>,
        at: impl IntoPose,
        axis: impl IntoVec3,
        lead: f64,
    ) -> Self {
        let mut joint = Self::new(JointKind::Screw, parent.as_ref(), at.into_pose());
        joint.settings.lead = lead;
        joint.axis(axis)
    }

    /// Lets the part move every way, but for what is set on each [`coordinate`](Self::coordinate).
    /// Equal limits lock one.
    pub fn six_axis(parent: impl AsRef<str>, at: impl IntoPose) -> Self {
        Self::new(JointKind::SixAxis, parent.as_ref(), at.into_pose())
    }

    /// Lets the part ride up and down along Y and spin about X, unless given another
    /// [`second_axis`](Self::second_axis) and [`axis`](Self::axis). Its [`spring`](Self::spring),
    /// [`damper`](Self::damper) and [`limits`](Self::limits) are those of the suspension, and it
    /// may be [`steered`](Self::steered).
    pub fn wheel(parent: impl AsRef<str>, at: impl IntoPose) -> Self {
        Self::new(JointKind::Wheel, parent.as_ref(), at.into_pose())
    }

    /// Fixes the part to its parent. The two share a body, which costs nothing, and so the force
    /// between them reads zero.
    pub fn fixed(parent: impl AsRef<str>, at: impl IntoPose) -> Self {
        Self::new(JointKind::Fixed, parent.as_ref(), at.into_pose())
    }

    /// Names the joint. By default it has the name of its child.
    pub fn name(mut self, name: impl AsRef<str>) -> Self {
        self.settings.name = Some(name.as_ref().into());
        self
    }

    /// Sets the axis.
    pub fn axis(self, axis: impl IntoVec3) -> Self {
        Self { axis: axis.into_vec3(), ..self }
    }

    /// Sets the joint's position or pose in the child's frame.
    pub fn on_child(self, pose: impl IntoPose) -> Self {
        Self { on_child: pose.into_pose(), ..self }
    }

    /// Sets where the first coordinate starts. A hinge's angle may be beyond a whole turn.
    pub fn start(self, position: f64) -> Self {
        Self { start: Some(position), ..self }
    }

    /// Sets the rate at which the first coordinate starts.
    pub fn start_velocity(self, velocity: f64) -> Self {
        Self { start_velocity: Some(velocity), ..self }
    }

    /// Sets how a ball or a six-axis joint starts turned, in the axes of `at`, after any
    /// [`start`](Self::start) twist.
    pub fn start_rotation(self, rotation: impl IntoQuat) -> Self {
        Self { start_rotation: Some(rotation.into_quat()), ..self }
    }

    joint_builders!();
}
