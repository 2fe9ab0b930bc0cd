//! The narrow phase: contact manifolds between two geometries.
//!
//! `search` splits the geometries into convex pieces. For each pair of those, `separation` finds
//! the normal, `motion` decides whether and when they meet, `clip` finds the points, and `reduce`
//! keeps four. The triangles of a mesh go through `surface`, which asks their `neighbors` which
//! normals are real, and then through `merge`. The commonest pairs with a round shape skip all that in `rounded`.

mod clip;
pub(crate) mod closest;
mod cuboids;
pub(crate) mod epa;
mod feature;
mod gjk;
mod half_space;
mod manifold;
mod merge;
mod motion;
pub(crate) mod neighbors;
pub(crate) mod pair;
mod reduce;
mod rounded;
mod search;
pub(crate) mod separation;
mod surface;
mod sweep;

pub use manifold::{Manifold, ManifoldPoint};
pub use sweep::Sweep;

use crate::Geometry;
use crate::geometry::Convex;
use s2utils::Codec;
use search::{Body, Piece, Search};

/// Which contacts to look for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ContactQuery {
    /// Convex pieces that are nearer than this, in metres, get a manifold. It holds the points that
    /// are within the margin plus the distance that the sweeps can close.
    pub margin: f64,
    /// Whether pieces that are farther apart get one too, if the sweeps bring them together. For
    /// slow pieces it holds at the start, and for fast ones at the time of impact.
    pub continuous: bool,
    /// The size of a typical body, in metres. The few tolerances that don't follow the shapes'
    /// own sizes are multiplied by it.
    pub length_scale: f64,
}

/// Buffers that [`manifolds`] reuses, so as not to allocate. Keep one for each thread.
#[derive(Clone, Debug, Default)]
pub struct ContactScratch {
    clipper: clip::Clipper,
    polytope: epa::Polytope,
    patches: merge::Patches,
}

impl ContactScratch {
    /// Makes room for all but extreme pairs at first use, so that a rare one need not allocate.
    #[cold]
    fn reserve(&mut self) {
        self.clipper.reserve();
        self.polytope.reserve();
        self.patches.reserve();
    }
}

/// What [`manifolds`] remembers of a pair: the axis that last separated two boxes. It saves time,
/// and keeps the choice between axes that are nearly as good from flickering.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Codec)]
pub struct PairCache(u8);

/// The same as [`manifolds`] for a triangle, which is A, and a convex solid that are still.
pub(crate) fn of_triangle(
    corners: [glam::DVec3; 3],
    convex: Convex<'_>,
    margin: f64,
    scratch: &mut ContactScratch,
    out: &mut Vec<Manifold>,
) {
    out.clear();
    let piece = |convex| Piece::whole(convex, Sweep::still(s2math::Pose::IDENTITY));
    let query = ContactQuery { margin, continuous: false, length_scale: convex.thickness() };
    let mut search = Search { query, origin: glam::DVec3::ZERO, scratch, out };
    search.pieces(&piece(Convex::Triangle(corners)), &piece(convex), &mut PairCache::default());
}

/// Clears `out` and fills it with the contacts between two geometries.
///
/// Two convex solids give at most one manifold, and a compound at most one for each pair of
/// children. A mesh or a height field gives one for each distinct normal: for each solid or mesh
/// that it meets, at most eight at time 0 and three later. Two half-spaces give none.
///
/// Returns a lower bound on the distance at the start of the sweeps, which is zero if the
/// geometries overlap. The sweeps must be finite, with rotations of unit length, for the results
/// to mean anything.
#[expect(clippy::too_many_arguments, reason = "each has a lifetime of its own")]
pub fn manifolds(
    a: &Geometry,
    sweep_a: &Sweep,
    b: &Geometry,
    sweep_b: &Sweep,
    query: ContactQuery,
    cache: &mut PairCache,
    scratch: &mut ContactScratch,
    out: &mut Vec<Manifold>,
) -> f64 {
    out.clear();
    if scratch.clipper.points.capacity() == 0 {
        scratch.reserve();
    }
    if let Some(distance) = rounded::collide([a, b], [sweep_a, sweep_b], query, out) {
        return distance.max(0.0);
    }
    // Measured from one of the pair, no sum loses digits to its distance from the world's origin.
    let origin = sweep_b.pose.position;
    let (sweep_a, sweep_b) = (sweep_a.measured_from(origin), sweep_b.measured_from(origin));
    let mut search = Search { query, origin, scratch, out };
    let distance = if let (Some(a), Some(b)) = (a.as_convex(), b.as_convex()) {
        search.pieces(&Piece::whole(a, sweep_a), &Piece::whole(b, sweep_b), cache)
    } else {
        search.bodies(Body { geometry: a, sweep: &sweep_a }, Body { geometry: b, sweep: &sweep_b })
    };
    distance.max(0.0)
}
