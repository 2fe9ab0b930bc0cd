//! Anything bounded against a mesh or a height field, one triangle at a time.

use super::clip::Clipper;
use super::merge::Overlap;
use super::motion::{Approach, Moment};
use super::neighbors::{FLAT, Facet};
use super::pair::{Frame, Pair, SLOP};
use super::search::{Body, Piece, Search};
use super::separation::{FACE_COSINE, Separation, separation};
use super::{ContactQuery, ContactScratch, PairCache, reduce};
use crate::Aabb;
use crate::geometry::{Convex, Kind, triangle_normal};
use glam::DVec3;
use s2math::Pose;

/// A solid that is larger than the whole mesh is the ground that the mesh lies on. Its normals
/// then count, unless the mesh rises against them more steeply than this sine.
const AGAINST_GROUND: f64 = 0.5;
/// The same for a solid that lies across a rim. No face can stand in there, so it must be able to
/// rest on all of a rim that is not quite level with it.
const ALONG_RIM: f64 = 0.05;
/// How deep a resting body may lie in a surface, as a fraction of its thickness.
const SUNK: f64 = 0.1;
/// The highest rim that a solid passes over unhindered, in length scales. On uneven ground, its
/// straight sweep dips about that far.
const LIP: f64 = 0.02;
/// What travels farther in a sweep, in length scales, is a shot, and meets any rim that it grazes.
const SHOT: f64 = 2.0;
/// A solid runs into a rim if it closes by this fraction of its travel, and by [`CREEP`].
const RUNS_INTO: f64 = 0.005;
/// More than a solid at rest moves in a sweep, as a fraction of its thickness.
const CREEP: f64 = 1e-5;

impl Search<'_> {
    /// Surface A against a convex solid, a compound or a smaller surface.
    pub(super) fn surface(&mut self, a: Body<'_>, b: Body<'_>) -> f64 {
        let start = Moment::new(a.sweep, b.sweep, 0.0);
        let is_compound = matches!(b.geometry.0, Kind::Compound(_));
        let radius = a.radius();
        let distance = self.pieces_near_body(b, a, |search, of_b| {
            let start =
                if is_compound { Moment::new(a.sweep, &of_b.motion.sweep, 0.0) } else { start };
            let (into_b, bounds_b) = (start.frame.inverse(), of_b.convex.aabb(&Pose::IDENTITY));
            let distance = search.pieces_near_piece(a, of_b, |search, of_a| {
                // The mid phase uses the surface's axes. B's own fit it far better.
                let gap = gap_to_bounds(&of_a.convex, &into_b, &bounds_b);
                let query = search.query;
                if gap > (Approach { a: &of_a.motion, b: &of_b.motion, query, scale: 0.0 }).range()
                {
                    return gap;
                }
                let pair = TrianglePair::new([a, b], [of_a, of_b], radius, query, &start.frame);
                pair.map_or(f64::INFINITY, |pair| pair.collide(&start, search.scratch))
            });
            // Each child keeps its own manifolds, and so its own index.
            if is_compound {
                search.merge(a, b);
            }
            distance
        });
        self.merge(a, b);
        distance
    }

    /// Adds the patch that a triangle would have without its neighbours.
    #[cold]
    pub(super) fn add_lone_patch(&mut self, a: Body<'_>, b: Body<'_>, overlap: &Overlap) {
        let Overlap { ref slab, pieces, scale } = *overlap;
        let (Some(of_a), Some(of_b)) = (a.piece(pieces[0]), b.piece(pieces[1])) else { return };
        let start = Moment::new(a.sweep, &of_b.motion.sweep, 0.0);
        let pair = TrianglePair::new([a, b], [&of_a, &of_b], a.radius(), self.query, &start.frame);
        let Some(pair) = pair else { return };
        let ContactScratch { clipper, patches, .. } = self.scratch;
        clipper.along(pair.pair(&start.frame), slab, scale);
        pair.trim(&start, slab.normal, clipper);
        patches.add(slab.normal, 0.0, pieces, scale, &clipper.points);
    }
}

/// The widest gap along an axis between `bounds`, and a triangle that is placed by `frame`.
#[inline]
fn gap_to_bounds(triangle: &Convex<'_>, frame: &Frame, bounds: &Aabb) -> f64 {
    let &Convex::Triangle([a, b, c]) = triangle else { return 0.0 };
    let (a, b, c) = (frame.point(a), frame.point(b), frame.point(c));
    (a.min(b).min(c) - bounds.max).max(bounds.min - a.max(b).max(c)).max_element()
}

/// A triangle of surface A, and a piece of B.
pub(super) struct TrianglePair<'a> {
    facet: Facet<'a>,
    pieces: [&'a Piece<'a>; 2],
    approach: Approach<'a>,
    /// Of the whole surface.
    radius: f64,
    /// If B is a triangle of a closed mesh, its normal out of that mesh, in its frame.
    outward_b: Option<DVec3>,
}

