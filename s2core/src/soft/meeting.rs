//! A pair of colliders of which one deforms, and the sum of its touches in a step.

use crate::sim::contact::Contact;
use cold::Geometry;
use glam::DVec3;
use s2math::Pose;

/// What a soft body meets in one pair of colliders.
#[derive(Clone, Debug)]
pub(super) enum Other {
    Rigid {
        obstacle: usize,
        geometry: Geometry,
        /// In its body's frame.
        pose: Pose,
    },
    /// A member of the island. One of the two is a solid.
    Soft(usize),
    /// Both are cloths, and may be the same one.
    Cloth(usize),
}

/// A pair of colliders, of which the first is soft.
#[derive(Clone, Debug)]
pub(super) struct Meeting {
    pub member: usize,
    pub other: Other,
    pub other_collider: u32,
    /// The contact that sums it up, and whether the member is its B.
    pub contact: Option<(u32, bool)>,
    pub friction: f64,
    /// Of the other's surface over the member's.
    pub surface_velocity: DVec3,
    /// The gap that their skins keep.
    pub clearance: f64,
    pub tally: Tally,
}

/// What a meeting's touches have done in a step. Vectors point to the member.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Tally {
    /// In kg·m.
    pub impulse: DVec3,
    pub push: f64,
    /// These are weighted by each push.
    pub normal: DVec3,
    pub point: DVec3,
    /// Of the first touch that pushed: its pieces, and the speed at which it closed.
    pub first: Option<([u32; 2], f64)>,
}

impl Tally {
    /// Multiplies what was added since an earlier copy of it.
    pub fn scale_since(&mut self, before: &Self, scale: f64) {
        self.impulse = before.impulse.lerp(self.impulse, scale);
        self.normal = before.normal.lerp(self.normal, scale);
        self.point = before.point.lerp(self.point, scale);
        self.push = before.push + (self.push - before.push) * scale;
    }

    #[inline]
    pub fn add(&mut self, impulse: DVec3, normal: DVec3, point: DVec3) {
        let push = impulse.dot(normal);
        self.impulse += impulse;
        self.push += push;
        self.normal += normal * push;
        self.point += point * push;
    }

    /// Sums a pair's touches up in its contact. `time` is the substep times the step.
    pub fn report(&self, contact: &mut Contact, is_second: bool, centres: [DVec3; 2], time: f64) {
        let Some((mut pieces, speed)) = self.first else { return contact.sum_up(None) };
        let sign = if is_second { 1.0 } else { -1.0 };
        if is_second {
            pieces.reverse();
        }
        let force = self.impulse * (sign / time);
        let normal = (self.normal * sign).normalize_or(contact.normal);
        // A net force can't be told by pushes that cancel, as round a ball that is wrapped.
        let normal = if normal.dot(force) > 0.0 { normal } else { force.normalize_or(normal) };
        contact.sum_up(Some((
            normal,
            force,
            centres.map(|centre| self.point / self.push - centre),
        )));
        (contact.pieces, contact.approach_speed) = (pieces, speed);
    }
}
