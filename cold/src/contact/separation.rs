//! The direction that best separates two convex pieces.

use super::closest::{self, between_segments, blend, on_segment, pierces, triangle_weights};
use super::epa::Polytope;
use super::feature::face_normal;
use super::pair::{Pair, SLOP};
use super::{PairCache, cuboids, gjk};
use crate::geometry::{Convex, triangle_normal};
use glam::{DMat3, DVec3};

/// A normal within a milliradian of a face's is taken for it.
pub(super) const FACE_COSINE: f64 = 1.0 - 5e-7;
/// Cores nearer than this fraction of the rounding give no reliable direction.
const COINCIDENT: f64 = 1e-8;

/// A slab between two pieces, in A's frame.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// From A to B, of unit length.
    pub normal: DVec3,
    /// The width of the slab, or minus the overlap. Never more than the true distance.
    pub distance: f64,
    /// The point of A's surface that is nearest to B, or deepest in it.
    pub on_a: DVec3,
}

/// The widest slab, or any that is wider than `limit`. The special routines are used if the pair
/// is not [out of order](super::pair::out_of_order). Two boxes give the best of their 15 axes.
#[inline]
pub(crate) fn separation(
    pair: Pair<'_>,
    limit: f64,
    cache: &mut PairCache,
    polytope: &mut Polytope,
) -> Separation {
    use Convex::{Capsule, Cuboid, Cylinder, Sphere, Triangle};
    let center = pair.frame.origin;
    let axis_a = |half_length: f64| [DVec3::NEG_Y * half_length, DVec3::Y * half_length];
    let axis_b = |half_length: f64| {
        let half = pair.frame.axes.y_axis * half_length;
        [center - half, center + half]
    };
    let special = match (pair.a, pair.b) {
        (&Cuboid { half_size: a }, &Cuboid { half_size: b }) => {
            Some(cuboids::separation([a, b], pair.frame, limit, cache))
        }
        (Sphere { .. }, Sphere { .. }) => Some(rounded(pair, [DVec3::ZERO, center], || DVec3::Y)),
        (&Capsule { half_length, .. }, Sphere { .. }) => {
            Some(rounded(pair, [on_segment(center, axis_a(half_length)), center], || DVec3::X))
        }
        (&Capsule { half_length: a, .. }, &Capsule { half_length: b, .. }) => {
            let across = || DVec3::Y.cross(pair.frame.axes.y_axis).normalize_or(DVec3::X);
            Some(rounded(pair, between_segments(axis_a(a), axis_b(b)), across))
        }
        (&Cuboid { half_size }, Sphere { .. }) => Some(cuboid_and_point(pair, half_size, center)),
        (&Cuboid { half_size }, &Capsule { half_length, .. }) => {
            cuboid_face(pair, half_size, limit).or_else(|| {
                let on_b = closest::segment_to_box(axis_b(half_length), half_size);
                apart(pair, [on_b.min(half_size).max(-half_size), on_b])
            })
        }
        (&Cuboid { half_size }, _) => cuboid_face(pair, half_size, limit),
        (&Cylinder { radius, half_length }, Sphere { .. }) => {
            Some(cylinder_and_point(pair, radius, half_length, center))
        }
        (Triangle(corners), Sphere { .. }) => triangle_and_point(pair, corners, center),
        (Triangle(corners), &Capsule { half_length, .. }) => triangle_face(pair, corners, limit)
            .or_else(|| triangle_edges_and_segment(pair, corners, axis_b(half_length))),
        (Triangle(corners), _) => triangle_face(pair, corners, limit),
        _ => None,
    };
    special.unwrap_or_else(|| general(pair, limit, polytope))
}

