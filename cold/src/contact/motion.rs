//! Bounds on how far pieces move in a sweep, and the search for the moment when they meet.

use super::pair::Frame;
use super::separation::Separation;
use super::{ContactQuery, Sweep};
use crate::geometry::Convex;
use crate::{Aabb, Geometry};
use glam::DVec3;
use s2math::Pose;

/// Up to this fraction of the pair's scale, motion barely changes the normal.
const SLOW: f64 = 0.25;
/// An impact is a gap of at most this fraction of the scale, and at most [`WIDEST_IMPACT`].
const IMPACT: f64 = 1e-2;
/// In length scales.
const WIDEST_IMPACT: f64 = 1e-3;
const MAX_ADVANCES: usize = 100;

/// A sweep, with what its rotation does to the outline of one shape.
#[derive(Clone, Copy)]
pub(super) struct Motion {
    pub sweep: Sweep,
    /// The longest way that rotation moves the outline. Spin that leaves it in place is left out.
    turn: f64,
    /// How far the core reaches from the pivot. Only set if there is rotation.
    lever: f64,
}

impl Motion {
    #[inline(always)]
    pub fn of_convex(sweep: Sweep, convex: &Convex<'_>) -> Self {
        let Sweep { pose, pivot, rotation, .. } = sweep;
        if rotation == DVec3::ZERO {
            return Self { sweep, turn: 0.0, lever: 0.0 };
        }
        let radius = convex.bounding_radius() - convex.rounding();
        let (center, tumble) = match convex {
            Convex::Sphere { .. } => (pose.position, DVec3::ZERO),
            Convex::Capsule { .. } | Convex::Cylinder { .. } => {
                (pose.position, rotation.cross(pose.rotation * DVec3::Y))
            }
            Convex::Cuboid { .. } => (pose.position, rotation),
            _ => (pose.transform_point(convex.center()), rotation),
        };
        let mut motion = Self { sweep, turn: tumble.length() * radius, lever: radius };
        if center != pivot {
            motion.turn += rotation.cross(center - pivot).length();
            motion.lever += center.distance(pivot);
        }
        motion
    }

    /// For a bounded geometry as a whole.
    pub fn of_geometry(sweep: Sweep, geometry: &Geometry) -> Self {
        let lever = geometry.outer_radius() + sweep.pose.position.distance(sweep.pivot);
        Self { sweep, turn: sweep.rotation.length() * lever, lever }
    }

    /// For the part of a half-space that is near `other`, a motion of a shape of `radius`.
    #[inline]
    pub fn of_plane(sweep: Sweep, normal: DVec3, other: &Sweep, radius: f64) -> Self {
        if sweep.rotation == DVec3::ZERO {
            return Self { sweep, turn: 0.0, lever: 0.0 };
        }
        let arms = sweep.pivot.distance(other.pivot) + other.pivot.distance(other.pose.position);
        let lever = arms + radius + 2.0 * sweep.translation.distance(other.translation);
        let tilt = sweep.rotation.cross(sweep.pose.rotation * normal).length();
        Self { sweep, turn: tilt * lever, lever }
    }

    /// Bounds, in the frame of `host`, on what starts within `bounds` there and has this motion.
    pub fn swept_bounds(&self, bounds: &Aabb, host: &Sweep) -> Aabb {
        let travel = host.pose.rotation.conjugate() * (self.sweep.translation - host.translation);
        let swept = bounds.swept(travel).grown(self.turn.min(2.0 * self.lever));
        if host.rotation == DVec3::ZERO {
            return swept;
        }
        swept.turned_about(host.pose.inverse_transform_point(host.pivot), host.rotation, 0.0)
    }

    /// The part of `turn` that can be along a unit `normal`.
    #[inline]
    fn turn_along(&self, normal: DVec3) -> f64 {
        if self.turn == 0.0 {
            return 0.0;
        }
        self.turn.min(self.sweep.rotation.cross(normal).length() * self.lever)
    }
}

