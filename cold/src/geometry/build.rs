//! The constructors, and the checks that let all other code trust a geometry.

use super::{Compound, Geometry, HeightField, Hull, Kind, Mesh};
use crate::GeometryError;
use glam::{DQuat, DVec3, DVec4};
use s2math::Pose;
use std::sync::Arc;

type Result<T> = std::result::Result<T, GeometryError>;

/// Each constructor refuses numbers that are not finite, and sizes beyond the limits below.
impl Geometry {
    /// The least radius or side, in metres.
    pub const MIN_LENGTH: f64 = 1e-6;
    /// The greatest size or coordinate, in metres.
    pub const MAX_LENGTH: f64 = 1e9;
    /// The most points that a hull is made from.
    pub const MAX_HULL_POINTS: usize = 1 << 19;
    /// The most triangles of a mesh, which may have three times as many vertices.
    pub const MAX_TRIANGLES: usize = 1 << 24;
    /// The most samples of a height field.
    pub const MAX_HEIGHTS: usize = 1 << 27;
    /// The most children of a compound, counting those of the compounds within it.
    pub const MAX_CHILDREN: usize = 1 << 16;

    /// A ball about the origin.
    pub fn sphere(radius: f64) -> Result<Self> {
        Ok(Self(Kind::Sphere { radius: length("the radius of a sphere", radius)? }))
    }

    /// A box about the origin, from the full lengths of its sides.
    pub fn cuboid(size: DVec3) -> Result<Self> {
        length("the size of a box along X", size.x)?;
        length("the size of a box along Y", size.y)?;
        length("the size of a box along Z", size.z)?;
        Ok(Self(Kind::Cuboid { half_size: 0.5 * size }))
    }

    /// A capsule along Y. `length` lies between the centres of its caps, and may be zero.
    pub fn capsule(radius: f64, length: f64) -> Result<Self> {
        let radius = self::length("the radius of a capsule", radius)?;
        let half_length = 0.5 * length_from(0.0, "the length of a capsule", length)?;
        Ok(Self(Kind::Capsule { radius, half_length }))
    }

    /// A cylinder along Y, about the origin.
    pub fn cylinder(radius: f64, length: f64) -> Result<Self> {
        let radius = self::length("the radius of a cylinder", radius)?;
        let half_length = 0.5 * self::length("the length of a cylinder", length)?;
        Ok(Self(Kind::Cylinder { radius, half_length }))
    }

    /// All that lies behind a plane through the origin. The normal may have any length.
    pub fn half_space(outward_normal: DVec3) -> Result<Self> {
        // Dividing first keeps the squares from overflowing or vanishing.
        let normal = (outward_normal / outward_normal.abs().max_element()).try_normalize();
        Ok(Self(Kind::HalfSpace { normal: normal.ok_or(GeometryError::Normal(outward_normal))? }))
    }

    /// The least convex solid that holds the points. They must not all lie in one plane.
    pub fn hull(points: &[DVec3]) -> Result<Self> {
        count("points of a convex hull", points.len(), 4, Self::MAX_HULL_POINTS)?;
        coordinates("point", points.iter().copied())?;
        Ok(Self(Kind::Hull(Arc::new(Hull::new(points)?))))
    }

    /// A hull again, bit for bit, from its [view](Self::view). Its vertices alone might be joined
    /// into other triangles.
    #[doc(hidden)]
    pub fn hull_from_view(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        count("points of a convex hull", vertices.len(), 4, Self::MAX_HULL_POINTS)?;
        coordinates("point", vertices.iter().copied())?;
        indices(&triangles, vertices.len())?;
        Ok(Self(Kind::Hull(Arc::new(Hull::of_surface(vertices, triangles)?))))
    }

