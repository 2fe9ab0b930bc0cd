//! The constructors, and the checks that let all other code trust a geometry.

use super::{Compound, Geometry, HeightField, Hull, Kind, Mesh};
use crate::GeometryError;
use glam::DVec3;
use s2math::convert::{PoseForm, Scalar, VectorForm};
use std::sync::Arc;

type Result<T> = std::result::Result<T, GeometryError>;

/// Each constructor takes metres in either precision, and vectors and poses of any
/// [form](crate::convert). It refuses numbers that are not finite, and sizes beyond the limits below.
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
    pub fn sphere(radius: impl Scalar) -> Result<Self> {
        Ok(Self(Kind::Sphere { radius: length("the radius of a sphere", radius)? }))
    }

    /// A box about the origin, from the full lengths of its sides.
    pub fn cuboid(size: impl VectorForm) -> Result<Self> {
        let size = size.to_dvec3();
        length("the size of a box along X", size.x)?;
        length("the size of a box along Y", size.y)?;
        length("the size of a box along Z", size.z)?;
        Ok(Self(Kind::Cuboid { half_size: 0.5 * size }))
    }

    /// A capsule along Y. `length` lies between the centres of its caps, and may be zero.
    pub fn capsule<S: Scalar>(radius: S, length: S) -> Result<Self> {
        let radius = self::length("the radius of a capsule", radius)?;
        let half_length = 0.5 * length_from(0.0, "the length of a capsule", length)?;
        Ok(Self(Kind::Capsule { radius, half_length }))
    }

    /// A cylinder along Y, about the origin.
    pub fn cylinder<S: Scalar>(radius: S, length: S) -> Result<Self> {
        let radius = self::length("the radius of a cylinder", radius)?;
        let half_length = 0.5 * self::length("the length of a cylinder", length)?;
        Ok(Self(Kind::Cylinder { radius, half_length }))
    }

    /// All that lies behind a plane through the origin. The normal may have any length.
    pub fn half_space(outward_normal: impl VectorForm) -> Result<Self> {
        let outward_normal = outward_normal.to_dvec3();
        // Dividing first keeps the squares from overflowing or vanishing.
        let normal = (outward_normal / outward_normal.abs().max_element()).try_normalize();
        Ok(Self(Kind::HalfSpace { normal: normal.ok_or(GeometryError::Normal(outward_normal))? }))
    }

    /// The least convex solid that holds the points. They must not all lie in one plane.
    pub fn hull<V: VectorForm>(points: impl AsRef<[V]>) -> Result<Self> {
        let points = points.as_ref();
        count("points of a convex hull", points.len(), 4, Self::MAX_HULL_POINTS)?;
        Ok(Self(Kind::Hull(Arc::new(Hull::new(&widened("point", points)?)?))))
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
    pub fn mesh<V: VectorForm>(
        vertices: impl AsRef<[V]>,
        triangles: impl AsRef<[[u32; 3]]>,
    ) -> Result<Self> {
        let (vertices, triangles) = (vertices.as_ref(), triangles.as_ref());
        count("triangles of a mesh", triangles.len(), 1, Self::MAX_TRIANGLES)?;
        count("vertices of a mesh", vertices.len(), 3, 3 * Self::MAX_TRIANGLES)?;
        let vertices = widened("vertex", vertices)?;
        indices(triangles, vertices.len())?;
        Ok(Self(Kind::Mesh(Arc::new(Mesh::new(vertices, triangles.to_vec())))))
    }

    /// A two-sided surface over a grid that is centred on the origin, with Y up.
    ///
    /// `heights[row * columns + column]` is a sample: columns go along X and rows along Z, over
    /// the full extents `size`. Cell `row * (columns - 1) + column` holds triangles `2 * cell`
    /// and `2 * cell + 1`, split along the diagonal on which X and Z grow together.
    pub fn height_field<S: Scalar>(
        heights: impl AsRef<[S]>,
        columns: usize,
        rows: usize,
        size: [S; 2],
    ) -> Result<Self> {
        let (heights, size) = (heights.as_ref(), size.map(S::widen));
        count("columns of a height field", columns, 2, Self::MAX_HEIGHTS / 2)?;
        count("rows of a height field", rows, 2, Self::MAX_HEIGHTS / columns)?;
        if heights.len() != columns * rows {
            return Err(GeometryError::GridMismatch { columns, rows, count: heights.len() });
        }
        length("the size of a height field along X", size[0])?;
        length("the size of a height field along Z", size[1])?;
        let heights: Vec<f64> = heights.iter().map(|height| height.widen()).collect();
        coordinates("height", heights.iter().map(|&height| DVec3::splat(height)))?;
        Ok(Self(Kind::HeightField(Arc::new(HeightField::new(heights, columns, rows, size)))))
    }

    /// Spheres, boxes, capsules, cylinders and hulls fixed together, each at a pose.
    ///
    /// A child that is a compound is replaced by its own children, in order.
    pub fn compound<P: PoseForm>(children: impl IntoIterator<Item = (P, Self)>) -> Result<Self> {
        // A unit rotation keeps its bits, so that a compound can be rebuilt from its view.
        let posed = children.into_iter().enumerate().map(|(index, (pose, child))| {
            pose.to_pose().map(|pose| (pose, child)).or(Err(GeometryError::ChildRotation { index }))
        });
        let children = posed.collect::<Result<Vec<_>>>()?;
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
        for (pose, child) in children {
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

fn widened(what: &'static str, points: &[impl VectorForm]) -> Result<Vec<DVec3>> {
    let points: Vec<_> = points.iter().map(|point| point.to_dvec3()).collect();
    coordinates(what, points.iter().copied()).map(|()| points)
}

fn length(what: &'static str, value: impl Scalar) -> Result<f64> {
    length_from(Geometry::MIN_LENGTH, what, value)
}

fn length_from(min: f64, what: &'static str, value: impl Scalar) -> Result<f64> {
    let value = value.widen();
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
