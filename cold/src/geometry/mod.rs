//! Shapes, as immutable values that are cheap to clone.

mod build;
mod cell;
mod compound;
mod convex;
mod decompose;
mod fans;
mod height_field;
mod hull;
mod mass;
mod mesh;
mod pieces;
mod quickhull;
mod scale;
mod sharing;

pub(crate) use convex::Convex;
pub use decompose::Decomposition;
pub(crate) use hull::Hull;
pub(crate) use mesh::triangle_normal;

use crate::Aabb;
use compound::Compound;
use glam::DVec3;
use height_field::HeightField;
use mesh::Mesh;
use s2math::Pose;
use s2utils::Codec;
use std::{fmt, sync::Arc};

/// How far the bounds of a half-space reach.
const HALF_SPACE_EXTENT: f64 = 1e15;

/// The form of a solid or a surface, in its own frame. Clones share their data.
#[derive(Clone, Codec)]
pub struct Geometry(pub(crate) Kind);

#[derive(Clone, Codec)]
pub(crate) enum Kind {
    Sphere { radius: f64 },
    Cuboid { half_size: DVec3 },
    Capsule { radius: f64, half_length: f64 },
    Cylinder { radius: f64, half_length: f64 },
    HalfSpace { normal: DVec3 },
    Hull(Arc<Hull>),
    Mesh(Arc<Mesh>),
    HeightField(Arc<HeightField>),
    Compound(Arc<Compound>),
}

/// What a [`Geometry`] is made of, for drawing and saving. Lengths are in metres.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum GeometryView<'a> {
    /// A ball.
    Sphere {
        /// Its radius.
        radius: f64,
    },
    /// A box.
    Cuboid {
        /// The full length of each side.
        size: DVec3,
    },
    /// A capsule along Y.
    Capsule {
        /// Its radius.
        radius: f64,
        /// The distance between the centres of its caps.
        length: f64,
    },
    /// A cylinder along Y.
    Cylinder {
        /// Its radius.
        radius: f64,
        /// The distance between its caps.
        length: f64,
    },
    /// All that lies behind a plane through the origin.
    HalfSpace {
        /// Points out of the solid. Of unit length.
        normal: DVec3,
    },
    /// A convex hull.
    Hull {
        /// The points on its surface.
        vertices: &'a [DVec3],
        /// Its surface, anticlockwise from outside.
        triangles: &'a [[u32; 3]],
    },
    /// A triangle mesh, as it was given.
    Mesh {
        /// Its vertices.
        vertices: &'a [DVec3],
        /// Indices into `vertices`.
        triangles: &'a [[u32; 3]],
    },
    /// A height field, laid out as [`Geometry::height_field`] says.
    HeightField {
        /// Row after row.
        heights: &'a [f64],
        /// Samples along X.
        columns: usize,
        /// Samples along Z.
        rows: usize,
        /// The full extent along X and Z.
        size: [f64; 2],
    },
    /// Convex solids fixed together.
    Compound {
        /// Each with its pose in the compound's frame. None is a compound.
        children: &'a [(Pose, Geometry)],
    },
}