    /// A surface of triangles, which collides on both sides and is hollow.
    ///
    /// Vertices at one place count as one, so that separate triangles still join smoothly.
    /// Triangles without area keep their index and make no contacts.
    pub fn mesh(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Result<Self> {
        count("triangles of a mesh", triangles.len(), 1, Self::MAX_TRIANGLES)?;
        count("vertices of a mesh", vertices.len(), 3, 3 * Self::MAX_TRIANGLES)?;
        coordinates("vertex", vertices.iter().copied())?;
        indices(&triangles, vertices.len())?;
        Ok(Self(Kind::Mesh(Arc::new(Mesh::new(vertices, triangles)))))
    }

    /// A two-sided surface over a grid that is centred on the origin, with Y up.
    ///
    /// `heights[row * columns + column]` is a sample: columns go along X and rows along Z, over
    /// the full extents `size`. Cell `row * (columns - 1) + column` holds triangles `2 * cell`
    /// and `2 * cell + 1`, split along the diagonal on which X and Z grow together.
    pub fn height_field(
        heights: Vec<f64>,
        columns: usize,
        rows: usize,
        size: [f64; 2],
    ) -> Result<Self> {
        count("columns of a height field", columns, 2, Self::MAX_HEIGHTS / 2)?;
        count("rows of a height field", rows, 2, Self::MAX_HEIGHTS / columns)?;
        if heights.len() != columns * rows {
            return Err(GeometryError::GridMismatch { columns, rows, count: heights.len() });
        }
        length("the size of a height field along X", size[0])?;
        length("the size of a height field along Z", size[1])?;
        coordinates("height", heights.iter().map(|&height| DVec3::splat(height)))?;
        Ok(Self(Kind::HeightField(Arc::new(HeightField::new(heights, columns, rows, size)))))
    }

    /// Spheres, boxes, capsules, cylinders and hulls fixed together, each at a pose.
    ///
    /// A child that is a compound is replaced by its own children, in order.
    pub fn compound(children: Vec<(Pose, Self)>) -> Result<Self> {
        let leaves = children.iter().map(|(_, child)| child.piece_count());
        coordinates("the position of child", children.iter().map(|(pose, _)| pose.position))?;
        for (index, (_, child)) in children.iter().enumerate() {
            if child.as_convex().is_none() && !matches!(child.0, Kind::Compound(_)) {
                return Err(GeometryError::ChildKind { index, kind: child.kind_name() });
            }
        }
        let total = leaves.fold(0, usize::saturating_add);
        count("children of a compound", total, 1, Self::MAX_CHILDREN)?;

        let mut flat = Vec::with_capacity(total);
        for (index, (mut pose, child)) in children.into_iter().enumerate() {
            pose.rotation = unit(pose.rotation).ok_or(GeometryError::ChildRotation { index })?;
            match &child.0 {
                Kind::Compound(inner) => flat.extend(
                    inner.children.iter().map(|(local, leaf)| (pose * *local, leaf.clone())),
                ),
                _ => flat.push((pose, child)),
            }
        }
        Ok(Self(Kind::Compound(Arc::new(Compound::new(flat)))))
    }
}

/// Leaves a unit rotation as it is, so that a compound can be rebuilt from its view bit for bit.
fn unit(rotation: DQuat) -> Option<DQuat> {
    if (rotation.length_squared() - 1.0).abs() < 1e-14 {
        return Some(rotation);
    }
    DVec4::from(rotation).try_normalize().map(DQuat::from_vec4)
}

fn length(what: &'static str, value: f64) -> Result<f64> {
    length_from(Geometry::MIN_LENGTH, what, value)
}

fn length_from(min: f64, what: &'static str, value: f64) -> Result<f64> {
    let fits = (min..=Geometry::MAX_LENGTH).contains(&value);
    fits.then_some(value).ok_or(GeometryError::Length { what, value, min })
}

fn count(what: &'static str, count: usize, min: usize, max: usize) -> Result<()> {
    (min..=max).contains(&count).then_some(()).ok_or(GeometryError::Count { what, count, min, max })
}

fn indices(triangles: &[[u32; 3]], vertex_count: usize) -> Result<()> {
    for (triangle, corners) in triangles.iter().enumerate() {
        if let Some(&vertex) = corners.iter().find(|&&vertex| vertex as usize >= vertex_count) {
            return Err(GeometryError::VertexIndex { triangle, vertex, vertex_count });
        }
    }
    Ok(())
}

fn coordinates(what: &'static str, mut points: impl Iterator<Item = DVec3>) -> Result<()> {
    let limit = DVec3::splat(Geometry::MAX_LENGTH);
    match points.position(|point| !point.abs().cmple(limit).all()) {
        Some(index) => Err(GeometryError::Coordinate { what, index }),
        None => Ok(()),
    }
}