impl<'a> TrianglePair<'a> {
    /// `None` if either is a triangle without an area.
    #[inline]
    pub fn new(
        [a, b]: [Body<'a>; 2],
        pieces @ [of_a, of_b]: [&'a Piece<'a>; 2],
        radius: f64,
        query: ContactQuery,
        frame: &Frame,
    ) -> Option<Self> {
        let Convex::Triangle(corners) = &of_a.convex else { return None };
        let front = triangle_normal(corners)?;
        let facet = Facet { surface: a.geometry, index: of_a.index, corners, front };
        let outward_b = match &of_b.convex {
            Convex::Triangle(corners) => {
                let front = triangle_normal(corners)?;
                b.geometry.winding().map(|sign| front * sign)
            }
            _ => None,
        };
        // A solid that dwarfs the whole surface would make tolerances that swallow it.
        let scale = Pair { a: &of_a.convex, b: &of_b.convex, frame }.scale().min(radius);
        let approach = Approach { a: &of_a.motion, b: &of_b.motion, query, scale };
        Some(Self { facet, pieces, approach, radius, outward_b })
    }

    /// Adds the pair's patch, if it has one. Returns a lower bound on the distance at the start.
    fn collide(&self, start: &Moment, scratch: &mut ContactScratch) -> f64 {
        let ContactScratch { clipper, polytope, patches } = scratch;
        let mut measure = |frame: &Frame, limit| {
            separation(self.pair(frame), limit, &mut PairCache::default(), polytope)
        };
        // Most triangles near a body are ruled out by their plane.
        let up = self.side_of_center(start);
        let above = self.height(start, up);
        let ContactQuery { margin, continuous, .. } = self.approach.query;
        if above >= margin && !(continuous && self.approach.closing(start, up) >= above) {
            return above;
        }
        let (mut moment, mut slab) = (*start, measure(&start.frame, self.approach.range()));
        let (distance, pieces) = (slab.distance, self.pieces.map(|piece| piece.index));
        if self.approach.meet(&mut moment, &mut slab, |frame| measure(frame, f64::INFINITY))
            && let Some(normal) = self.contact(&mut moment, &slab, clipper)
        {
            self.trim(&moment, normal, clipper);
            if patches.add(normal, moment.time, pieces, self.approach.scale, &clipper.points) {
                return distance;
            }
        }
        if distance < 0.0 && !self.has_passed_through(start, &slab) && !self.skims(start, &slab) {
            patches.decline(Overlap { slab, pieces, scale: self.approach.scale });
        }
        distance
    }

    /// Where two meshes overlap, B's lowest triangles have passed through, and would be held there.
    #[inline]
    fn has_passed_through(&self, moment: &Moment, slab: &Separation) -> bool {
        self.outward_b.is_some_and(|outward| slab.normal.dot(moment.frame.axes * outward) > 0.5)
    }

    /// Whether B runs into a rim of the surface that is no higher than the ground that it is on.
    fn skims(&self, moment: &Moment, slab: &Separation) -> bool {
        let Approach { query, scale, .. } = self.approach;
        let (pair, travel) = (self.pair(&moment.frame), self.approach.translation(moment));
        let closing = -slab.normal.dot(travel);
        let lip = (LIP * query.length_scale).min(SUNK * scale);
        closing > (RUNS_INTO * travel.length()).max(CREEP * scale)
            && travel.length() < SHOT * query.length_scale
            && pair.b.thickness() > 0.0
            && self.facet.is_skimmed(pair, [slab.normal, self.side_of_center(moment), travel], lip)
    }

    /// Leaves in `clipper` the points of B that land on the face at time `impact`, as they are at
    /// an earlier `moment`. The face is the side that looks along `normal`.
    pub fn points_before(
        &self,
        impact: f64,
        moment: &Moment,
        normal: DVec3,
        clipper: &mut Clipper,
    ) {
        let up = self.facet.front * self.facet.front.dot(normal).signum();
        let drift =
            self.approach.translation(moment).reject_from_normalized(up) * (impact - moment.time);
        let mut over_face = *moment;
        over_face.frame.origin += drift;
        self.clip_to_face(&over_face, up, clipper);
        let ahead = -SUNK * self.approach.scale..=self.approach.reach(moment, up);
        clipper.points.retain(|point| ahead.contains(&point.separation));
        clipper.points.iter_mut().for_each(|point| point.position -= drift);
    }

    /// Finds the points and returns their normal. It may move `moment` on.
    fn contact(
        &self,
        moment: &mut Moment,
        slab: &Separation,
        clipper: &mut Clipper,
    ) -> Option<DVec3> {
        let pair = self.pair(&moment.frame);
        if self.has_passed_through(moment, slab) {
            return None;
        }
        // An end that has gone through must come back, and not be held by triangles on the far side.
        let home = self.side_of_center(moment);
        if slab.normal.dot(home) < 0.0 && self.facet.is_pierced(pair, home) {
            return self.face_contact(moment, home, false, clipper).then_some(home);
        }
        let lean = self.facet.front.dot(slab.normal);
        let up = if lean.abs() > 0.5 { self.facet.front * lean.signum() } else { home };
        let on_face = lean.abs() > FACE_COSINE;
        let as_deep = slab.distance + SLOP * self.approach.scale;
        if on_face
            && self.clip_to_face(moment, up, clipper)
            && clipper.least_separation() <= as_deep
        {
            return self.is_exposed(moment, up, clipper).then_some(up);
        }
        let tolerance = match lean.abs() {
            _ if pair.b.bounding_radius() > self.radius => AGAINST_GROUND,
            ..0.5 => ALONG_RIM,
            _ => FLAT,
        };
        if self.facet.faces(slab.normal, tolerance) && !self.skims(moment, slab) {
            let normal = if on_face { up } else { slab.normal };
            clipper.along(pair, &Separation { normal, ..*slab }, self.approach.scale);
            return Some(normal);
        }
        let cores_apart = slab.distance + pair.rounding() > 0.0;
        self.face_contact(moment, up, cores_apart, clipper).then_some(up)
    }

    /// Whether the face has points, when the nearest way to the triangle is through a neighbour.
    fn face_contact(
        &self,
        moment: &mut Moment,
        up: DVec3,
        cores_apart: bool,
        clipper: &mut Clipper,
    ) -> bool {
        let is_over_face = self.clip_to_face(moment, up, clipper);
        if !is_over_face {
            let Some(landing) = self.landing(moment, up) else { return false };
            *moment = landing;
            self.clip_to_face(moment, up, clipper);
        }
        let pair = self.pair(&moment.frame);
        let depth = -clipper.least_separation();
        let is_way_out = || {
            if cores_apart && is_over_face {
                depth <= pair.rounding() + SLOP * self.approach.scale
            } else {
                let is_shallow = depth <= SUNK * self.approach.scale;
                (is_shallow || self.facet.is_pierced(pair, up))
                    && !self.facet.is_sheltered(pair, depth)
            }
        };
        -depth <= self.approach.reach(moment, up)
            && is_way_out()
            && self.is_exposed(moment, up, clipper)
    }

    /// When translation first has B's lowest point both on the plane and over the face. So a body
    /// that slides, a little sunk in the floor, sees a ramp coming.
    fn landing(&self, moment: &Moment, up: DVec3) -> Option<Moment> {
        let Approach { query, scale, .. } = self.approach;
        let travel = self.approach.translation(moment);
        let closing = -up.dot(travel);
        if !query.continuous || closing <= SLOP * scale {
            return None;
        }
        let Facet { corners, front, .. } = self.facet;
        let pair = self.pair(&moment.frame);
        let (lowest, gap) = (pair.support_b(-up), self.height(moment, up));
        let mut earliest = (gap / closing).max(0.0);
        let mut latest = ((gap + SUNK * scale) / closing).min(1.0 - moment.time);
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let inward = front.cross(corners[to] - corners[from]);
            let (inset, rate) = (inward.dot(lowest - corners[from]), inward.dot(travel));
            if rate > 0.0 {
                earliest = earliest.max(-inset / rate);
            } else if inset + rate * latest < 0.0 {
                latest = if rate < 0.0 { -inset / rate } else { return None };
            }
        }
        (earliest <= latest).then(|| self.approach.at(moment.time + earliest))
    }

