//! Poses, mass properties, conversions and SIMD lanes for the Saphyre2 physics engine.
//!
//! [`Pose`], [`MassProperties`] and [`convert`] are stable. The kernels are internal to the engine,
//! and may change in any release.

pub mod convert;
#[doc(hidden)]
pub mod curve;
#[doc(hidden)]
pub mod keyframes;
#[doc(hidden)]
pub mod lanes;
mod mass;
mod pose;
#[doc(hidden)]
pub mod pose_track;
#[doc(hidden)]
pub mod rotation;
#[doc(hidden)]
pub mod sparse;
#[doc(hidden)]
pub mod spatial;

pub use mass::{MassProperties, PrincipalAxes};
pub use pose::Pose;
pub use {glam, mint, nalgebra};
