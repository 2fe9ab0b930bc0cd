//! Constraints that let go: when told to, or under too great a load.

use super::Universe;
use glam::DVec3;
use s2utils::{Codec, Key};
use std::iter::once;

/// Whether a Constraint is meant to hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
pub enum Standing {
    /// It is.
    Enabled,
    /// The user has switched it off.
    Disabled,
    /// Its load has passed its [`Strength`].
    Broken,
}

/// The greatest load that a Constraint bears, as a mean over a step.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Strength {
    /// In newtons.
    pub force: f64,
    /// In N·m, about the origin of its second end.
    pub torque: f64,
}

impl Strength {
    /// That of a Constraint which never breaks.
    pub const UNBREAKABLE: Self = Self { force: f64::INFINITY, torque: f64::INFINITY };
}

/// A Constraint that broke.
#[derive(Clone, Copy, Debug, Codec)]
pub struct Break {
    /// It may have been removed since.
    pub joint: Key,
    /// The Constraint's.
    pub user_data: u64,
    /// At the end of the step in which it broke, in seconds.
    pub time: f64,
    /// The force and torque on its second end in that step.
    pub load: (DVec3, DVec3),
}

impl Universe {
    /// Switches a Constraint on or off. Switching a broken one on mends it.
    pub fn set_constraint_enabled(&mut self, joint: Key, enabled: bool) {
        let record = &mut self.joints[joint];
        if enabled && !record.is_live() {
            let was_off =
                std::mem::replace(&mut record.standing, Standing::Enabled) != Standing::Enabled;
            for joint in once(joint).chain(self.couplings.of(joint)) {
                if was_off {
                    self.engage(joint);
                }
                self.seat_joint(joint);
            }
        } else if !enabled && record.standing == Standing::Enabled {
            self.let_go(joint, Standing::Disabled);
        }
    }

    fn let_go(&mut self, joint: Key, standing: Standing) {
        self.joints[joint].standing = standing;
        once(joint).chain(self.couplings.of(joint)).for_each(|joint| self.park_joint(joint));
    }

    /// What a Constraint bears.
    pub fn strength(&self, joint: Key) -> Strength {
        self.strengths.get(&joint).copied().unwrap_or(Strength::UNBREAKABLE)
    }

    /// Sets what a Constraint bears.
    pub fn set_strength(&mut self, joint: Key, strength: Strength) {
        if strength == Strength::UNBREAKABLE {
            self.strengths.remove(&joint);
        } else {
            self.strengths.insert(joint, strength);
        }
    }

    /// Breaks the Constraints that the last step overloaded.
    pub(super) fn break_overloaded(&mut self) {
        let earlier = self.report.breaks.len();
        for (&joint, strength) in &self.strengths {
            let load @ (force, torque) = self.joint_load(joint);
            if force.length() > strength.force || torque.length() > strength.torque {
                let (user_data, time) = (self.joints[joint].user_data, self.sim.time());
                self.report.breaks.push(Break { joint, user_data, time, load });
            }
        }
        for index in earlier..self.report.breaks.len() {
            self.let_go(self.report.breaks[index].joint, Standing::Broken);
        }
    }

    /// The Constraints that broke in the last run of steps, in order.
    pub fn breaks(&self) -> &[Break] {
        &self.report.breaks
    }
}
