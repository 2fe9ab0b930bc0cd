//! Splitting two geometries into pairs of pieces, and the contact of each convex pair.

use super::motion::{Approach, Moment, Motion};
use super::pair::{Frame, Pair, SLOP, out_of_order};
use super::separation::separation;
use super::{ContactQuery, ContactScratch, Manifold, ManifoldPoint, PairCache, Sweep, reduce};
use crate::geometry::{Convex, Kind};
use crate::{Aabb, Geometry};
use glam::DVec3;

/// A geometry in motion.
#[derive(Clone, Copy)]
pub(super) struct Body<'a> {
    pub geometry: &'a Geometry,
    pub sweep: &'a Sweep,
}

/// A convex piece in motion.
pub(super) struct Piece<'a> {
    pub convex: Convex<'a>,
    pub index: u32,
    pub motion: Motion,
}

impl<'a> Piece<'a> {
    /// That of a geometry which has no other.
    #[inline(always)]
    pub fn whole(convex: Convex<'a>, sweep: Sweep) -> Self {
        Self { convex, index: 0, motion: Motion::of_convex(sweep, &convex) }
    }
}

impl<'a> Body<'a> {
    #[inline]
    pub fn piece(&self, index: u32) -> Option<Piece<'a>> {
        let (local, convex) = self.geometry.piece(index)?;
        let mut sweep = *self.sweep;
        if matches!(self.geometry.0, Kind::Compound(_)) {
            sweep.pose = sweep.pose * local;
        }
        Some(Piece { convex, index, motion: Motion::of_convex(sweep, &convex) })
    }

    /// Of two bodies, the one with the lesser rank is A.
    fn rank(&self) -> (u8, f64) {
        match self.geometry.0 {
            Kind::HalfSpace { .. } => (0, 0.0),
            Kind::Mesh(_) | Kind::HeightField(_) => (1, -self.radius()),
            Kind::Compound(_) => (2, -self.radius()),
            _ => (3, 0.0),
        }
    }

    /// Half the diagonal of the geometry's own bounds.
    pub fn radius(&self) -> f64 {
        self.geometry.local_aabb().half_extents().length()
    }
}

/// One call of [`manifolds`](super::manifolds). Its methods return a lower bound on the distance
/// at the start, which is negative for an overlap.
pub(super) struct Search<'a> {
    pub query: ContactQuery,
    /// The world point that the sweeps are given from.
    pub origin: DVec3,
    pub scratch: &'a mut ContactScratch,
    pub out: &'a mut Vec<Manifold>,
}

