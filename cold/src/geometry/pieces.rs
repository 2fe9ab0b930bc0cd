//! Any geometry as numbered convex pieces, with the mid phase that finds them.
//!
//! A piece is a triangle of a mesh or a height field, a child of a compound, or the whole of a
//! convex solid. A half-space has none. Boxes and points are in the geometry's frame.

use super::{Convex, Geometry, Kind};
use crate::Aabb;
use glam::DVec3;
use s2math::Pose;

impl Geometry {
    /// The geometry as one piece, if it is a sphere, box, capsule, cylinder or hull.
    #[inline]
    pub(crate) fn as_convex(&self) -> Option<Convex<'_>> {
        match self.0 {
            Kind::Sphere { radius } => Some(Convex::Sphere { radius }),
            Kind::Cuboid { half_size } => Some(Convex::Cuboid { half_size }),
            Kind::Capsule { radius, half_length } => Some(Convex::Capsule { radius, half_length }),
            Kind::Cylinder { radius, half_length } => {
                Some(Convex::Cylinder { radius, half_length })
            }
            Kind::Hull(ref hull) => Some(Convex::Hull(hull)),
            _ => None,
        }
    }

    /// The bounds in the geometry's own frame.
    #[inline]
    pub(crate) fn local_aabb(&self) -> Aabb {
        match &self.0 {
            Kind::Mesh(mesh) => mesh.bounds,
            Kind::HeightField(field) => field.bounds,
            Kind::Compound(compound) => compound.bounds,
            _ => self.aabb(&Pose::IDENTITY),
        }
    }

    pub(crate) fn piece_count(&self) -> usize {
        match &self.0 {
            Kind::HalfSpace { .. } => 0,
            Kind::Mesh(_) | Kind::HeightField(_) => self.triangle_count(),
            Kind::Compound(compound) => compound.children.len(),
            _ => 1,
        }
    }

    /// A piece and its pose in the geometry's frame, which is the identity but for a child.
    /// A triangle may lack an area. `None` for a half-space.
    #[inline]
    pub(crate) fn piece(&self, index: u32) -> Option<(Pose, Convex<'_>)> {
        match &self.0 {
            Kind::Mesh(mesh) => Some((Pose::IDENTITY, Convex::Triangle(mesh.triangle(index)))),
            Kind::HeightField(field) => {
                Some((Pose::IDENTITY, Convex::Triangle(field.triangle(index))))
            }
            Kind::Compound(compound) => {
                let (pose, child) = &compound.children[index as usize];
                Some((*pose, child.as_convex()?))
            }
            _ => Some((Pose::IDENTITY, self.as_convex()?)),
        }
    }

    /// Visits every piece that may meet `bounds`, in an order that is the same on every run.
    pub(crate) fn pieces_overlapping(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        match &self.0 {
            Kind::HalfSpace { .. } => {}
            Kind::Mesh(mesh) => mesh.bvh.overlapping(bounds, visit),
            Kind::HeightField(field) => field.overlapping(bounds, visit),
            Kind::Compound(compound) => compound.bvh.overlapping(bounds, visit),
            _ => visit(0),
        }
    }

    /// Visits each vertex of a mesh or a height field once: its index, its place, and a triangle
    /// that it belongs to.
    pub(crate) fn for_each_vertex(&self, visit: impl FnMut(u32, DVec3, u32)) {
        match &self.0 {
            Kind::Mesh(mesh) => mesh.for_each_vertex(visit),
            Kind::HeightField(field) => field.for_each_vertex(visit),
            _ => {}
        }
    }

    /// For a closed mesh: 1 if its triangles run anticlockwise from outside, and else -1.
    pub(crate) fn winding(&self) -> Option<f64> {
        match &self.0 {
            Kind::Mesh(mesh) => mesh.winding,
            _ => None,
        }
    }

    /// Whether `test` holds for another triangle of a mesh or a height field that shares a corner
    /// of this one. It is given the shared corner first, and only triangles with an area.
    pub(crate) fn any_neighbor(
        &self,
        triangle: u32,
        corner: usize,
        test: impl FnMut([DVec3; 3]) -> bool,
    ) -> bool {
        match &self.0 {
            Kind::Mesh(mesh) => mesh.any_neighbor(triangle, corner, test),
            Kind::HeightField(field) => field.any_neighbor(triangle, corner, test),
            _ => false,
        }
    }
}
