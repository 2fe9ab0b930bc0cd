//! Poses, as a position with a rotation and as matrices.

use super::rotations::RIGID;
use super::scalars::{double, for_each_precision, single};
use super::{ConversionError, RotationForm, Scalar, VectorForm};
use crate::Pose;
use glam::{
    Affine3, Affine3A, DAffine3, DMat3, DMat4, DVec3, DVec4, Mat3, Mat3A, Mat4, Vec3, Vec3A,
};
use nalgebra::{Isometry3, Matrix4, UnitQuaternion, Vector3};

/// A type that holds a rigid transform. An array is the position, then the quaternion `x, y, z, w`.
pub trait PoseForm: Copy {
    /// The same transform, with a rotation of unit length.
    fn to_pose(self) -> Result<Pose, ConversionError>;

    /// The nearest transform of this type to a pose whose rotation is of unit length.
    fn from_pose(pose: Pose) -> Self;
}

/// A pose in another form.
///
/// Its rotation is checked as by [`rotation`](super::rotation), and a 4 × 4 matrix is also refused
/// if it projects. Its position may be anything.
#[inline]
pub fn pose<To: PoseForm>(from: impl PoseForm) -> Result<To, ConversionError> {
    from.to_pose().map(To::from_pose)
}

impl<V: VectorForm, R: RotationForm> PoseForm for (V, R) {
    #[inline]
    fn to_pose(self) -> Result<Pose, ConversionError> {
        Ok(Pose::new(self.0.to_dvec3(), self.1.to_dquat()?))
    }

    #[inline]
    fn from_pose(pose: Pose) -> Self {
        (V::from_dvec3(pose.position), R::from_dquat(pose.rotation))
    }
}

impl PoseForm for Pose {
    #[inline]
    fn to_pose(self) -> Result<Pose, ConversionError> {
        (self.position, self.rotation).to_pose()
    }

    #[inline]
    fn from_pose(pose: Pose) -> Self {
        pose
    }
}

impl<S: Scalar> PoseForm for [S; 7] {
    #[inline]
    fn to_pose(self) -> Result<Pose, ConversionError> {
        let [x, y, z, rotation @ ..] = self;
        ([x, y, z], rotation).to_pose()
    }

    #[inline]
    fn from_pose(pose: Pose) -> Self {
        let ([x, y, z], [i, j, k, w]) = <([S; 3], [S; 4])>::from_pose(pose);
        [x, y, z, i, j, k, w]
    }
}

impl PoseForm for DMat4 {
    fn to_pose(self) -> Result<Pose, ConversionError> {
        if !self.row(3).abs_diff_eq(DVec4::W, RIGID) {
            return Err(ConversionError::NotRigid);
        }
        DAffine3::from_mat4(self).to_pose()
    }

    #[inline]
    fn from_pose(pose: Pose) -> Self {
        DAffine3::from_pose(pose).into()
    }
}

/// For a type with conversions to and from `$via`: those of its library, unless others are given.
macro_rules! by_way_of {
    ($via:ty: $form:ty) => {
        by_way_of!($via: $form, <$via>::from, <$via>::into);
    };
    ($via:ty: $form:ty, $to_via:expr, $from_via:expr) => {
        impl PoseForm for $form {
            #[inline]
            fn to_pose(self) -> Result<Pose, ConversionError> {
                $to_via(self).to_pose()
            }

            #[inline]
            fn from_pose(pose: Pose) -> Self {
                $from_via(<$via>::from_pose(pose))
            }
        }
    };
}

macro_rules! forms {
    ($scalar:ty, $glam:ident) => {
        by_way_of!($glam::Mat4: Matrix4<$scalar>);
        by_way_of!($glam::Mat4: mint::ColumnMatrix4<$scalar>);
        by_way_of!($glam::Mat4: mint::RowMatrix4<$scalar>);
        by_way_of!($glam::Mat4: [[$scalar; 4]; 4],
            |columns| $glam::Mat4::from_cols_array_2d(&columns),
            |matrix| $glam::Mat4::to_cols_array_2d(&matrix));
        by_way_of!((Vector3<$scalar>, UnitQuaternion<$scalar>): Isometry3<$scalar>,
            |it: Self| (it.translation.vector, it.rotation),
            |(at, rotation): (Vector3<$scalar>, _)| Self::from_parts(at.into(), rotation));
    };
}

macro_rules! affine {
    ($($form:ty: $vector:ty, $matrix:ty;)+) => {$(
        by_way_of!(($vector, $matrix): $form,
            |it: Self| (it.translation, it.matrix3),
            |(translation, matrix3)| Self { matrix3, translation });
    )+};
}

for_each_precision!(forms);
by_way_of!(DMat4: Mat4, |matrix| Mat4::as_dmat4(&matrix), |matrix| DMat4::as_mat4(&matrix));
affine! {
    Affine3: Vec3, Mat3;
    Affine3A: Vec3A, Mat3A;
    DAffine3: DVec3, DMat3;
}