/// Where two pieces are at one time.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    /// The fraction of the sweeps.
    pub time: f64,
    pub pose_a: Pose,
    /// B's frame in A's.
    pub frame: Frame,
}

impl Moment {
    #[inline(always)]
    pub fn new(a: &Sweep, b: &Sweep, time: f64) -> Self {
        if time == 0.0 { Self::of_poses(&a.pose, &b.pose, 0.0) } else { Self::later(a, b, time) }
    }

    fn later(a: &Sweep, b: &Sweep, time: f64) -> Self {
        Self::of_poses(&a.pose_at(time), &b.pose_at(time), time)
    }

    #[inline(always)]
    fn of_poses(a: &Pose, b: &Pose, time: f64) -> Self {
        Self { time, pose_a: *a, frame: Frame::new(&a.inverse_mul(b)) }
    }
}

/// Two moving pieces.
#[derive(Clone, Copy)]
pub(super) struct Approach<'a> {
    pub a: &'a Motion,
    pub b: &'a Motion,
    pub query: ContactQuery,
    /// See [`Pair::scale`](super::pair::Pair::scale).
    pub scale: f64,
}

impl Approach<'_> {
    #[inline]
    pub fn at(&self, time: f64) -> Moment {
        Moment::new(&self.a.sweep, &self.b.sweep, time)
    }

    /// The greatest distance at the start that can lead to a contact.
    #[inline]
    pub fn range(&self) -> f64 {
        if self.query.continuous { self.query.margin.max(self.travel()) } else { self.query.margin }
    }

    /// The greatest separation of a point that is worth reporting across `normal`.
    #[inline]
    pub fn reach(&self, moment: &Moment, normal: DVec3) -> f64 {
        self.query.margin + self.closing(moment, normal).max(0.0) * (1.0 - moment.time)
    }

    /// The most that a whole sweep narrows a slab across `normal`, given in A's frame at `moment`.
    #[inline]
    pub fn closing(&self, moment: &Moment, normal: DVec3) -> f64 {
        let normal = moment.pose_a.rotation * normal;
        normal.dot(self.a.sweep.translation - self.b.sweep.translation)
            + self.a.turn_along(normal)
            + self.b.turn_along(normal)
    }

    /// How far B's pivot moves against A's in a whole sweep, in A's frame at `moment`.
    #[inline]
    pub fn translation(&self, moment: &Moment) -> DVec3 {
        moment.pose_a.rotation.conjugate() * (self.b.sweep.translation - self.a.sweep.translation)
    }

    /// Whether the pieces get a contact, given the slab at the start. If it is later in the sweep,
    /// `moment` and `slab` are moved there. `measure` finds the widest slab for a frame of B.
    #[inline]
    pub fn meet(
        &self,
        moment: &mut Moment,
        slab: &mut Separation,
        measure: impl FnMut(&Frame) -> Separation,
    ) -> bool {
        if slab.distance < self.query.margin {
            return true;
        }
        self.query.continuous
            && self.closing(moment, slab.normal) >= slab.distance
            && (self.travel() <= SLOW * self.scale || self.advance(moment, slab, measure))
    }

    /// Conservative advancement: each step is one in which the present slab cannot quite close.
    fn advance(
        &self,
        moment: &mut Moment,
        slab: &mut Separation,
        mut measure: impl FnMut(&Frame) -> Separation,
    ) -> bool {
        let impact = (IMPACT * self.scale).min(WIDEST_IMPACT * self.query.length_scale);
        for _ in 0..MAX_ADVANCES {
            if slab.distance <= impact {
                break;
            }
            let closing = self.closing(moment, slab.normal);
            if closing * (1.0 - moment.time) < slab.distance {
                return false;
            }
            *moment = self.at(moment.time + (slab.distance - 0.25 * impact) / closing);
            *slab = measure(&moment.frame);
        }
        // If the steps ran out, a contact that is too early is safer than none.
        slab.distance.is_finite()
    }

    #[inline]
    fn travel(&self) -> f64 {
        self.a.sweep.translation.distance(self.b.sweep.translation) + self.a.turn + self.b.turn
    }
}
