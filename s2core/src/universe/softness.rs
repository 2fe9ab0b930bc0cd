//! Constraints that give.

use super::Universe;
use crate::sim::Softness;
use s2utils::Key;

impl Universe {
    /// How a Constraint gives, unless it is rigid.
    pub fn softness(&self, joint: Key) -> Option<Softness> {
        self.softnesses.get(&joint).copied()
    }

    /// Makes a Constraint soft, or rigid. The same again wakes nothing.
    pub fn set_softness(&mut self, joint: Key, softness: Option<Softness>) {
        let old = match softness {
            Some(softness) => self.softnesses.insert(joint, softness),
            None => self.softnesses.remove(&joint),
        };
        if let Some(id) = self.joints[joint].id().filter(|_| old != softness) {
            self.sim.set_joint_softness(id, softness);
        }
    }
}
