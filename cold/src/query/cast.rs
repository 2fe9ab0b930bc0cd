//! Shape casts, by conservative advancement.

use super::gap::Gap;
use super::pieces::{Piece, Search, Solid, search_pairs};
use super::{MAX_COORDINATE, STOP, is_usable_pose, unit};
use crate::Geometry;
use crate::geometry::{Convex, triangle_normal};
use glam::DVec3;
use s2math::Pose;

/// A graze halves its gap with each step, and needs the most: about 40.
const MAX_STEPS: usize = 64;

/// A step that is shorter than this many skins is the last.
const LAST_STEP: f64 = 20.0;

/// Where a moving geometry first touches a target.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ShapeHit {
    /// How far the geometry has moved, in metres.
    pub distance: f64,
    /// A point of the target at which they touch.
    pub point: DVec3,
    /// Of unit length, from the target toward the moving geometry.
    pub normal: DVec3,
    /// The target's triangle or child.
    pub piece: u32,
}

/// Moves a geometry from `pose` along `direction`, which is normalised, without turning it, and
/// finds where it first touches `target` within `max` metres.
///
/// If they overlap or touch at the start, whichever way it moves, the hit is at distance 0, at a
/// point that is in both, with the normal against the direction. A pass that misses by less than
/// about a millionth of the smaller shape's size may count as a hit.
pub fn cast_shape(
    moving: &Geometry,
    pose: &Pose,
    direction: DVec3,
    max: f64,
    target: &Geometry,
    target_pose: &Pose,
) -> Option<ShapeHit> {
    let direction = target_pose.rotation.conjugate() * unit(direction)?;
    if !(is_usable_pose(pose) && is_usable_pose(target_pose)) {
        return None;
    }
    let mut first = None;
    let start = target_pose.inverse_mul(pose);
    search_pairs(moving, &start, target, Search::Along(direction), max, |moving, target, max| {
        let Some(hit) = cast_piece(moving, direction, max, target) else { return max };
        let normal = face_normal(moving, direction, hit.distance, target).unwrap_or(hit.normal);
        first = Some(ShapeHit { normal, ..hit });
        if hit.distance == 0.0 { STOP } else { hit.distance }
    });
    first.map(|hit| ShapeHit {
        point: target_pose.transform_point(hit.point),
        normal: target_pose.rotation * hit.normal,
        ..hit
    })
}

/// The gap is a convex function of the distance moved, so Newton's steps never pass its first
/// zero, and once it stops closing it never closes again.
fn cast_piece(
    start: &Piece<'_>,
    direction: DVec3,
    max: f64,
    target: &Piece<'_>,
) -> Option<ShapeHit> {
    let skin = skin(start, target);
    let (mut moving, mut travelled) = (*start, 0.0);
    let mut estimate = None;
    for _ in 0..MAX_STEPS {
        let gap = Gap::between(&moving, target, f64::INFINITY);
        let hit =
            |distance, normal| ShapeHit { distance, point: gap.on_b, normal, piece: target.index };
        if gap.clearance == 0.0 {
            return Some(hit(travelled, estimate.map_or(-direction, |last: ShapeHit| last.normal)));
        }
        let closing = gap.normal.dot(direction);
        let remaining = gap.clearance / closing;
        if !(closing > 0.0 && travelled + remaining <= max.min(MAX_COORDINATE)) {
            return None;
        }
        estimate = Some(hit(travelled + remaining, -gap.normal));
        if gap.clearance <= 2.0 * skin && remaining <= LAST_STEP * skin {
            break;
        }
        travelled += (gap.clearance - skin).max(0.5 * gap.clearance) / closing;
        moving.pose.position = start.pose.position + direction * travelled;
    }
    estimate
}

/// The normal of a triangle on whose plane the moving piece has landed. If it lands on an edge, the
/// gap's normal depends on the direction of approach, and would make a flat mesh seem bumpy.
fn face_normal(
    start: &Piece<'_>,
    direction: DVec3,
    distance: f64,
    target: &Piece<'_>,
) -> Option<DVec3> {
    let (Solid::Bounded(convex), Solid::Bounded(Convex::Triangle(corners))) =
        (start.solid, target.solid)
    else {
        return None;
    };
    let normal = target.pose.rotation * triangle_normal(&corners)?;
    let normal = normal * -normal.dot(direction).signum();
    let lowest = convex.core_support(start.pose.rotation.conjugate() * -normal);
    let offset = start.pose.transform_point(lowest) - target.pose.transform_point(corners[0]);
    let (height, closing) = (normal.dot(offset) - convex.rounding(), -normal.dot(direction));
    let has_landed =
        height > 0.0 && (height - closing * distance).abs() <= 2.0 * skin(start, target);
    (has_landed && distance > 0.0).then_some(normal)
}

/// How far short of touching the steps aim. The normal comes from the gap, which must stay well
/// above the rounding of the larger piece's coordinates.
pub(super) fn skin(a: &Piece<'_>, b: &Piece<'_>) -> f64 {
    let size = |piece: &Piece<'_>| match piece.solid {
        Solid::Bounded(convex) => Some(convex.outer_radius()),
        Solid::HalfSpace { .. } => None,
    };
    let (a, b) = (size(a).or(size(b)).unwrap_or(1.0), size(b).or(size(a)).unwrap_or(1.0));
    1e-7 * a.min(b) + 1e-10 * a.max(b)
}
