//! Rigid motion over one step.

use glam::DVec3;
use s2math::{Pose, rotation};

/// Motion over one step: a steady turn about a pivot that moves in a straight line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sweep {
    /// The geometry's pose at the start.
    pub pose: Pose,
    /// The world point that it turns about, at the start: usually the centre of mass.
    pub pivot: DVec3,
    /// How far the pivot moves.
    pub translation: DVec3,
    /// The axis of the turn, in the world, times its angle in radians. It may exceed a full turn.
    pub rotation: DVec3,
}

impl Sweep {
    /// No motion.
    #[inline]
    pub const fn still(pose: Pose) -> Self {
        Self { pose, pivot: pose.position, translation: DVec3::ZERO, rotation: DVec3::ZERO }
    }

    /// The pose after a fraction of the motion, from 0 to 1.
    #[inline]
    pub fn pose_at(&self, fraction: f64) -> Pose {
        let turn = rotation::from_vector(self.rotation * fraction);
        let arm = self.pose.position - self.pivot;
        let shift = self.translation * fraction + (turn * arm - arm);
        Pose::new(self.pose.position + shift, turn * self.pose.rotation)
    }

    /// The same motion, with `origin` as the world's.
    #[inline]
    pub(crate) fn measured_from(&self, origin: DVec3) -> Self {
        let pose = Pose::new(self.pose.position - origin, self.pose.rotation);
        Self { pose, pivot: self.pivot - origin, ..*self }
    }
}
