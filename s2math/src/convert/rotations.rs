//! Rotations, as quaternions and as matrices.

use super::scalars::{double, for_each_precision, single};
use super::{ConversionError, Scalar};
use glam::{DMat3, DQuat, DVec4, Mat3, Mat3A};
use nalgebra::{Matrix3, Quaternion, Rotation3, UnitQuaternion};

/// How far a matrix's entries may be from a rigid one's. Long products in `f32` stay within it.
pub(super) const RIGID: f64 = 1e-4;

/// A type that holds a rotation in three dimensions. An array is `[x, y, z, w]`.
pub trait RotationForm: Copy {
    /// The same rotation as a quaternion of unit length, in `f64`.
    fn to_dquat(self) -> Result<DQuat, ConversionError>;

    /// The nearest rotation of this type to a quaternion of unit length.
    fn from_dquat(rotation: DQuat) -> Self;
}

/// A rotation in another form.
///
/// A quaternion is normalised, and refused if it is zero or not finite. A matrix is refused if it
/// mirrors, or if it scales or shears by more than about 1e-4.
#[inline]
pub fn rotation<To: RotationForm>(from: impl RotationForm) -> Result<To, ConversionError> {
    from.to_dquat().map(To::from_dquat)
}

impl<S: Scalar> RotationForm for [S; 4] {
    #[inline]
    fn to_dquat(self) -> Result<DQuat, ConversionError> {
        let parts = DVec4::from(self.map(S::widen));
        // One of unit length keeps its bits, so that a round trip changes nothing.
        if (parts.length_squared() - 1.0).abs() < 1e-14 {
            return Ok(DQuat::from_vec4(parts));
        }
        // Dividing first keeps the squares from overflowing or vanishing.
        let unit = (parts / parts.abs().max_element()).try_normalize();
        unit.map(DQuat::from_vec4).ok_or(ConversionError::Quaternion(parts.into()))
    }

    #[inline]
    fn from_dquat(rotation: DQuat) -> Self {
        rotation.to_array().map(S::narrow)
    }
}

impl RotationForm for DMat3 {
    fn to_dquat(self) -> Result<DQuat, ConversionError> {
        let is_orthonormal = (self.transpose() * self).abs_diff_eq(Self::IDENTITY, 2.0 * RIGID);
        if !(is_orthonormal && self.determinant() > 0.0) {
            return Err(ConversionError::NotRigid);
        }
        DQuat::from_mat3(&self).to_dquat()
    }

    #[inline]
    fn from_dquat(rotation: DQuat) -> Self {
        Self::from_quat(rotation)
    }
}

/// For a type with conversions to and from `$via`: those of its library, unless others are given.
macro_rules! by_way_of {
    ($via:ty: $form:ty) => {
        by_way_of!($via: $form, <$via>::from, <$via>::into);
    };
    ($via:ty: $form:ty, $to_via:expr, $from_via:expr) => {
        impl RotationForm for $form {
            #[inline]
            fn to_dquat(self) -> Result<DQuat, ConversionError> {
                $to_via(self).to_dquat()
            }

            #[inline]
            fn from_dquat(rotation: DQuat) -> Self {
                $from_via(<$via>::from_dquat(rotation))
            }
        }
    };
}

macro_rules! forms {
    ($scalar:ty, $glam:ident) => {
        by_way_of!([$scalar; 4]: $glam::Quat, <[$scalar; 4]>::from, $glam::Quat::from_array);
        by_way_of!($glam::Quat: mint::Quaternion<$scalar>);
        by_way_of!($glam::Quat: Quaternion<$scalar>);
        by_way_of!($glam::Mat3: Matrix3<$scalar>);
        by_way_of!($glam::Mat3: mint::ColumnMatrix3<$scalar>);
        by_way_of!($glam::Mat3: mint::RowMatrix3<$scalar>);
        by_way_of!($glam::Mat3: [[$scalar; 3]; 3],
            |columns| $glam::Mat3::from_cols_array_2d(&columns),
            |matrix| $glam::Mat3::to_cols_array_2d(&matrix));
        by_way_of!(Quaternion<$scalar>: UnitQuaternion<$scalar>,
            UnitQuaternion::<$scalar>::into_inner, UnitQuaternion::new_unchecked);
        by_way_of!(Matrix3<$scalar>: Rotation3<$scalar>,
            Rotation3::<$scalar>::into_inner, Rotation3::from_matrix_unchecked);
    };
}

for_each_precision!(forms);
by_way_of!(DMat3: Mat3, |matrix| Mat3::as_dmat3(&matrix), |matrix| DMat3::as_mat3(&matrix));
by_way_of!(Mat3: Mat3A);