impl Search<'_> {
    pub fn bodies(&mut self, a: Body<'_>, b: Body<'_>) -> f64 {
        if b.rank() < a.rank() {
            return self.swapped(|search| search.bodies(b, a));
        }
        match (&a.geometry.0, &b.geometry.0) {
            (Kind::HalfSpace { .. }, Kind::HalfSpace { .. }) => 0.0,
            (&Kind::HalfSpace { normal }, _) => self.half_space(normal, a.sweep, b),
            (Kind::Compound(_), _) => self.pieces_near_body(b, a, |search, of_b| {
                search.pieces_near_piece(a, of_b, |search, of_a| {
                    search.pieces(of_a, of_b, &mut PairCache::default())
                })
            }),
            _ => self.surface(a, b),
        }
    }

    /// The contact of two solid pieces.
    #[inline]
    pub fn pieces(&mut self, a: &Piece<'_>, b: &Piece<'_>, cache: &mut PairCache) -> f64 {
        if out_of_order(&a.convex, &b.convex) {
            self.swapped(|search| search.ordered_pieces(b, a, cache))
        } else {
            self.ordered_pieces(a, b, cache)
        }
    }

    fn ordered_pieces(&mut self, a: &Piece<'_>, b: &Piece<'_>, cache: &mut PairCache) -> f64 {
        let ContactScratch { clipper, polytope, .. } = self.scratch;
        let mut moment = Moment::new(&a.motion.sweep, &b.motion.sweep, 0.0);
        let pair = Pair { a: &a.convex, b: &b.convex, frame: &moment.frame };
        let scale = pair.scale();
        let approach = Approach { a: &a.motion, b: &b.motion, query: self.query, scale };
        let mut slab = separation(pair, approach.range(), cache, polytope);
        let distance = slab.distance;
        let measure = |frame: &Frame| {
            separation(Pair { a: &a.convex, b: &b.convex, frame }, f64::INFINITY, cache, polytope)
        };
        if !approach.meet(&mut moment, &mut slab, measure) {
            return distance;
        }

        let pair = Pair { a: &a.convex, b: &b.convex, frame: &moment.frame };
        let reach = || approach.reach(&moment, slab.normal).max(slab.distance);
        if let Some(normal) = clipper.contact(pair, &slab, reach, *cache, polytope) {
            self.finish(&approach, &moment, normal, [a.index, b.index]);
        }
        distance
    }

    /// Makes a manifold of the clipper's points.
    #[inline]
    pub fn finish(
        &mut self,
        approach: &Approach<'_>,
        moment: &Moment,
        normal: DVec3,
        pieces: [u32; 2],
    ) {
        let points = &mut self.scratch.clipper.points;
        if points.len() > 1 && points.iter().any(|point| point.separation > self.query.margin) {
            reduce::keep_within(points, approach.reach(moment, normal));
        }

        // A line of contact may have no length.
        if points.len() > Manifold::MAX_POINTS || points.len() == 2 {
            reduce::keep_spread(points, normal, SLOP * approach.scale);
        }
        self.report(moment, normal, pieces);
    }

    /// Moves the clipper's points, at most four, from A's frame into a manifold in the world.
    #[inline]
    pub fn report(&mut self, moment: &Moment, normal: DVec3, pieces: [u32; 2]) {
        let (local, frame) = (&self.scratch.clipper.points, Frame::new(&moment.pose_a));
        let mut points = [ManifoldPoint::default(); Manifold::MAX_POINTS];
        for (point, local) in points.iter_mut().zip(local) {
            *point =
                ManifoldPoint { position: self.origin + frame.point(local.position), ..*local };
        }
        if !local.is_empty() {
            let (normal, count) = (frame.axes * normal, local.len() as u8);
            self.out.push(Manifold { normal, pieces, time: moment.time, points, count });
        }
    }

    /// Runs a search that has A and B the other way round.
    #[inline]
    fn swapped(&mut self, search: impl FnOnce(&mut Self) -> f64) -> f64 {
        let first = self.out.len();
        let distance = search(self);
        for manifold in &mut self.out[first..] {
            manifold.normal = -manifold.normal;
            manifold.pieces.reverse();
        }
        distance
    }

    /// Visits the pieces of `host` that `guest` may reach.
    pub fn pieces_near_body(
        &mut self,
        host: Body<'_>,
        guest: Body<'_>,
        mut visit: impl FnMut(&mut Self, &Piece<'_>) -> f64,
    ) -> f64 {
        if host.geometry.as_convex().is_some() {
            return host.piece(0).map_or(0.0, |whole| visit(self, &whole));
        }
        let bounds = guest.geometry.aabb(&host.sweep.pose.inverse_mul(&guest.sweep.pose));
        self.pieces_near(host, &bounds, &Motion::of_geometry(*guest.sweep, guest.geometry), visit)
    }

    /// Visits the pieces of `host` that `guest` may reach.
    #[inline]
    pub fn pieces_near_piece(
        &mut self,
        host: Body<'_>,
        guest: &Piece<'_>,
        visit: impl FnMut(&mut Self, &Piece<'_>) -> f64,
    ) -> f64 {
        let bounds = guest.convex.aabb(&host.sweep.pose.inverse_mul(&guest.motion.sweep.pose));
        self.pieces_near(host, &bounds, &guest.motion, visit)
    }

    #[inline]
    fn pieces_near(
        &mut self,
        host: Body<'_>,
        bounds: &Aabb,
        motion: &Motion,
        mut visit: impl FnMut(&mut Self, &Piece<'_>) -> f64,
    ) -> f64 {
        let ContactQuery { margin, continuous, .. } = self.query;
        let mut region = bounds.grown(margin);
        if continuous {
            region = region.union(&motion.swept_bounds(bounds, host.sweep));
        }
        // The pieces that are not visited are farther than the margin.
        let mut distance = margin;
        host.geometry.pieces_overlapping(&region, |index| {
            if let Some(piece) = host.piece(index) {
                distance = distance.min(visit(self, &piece));
            }
        });
        distance.max(host.geometry.local_aabb().distance(bounds))
    }
}
