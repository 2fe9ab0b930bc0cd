//! Controls that set the mean velocity of their coordinates, and let each go its own way.

use super::Universe;
use crate::sim::{Axis, Drive};
use s2utils::Key;

/// A coordinate that is ahead of the mean by less than this is with it, in m/s or rad/s.
const LEAST_LEAD: f64 = 1e-3;

impl Universe {
    /// Aims the motor of each coordinate as far from the control's value as it is from the mean.
    pub(super) fn balance_differentials(&mut self, is_stepped: impl Fn(&Self, Key) -> bool) {
        if self.differentials.is_empty() {
            return;
        }
        let mut all = std::mem::take(&mut self.differentials);
        all.retain(|&control| self.controls.contains(control));
        for &control in &all {
            let record = &self.controls[control];
            let root = self.objects[record.object].root;
            if self.is_asleep(root) || !is_stepped(self, root) {
                continue;
            }
            // Each rate, as the value that would ask for it.
            let value = |universe: &Self, index: usize| {
                let (joint, coordinate) = universe.controls[control].targets[index];
                let ratio = universe.controls[control].law.gearing(index).ratio;
                let live = universe.joints[joint].id();
                live.map_or(0.0, |id| {
                    universe.sim.joint_coordinate(id, coordinate).velocity / ratio
                })
            };
            let count = record.targets.len();
            let weighed = (0..count).map(|it| (value(self, it), record.law.gearing(it).share));
            let (sum, total) = weighed.fold((0.0, 0.0), |(sum, total), (value, share)| {
                (sum + value * share, total + share)
            });
            for index in 0..count {
                let record = &self.controls[control];
                let ((joint, coordinate), drive) =
                    (record.targets[index], record.law.drive_of(index));
                let lead = (value(self, index) - sum / total) * record.law.gearing(index).ratio;
                let velocity = drive.velocity + if lead.abs() > LEAST_LEAD { lead } else { 0.0 };
                let motor = Some(Drive { velocity, ..drive });
                self.set_joint_axis(
                    joint,
                    coordinate,
                    Axis { motor, ..self.joint_axis(joint, coordinate) },
                );
            }
        }
        self.differentials = all;
    }
}
