//! Vectors, rotations, poses and matrices, between glam, nalgebra, mint and plain arrays, in `f32`
//! and `f64`.
//!
//! Each of the four has a function that turns any of its *forms* into any other, and a trait that
//! lists the forms. Implement the trait to add a type of your own.
//!
//! All go by way of `f64`. Going to `f32` rounds to the nearest, and overflows to infinity.
//!
//! ```
//! use s2math::glam::{DMat3, Vec3};
//! use s2math::{convert, nalgebra::DMatrix};
//!
//! let column: DMatrix<f64> = convert::matrix(&Vec3::new(1.0, 2.0, 3.0))?;
//! assert_eq!(column.shape(), (3, 1));
//! assert!(convert::matrix::<DMat3>(&column).is_err());
//! # Ok::<(), convert::ConversionError>(())
//! ```

mod error;
mod matrices;
mod poses;
mod rotations;
mod scalars;
mod vectors;

pub use error::ConversionError;
pub use matrices::{MatrixForm, matrix};
pub use poses::{PoseForm, pose};
pub use rotations::{RotationForm, rotation};
pub use scalars::Scalar;
pub use vectors::{VectorForm, vector};
