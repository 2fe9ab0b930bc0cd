//! Nearest points of two convex cores, by parry's GJK.

use crate::Geometry;
use crate::geometry::Convex;
use glam::DVec3;
use parry3d_f64::math::Pose as ParryPose;
use parry3d_f64::query::gjk::{self, CsoPoint, GJKResult, VoronoiSimplex};
use parry3d_f64::shape::SupportMap;
use s2math::Pose;

/// Parry's tolerances are absolute, so the pair is scaled until the smaller piece is about this
/// large.
const WORKING_SIZE: f64 = 64.0;

struct ScaledCore<'a> {
    convex: &'a Convex<'a>,
    scale: f64,
}

impl SupportMap for ScaledCore<'_> {
    #[inline]
    fn local_support_point(&self, direction: DVec3) -> DVec3 {
        self.convex.core_support(direction) * self.scale
    }
}

/// The nearest points of the cores of `a` and `b`, in the frame of `a`, where `b` is at `pose`.
/// If the cores overlap, they are one point that is in both. If the cores are more than `max`
/// apart, they may be any points of them.
pub(super) fn nearest_of_cores(
    a: &Convex<'_>,
    b: &Convex<'_>,
    pose: &Pose,
    max: f64,
) -> [DVec3; 2] {
    let size = match (a, b) {
        (other, Convex::Sphere { .. }) | (Convex::Sphere { .. }, other) => other.bounding_radius(),
        _ => a.bounding_radius().min(b.bounding_radius()),
    };
    let scale = power_of_two_below(WORKING_SIZE / size.max(Geometry::MIN_LENGTH));
    let (core_a, core_b) = (ScaledCore { convex: a, scale }, ScaledCore { convex: b, scale });
    let scaled_pose = ParryPose::from_parts(pose.position * scale, pose.rotation);

    let toward_b = (pose.transform_point(b.center()) - a.center()).normalize_or(DVec3::X);
    let mut simplex = VoronoiSimplex::new();
    simplex.reset(CsoPoint::from_shapes(&scaled_pose, &core_a, &core_b, toward_b));
    let points = match gjk::closest_points(
        &scaled_pose,
        &core_a,
        &core_b,
        max * scale,
        true,
        &mut simplex,
    ) {
        GJKResult::ClosestPoints(on_a, on_b, _) => [on_a, on_b],
        GJKResult::Intersection => [witnesses(&simplex)[0]; 2],
        GJKResult::Proximity(_) | GJKResult::NoIntersection(_) => witnesses(&simplex),
    };
    points.map(|point| point / scale)
}

/// Scaling by a power of two rounds nothing.
fn power_of_two_below(value: f64) -> f64 {
    const EXPONENT_BITS: u64 = f64::INFINITY.to_bits();
    f64::from_bits(value.to_bits() & EXPONENT_BITS)
}

/// The points of the two shapes whose difference is the simplex's nearest point to the origin.
fn witnesses(simplex: &VoronoiSimplex) -> [DVec3; 2] {
    let count = simplex.dimension() + 1;
    let weight = |index: usize| {
        if count < 4 {
            return simplex.proj_coord(index);
        }
        // The origin is inside, and a vertex weighs as the volume between it and the opposite face.
        let [a, b, c] = [1, 2, 3].map(|step| simplex.point((index + step) % 4).point);
        a.cross(b).dot(c).abs().max(f64::MIN_POSITIVE)
    };
    let (mut on_a, mut on_b, mut total) = (DVec3::ZERO, DVec3::ZERO, 0.0);
    for index in 0..count {
        let (vertex, weight) = (simplex.point(index), weight(index));
        on_a += vertex.orig1 * weight;
        on_b += vertex.orig2 * weight;
        total += weight;
    }
    [on_a / total, on_b / total]
}
