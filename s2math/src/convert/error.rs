//! Why a conversion is refused.

use std::fmt;

/// Why a value has no counterpart in the form that was asked for.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ConversionError {
    /// A matrix has the wrong number of rows or columns.
    Size {
        /// The rows and columns that it has.
        found: [usize; 2],
        /// Those that it needs.
        expected: [usize; 2],
    },
    /// A quaternion, given as `[x, y, z, w]`, is zero or not finite.
    Quaternion([f64; 4]),
    /// A matrix scales, shears, mirrors or projects, or is not finite.
    NotRigid,
}

impl fmt::Display for ConversionError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Size { found: [rows, columns], expected: [to_rows, to_columns] } => {
                write!(formatter, "a {rows} x {columns} matrix is not {to_rows} x {to_columns}")
            }
            Self::Quaternion(parts) => {
                write!(formatter, "a quaternion must be finite and not zero, but is {parts:?}")
            }
            Self::NotRigid => formatter
                .write_str("a matrix must be finite, and must not scale, shear, mirror or project"),
        }
    }
}

impl std::error::Error for ConversionError {}
