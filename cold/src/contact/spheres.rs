//! A short cut for two spheres, which need no frame.

use super::clip::SPHERE;
use super::{ContactQuery, Manifold, ManifoldPoint, Sweep};
use glam::DVec3;

/// Settles the pair and returns its distance, unless they may meet later in the sweeps.
#[inline]
pub(super) fn collide(
    [radius_a, radius_b]: [f64; 2],
    [a, b]: [&Sweep; 2],
    query: ContactQuery,
    out: &mut Vec<Manifold>,
) -> Option<f64> {
    let offset = b.pose.position - a.pose.position;
    let length = offset.length();
    let normal = if length > 1e-8 * radius_a.min(radius_b) { offset / length } else { DVec3::Y };
    let separation = length - radius_a - radius_b;
    if separation < query.margin {
        let position = a.pose.position + normal * (radius_a + 0.5 * separation);
        let mut points = [ManifoldPoint::default(); Manifold::MAX_POINTS];
        points[0] = ManifoldPoint { position, separation, feature: SPHERE };
        out.push(Manifold { normal, pieces: [0; 2], time: 0.0, points, count: 1 });
        return Some(separation);
    }
    let swing =
        |sweep: &Sweep| sweep.rotation.cross(sweep.pose.position - sweep.pivot).abs().element_sum();
    let closing = || normal.dot(a.translation - b.translation) + swing(a) + swing(b);
    (!query.continuous || closing() < separation).then_some(separation)
}
