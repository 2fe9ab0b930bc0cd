//! Choosing the few points that stand for a whole patch.

use super::clip::least_separation;
use super::closest::{blend, on_segment, triangle_weights};
use super::{Manifold, ManifoldPoint};
use glam::DVec3;

/// Drops the points that are farther apart than `reach`, but never the deepest.
#[inline]
pub(super) fn keep_within(points: &mut Vec<ManifoldPoint>, reach: f64) {
    if points.iter().any(|point| point.separation > reach) {
        let reach = reach.max(least_separation(points));
        points.retain(|point| point.separation <= reach);
    }
}

/// Keeps the deepest point, then each time the one that sticks out most from those kept so far,
/// if by more than `slop`.
pub(super) fn keep_spread(points: &mut Vec<ManifoldPoint>, normal: DVec3, slop: f64) {
    if let [a, b] = points[..] {
        if a.position.distance_squared(b.position) <= slop * slop {
            points.swap_remove(usize::from(a.separation <= b.separation));
        }
        return;
    }
    if points.len() < 2 {
        return;
    }
    let deepest = least_separation(points);
    let flat = |point: &ManifoldPoint| point.position.reject_from_normalized(normal);
    // Of equally deep points take one on the outline, along a line that no edge is likely to cross.
    let (x, y) = normal.any_orthonormal_pair();
    let skew = 0.9363 * x + 0.3511 * y;
    let deep = (0..points.len()).filter(|&index| points[index].separation <= deepest + 0.01 * slop);
    let along = |&index: &usize| skew.dot(points[index].position);
    let Some(first) = deep.max_by(|a, b| along(a).total_cmp(&along(b))) else {
        return points.clear();
    };
    points.swap(0, first);

    let mut kept = [flat(&points[0]); 3];
    let mut count = 1;
    while count < points.len().min(Manifold::MAX_POINTS) {
        let (mut best, mut best_score) = (None, 0.0);
        for (index, point) in points.iter().enumerate().skip(count) {
            let at = flat(point);
            let nearest = match count {
                1 => kept[0],
                2 => on_segment(at, [kept[0], kept[1]]),
                _ => blend(&kept, triangle_weights(at, &kept)),
            };
            // A point that nearly touches is worth more than a farther one that is well clear.
            let (spread, lift) =
                (at.distance_squared(nearest), point.separation - deepest + 20.0 * slop);
            let score = spread / (lift * lift);
            // Asking for a clear win keeps rounding from choosing between equals.
            if spread > slop * slop && score > 1.001 * best_score {
                (best, best_score) = (Some(index), score);
            }
        }
        let Some(best) = best else { break };
        points.swap(count, best);
        if let Some(slot) = kept.get_mut(count) {
            *slot = flat(&points[count]);
        }
        count += 1;
    }
    points.truncate(count);
    points.sort_unstable_by_key(|point| point.feature);
}
