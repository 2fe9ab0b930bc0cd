//! What the engine's cloths and solids need of a geometry. It is no part of this crate's stable API.
//!
//! Points, boxes and results are in the geometry's frame, unless a pose is given.

use crate::contact::closest::{along_segment, between_segments, pierces, triangle_weights};
use crate::contact::epa::Polytope;
use crate::contact::neighbors::{FLAT, Facet, rises};
use crate::contact::pair::{Frame, Pair};
use crate::contact::separation::separation;
use crate::geometry::{Convex, Kind, triangle_normal};
use crate::{Aabb, ContactScratch, Geometry, Manifold, PairCache};
use glam::{DMat3, DVec3};
use s2math::Pose;
use std::sync::Arc;

/// How a point or a triangle lies to a piece of a geometry.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    /// Negative inside a solid.
    pub distance: f64,
    /// Out of the piece.
    pub normal: DVec3,
    /// On the piece.
    pub point: DVec3,
    /// Of the corners, in the nearest point.
    pub weights: DVec3,
    /// Whether it is over the face of a surface, which has two sides.
    pub is_two_sided: bool,
}

/// Finds [`Gap`]s, with memory that it reuses.
#[derive(Clone, Debug, Default)]
pub struct Prober {
    polytope: Polytope,
    scratch: ContactScratch,
    manifolds: Vec<Manifold>,
}

/// The weights of the point of a triangle that is nearest to another.
#[inline]
pub fn on_triangle(point: DVec3, corners: &[DVec3; 3]) -> DVec3 {
    triangle_weights(point, corners)
}

/// How far along each of two segments they are nearest. At an end, that is exactly 0 or 1.
#[inline]
pub fn along_segments(first: [DVec3; 2], second: [DVec3; 2]) -> [f64; 2] {
    let [on_first, on_second] = between_segments(first, second);
    [along_segment(on_second, first), along_segment(on_first, second)]
}

/// Whether a point is over a triangle's face, or just over its rim. `normal` is from the nearest point.
fn is_over(point: DVec3, normal: DVec3, corners: &[DVec3; 3]) -> bool {
    triangle_weights(point, corners).min_element() > 0.0
        || triangle_normal(corners)
            .is_some_and(|it| it.cross(normal).length_squared() < FLAT * FLAT)
}

fn unturned(origin: DVec3) -> Frame {
    Frame { axes: DMat3::IDENTITY, origin }
}

impl Prober {
    /// `radius` is a small length to which the result is good. Past `limit`, it may be any bound.
    #[inline]
    pub fn point(
        &mut self,
        geometry: &Geometry,
        piece: u32,
        point: DVec3,
        radius: f64,
        limit: f64,
    ) -> Gap {
        let (normal, distance, is_two_sided) = match (&geometry.0, geometry.piece(piece)) {
            (&Kind::HalfSpace { normal }, _) => (normal, normal.dot(point), false),
            (_, Some((pose, convex))) => {
                let frame = unturned(pose.inverse_transform_point(point));
                let pair = Pair { a: &convex, b: &Convex::Sphere { radius }, frame: &frame };
                let found = separation(pair, limit, &mut PairCache::default(), &mut self.polytope);
                let is_over =
                    matches!(convex, Convex::Triangle(it) if is_over(point, found.normal, &it));
                (pose.rotation * found.normal, found.distance + radius, is_over)
            }
            _ => (DVec3::Y, f64::INFINITY, false),
        };
        Gap { distance, normal, point: point - normal * distance, weights: DVec3::X, is_two_sided }
    }

    /// The same for a triangle.
    pub fn triangle(
        &mut self,
        geometry: &Geometry,
        piece: u32,
        corners: [DVec3; 3],
        limit: f64,
    ) -> Gap {
        let Some((pose, convex)) = geometry.piece(piece) else {
            let gaps = corners.map(|corner| self.point(geometry, piece, corner, 0.0, limit));
            let lowest = DVec3::from(gaps.map(|gap| gap.distance)).min_position();
            return Gap { weights: DVec3::AXES[lowest], ..gaps[lowest] };
        };
        let local = corners.map(|corner| pose.inverse_transform_point(corner));
        let pair = Pair { a: &Convex::Triangle(local), b: &convex, frame: &unturned(DVec3::ZERO) };
        let found = separation(pair, limit, &mut PairCache::default(), &mut self.polytope);
        let (weights, normal) =
            (triangle_weights(found.on_a, &local), pose.rotation * -found.normal);
        let nearest = DMat3::from_cols(corners[0], corners[1], corners[2]) * weights;
        let point = nearest - normal * found.distance;
        Gap { distance: found.distance, normal, point, weights, is_two_sided: false }
    }

