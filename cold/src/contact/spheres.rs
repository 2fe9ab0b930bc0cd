//! A short cut for a sphere beside a sphere, a capsule or a box, which needs no frame.

use super::clip::SPHERE;
use super::{ContactQuery, Manifold, ManifoldPoint, Sweep};
use crate::Geometry;
use crate::geometry::Kind;
use glam::DVec3;

/// Settles such a pair and returns its distance, unless they may meet later in the sweeps, or the
/// sphere's centre is on the other's core.
#[inline]
pub(super) fn collide(
    geometries: [&Geometry; 2],
    sweeps: [&Sweep; 2],
    query: ContactQuery,
    out: &mut Vec<Manifold>,
) -> Option<f64> {
    let (side, radius) = match geometries.map(|it| &it.0) {
        [_, &Kind::Sphere { radius }] => (1, radius),
        [&Kind::Sphere { radius }, _] => (0, radius),
        _ => return None,
    };
    let (ball, other) = (sweeps[side], sweeps[1 - side]);
    let between = ball.pose.position - other.pose.position;
    // From the other's core to the centre; its rounding; and a bound on its core's radius.
    let (offset, rounding, reach) = match geometries[1 - side].0 {
        Kind::Sphere { radius } => (between, radius, 0.0),
        Kind::Capsule { radius, half_length } => {
            let axis = other.pose.rotation * DVec3::Y;
            let along = axis.dot(between).min(half_length).max(-half_length);
            (between - axis * along, radius, half_length)
        }
        Kind::Cuboid { half_size } => {
            let local = other.pose.rotation.conjugate() * between;
            let beyond = local - local.min(half_size).max(-half_size);
            (other.pose.rotation * beyond, 0.0, half_size.element_sum())
        }
        _ => return None,
    };
    let length = Some(offset.length()).filter(|&it| it > 1e-4 * (radius + rounding))?;
    let (outward, separation) = (offset * length.recip(), length - rounding - radius);
    if separation < query.margin {
        let position = ball.pose.position - outward * (radius + 0.5 * separation);
        let mut points = [ManifoldPoint::default(); Manifold::MAX_POINTS];
        points[0] = ManifoldPoint { position, separation, feature: SPHERE };
        let normal = if side == 1 { outward } else { -outward };
        out.push(Manifold { normal, pieces: [0; 2], time: 0.0, points, count: 1 });
        return Some(separation);
    }
    let swing = |sweep: &Sweep, reach: f64| {
        let lever = reach + (sweep.pose.position - sweep.pivot).abs().element_sum();
        sweep.rotation.abs().element_sum() * lever
    };
    let closing = || {
        outward.dot(other.translation - ball.translation) + swing(ball, 0.0) + swing(other, reach)
    };
    (!query.continuous || closing() < separation).then_some(separation)
}
