//! The forms in which the API takes vectors, rotations and poses.

use glam::{DQuat, DVec3, Quat, Vec3, Vec3A};
use s2math::Pose;

/// A vector or point: a glam vector or an array, of `f32` or `f64`, or a reference to one.
pub trait IntoVec3 {
    /// The same vector in `f64`.
    fn into_vec3(self) -> DVec3;
}

/// A rotation: a glam quaternion or an array `[x, y, z, w]`, of `f32` or `f64`.
///
/// The call that takes it normalises it, and refuses one that is zero or not finite.
pub trait IntoQuat {
    /// The same quaternion in `f64`.
    fn into_quat(self) -> DQuat;
}

/// A pose: a [`Pose`], a position alone, a rotation alone, or a tuple of the two.
pub trait IntoPose {
    /// The pose, with the identity for what was left out.
    fn into_pose(self) -> Pose;
}

macro_rules! conversions {
    ($trait:ident::$method:ident -> $target:ty, $pose:path; $($source:ty => $convert:expr),+) => {$(
        impl $trait for $source {
            #[inline]
            fn $method(self) -> $target {
                $convert(self)
            }
        }

        impl IntoPose for $source {
            #[inline]
            fn into_pose(self) -> Pose {
                $pose(self.$method())
            }
        }
    )+};
}

conversions! {
    IntoVec3::into_vec3 -> DVec3, Pose::from_position;
    DVec3 => DVec3::from,
    Vec3 => DVec3::from,
    Vec3A => |vector: Vec3A| vector.as_dvec3(),
    [f64; 3] => DVec3::from_array,
    [f32; 3] => |array| Vec3::from_array(array).as_dvec3()
}

conversions! {
    IntoQuat::into_quat -> DQuat, Pose::from_rotation;
    DQuat => DQuat::from,
    Quat => Quat::as_dquat,
    [f64; 4] => DQuat::from_array,
    [f32; 4] => |array| Quat::from_array(array).as_dquat()
}

/// So that a list of points can be lent.
impl<V: IntoVec3 + Copy> IntoVec3 for &V {
    #[inline]
    fn into_vec3(self) -> DVec3 {
        (*self).into_vec3()
    }
}

impl IntoPose for Pose {
    #[inline]
    fn into_pose(self) -> Pose {
        self
    }
}

impl<V: IntoVec3, Q: IntoQuat> IntoPose for (V, Q) {
    #[inline]
    fn into_pose(self) -> Pose {
        Pose::new(self.0.into_vec3(), self.1.into_quat())
    }
}
