//! Vectors and points in three dimensions.

use super::Scalar;
use super::scalars::{double, for_each_precision, single};
use glam::{DVec3, Vec3A};

/// A type that holds a vector or a point in three dimensions.
pub trait VectorForm: Copy {
    /// The same vector as glam's, in `f64`.
    fn to_dvec3(self) -> DVec3;

    /// The nearest vector of this type.
    fn from_dvec3(vector: DVec3) -> Self;
}

/// A vector or a point in another form. For other sizes, use [`matrix`](super::matrix).
#[inline]
pub fn vector<To: VectorForm>(from: impl VectorForm) -> To {
    To::from_dvec3(from.to_dvec3())
}

impl<S: Scalar> VectorForm for [S; 3] {
    #[inline]
    fn to_dvec3(self) -> DVec3 {
        self.map(S::widen).into()
    }

    #[inline]
    fn from_dvec3(vector: DVec3) -> Self {
        vector.to_array().map(S::narrow)
    }
}

/// For types that their libraries convert to and from `$via`.
macro_rules! by_way_of {
    ($via:ty: $($form:ty),+) => {$(
        impl VectorForm for $form {
            #[inline]
            fn to_dvec3(self) -> DVec3 {
                <$via>::from(self).to_dvec3()
            }

            #[inline]
            fn from_dvec3(vector: DVec3) -> Self {
                <$via>::from_dvec3(vector).into()
            }
        }
    )+};
}

macro_rules! forms {
    ($scalar:ty, $glam:ident) => {
        by_way_of!([$scalar; 3]: $glam::Vec3);
        by_way_of!($glam::Vec3: nalgebra::Vector3<$scalar>, nalgebra::Point3<$scalar>);
        by_way_of!($glam::Vec3: mint::Vector3<$scalar>, mint::Point3<$scalar>);
    };
}

for_each_precision!(forms);
by_way_of!([f32; 3]: Vec3A);
