//! The narrow phase.

mod manifold;
mod sweep;

pub use manifold::{ContactPoint, Manifold};
pub use sweep::Sweep;

use crate::Geometry;
use crate::geometry::Kind;

/// Which contacts to look for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactQuery {
    /// Convex pieces that are nearer than this, in metres, get a manifold.
    pub margin: f64,
    /// Whether pieces that are farther apart get one too, if the sweeps bring them together.
    pub continuous: bool,
}

/// Buffers that [`manifolds`] reuses. Keep one for each thread.
#[derive(Clone, Debug, Default)]
pub struct ContactScratch {}

/// What [`manifolds`] remembers of a pair from one step to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PairCache(u8);

/// Clears `out` and fills it with the contacts between two geometries. Returns a lower bound on
/// their distance at the start.
pub fn manifolds(
    a: &Geometry,
    sweep_a: &Sweep,
    b: &Geometry,
    sweep_b: &Sweep,
    query: ContactQuery,
    _cache: &mut PairCache,
    _scratch: &mut ContactScratch,
    out: &mut Vec<Manifold>,
) -> f64 {
    out.clear();
    let (&Kind::Sphere { radius: radius_a }, &Kind::Sphere { radius: radius_b }) = (&a.0, &b.0) else {
        return 0.0;
    };
    let offset = sweep_b.pose.position - sweep_a.pose.position;
    let normal = offset.normalize_or(glam::DVec3::Y);
    let separation = offset.length() - radius_a - radius_b;
    if separation < query.margin {
        let position = sweep_a.pose.position + normal * (radius_a + 0.5 * separation);
        let points = [ContactPoint { position, separation, feature: 0 }; 4];
        out.push(Manifold { normal, pieces: [0; 2], time: 0.0, points, count: 1 });
    }
    separation.max(0.0)
}
