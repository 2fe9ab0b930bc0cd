//! Closest points on segments, triangles and boxes.

use glam::DVec3;

/// How far along the segment, from 0 to 1, it comes closest to `point`.
#[inline]
pub(crate) fn along_segment(point: DVec3, [start, end]: [DVec3; 2]) -> f64 {
    let direction = end - start;
    fraction(direction.dot(point - start), direction.length_squared())
}

#[inline]
pub(super) fn on_segment(point: DVec3, segment: [DVec3; 2]) -> DVec3 {
    segment[0] + (segment[1] - segment[0]) * along_segment(point, segment)
}

/// The point of each segment that is closest to the other.
#[inline]
pub(crate) fn between_segments(first: [DVec3; 2], second: [DVec3; 2]) -> [DVec3; 2] {
    let (u, v) = (first[1] - first[0], second[1] - second[0]);
    let across = u.cross(v);
    let on_lines = fraction((second[0] - first[0]).cross(v).dot(across), across.length_squared());
    // Each projection mends the clamping of the one before. It also settles parallel segments.
    let on_second = on_segment(first[0] + u * on_lines, second);
    [on_segment(on_second, first), on_second]
}

/// The barycentric weights of the triangle's point that is closest to `point`. Those of the
/// corners that play no part are exactly zero. The triangle may lack an area.
#[inline]
pub(crate) fn triangle_weights(point: DVec3, corners: &[DVec3; 3]) -> DVec3 {
    let [a, b, c] = *corners;
    let (ab, ac, offset) = (b - a, c - a, point - a);
    let normal = ab.cross(ac);
    let total = normal.length_squared();
    let (of_b, of_c) = (offset.cross(ac).dot(normal), ab.cross(offset).dot(normal));
    let areas = DVec3::new(total - of_b - of_c, of_b, of_c);
    let has_area = total > 1e-24 * ab.length_squared() * ac.length_squared();
    if has_area && areas.min_element() >= 0.0 {
        return areas / total;
    }
    let (mut weights, mut least) = (DVec3::X, f64::INFINITY);
    for (opposite, from, to) in [(0, 1, 2), (1, 2, 0), (2, 0, 1)] {
        if has_area && areas[opposite] >= 0.0 {
            continue;
        }
        let along = along_segment(point, [corners[from], corners[to]]);
        let distance = point.distance_squared(corners[from].lerp(corners[to], along));
        if distance < least {
            (weights, least) = (DVec3::ZERO, distance);
            (weights[from], weights[to]) = (1.0 - along, along);
        }
    }
    weights
}

/// Whether a segment passes through a triangle, or its edge. If it lies in the plane, it does not.
#[inline]
pub(crate) fn pierces([start, end]: [DVec3; 2], corners: &[DVec3; 3]) -> bool {
    let [a, b, c] = corners.map(|corner| corner - start);
    let (direction, normal) = (end - start, (b - a).cross(c - a));
    let along = normal.dot(a) / normal.dot(direction);
    let turns = DVec3::from([a.cross(b), b.cross(c), c.cross(a)].map(|side| side.dot(direction)));
    (0.0..=1.0).contains(&along) && (turns.min_element() >= 0.0 || turns.max_element() <= 0.0)
}

/// The point that has these barycentric weights.
#[inline]
pub(super) fn blend([a, b, c]: &[DVec3; 3], weights: DVec3) -> DVec3 {
    a * weights.x + b * weights.y + c * weights.z
}

/// The point of a segment that is closest to a box about the origin.
///
/// Along the segment, the slope of the squared distance rises, and is linear between the places
/// where a face's plane is crossed. So its root lies on a line between two such places.
pub(super) fn segment_to_box([start, end]: [DVec3; 2], half_size: DVec3) -> DVec3 {
    let direction = end - start;
    let slope = |along: f64| {
        let point = start + direction * along;
        direction.dot(point - point.min(half_size).max(-half_size))
    };
    let (mut low, mut high) = ((0.0, slope(0.0)), (1.0, slope(1.0)));
    if low.1 >= 0.0 {
        return start;
    }
    if high.1 <= 0.0 {
        return end;
    }
    let crossings = [half_size, -half_size].map(|face| ((face - start) / direction).to_array());
    for &along in crossings.as_flattened() {
        if low.0 < along && along < high.0 {
            let slope = slope(along);
            *(if slope < 0.0 { &mut low } else { &mut high }) = (along, slope);
        }
    }
    start + direction * (low.0 + (high.0 - low.0) * low.1 / (low.1 - high.1))
}

/// The quotient, clamped to lie from 0 to 1 even if the divisor is zero.
#[inline]
fn fraction(part: f64, whole: f64) -> f64 {
    if part <= 0.0 {
        0.0
    } else if part >= whole {
        1.0
    } else {
        part / whole
    }
}
