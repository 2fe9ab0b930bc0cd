//! Changing an Object's Model, and what is reported of it.

use super::{ObjectSettings, Totals, Universe};
use crate::model::{ModelId, Unbuildable};
use glam::DVec3;
use s2utils::{Codec, Key};

/// For how long joints that were exact stay so after a switch, in seconds. An iterated joint keeps
/// energy in its gap, which each switch back would erase.
const EXACT_TIME: f64 = 1.0;

/// Why an Object changed its Model.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
pub enum SwitchReason {
    /// The user asked for it.
    Call,
    /// Its level-of-detail policy did.
    Policy,
    /// It took in other Objects.
    Merge,
    /// Its host doesn't take its Model, or does again.
    System,
}

/// A change of Model that has been made.
#[derive(Clone, Copy, Debug, Codec)]
pub struct Switch {
    /// The Object, which may have been removed since.
    pub object: Key,
    /// That Object's.
    pub user_data: u64,
    /// Before and after.
    pub models: [ModelId; 2],
    /// Why.
    pub reason: SwitchReason,
    /// Of the simulation, in seconds.
    pub time: f64,
    /// What the change of Model did to its kinetic energy, in joules.
    pub energy_change: f64,
    /// What its drive laws added, besides.
    pub added: Addition,
}

/// A change in an Object's [`Totals`].
#[derive(Clone, Copy, Debug, Default, Codec)]
pub struct Addition {
    /// In world axes.
    pub momentum: DVec3,
    /// About its centre of mass.
    pub angular_momentum: DVec3,
    /// Kinetic, in joules.
    pub energy: f64,
}

impl Addition {
    /// This, and the change between two totals.
    pub(super) fn plus(self, before: &Totals, after: &Totals) -> Self {
        Self {
            momentum: self.momentum + (after.momentum - before.momentum),
            angular_momentum: self.angular_momentum
                + (after.angular_momentum - before.angular_momentum),
            energy: self.energy + (after.kinetic_energy - before.kinetic_energy),
        }
    }
}

impl Universe {
    /// Has another Model stand for an Object, and reports that with the next step.
    pub fn switch(
        &mut self,
        object: Key,
        model: ModelId,
        reason: SwitchReason,
    ) -> Result<(), Unbuildable> {
        let old = self.objects[object].settings;
        if reason != SwitchReason::System {
            self.check_settings(object, &ObjectSettings { model, ..old })?;
            if self.defer_switch(object, model) {
                return Ok(());
            }
        }
        if model == old.model {
            return Ok(());
        }
        let added = self.stop_wheels(object, model)?;
        let energy = self.totals(object).kinetic_energy;
        let was_exact = self.objects[object].joints().any(|joint| self.joints[joint].absorbed);
        self.rebuild(object, ObjectSettings { model, ..old })?;
        for part in self.objects[object].parts().filter(|_| was_exact) {
            self.parts[part]
                .led_body()
                .into_iter()
                .for_each(|body| self.sim.keep_exact(body, EXACT_TIME));
        }
        self.note_switch(object, old.model, energy, reason);
        self.interrupt_prescriptions(object);
        if let Some(switch) = self.pending_switches.last_mut() {
            switch.added = added;
        }
        self.resume_wheels(object, old.model);
        Ok(())
    }

    /// Reports with the latest switch what a rule has added to its Object since `before`.
    pub fn note_addition(&mut self, object: Key, before: &Totals) {
        let after = self.totals(object);
        if let Some(switch) = self.pending_switches.last_mut() {
            switch.added = switch.added.plus(before, &after);
        }
    }

    /// Reports that an Object has come from this Model and kinetic energy to its present ones.
    pub(super) fn note_switch(
        &mut self,
        object: Key,
        from: ModelId,
        energy: f64,
        reason: SwitchReason,
    ) {
        let record = &self.objects[object];
        self.pending_switches.push(Switch {
            object,
            user_data: record.user_data,
            models: [from, record.settings.model],
            reason,
            time: self.sim.time(),
            energy_change: self.totals(object).kinetic_energy - energy,
            added: Addition::default(),
        });
    }
}
