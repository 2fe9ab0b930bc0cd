//! Keeping and running drive laws.

use crate::error::{guarded, mismatch};
use crate::view::Cursor;
use crate::{DriveLaw, Error, Model, Motion, ObjectMut, ObjectRef, Result, Universe};
use s2core::constraint::Law;
use s2core::sim::SystemId;
use s2utils::Key;
use std::collections::BTreeMap;
use std::ops::Bound;

/// The drive laws of a Universe.
#[derive(Clone, Default)]
pub(crate) struct DriveLaws {
    /// By Object. Those of one that has gone are dropped at the next step.
    pub(super) all: BTreeMap<Key, Vec<(Model, DriveLaw)>>,
    /// Of rules that failed between steps, for the next to report.
    pub(super) faults: Vec<Error>,
}

impl DriveLaw {
    pub(crate) fn check<'a>(
        &self,
        model: Model,
        joints: impl Iterator<Item = &'a Law>,
    ) -> Result<()> {
        let is_frozen_wheel = |law: &Law| law.is_wheel() && model.lower().get().freezes(law);
        if self.code.is_some() || joints.into_iter().any(is_frozen_wheel) {
            return Ok(());
        }
        Err(mismatch(format_args!("it has no wheel that the {model} Model freezes"))
            .within("drive law"))
    }
}

impl Universe {
    pub(crate) fn drive_law(&self, object: Key, model: Model) -> Option<&DriveLaw> {
        let laws = self.detail.drive_laws.all.get(&object)?;
        laws.iter().find(|&&(own, _)| own == model).map(|(_, law)| law)
    }

    /// Takes a law that has been checked.
    pub(crate) fn set_drive_law(&mut self, object: Key, model: Model, law: Option<DriveLaw>) {
        let has_wheels = law.as_ref().is_some_and(|law| law.code.is_none());
        self.core.set_wheel_law(object, model.lower(), has_wheels);
        let laws = self.detail.drive_laws.all.entry(object).or_default();
        laws.retain(|&(own, _)| own != model);
        laws.extend(law.map(|law| (model, law)));
    }

    /// Runs the users' own laws, for a step of one System. The core runs that of wheels.
    pub(super) fn run_drive_laws(&mut self, system: SystemId) {
        let objects = self.core.objects();
        self.detail.drive_laws.all.retain(|&key, laws| !laws.is_empty() && objects.contains(key));
        let (mut after, step) =
            (Bound::Unbounded, self.core.sim().system_settings(system).time_step);
        while let Some((&key, laws)) =
            self.detail.drive_laws.all.range((after, Bound::Unbounded)).next()
        {
            after = Bound::Excluded(key);
            if laws.iter().all(|(_, law)| law.code.is_none()) || self.core.host(key) != Some(system)
            {
                continue;
            }
            let object = ObjectRef { universe: self, key };
            let (model, acts) =
                (object.model(), object.is_enabled() && object.motion() == Motion::Dynamic);
            if let Some(code) =
                object.drive_law(model).and_then(|law| law.code.clone()).filter(|_| acts)
            {
                self.run_law(key, model, |object| code(object, step));
            }
        }
        self.faults.append(&mut self.detail.drive_laws.faults);
    }

    /// Runs the rule of the Model that an Object has just left.
    pub(super) fn resume(&mut self, object: Key, from: Model) {
        let Some(rule) = self.drive_law(object, from).and_then(|law| law.resume.clone()) else {
            return;
        };
        if (ObjectRef { universe: self, key: object }).motion() == Motion::Dynamic {
            let before = self.core.totals(object);
            self.run_law(object, from, |object| rule(object));
            self.core.note_addition(object, &before);
        }
    }

    /// A law that fails is taken off its Object.
    fn run_law(
        &mut self,
        object: Key,
        model: Model,
        code: impl FnOnce(&mut ObjectMut<'_>) -> Result<()>,
    ) {
        if let Err(error) = guarded(|| code(&mut Cursor::at(&mut *self, object))) {
            self.set_drive_law(object, model, None);
            let error = error.within(format_args!("drive law of the {model} Model"));
            let error = if error.objects().is_empty() { self.blame(object, error) } else { error };
            self.detail.drive_laws.faults.push(error);
        }
    }
}
