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

/// A long edge and a short chord of a rim make a sliver, on which the search may stall. It then
/// starts again from elsewhere.
const MAX_ATTEMPTS: usize = 6;

/// Bounds on the distance that differ by this fraction of it, or of the working size, agree.
const SETTLED: f64 = 1e-9;

/// The nearest points of two cores.
#[derive(Clone, Copy)]
pub(super) struct CoreGap {
    pub points: [DVec3; 2],
    /// From the first point to the second, and of unit length unless they are the same.
    pub normal: DVec3,
    /// By how much the empty slab across the normal is narrower than the points are apart. It is
    /// zero unless the search stalled.
    pub doubt: f64,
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
    CoreGap { points: gap.points.map(|point| point / scale), doubt: gap.doubt / scale, ..gap }
}

/// Looks for the point of a Minkowski difference that is nearest to the origin.
fn descend(support: impl Fn(DVec3) -> CsoPoint, first_direction: DVec3, max: f64) -> CoreGap {
    let mut search = Descent {
        best: CoreGap { points: [DVec3::ZERO; 2], normal: first_direction, doubt: 0.0 },
        distance: f64::INFINITY,
        width: f64::NEG_INFINITY,
        widest: (f64::NEG_INFINITY, first_direction),
        reach: 0.0,
    };
    let mut start = first_direction;
    for attempt in 0..MAX_ATTEMPTS {
        search.run(&support, start, max);
        let Descent { best, distance, width, widest, reach } = search;
        if widest.0 <= 0.0 && distance <= 1e-11 * reach {
            return CoreGap { points: [best.points[0]; 2], ..best };
        }
        if widest.0 > max || distance - width <= SETTLED * (distance + WORKING_SIZE) + 1e-14 * reach
        {
            return best;
        }
        // The same start would lead to the same sliver.
        start = widest.1 + DVec3::AXES[attempt % 3] * 0.3;
    }
    let (width, normal) = search.widest;
    CoreGap { normal, doubt: (search.distance - width).max(0.0), ..search.best }
}

/// What is known so far of the distance from the origin to a Minkowski difference.
#[derive(Clone, Copy)]
struct Descent {
    best: CoreGap,
    /// Between the best points: an upper bound.
    distance: f64,
    /// Of the empty slab across the best points' normal.
    width: f64,
    /// The widest such slab of all, which is a lower bound, and its normal.
    widest: (f64, DVec3),
    /// The largest coordinate met, which decides the rounding.
    reach: f64,
}

impl Descent {
    #[inline]
    fn run(&mut self, support: impl Fn(DVec3) -> CsoPoint, start: DVec3, max: f64) {
        let mut simplex = VoronoiSimplex::new();
        simplex.reset(support(start));
        let mut last_distance = f64::INFINITY;
        for _ in 0..MAX_ITERATIONS {
            simplex.project_origin_and_reduce();
            let points = witnesses(&simplex);
            let offset = points[1] - points[0];
            let (distance, normal) = (offset.length(), toward_origin(&simplex, offset));
            self.reach =
                self.reach.max(simplex.point(simplex.dimension()).point.abs().max_element());
            let rounding = 8.0 * f64::EPSILON * self.reach;
            if distance.is_nan() || distance > last_distance + rounding {
                break;
            }
            last_distance = distance;
            let is_best = distance <= self.distance + rounding;
            if is_best {
                self.best =
                    CoreGap { points, normal: normal.unwrap_or(self.best.normal), doubt: 0.0 };
                (self.distance, self.width) = (distance, f64::NEG_INFINITY);
            }
            let Some(normal) = normal.filter(|_| distance > rounding) else { break };
            let vertex = support(normal);
            let width = -normal.dot(vertex.point) - rounding;
            if is_best {
                self.width = width;
            }
            if width > self.widest.0 {
                self.widest = (width, normal);
            }
            let lower_bound = self.widest.0.max(0.0);
            let has_converged = distance - lower_bound <= 1e-13 * distance + 4.0 * rounding;
            if has_converged || lower_bound > max || !simplex.add_point(vertex) {
                break;
            }
        }
    }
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