    /// Whether any of B's lowest feature is over the face.
    fn clip_to_face(&self, moment: &Moment, up: DVec3, clipper: &mut Clipper) -> bool {
        let (pair, scale) = (self.pair(&moment.frame), self.approach.scale);
        clipper.clip_features(pair, up, f64::NEG_INFINITY, DVec3::ZERO, scale);
        !clipper.points.is_empty()
    }

    /// Whether B has a clear way to the points. A rounded piece's core always has.
    fn is_exposed(&self, moment: &Moment, up: DVec3, clipper: &Clipper) -> bool {
        let pair = self.pair(&moment.frame);
        if pair.rounding() > 0.0 {
            return true;
        }
        let on_face =
            clipper.points.iter().map(|point| point.position - up * (0.5 * point.separation));
        !self.facet.is_hidden(pair, up, on_face.sum::<DVec3>() / clipper.points.len() as f64)
    }

    fn trim(&self, moment: &Moment, normal: DVec3, clipper: &mut Clipper) {
        if clipper.points.len() > 1 {
            reduce::keep_within(&mut clipper.points, self.approach.reach(moment, normal));
        }
    }

    /// Of B's lowest point, over the side of the plane that looks `up`.
    #[inline]
    fn height(&self, moment: &Moment, up: DVec3) -> f64 {
        let pair = self.pair(&moment.frame);
        up.dot(pair.support_b(-up) - self.facet.corners[0]) - pair.b.rounding()
    }

    /// The normal of the side that B's centre is on.
    #[inline]
    fn side_of_center(&self, moment: &Moment) -> DVec3 {
        let Facet { corners, front, .. } = self.facet;
        front * 1.0_f64.copysign(front.dot(self.pair(&moment.frame).center_b() - corners[0]))
    }

    #[inline]
    fn pair<'f>(&'f self, frame: &'f Frame) -> Pair<'f> {
        Pair { a: &self.pieces[0].convex, b: &self.pieces[1].convex, frame }
    }
}
