//! How long the empty slab between two moving pieces is sure to stay open.
//!
//! The slab turns with A, so only B's points can narrow it. A point with the arm `r` from B's pivot
//! is at the height `n · (D + r)`, where `n` is the normal and `D` runs from A's pivot to B's.
//! That is at least its tangent in time, less a parabola. The least of these over all points is
//! concave in time, so a width that it has at both ends of a step it has all through.

use super::gap::Gap;
use super::pieces::{Piece, Solid};
use crate::Sweep;
use glam::DVec3;

/// Each halves the logarithm of the range that the longest safe step is in.
const MAX_REFINEMENTS: usize = 8;

/// A slab at one moment. Times are fractions of the sweeps, from then.
pub(super) struct Slab<'a> {
    width: f64,
    normal: DVec3,
    b: &'a Piece<'a>,
    /// From B's pivot to the origin of its frame.
    arm: DVec3,
    /// The rate of `n · D`.
    drift: f64,
    /// The rate of `n`, less that of a vector that turns with B.
    twist: DVec3,
    /// A bound on the second derivative of any height: now, and its growth with time.
    curvature: [f64; 2],
}

impl<'a> Slab<'a> {
    /// `gap` is the one from A to `b`, which is at its pose after `time`.
    pub fn new(gap: &Gap, b: &'a Piece<'a>, [of_a, of_b]: [&Sweep; 2], time: f64) -> Self {
        let normal = gap.normal;
        let [pivot_a, pivot_b] = [of_a, of_b].map(|sweep| sweep.pivot + sweep.translation * time);
        let (offset, velocity) = (pivot_b - pivot_a, of_b.translation - of_a.translation);
        let (swing, spin) = (of_a.rotation.cross(normal), of_a.rotation - of_b.rotation);
        let twist = spin.cross(normal);
        let lever = match b.solid {
            Solid::Bounded(convex) => {
                let center = b.pose.transform_point(convex.center());
                center.distance(pivot_b) + convex.bounding_radius() - convex.rounding()
            }
            Solid::HalfSpace { .. } => b.pose.position.distance(pivot_b),
        };
        let [rate_a, rate_b, tilt, speed] =
            [of_a.rotation, of_b.rotation, swing, velocity].map(DVec3::length);
        let curvature = [
            tilt * (rate_a * offset.length() + 2.0 * speed)
                + lever * (rate_b * twist.length() + spin.length() * tilt),
            tilt * (rate_a * speed + lever * rate_b * spin.length()),
        ];
        let drift = swing.dot(offset) + normal.dot(velocity);
        let arm = b.pose.position - pivot_b;
        Self { width: gap.clearance, normal, b, arm, drift, twist, curvature }
    }

    /// Nearly the longest time for which it is wider than `least`, which is less than its width.
    /// `None` if it is open for all of `remaining`.
    pub fn safe_step(&self, least: f64, remaining: f64) -> Option<f64> {
        let width_after = self.widths();
        // A concave function lies above its chord.
        let by_chord = |time: f64, width: f64| time * (self.width - least) / (self.width - width);
        let last_width = width_after(remaining);
        if last_width > 0.0 {
            return None;
        }
        let (mut safe, mut doubtful) = (by_chord(remaining, last_width), remaining);
        for _ in 0..MAX_REFINEMENTS {
            if doubtful <= 1.02 * safe {
                break;
            }
            let middle = (safe * doubtful).sqrt();
            match width_after(middle) {
                width if width >= least => safe = middle,
                width => (safe, doubtful) = (safe.max(by_chord(middle, width)), middle),
            }
        }
        Some(safe)
    }

    /// Whether it is sure to have grown after `time`.
    pub fn is_wider_after(&self, time: f64) -> bool {
        self.widths()(time) > self.width
    }

    /// A lower bound on the width, as a function of time.
    fn widths(&self) -> impl Fn(f64) -> f64 {
        let lowest = self.lowest(self.normal);
        move |time| {
            let rise = self.lowest(self.normal + self.twist * time) - lowest + self.drift * time;
            self.width + rise - 0.5 * (self.curvature[0] + self.curvature[1] * time) * time * time
        }
    }

    /// The least product of `direction` with an arm to B's core.
    fn lowest(&self, direction: DVec3) -> f64 {
        let local = self.b.pose.rotation.conjugate() * direction;
        let within = match self.b.solid {
            Solid::Bounded(convex) => local.dot(convex.core_support(-local)),
            Solid::HalfSpace { .. } => 0.0,
        };
        direction.dot(self.arm) + within
    }
}