impl Geometry {
    /// The parameters, vertices or children.
    pub fn view(&self) -> GeometryView<'_> {
        match &self.0 {
            &Kind::Sphere { radius } => GeometryView::Sphere { radius },
            &Kind::Cuboid { half_size } => GeometryView::Cuboid { size: 2.0 * half_size },
            &Kind::Capsule { radius, half_length } => {
                GeometryView::Capsule { radius, length: 2.0 * half_length }
            }
            &Kind::Cylinder { radius, half_length } => {
                GeometryView::Cylinder { radius, length: 2.0 * half_length }
            }
            &Kind::HalfSpace { normal } => GeometryView::HalfSpace { normal },
            Kind::Hull(hull) => {
                GeometryView::Hull { vertices: &hull.vertices, triangles: &hull.triangles }
            }
            Kind::Mesh(mesh) => {
                GeometryView::Mesh { vertices: &mesh.vertices, triangles: &mesh.triangles }
            }
            Kind::HeightField(field) => GeometryView::HeightField {
                heights: &field.heights,
                columns: field.columns,
                rows: field.rows,
                size: field.size,
            },
            Kind::Compound(compound) => GeometryView::Compound { children: &compound.children },
        }
    }

    /// The kind in words, such as `"height field"`, for messages.
    pub fn kind_name(&self) -> &'static str {
        match self.0 {
            Kind::Sphere { .. } => "sphere",
            Kind::Cuboid { .. } => "box",
            Kind::Capsule { .. } => "capsule",
            Kind::Cylinder { .. } => "cylinder",
            Kind::HalfSpace { .. } => "half-space",
            Kind::Hull(_) => "convex hull",
            Kind::Mesh(_) => "mesh",
            Kind::HeightField(_) => "height field",
            Kind::Compound(_) => "compound",
        }
    }

    /// A box that holds the geometry at `pose`: the least one, if the geometry is convex.
    ///
    /// That of a half-space reaches 10¹⁵ m, and ends at its plane if the normal follows an axis.
    #[inline]
    pub fn aabb(&self, pose: &Pose) -> Aabb {
        match &self.0 {
            Kind::HalfSpace { normal } => half_space_aabb(pose.position, pose.rotation * *normal),
            Kind::Mesh(mesh) => mesh.bounds.transformed(pose),
            Kind::HeightField(field) => field.bounds.transformed(pose),
            Kind::Compound(compound) => compound.bounds.transformed(pose),
            _ => self.as_convex().map_or(Aabb::EMPTY, |convex| convex.aabb(pose)),
        }
    }

    /// How far the geometry reaches from its origin. Infinite for a half-space.
    #[inline]
    pub fn outer_radius(&self) -> f64 {
        match &self.0 {
            Kind::Mesh(mesh) => mesh.outer_radius,
            Kind::HeightField(field) => field.outer_radius,
            Kind::Compound(compound) => compound.outer_radius,
            _ => self.as_convex().map_or(f64::INFINITY, |convex| convex.outer_radius()),
        }
    }

    /// The radius of a ball that fits inside: for a compound, inside each child. Zero for a mesh
    /// or a height field, and infinite for a half-space.
    #[doc(hidden)]
    #[inline]
    pub fn thickness(&self) -> f64 {
        match &self.0 {
            Kind::HalfSpace { .. } => f64::INFINITY,
            Kind::Compound(compound) => compound.thickness,
            _ => self.as_convex().map_or(0.0, |convex| convex.thickness()),
        }
    }

    /// Whether it may sit on a dynamic body: all but half-spaces and height fields may.
    #[doc(hidden)]
    #[inline]
    pub fn can_move(&self) -> bool {
        !matches!(self.0, Kind::HalfSpace { .. } | Kind::HeightField(_))
    }

    /// How many triangles a mesh or a height field has. Zero for other kinds.
    #[inline]
    pub fn triangle_count(&self) -> usize {
        match &self.0 {
            Kind::Mesh(mesh) => mesh.triangles.len(),
            Kind::HeightField(field) => field.triangle_count(),
            _ => 0,
        }
    }

    /// The corners of a triangle of a mesh or a height field, if it has one of that index.
    pub fn triangle(&self, index: usize) -> Option<[DVec3; 3]> {
        match &self.0 {
            _ if index >= self.triangle_count() => None,
            Kind::Mesh(mesh) => Some(mesh.triangle(index as u32)),
            Kind::HeightField(field) => Some(field.triangle(index as u32)),
            _ => None,
        }
    }

    /// The triangle across the edge from `corner` of triangle `index` to its next, unless the
    /// surface ends there. Triangles that face opposite ways are not neighbours.
    #[doc(hidden)]
    pub fn neighbor(&self, index: usize, corner: usize) -> Option<usize> {
        let found = match &self.0 {
            _ if index >= self.triangle_count() || corner > 2 => None,
            Kind::Mesh(mesh) => mesh.neighbor(index as u32, corner),
            Kind::HeightField(field) => field.neighbor(index as u32, corner),
            _ => None,
        };
        found.map(|index| index as usize)
    }

    /// Whether both are clones of one hull, mesh, height field or compound, or equal primitives.
    /// Unlike `==`, it takes constant time.
    pub fn shares_data_with(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Kind::Hull(a), Kind::Hull(b)) => Arc::ptr_eq(a, b),
            (Kind::Mesh(a), Kind::Mesh(b)) => Arc::ptr_eq(a, b),
            (Kind::HeightField(a), Kind::HeightField(b)) => Arc::ptr_eq(a, b),
            (Kind::Compound(a), Kind::Compound(b)) => Arc::ptr_eq(a, b),
            _ => self.view() == other.view(),
        }
    }
}

impl PartialEq for Geometry {
    fn eq(&self, other: &Self) -> bool {
        self.shares_data_with(other) || self.view() == other.view()
    }
}

impl fmt::Debug for Geometry {
    /// Counts the vertices and triangles, which may be millions, rather than list them.
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Kind::Hull(hull) => write!(formatter, "Hull({} vertices)", hull.vertices.len()),
            Kind::Mesh(mesh) => write!(formatter, "Mesh({} triangles)", mesh.triangles.len()),
            Kind::HeightField(field) => {
                write!(formatter, "HeightField({} x {})", field.columns, field.rows)
            }
            _ => self.view().fmt(formatter),
        }
    }
}

fn half_space_aabb(point: DVec3, normal: DVec3) -> Aabb {
    let mut bounds = Aabb::from_center(DVec3::ZERO, DVec3::splat(HALF_SPACE_EXTENT));
    let axis = normal.abs().max_position();
    // A quarter turn leaves rounding errors in the other components.
    let off_axis = normal[(axis + 1) % 3].abs() + normal[(axis + 2) % 3].abs();
    if off_axis <= 4.0 * f64::EPSILON {
        let face = if normal[axis] > 0.0 { &mut bounds.max } else { &mut bounds.min };
        face[axis] = point[axis];
    }
    bounds
}
