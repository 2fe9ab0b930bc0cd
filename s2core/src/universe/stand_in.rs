//! Models that stand in while an Object's host doesn't take its own.

use super::{SwitchReason, Universe};
use crate::model::ModelId;
use crate::sim::{Motion, SystemId};
use s2utils::{CloneInPlace, Codec, Key};
use std::collections::BTreeMap;

#[derive(CloneInPlace, Default, Codec)]
pub(super) struct StandIns {
    /// By Object, the Model that it goes back to when it can.
    pub own_models: BTreeMap<Key, ModelId>,
    /// The Objects whose Models or hosts have changed.
    pub unchecked: Vec<Key>,
}

impl Universe {
    fn models_of(&self, system: SystemId) -> Option<&[ModelId]> {
        self.systems[self.system_key(system)].models.as_deref()
    }

    /// Has the next step see whether an Object's host takes its Model.
    pub(super) fn check_model_later(&mut self, object: Key) {
        if self.systems.iter().any(|(_, system)| system.models.is_some()) {
            self.stand_ins.unchecked.push(object);
        }
    }

    /// The Model that an Object has wherever it may.
    pub fn own_model(&self, object: Key) -> ModelId {
        self.stand_ins
            .own_models
            .get(&object)
            .copied()
            .unwrap_or(self.objects[object].settings.model)
    }

    /// Makes a Model an Object's own, and says whether it has to wait for another host.
    pub(super) fn defer_switch(&mut self, object: Key, model: ModelId) -> bool {
        let models = self.host(object).and_then(|host| self.models_of(host));
        let waits = models.is_some_and(|models| !models.contains(&model));
        if waits {
            self.stand_ins.own_models.insert(object, model);
        } else {
            self.stand_ins.own_models.remove(&object);
        }
        waits
    }

    /// Gives each Object that is new to its host a Model which that takes. Says whether any switched.
    pub(super) fn fit_models(&mut self) -> bool {
        while let Some(object) = self.sim.take_arrival() {
            if self.stand_ins.own_models.contains_key(&object) {
                self.stand_ins.unchecked.push(object);
            } else {
                self.check_model_later(object);
            }
        }
        let mut objects = std::mem::take(&mut self.stand_ins.unchecked);
        objects.sort_unstable();
        objects.dedup();
        let switched = objects.drain(..).filter(|&object| self.fit_model(object)).count();
        // The switches above have asked for a check that they don't need.
        self.stand_ins.unchecked = objects;
        switched > 0
    }

    fn fit_model(&mut self, object: Key) -> bool {
        let settings = self
            .objects
            .get(object)
            .map(|it| it.settings)
            .filter(|it| it.motion == Motion::Dynamic);
        let Some((settings, host)) = settings.and_then(|it| Some((it, self.host(object)?))) else {
            return false;
        };
        let own = self.own_model(object);
        let choices = match self.models_of(host) {
            Some(models) if !models.contains(&own) => models,
            _ => std::slice::from_ref(&own),
        };
        let fits = |&model: &ModelId| {
            model == settings.model
                || self.check_settings(object, &super::ObjectSettings { model, ..settings }).is_ok()
        };
        let Some(model) = choices.iter().copied().find(fits) else {
            self.report.misfits.push(object);
            return false;
        };
        if model == own {
            self.stand_ins.own_models.remove(&object);
        } else {
            self.stand_ins.own_models.insert(object, own);
        }
        model != settings.model && self.switch(object, model, SwitchReason::System).is_ok()
    }
}
