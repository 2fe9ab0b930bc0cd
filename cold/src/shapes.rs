//! Geometry from numbers of either precision, and vectors and poses of any [form](crate::convert).
//!
//! Each function is the constructor of [`Geometry`] that has its name, which takes only `f64`.

use crate::{Geometry, GeometryError};
use glam::DVec3;
use s2math::convert::{PoseForm, Scalar, VectorForm};

type Result = std::result::Result<Geometry, GeometryError>;

/// A ball about the origin.
pub fn sphere(radius: impl Scalar) -> Result {
    Geometry::sphere(radius.widen())
}

/// A box about the origin, from the full lengths of its sides.
pub fn cuboid(size: impl VectorForm) -> Result {
    Geometry::cuboid(size.to_dvec3())
}

/// A capsule along Y. `length` lies between the centres of its caps, and may be zero.
pub fn capsule<S: Scalar>(radius: S, length: S) -> Result {
    Geometry::capsule(radius.widen(), length.widen())
}

/// A cylinder along Y, about the origin.
pub fn cylinder<S: Scalar>(radius: S, length: S) -> Result {
    Geometry::cylinder(radius.widen(), length.widen())
}

/// All that lies behind a plane through the origin.
pub fn half_space(outward_normal: impl VectorForm) -> Result {
    Geometry::half_space(outward_normal.to_dvec3())
}

/// The least convex solid that holds the points.
pub fn hull(points: &[impl VectorForm]) -> Result {
    Geometry::hull(&widened(points))
}

/// A hollow surface of triangles: see [`Geometry::mesh`].
pub fn mesh(vertices: &[impl VectorForm], triangles: &[[u32; 3]]) -> Result {
    Geometry::mesh(widened(vertices), triangles.to_vec())
}

/// A surface over a grid, laid out as [`Geometry::height_field`] says.
pub fn height_field<S: Scalar>(heights: &[S], columns: usize, rows: usize, size: [S; 2]) -> Result {
    let heights = heights.iter().map(|height| height.widen()).collect();
    Geometry::height_field(heights, columns, rows, size.map(S::widen))
}

/// Convex solids fixed together, each at a pose: see [`Geometry::compound`].
pub fn compound<P: PoseForm>(children: impl IntoIterator<Item = (P, Geometry)>) -> Result {
    let posed = children.into_iter().enumerate().map(|(index, (pose, child))| {
        pose.to_pose().map(|pose| (pose, child)).or(Err(GeometryError::ChildRotation { index }))
    });
    Geometry::compound(posed.collect::<std::result::Result<_, _>>()?)
}

fn widened(points: &[impl VectorForm]) -> Vec<DVec3> {
    points.iter().map(|point| point.to_dvec3()).collect()
}