    /// Visits the points at which a triangle may rest on a piece, within `limit`, each with a name.
    /// Where a face or an edge lies along it, there are several.
    pub fn footing(
        &mut self,
        geometry: &Geometry,
        piece: u32,
        corners: [DVec3; 3],
        limit: f64,
        mut visit: impl FnMut(u32, Gap),
    ) {
        let has_sides =
            |it: &(Pose, Convex<'_>)| !matches!(it.1, Convex::Sphere { .. } | Convex::Triangle(_));
        let Some((pose, convex)) = geometry.piece(piece).filter(has_sides) else {
            return visit(0, self.triangle(geometry, piece, corners, limit));
        };
        let local = corners.map(|corner| pose.inverse_transform_point(corner));
        crate::contact::of_triangle(local, convex, limit, &mut self.scratch, &mut self.manifolds);
        for manifold in &self.manifolds {
            for point in manifold.points() {
                let (half, distance) =
                    (manifold.normal * (point.separation / 2.0), point.separation);
                let weights = triangle_weights(point.position - half, &local);
                let (normal, on_piece) =
                    (pose.rotation * -manifold.normal, pose.transform_point(point.position + half));
                visit(
                    point.feature,
                    Gap { distance, normal, point: on_piece, weights, is_two_sided: false },
                );
            }
        }
    }
}

#[doc(hidden)]
impl Geometry {
    /// Visits each piece that may meet a box. A half-space counts as one.
    pub fn pieces_near(&self, bounds: &Aabb, mut visit: impl FnMut(u32)) {
        match self.0 {
            Kind::HalfSpace { .. } => visit(0),
            _ => self.pieces_overlapping(bounds, visit),
        }
    }

    /// Whether the edge or corner of a triangle that is foremost along a normal is only a seam:
    /// a neighbour is then nearer to what lies that way.
    pub fn is_seam(&self, piece: u32, normal: DVec3) -> bool {
        let Some(corners) = &self.triangle(piece as usize) else { return false };
        triangle_normal(corners).is_some_and(|front| {
            !Facet { surface: self, index: piece, corners, front }.faces(normal, FLAT / 2.0)
        })
    }

    /// Whether no edge of a triangle is a rim or a ridge, seen from the side that `up` points to.
    pub fn is_flush(&self, piece: u32, up: DVec3) -> bool {
        let Some([origin, ..]) = self.triangle(piece as usize) else { return false };
        (0..3).all(|corner| {
            let neighbor = self.neighbor(piece as usize, corner).and_then(|it| self.triangle(it));
            neighbor.is_some_and(|all| !all.iter().any(|it| rises(it - origin, -up, FLAT)))
        })
    }

    /// Whether a segment passes through any of its triangles.
    pub fn is_pierced(&self, path: [DVec3; 2]) -> bool {
        let mut is_pierced = false;
        self.pieces_overlapping(&Aabb::from_points(path), |piece| {
            is_pierced |= self.triangle(piece as usize).is_some_and(|it| pierces(path, &it));
        });
        is_pierced
    }

    /// The box round a piece, with the geometry at a pose.
    pub fn piece_bounds(&self, piece: u32, pose: &Pose) -> Aabb {
        self.piece(piece).map_or_else(|| self.aabb(pose), |(own, it)| it.aabb(&(*pose * own)))
    }

    /// Moves the vertices of a mesh, which keeps its triangles and its mass. Clones stay as they were.
    pub fn deform(&mut self, vertices: &[DVec3]) {
        if let Kind::Mesh(mesh) = &mut self.0 {
            Arc::make_mut(mesh).deform(vertices);
        }
    }
}
