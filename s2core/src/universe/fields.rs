//! The built-in fields, as far as they concern Objects.

use super::Universe;
use crate::field::Fields;

impl Universe {
    /// The fluids and the point gravity, to change. That wakes nothing.
    pub fn fields_mut(&mut self) -> &mut Fields {
        self.sim.fields_mut()
    }

    /// Moves each point gravity that rides on an Object to that one's centre of mass.
    pub(super) fn place_attractors(&mut self) {
        for index in 0..self.sim.fields().attractors.len() {
            let Some(source) = self.sim.fields().attractors[index].source else { continue };
            let record = self.objects.get(source).filter(|it| it.settings.enabled);
            self.sim.fields_mut().attractors[index].motion = record.map(|record| {
                let (totals, root) = (self.totals(source), self.part_state(record.root));
                let velocity = if totals.mass > 0.0 {
                    totals.momentum / totals.mass
                } else {
                    root.twist.linear
                };
                [totals.center, velocity]
            });
        }
    }
}
