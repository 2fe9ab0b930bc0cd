//! Joining the patches of many triangles into a few manifolds.

use super::clip::least_separation;
use super::feature::is_corner_of_b;
use super::motion::Moment;
use super::pair::SLOP;
use super::search::{Body, Search};
use super::separation::Separation;
use super::surface::TrianglePair;
use super::{ContactScratch, ManifoldPoint, reduce};

use glam::DVec3;
use std::ops::Range;

/// Patches whose normals are within about a degree share a manifold.
const SAME_NORMAL: f64 = 0.9998;
/// The most manifolds at the start of the sweep: the deepest are kept.
const MAX_PRESENT: usize = 8;
/// The most manifolds at later times: the earliest are kept.
const MAX_LATER: usize = 3;

/// The contacts of single triangles, in the surface's frame.
#[derive(Clone, Debug, Default)]
pub(super) struct Patches {
    list: Vec<Patch>,
    points: Vec<ManifoldPoint>,
    /// The points of the manifold that is being put together.
    gathered: Vec<ManifoldPoint>,
    /// The deepest overlap that a triangle left to its neighbours.
    declined: Option<Overlap>,
}

/// A triangle and a piece of B that overlap at the start.
#[derive(Clone, Debug)]
pub(super) struct Overlap {
    pub slab: Separation,
    pub pieces: [u32; 2],
    pub scale: f64,
}

#[derive(Clone, Debug)]
struct Patch {
    normal: DVec3,
    time: f64,
    pieces: [u32; 2],
    scale: f64,
    separation: f64,
    points: Range<usize>,
}

impl Patches {
    pub fn reserve(&mut self) {
        const TRIANGLES: usize = 64;
        self.list.reserve(TRIANGLES);
        self.points.reserve(4 * TRIANGLES);
        self.gathered.reserve(4 * TRIANGLES);
    }

    /// Returns whether the patch touches at the start.
    pub fn add(
        &mut self,
        normal: DVec3,
        time: f64,
        pieces: [u32; 2],
        scale: f64,
        points: &[ManifoldPoint],
    ) -> bool {
        let (separation, first) = (least_separation(points), self.points.len());
        self.points.extend_from_slice(points);
        let points = first..self.points.len();
        self.list.push(Patch { normal, time, pieces, scale, separation, points });
        time == 0.0 && separation <= 0.0
    }

    pub fn decline(&mut self, overlap: Overlap) {
        if self.declined.as_ref().is_none_or(|other| overlap.slab.distance < other.slab.distance) {
            self.declined = Some(overlap);
        }
    }

    /// The declined overlap, if no neighbour has taken it up. At a corner, each may leave it to
    /// the next.
    fn take_unanswered(&mut self) -> Option<Overlap> {
        self.declined.take().filter(|overlap| {
            let touching = (overlap.slab.distance + SLOP * overlap.scale).max(0.0);
            !self.list.iter().any(|patch| patch.time == 0.0 && patch.separation <= touching)
        })
    }
}

impl Search<'_> {
    /// Turns the patches between surface A and B into manifolds, and clears them.
    pub(super) fn merge(&mut self, a: Body<'_>, b: Body<'_>) {
        if let Some(overlap) = self.scratch.patches.take_unanswered() {
            self.add_lone_patch(a, b, &overlap);
        }
        let first = self.out.len();
        let mut room = [MAX_PRESENT, MAX_LATER];
        let length_scale = self.query.length_scale;
        while let Some(leader) =
            self.scratch.patches.list.iter().min_by(|x, y| x.urgency(y, length_scale)).cloned()
        {
            let room = &mut room[usize::from(leader.time > 0.0)];
            if *room == 0 {
                self.scratch.patches.list.retain(|patch| leader.time == 0.0 && patch.time > 0.0);
                continue;
            }
            *room -= 1;
            let moment = Moment::new(a.sweep, b.sweep, leader.time);
            self.gather(&leader, a, b);
            self.report(&moment, leader.normal, leader.pieces);
        }
        self.scratch.patches.points.clear();
        // Depths change from step to step, so they would make a restless order.
        self.out[first..].sort_unstable_by_key(|manifold| manifold.pieces);
    }

    /// Takes out the patches that have the leader's normal, and leaves the best of their points
    /// in the clipper.
    fn gather(&mut self, leader: &Patch, a: Body<'_>, b: Body<'_>) {
        let ContactScratch { clipper, patches: Patches { list, points, gathered, .. }, .. } =
            self.scratch;
        gathered.clear();
        let b_is_solid = b.geometry.triangle_count() == 0;
        let joins = |patch: &mut Patch| {
            patch.pieces == leader.pieces || patch.normal.dot(leader.normal) > SAME_NORMAL
        };
        for patch in list.extract_if(.., joins) {
            let mut points = &points[patch.points];
            if patch.time != leader.time {
                // The leader's plane stops B before this impact. What counts is where B is then.
                let (Some(of_a), Some(of_b)) = (a.piece(patch.pieces[0]), b.piece(patch.pieces[1]))
                else {
                    continue;
                };
                let moment = Moment::new(a.sweep, &of_b.motion.sweep, leader.time);
                let pair = TrianglePair::new(
                    [a, b],
                    [&of_a, &of_b],
                    a.radius(),
                    self.query,
                    &moment.frame,
                );
                let Some(pair) = pair else { continue };
                pair.points_before(patch.time, &moment, leader.normal, clipper);
                points = &clipper.points;
            }

            gathered.extend(points.iter().map(|point| {
                // A corner of a solid keeps its id as it slides from one triangle to the next.
                let keeps_id = b_is_solid && is_corner_of_b(point.feature);
                let feature =
                    if keeps_id { point.feature } else { mix(point.feature, patch.pieces) };
                ManifoldPoint { feature, ..*point }
            }));
        }
        // Corners come first, to win ties against the cuts beside them, whose ids are less steady.
        gathered.sort_unstable_by(|x, y| {
            y.feature.cmp(&x.feature).then(x.separation.total_cmp(&y.separation))
        });
        gathered.dedup_by_key(|point| point.feature);
        reduce::keep_spread(gathered, leader.normal, 4.0 * SLOP * leader.scale);
        clipper.points.clone_from(gathered);
    }
}

impl Patch {
    /// Earlier first, then deeper. Depths are rounded, so that on flat ground the index decides.
    fn urgency(&self, other: &Self, length_scale: f64) -> std::cmp::Ordering {
        const STEPS_PER_LENGTH_SCALE: f64 = 1e9;
        let steps_per_metre = STEPS_PER_LENGTH_SCALE / length_scale;
        let key = |patch: &Self| ((patch.separation * steps_per_metre) as i64, patch.pieces);
        self.time.total_cmp(&other.time).then_with(|| key(self).cmp(&key(other)))
    }
}

/// An id for a point on these triangles, which is never that of a corner of B.
fn mix(feature: u32, [of_a, of_b]: [u32; 2]) -> u32 {
    const ODD: u64 = 0x9e37_79b9_7f4a_7c15;
    let pieces = (u64::from(of_a) << 32 | u64::from(of_b)).wrapping_mul(ODD);
    ((pieces ^ pieces >> 29 ^ u64::from(feature)).wrapping_mul(ODD) >> 33) as u32
}
