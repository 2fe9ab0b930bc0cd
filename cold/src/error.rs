//! Why a geometry is refused.

use crate::Geometry;
use glam::DVec3;
use thiserror::Error;

/// What is wrong with the description of a [`Geometry`].
#[derive(Clone, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum GeometryError {
    /// A size is out of range, or not a number.
    #[error("{what} is {value:?}, but must be from {min:e} to {:e} m", Geometry::MAX_LENGTH)]
    #[non_exhaustive]
    Length {
        /// Which size.
        what: &'static str,
        /// Its value.
        value: f64,
        /// The least value allowed.
        min: f64,
    },
    /// A vertex, height or position is too far out, or not a number.
    #[error("{what} {index} must be finite, and within {:e} m of the origin", Geometry::MAX_LENGTH)]
    #[non_exhaustive]
    Coordinate {
        /// What the list holds.
        what: &'static str,
        /// The place in the list, from 0.
        index: usize,
    },
    /// A list is too short or too long.
    #[error("the number of {what} is {count}, but must be from {min} to {max}")]
    #[non_exhaustive]
    Count {
        /// What is counted.
        what: &'static str,
        /// How many there are.
        count: usize,
        /// The fewest allowed.
        min: usize,
        /// The most allowed.
        max: usize,
    },
    /// The normal of a half-space has no direction.
    #[error("the normal of a half-space must be finite and not zero, but is {0}")]
    Normal(DVec3),
    /// A triangle names a vertex that the mesh lacks.
    #[error("triangle {triangle} names vertex {vertex}, but there are {vertex_count} vertices")]
    #[non_exhaustive]
    VertexIndex {
        /// The triangle's place in its list, from 0.
        triangle: usize,
        /// The index that is out of range.
        vertex: u32,
        /// How many vertices the mesh has.
        vertex_count: usize,
    },
    /// The heights do not fill the grid of a height field.
    #[error("a height field of {columns} columns and {rows} rows was given {count} heights")]
    #[non_exhaustive]
    GridMismatch {
        /// Samples along X.
        columns: usize,
        /// Samples along Z.
        rows: usize,
        /// How many heights were given.
        count: usize,
    },
    /// The points of a hull enclose no volume.
    #[error("the points of a convex hull must enclose a volume, but lie in one plane")]
    FlatHull,
    /// A child of a compound is a mesh, a height field or a half-space.
    #[error(
        "child {index} of a compound is a {kind}, but must be convex and finite, or a compound"
    )]
    #[non_exhaustive]
    ChildKind {
        /// The child's place in its list, from 0.
        index: usize,
        /// What it is.
        kind: &'static str,
    },
    /// The rotation of a compound's child is zero or not finite.
    #[error("the rotation of child {index} of a compound must be finite and not zero")]
    #[non_exhaustive]
    ChildRotation {
        /// The child's place in its list, from 0.
        index: usize,
    },
    /// The geometry would not keep its kind under a scale.
    #[error("a {kind} cannot be scaled by {scale}: {reason}")]
    #[non_exhaustive]
    Scale {
        /// The kind of geometry.
        kind: &'static str,
        /// The factors along X, Y and Z.
        scale: DVec3,
        /// The rule that the factors break.
        reason: &'static str,
    },
    /// Another kind of geometry was given where a mesh is needed.
    #[error("a mesh is needed, but this is a {kind}")]
    #[non_exhaustive]
    NotAMesh {
        /// What it is.
        kind: &'static str,
    },
    /// A mesh has no inside to decompose.
    #[error("the mesh encloses no volume: it is flat, has holes, or is not wound all one way")]
    OpenMesh,
    /// The tolerance of a decomposition is negative, or not finite.
    #[error("the tolerance of a decomposition is {0:?}, but must be finite and not negative")]
    Tolerance(f64),
}
