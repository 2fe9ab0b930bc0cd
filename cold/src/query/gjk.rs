//! Nearest points of two convex cores: GJK over parry's simplex.
//!
//! Parry's own loop takes its search direction from the simplex's nearest point, which is mostly
//! rounding when the shapes almost touch, and then reports gaps of a micrometre as overlaps. This
//! one takes the direction from the simplex's edge or face.

use crate::Geometry;
use crate::geometry::Convex;
use glam::DVec3;
use parry3d_f64::query::gjk::{CsoPoint, VoronoiSimplex};
use s2math::Pose;

/// The simplex's tolerances are absolute, so the pair is scaled until the smaller piece is about
/// this large.
const WORKING_SIZE: f64 = 4096.0;

/// At the working size, points that are this close are the same.
const EXACT: f64 = 1e-9;

/// Polyhedra take a few. A cylinder's rim is approached by halves, and takes up to 40.
const MAX_ITERATIONS: usize = 64;

/// The nearest points of two cores.
#[derive(Clone, Copy)]
pub(super) struct CoreGap {
    pub points: [DVec3; 2],
    /// From the first point to the second, and of unit length unless they are the same.
    pub normal: DVec3,
}

/// In the frame of `a`, where `b` is at `pose`. If the cores overlap, both points are one that is
/// in both. If the cores are more than `max` apart, the points may be any of theirs.
pub(super) fn nearest_of_cores(a: &Convex<'_>, b: &Convex<'_>, pose: &Pose, max: f64) -> CoreGap {
    let size = match b {
        Convex::Sphere { .. } => a.bounding_radius(),
        _ => a.bounding_radius().min(b.bounding_radius()),
    };
    let scale = power_of_two_below(WORKING_SIZE / size.max(Geometry::MIN_LENGTH));
    let support = |direction: DVec3| {
        let on_b = pose.transform_point(b.core_support(pose.rotation.conjugate() * -direction));
        CsoPoint::new(a.core_support(direction) * scale, on_b * scale)
    };
    let toward_b = (pose.transform_point(b.center()) - a.center()).normalize_or(DVec3::X);
    let gap = descend(support, toward_b, max * scale);
    CoreGap { points: gap.points.map(|point| point / scale), ..gap }
}

/// Looks for the point of a Minkowski difference that is nearest to the origin.
fn descend(support: impl Fn(DVec3) -> CsoPoint, first_direction: DVec3, max: f64) -> CoreGap {
    let mut simplex = VoronoiSimplex::new();
    simplex.reset(support(first_direction));
    let mut best = CoreGap { points: [DVec3::ZERO; 2], normal: first_direction };
    let (mut lower_bound, mut upper_bound, mut reach) = (0.0_f64, f64::INFINITY, 0.0_f64);
    for _ in 0..MAX_ITERATIONS {
        simplex.project_origin_and_reduce();
        let points = witnesses(&simplex);
        let offset = points[1] - points[0];
        let (distance, normal) = (offset.length(), toward_origin(&simplex, offset));
        reach = reach.max(simplex.point(simplex.dimension()).point.abs().max_element());
        let rounding = 8.0 * f64::EPSILON * reach;
        if distance.is_nan() || distance > upper_bound + rounding {
            break;
        }
        upper_bound = distance;
        best = CoreGap { points, normal: normal.unwrap_or(best.normal) };
        let Some(normal) = normal.filter(|_| distance > rounding) else { break };
        let vertex = support(normal);
        lower_bound = lower_bound.max(-normal.dot(vertex.point) - rounding);
        let has_converged = distance - lower_bound <= 1e-13 * distance + 4.0 * rounding;
        if has_converged || lower_bound > max || !simplex.add_point(vertex) {
            break;
        }
    }
    if lower_bound <= 0.0 && upper_bound <= 1e-11 * reach {
        best.points[1] = best.points[0];
    }
    best
}

/// The unit direction from a simplex to the origin, which `offset` is but for rounding.
fn toward_origin(simplex: &VoronoiSimplex, offset: DVec3) -> Option<DVec3> {
    let corner = |index: usize| simplex.point(index).point;
    let edge = |index: usize| corner(index) - corner(0);
    let direction = match simplex.dimension() {
        0 => offset,
        1 => offset.reject_from(edge(1)),
        2 => {
            let normal = edge(1).cross(edge(2));
            normal * -normal.dot(corner(0)).signum()
        }
        _ => return None,
    };
    direction.try_normalize()
}

/// Scaling by a power of two rounds nothing.
fn power_of_two_below(value: f64) -> f64 {
    const EXPONENT_BITS: u64 = f64::INFINITY.to_bits();
    f64::from_bits(value.to_bits() & EXPONENT_BITS)
}

/// The points of the two shapes whose difference is the simplex's nearest point to the origin.
fn witnesses(simplex: &VoronoiSimplex) -> [DVec3; 2] {
    if simplex.dimension() < 3 {
        return blend(simplex, |index| simplex.proj_coord(index));
    }
    // The origin is inside, and a vertex weighs as the volume between it and the opposite face.
    let opposite = |index: usize| [1, 2, 3].map(|step| *simplex.point((index + step) % 4));
    let by_volume = blend(simplex, |index| {
        let [a, b, c] = opposite(index).map(|vertex| vertex.point);
        a.cross(b).dot(c).abs().max(f64::MIN_POSITIVE)
    });
    // If the tetrahedron is flat, those volumes are noise, and the origin is on a face.
    let on_face = |[a, b, c]: [CsoPoint; 3]| {
        let mut face = VoronoiSimplex::new();
        face.reset(a);
        face.add_point(b);
        face.add_point(c);
        face.project_origin_and_reduce();
        witnesses(&face)
    };
    let error = |[on_a, on_b]: [DVec3; 2]| on_a.distance_squared(on_b);
    if error(by_volume) < EXACT * EXACT {
        return by_volume;
    }
    let on_faces = (0..4).map(opposite).map(on_face);
    on_faces.fold(by_volume, |best, other| if error(other) < error(best) { other } else { best })
}

fn blend(simplex: &VoronoiSimplex, weight: impl Fn(usize) -> f64) -> [DVec3; 2] {
    let (mut on_a, mut on_b, mut total) = (DVec3::ZERO, DVec3::ZERO, 0.0);
    for index in 0..=simplex.dimension() {
        let (vertex, weight) = (simplex.point(index), weight(index));
        on_a += vertex.orig1 * weight;
        on_b += vertex.orig2 * weight;
        total += weight;
    }
    [on_a / total, on_b / total]
}
