//! The shape in which a rope starts between two points.

use glam::{DVec2, DVec3};
use s2math::rotation;
use std::f64::consts::TAU;

/// Ends that are fewer segments apart, across gravity, would fold a rope onto itself.
const LEAST_SPAN: f64 = 2.0;

/// The directions of the equal segments of a rope that hangs between two ends, `gap` apart. That is
/// in segments, and is at most their `count`. `down` is of unit length.
pub fn hanging(gap: DVec3, count: usize, down: DVec3) -> Vec<DVec3> {
    let (fall, level) = (gap.dot(down), gap.reject_from_normalized(down));
    let across = level.try_normalize().filter(|it| it.dot(down).abs() < 1e-6);
    let across = across.unwrap_or(down.any_orthonormal_vector());
    let gap = DVec2::new(level.length(), fall);
    let directions = if count == 1 || gap.length() >= count as f64 * (1.0 - 1e-9) {
        vec![gap.normalize_or(DVec2::Y); count]
    } else if gap.x >= LEAST_SPAN {
        catenary(gap, count)
    } else {
        arc(gap, count)
    };
    directions.into_iter().map(|it| across * it.x + down * it.y).collect()
}

/// Where a rising function passes zero.
fn bisect([mut low, mut high]: [f64; 2], function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..52 {
        let middle = low.midpoint(high);
        *if function(middle) > 0.0 { &mut high } else { &mut low } = middle;
    }
    low.midpoint(high)
}

/// Each link lies along the pull at its middle, of which the level part is the same in all, and the
/// rest falls by a link's weight from one to the next.
fn catenary(gap: DVec2, count: usize) -> Vec<DVec2> {
    let links = |level: f64, first: f64| {
        (0..count).map(move |index| DVec2::new(level, first - index as f64).normalize())
    };
    let first = |level: f64| {
        let reach = (level * gap.y / gap.x).abs() + 2.0 * (level + count as f64);
        bisect([-reach, reach], |first| links(level, first).sum::<DVec2>().y - gap.y)
    };
    let reach = |level: f64| links(level, first(level)).sum::<DVec2>().x;
    let level = libm::exp(bisect([-20.0, 25.0], |it| reach(libm::exp(it)) - gap.x));
    links(level, first(level)).collect()
}

/// Part of a regular polygon, which bulges downwards.
fn arc(gap: DVec2, count: usize) -> Vec<DVec2> {
    let count_f = count as f64;
    let chord = |turn: f64| libm::sin(count_f * turn / 2.0) / libm::sin(turn / 2.0);
    let turn = bisect([0.0, TAU / count_f], |turn| gap.length() - chord(turn));
    let along = gap.normalize_or(DVec2::X).extend(0.0);
    let angle = |index: usize| turn * ((count_f - 1.0) / 2.0 - index as f64);
    (0..count).map(|index| (rotation::about(DVec3::Z, angle(index)) * along).truncate()).collect()
}