/// [`separation`] for any pair, and exact for two boxes too.
pub(crate) fn general(pair: Pair<'_>, limit: f64, polytope: &mut Polytope) -> Separation {
    let cores = gjk::separate_cores(pair, limit + pair.rounding(), polytope);
    let found = from_cores(pair, cores.normal, cores.distance, cores.on_a);
    // A triangle's face is only put in place once its neighbours have judged the true normal.
    if found.distance > limit || matches!(pair.a, Convex::Triangle(_)) {
        return found;
    }
    let found = if found.distance < -pair.scale() { squared_to_side(pair, found) } else { found };
    // Against a curved surface the search only comes near a face's normal.
    let of_a = || face_normal(pair.a, found.normal);
    let of_b = || {
        let local = face_normal(pair.b, pair.frame.local_direction(-found.normal));
        local.map(|normal| -(pair.frame.axes * normal))
    };
    let snap = |normal: DVec3| {
        let distance = (normal.dot(found.normal) > FACE_COSINE).then(|| pair.gap_along(normal))?;
        let as_good = distance > found.distance - 0.1 * SLOP * pair.scale();
        as_good.then_some(Separation { normal, distance, ..found })
    };
    if pair.a.bounding_radius() >= pair.b.bounding_radius() {
        of_a().and_then(snap).or_else(|| of_b().and_then(snap)).unwrap_or(found)
    } else {
        of_b().and_then(snap).or_else(|| of_a().and_then(snap)).unwrap_or(found)
    }
}

/// Deep in a cylinder the search may run out of vertices, with a normal that leans along the axis.
/// Over a long cylinder, that overstates the depth by far more than the other piece's size. So it
/// does amid the faces of a hull that are all about as far.
#[cold]
fn squared_to_side(pair: Pair<'_>, mut best: Separation) -> Separation {
    for (piece, axis) in [(pair.a, DVec3::Y), (pair.b, pair.frame.axes.y_axis)] {
        if let Convex::Cylinder { .. } = piece
            && let Some(normal) = best.normal.reject_from_normalized(axis).try_normalize()
            && pair.gap_along(normal) > best.distance + SLOP * pair.scale()
        {
            best = Separation { normal, distance: pair.gap_along(normal), ..best };
        }
    }
    // Short of this depth, few faces compete.
    let is_buried = -best.distance > 0.5 * pair.a.thickness().max(pair.b.thickness());
    for (piece, axes) in [(pair.a, DMat3::IDENTITY), (pair.b, -pair.frame.axes)] {
        let (Convex::Hull(hull), true) = (piece, is_buried) else { continue };
        for normal in hull.faces.iter().map(|face| axes * face.normal) {
            let distance = pair.gap_along(normal);
            if distance > best.distance + SLOP * pair.scale() {
                best = Separation { normal, distance, ..best };
            }
        }
    }
    best
}

#[inline]
fn from_cores(pair: Pair<'_>, normal: DVec3, gap: f64, on_core_a: DVec3) -> Separation {
    let on_a = on_core_a + normal * pair.a.rounding();
    Separation { normal, distance: gap - pair.rounding(), on_a }
}

/// From the closest points of two cores, unless they coincide.
#[inline]
fn apart(pair: Pair<'_>, [on_a, on_b]: [DVec3; 2]) -> Option<Separation> {
    let gap = on_a.distance(on_b);
    (gap > COINCIDENT * pair.rounding()).then(|| from_cores(pair, (on_b - on_a) / gap, gap, on_a))
}

/// From the closest points of two cores that have no inside.
#[inline]
fn rounded(pair: Pair<'_>, closest: [DVec3; 2], if_coincident: impl Fn() -> DVec3) -> Separation {
    apart(pair, closest).unwrap_or_else(|| from_cores(pair, if_coincident(), 0.0, closest[0]))
}

/// The axis of the box's face that `point` is farthest above, and that face's normal.
#[inline]
fn facing(half_size: DVec3, point: DVec3) -> (usize, DVec3) {
    let axis = (point.abs() - half_size).max_position();
    (axis, DVec3::AXES[axis] * 1.0_f64.copysign(point[axis]))
}

