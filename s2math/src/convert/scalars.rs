//! The two precisions.

use super::{RotationForm, VectorForm};
use glam::{DQuat, DVec3, Quat, Vec3};
use std::fmt::Debug;

/// `f32` or `f64`, with the glam types of that precision. No other type can implement it.
pub trait Scalar: Copy + Debug + Default + PartialOrd + Send + Sync + Sealed + 'static {
    /// [`Vec3`] or [`DVec3`].
    type Vec3: VectorForm + Debug + Default + PartialEq + Send + Sync;
    /// [`Quat`] or [`DQuat`].
    type Quat: RotationForm + Debug + Default + PartialEq + Send + Sync;

    /// The same number, exactly.
    fn widen(self) -> f64;

    /// The nearest number of this precision.
    fn narrow(value: f64) -> Self;
}

pub trait Sealed {}

impl Sealed for f32 {}
impl Sealed for f64 {}

impl Scalar for f32 {
    type Vec3 = Vec3;
    type Quat = Quat;

    #[inline]
    fn widen(self) -> f64 {
        self.into()
    }

    #[inline]
    fn narrow(value: f64) -> Self {
        value as f32
    }
}

impl Scalar for f64 {
    type Vec3 = DVec3;
    type Quat = DQuat;

    #[inline]
    fn widen(self) -> f64 {
        self
    }

    #[inline]
    fn narrow(value: f64) -> Self {
        value
    }
}

/// Calls a macro with each precision, and a module that holds glam's types of it.
macro_rules! for_each_precision {
    ($implement:ident) => {
        $implement!(f32, single);
        $implement!(f64, double);
    };
}

pub(super) use for_each_precision;

pub(super) mod single {
    pub use glam::{Mat2, Mat3, Mat4, Quat, Vec2, Vec3, Vec4};
}

pub(super) mod double {
    pub use glam::{DMat2 as Mat2, DMat3 as Mat3, DMat4 as Mat4, DQuat as Quat};
    pub use glam::{DVec2 as Vec2, DVec3 as Vec3, DVec4 as Vec4};
}
