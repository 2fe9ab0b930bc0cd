//! Changing an Object's Model, and what is reported of it.

use super::{ObjectSettings, Universe};
use crate::model::{ModelId, Unbuildable};
use s2utils::Key;

/// Why an Object changed its Model.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SwitchReason {
    /// The user asked for it.
    Call,
    /// Its level-of-detail policy did.
    Policy,
    /// It took in other Objects.
    Merge,
}

/// A change of Model that has been made.
#[derive(Clone, Copy, Debug)]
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
    /// Kinetic energy after, less before, in joules.
    pub energy_change: f64,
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
        if model == old.model {
            return Ok(());
        }
        let energy = self.totals(object).kinetic_energy;
        self.rebuild(object, ObjectSettings { model, ..old })?;
        self.note_switch(object, old.model, energy, reason);
        Ok(())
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
        });
    }
}