#[inline]
fn cuboid_and_point(pair: Pair<'_>, half_size: DVec3, point: DVec3) -> Separation {
    apart(pair, [point.min(half_size).max(-half_size), point]).unwrap_or_else(|| {
        let (axis, normal) = facing(half_size, point);
        let gap = point[axis].abs() - half_size[axis];
        from_cores(pair, normal, gap, point - normal * gap)
    })
}

fn cylinder_and_point(pair: Pair<'_>, radius: f64, half_length: f64, point: DVec3) -> Separation {
    // In the plane through the axis and the point, the cylinder is a box.
    let outward = point.with_y(0.0).normalize_or(DVec3::X);
    let in_plane = DVec3::new(point.dot(outward), point.y, 0.0);
    let flat = cuboid_and_point(pair, DVec3::new(radius, half_length, f64::INFINITY), in_plane);
    let lift = |vector: DVec3| (outward * vector.x).with_y(vector.y);
    Separation { normal: lift(flat.normal), distance: flat.distance, on_a: lift(flat.on_a) }
}

/// The face of box A, if B's lowest point is over it, and no nearer to its rim than it is deep.
#[inline]
fn cuboid_face(pair: Pair<'_>, half_size: DVec3, limit: f64) -> Option<Separation> {
    let (axis, normal) = facing(half_size, pair.center_b());
    let lowest = pair.support_b(-normal);
    let gap = normal.dot(lowest) - half_size[axis];
    let mut beyond = lowest.abs() - half_size;
    beyond[axis] = -half_size[axis];
    (beyond.max_element() <= gap.min(0.0) || gap > limit + pair.rounding())
        .then(|| from_cores(pair, normal, gap, lowest - normal * gap))
}

/// As [`cuboid_face`], for the side of a triangle that B's centre is on.
#[inline]
fn triangle_face(pair: Pair<'_>, corners: &[DVec3; 3], limit: f64) -> Option<Separation> {
    let front = triangle_normal(corners)?;
    let center = pair.center_b();
    let normal = front * 1.0_f64.copysign(front.dot(center - corners[0]));
    let lowest = pair.support_b(-normal);
    let gap = normal.dot(lowest - corners[0]);
    let depth = gap.min(0.0);
    let is_inside = |point: DVec3| {
        [(0, 1), (1, 2), (2, 0)].into_iter().all(|(from, to)| {
            let edge = corners[to] - corners[from];
            let inset = front.cross(edge).dot(point - corners[from]);
            inset >= 0.0 && inset * inset >= depth * depth * edge.length_squared()
        })
    };
    // A point may be under the face by reaching round its edge.
    let passes_through = || is_inside(lowest.lerp(center, gap / normal.dot(lowest - center)));
    (gap > limit + pair.rounding() || is_inside(lowest) && (gap >= 0.0 || passes_through()))
        .then(|| from_cores(pair, normal, gap, lowest - normal * gap))
}

#[inline]
fn triangle_and_point(pair: Pair<'_>, corners: &[DVec3; 3], point: DVec3) -> Option<Separation> {
    let weights = triangle_weights(point, corners);
    let on_a = blend(corners, weights);
    if weights.min_element() == 0.0
        && let Some(off_the_face) = apart(pair, [on_a, point])
    {
        return Some(off_the_face);
    }
    let front = triangle_normal(corners)?;
    let height = front.dot(point - corners[0]);
    Some(from_cores(pair, front * 1.0_f64.copysign(height), height.abs(), on_a))
}

/// For a segment whose lower end is not over the face. `None` if it pierces the triangle.
fn triangle_edges_and_segment(
    pair: Pair<'_>,
    &[a, b, c]: &[DVec3; 3],
    segment: [DVec3; 2],
) -> Option<Separation> {
    if pierces(segment, &[a, b, c]) {
        return None;
    }
    let (mut closest, mut least) = ([a; 2], f64::INFINITY);
    for edge in [[a, b], [b, c], [c, a]] {
        let [on_a, on_b] = between_segments(edge, segment);
        if on_a.distance_squared(on_b) < least {
            (closest, least) = ([on_a, on_b], on_a.distance_squared(on_b));
        }
    }
    apart(pair, closest)
}
