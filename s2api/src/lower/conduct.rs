//! What an Object or a Constraint is given once it has been added.

use super::object::ROOT_NAME;
use super::prescription::{Subject, prescription_of};
use crate::error::{label, mismatch};
use crate::{Constraint, Error, Motion, Object, Result, Universe};
use s2core::sim::Softness;
use s2core::universe::{Holder, ObjectDef, Prescribed};
use s2utils::Key;

/// A Constraint's softness and prescriptions, checked.
pub(crate) struct Conduct {
    softness: Option<Softness>,
    prescriptions: Vec<(usize, Prescribed)>,
}

fn twice() -> Error {
    mismatch("it is prescribed twice")
}

impl Constraint {
    pub(crate) fn lower_conduct(&self) -> Result<Conduct> {
        self.conduct().map_err(|it| it.within(label("Constraint", self.settings.name.as_deref())))
    }

    fn conduct(&self) -> Result<Conduct> {
        let (kind, mut prescriptions) = (self.settings.kind, Vec::new());
        for (name, prescription) in &self.settings.prescriptions {
            let index = kind.index_of(name)?;
            let is_new = prescriptions.iter().all(|&(other, _)| other != index);
            let lowered =
                if is_new { prescription.lower(&kind.coordinates()[index]) } else { Err(twice()) };
            prescriptions.push((index, lowered.map_err(prescription_of(name))?));
        }
        Ok(Conduct { softness: self.settings.softness.lower()?, prescriptions })
    }
}

impl Conduct {
    pub(crate) fn give_to(self, constraint: Key, universe: &mut Universe) {
        universe.core.set_softness(constraint, self.softness);
        for (index, prescribed) in self.prescriptions {
            universe.core.prescribe(Holder::Joint(constraint), index, Some(prescribed));
        }
    }
}

impl Object {
    /// Checks its drive laws, and gives its prescriptions.
    pub(crate) fn lower_conduct(&self, def: &ObjectDef) -> Result<Vec<(Subject, Prescribed)>> {
        self.conduct(def).map_err(|error| error.within(label("Object", self.name.as_deref())))
    }

    fn conduct(&self, def: &ObjectDef) -> Result<Vec<(Subject, Prescribed)>> {
        let joints = def.children.iter().map(|child| &child.joint);
        let joints = joints.map(|joint| (joint.name.as_deref().unwrap_or_default(), &joint.law));
        for (model, law) in &self.drive_laws {
            law.check(*model, joints.clone().map(|(_, law)| law))?;
        }
        self.character.map(|it| it.lower()).transpose()?;
        let root = def.root.name.as_deref().unwrap_or(ROOT_NAME);
        let has_base = !self.fixed_base && self.motion != Motion::Fixed;
        let mut all: Vec<(Subject, Prescribed)> = Vec::new();
        for (name, prescription) in &self.prescriptions {
            let subject = Subject::find(name, root, joints.clone())?;
            let of = |subject| all.iter().find(|(it, _)| *it == subject).map(|(_, it)| it);
            let lowered = match of(subject) {
                Some(_) => Err(twice()),
                None => subject.lower(prescription, has_base, of),
            };
            all.push((subject, lowered.map_err(prescription_of(name))?));
        }
        Ok(all)
    }

    pub(crate) fn give_conduct(
        &self,
        object: Key,
        prescriptions: Vec<(Subject, Prescribed)>,
        universe: &mut Universe,
    ) {
        for (subject, prescribed) in prescriptions {
            let holder = subject.holder(object, &universe.core);
            universe.core.prescribe(holder, subject.index, Some(prescribed));
        }
        if let Some(Ok(gait)) = self.character.map(|it| it.lower()) {
            universe.core.set_gait(object, gait);
        }
        for (model, law) in &self.drive_laws {
            universe.set_drive_law(object, *model, Some(law.clone()));
        }
    }
}
