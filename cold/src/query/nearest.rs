//! Overlaps and nearest points.

use super::gap::Gap;
use super::pieces::{Search, search_pairs};
use super::{STOP, is_usable_pose};
use crate::Geometry;
use crate::geometry::Kind;
use glam::DVec3;
use s2math::Pose;

/// The point of a geometry that is nearest to a given one.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearestPoint {
    /// On the surface; or the given point itself, if that is inside.
    pub point: DVec3,
    /// In metres; zero inside.
    pub distance: f64,
    /// Whether the given point is in or on a solid. Never so for a mesh or a height field.
    pub inside: bool,
    /// The triangle or child that `point` belongs to.
    pub piece: u32,
}

/// The points of two geometries that are nearest to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct NearestPoints {
    /// A point of the first geometry.
    pub on_a: DVec3,
    /// A point of the second geometry.
    pub on_b: DVec3,
    /// In metres. Zero if they overlap, and then both points are one that is in both.
    pub distance: f64,
    /// From the first geometry to the second. Of unit length, or zero if they overlap.
    pub normal: DVec3,
    /// The triangle or child of each geometry that its point belongs to.
    pub pieces: [u32; 2],
}

/// Whether two geometries overlap or touch.
pub fn intersects(a: &Geometry, pose_a: &Pose, b: &Geometry, pose_b: &Pose) -> bool {
    nearest_points(a, pose_a, b, pose_b, 0.0).is_some()
}

/// The point of `geometry` that is nearest to `point`. For bad input the distance is infinite.
pub fn nearest_point(geometry: &Geometry, pose: &Pose, point: DVec3) -> NearestPoint {
    let dot = Geometry(Kind::Sphere { radius: 0.0 });
    match nearest_points(&dot, &Pose::from_position(point), geometry, pose, f64::INFINITY) {
        Some(NearestPoints { on_b, distance, pieces: [_, piece], .. }) => {
            let inside = distance == 0.0 && geometry.triangle_count() == 0;
            NearestPoint { point: if inside { point } else { on_b }, distance, inside, piece }
        }
        None => NearestPoint { point, distance: f64::INFINITY, inside: false, piece: 0 },
    }
}

/// The nearest points of two geometries, unless they are more than `max` metres apart.
pub fn nearest_points(
    a: &Geometry,
    pose_a: &Pose,
    b: &Geometry,
    pose_b: &Pose,
    max: f64,
) -> Option<NearestPoints> {
    if !(is_usable_pose(pose_a) && is_usable_pose(pose_b)) {
        return None;
    }
    let mut nearest = None;
    search_pairs(a, &pose_b.inverse_mul(pose_a), b, Search::Around, max, |a, b, max| {
        let gap = Gap::between(a, b, max);
        if gap.distance <= max {
            nearest = Some((gap, [a.index, b.index]));
        }
        if gap.distance == 0.0 { STOP } else { max.min(gap.distance) }
    });
    nearest.map(|(gap, pieces)| NearestPoints {
        on_a: pose_b.transform_point(gap.on_a),
        on_b: pose_b.transform_point(gap.on_b),
        distance: gap.distance,
        normal: pose_b.rotation * gap.normal,
        pieces,
    })
}
