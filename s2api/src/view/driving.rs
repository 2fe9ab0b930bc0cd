//! Reading and changing prescriptions and drive laws.

use crate::lower::prescription::{Subject, prescription_of};
use crate::{
    ConstraintMut, ConstraintRef, DriveLaw, Model, Motion, ObjectMut, ObjectRef, Prescription,
    Result,
};
use s2core::universe::Holder;

/// Prescriptions and drive laws. A `dof` is the name of a [`Dof`](crate::Dof), or
/// `joint.coordinate`.
impl<'a> ObjectRef<'a> {
    fn subject(&self, dof: &str) -> Result<(Subject, Holder)> {
        let subject = Subject::find_in(*self, dof);
        let subject = subject.map_err(|error| self.universe.blame(self.key, error))?;
        Ok((subject, subject.holder(self.key, &self.universe.core)))
    }

    /// What is prescribed of a DOF, even if it is waiting.
    pub fn prescription(&self, dof: &str) -> Result<Option<Prescription>> {
        let (subject, holder) = self.subject(dof)?;
        Ok(self.universe.core.prescription(holder, subject.index).map(Prescription::lift))
    }

    /// The effort that a DOF's prescription took, in newtons or N·m, as a mean over the last step.
    /// It is zero if there is none, if it is waiting, and on a kinematic Object.
    pub fn prescribed_effort(&self, dof: &str) -> Result<f64> {
        let (subject, holder) = self.subject(dof)?;
        Ok(self.universe.core.prescribed_effort(holder, subject.index))
    }

    /// What drives it in a Model.
    pub fn drive_law(&self, model: Model) -> Option<&'a DriveLaw> {
        self.universe.drive_law(self.key, model)
    }
}

/// Prescriptions and drive laws.
impl ObjectMut<'_> {
    /// Prescribes a [`Dof`](crate::Dof) or a `joint.coordinate` from the next step on, or sets it
    /// free with `None`. The position or velocity that it has already wakes nothing, and a curve
    /// starts again.
    pub fn set_prescription(
        &mut self,
        dof: &str,
        prescription: impl Into<Option<Prescription>>,
    ) -> Result<()> {
        let (object, core) = (self.read(), &self.universe.core);
        let (subject, holder) = object.subject(dof)?;
        let has_base = !object.has_fixed_base() && object.motion() != Motion::Fixed;
        let beside = |other: Subject| core.prescription(holder, other.index);
        let lowered =
            prescription.into().map(|it| subject.lower(&it, has_base, beside)).transpose();
        let lowered =
            lowered.map_err(|it| self.universe.blame(self.key, prescription_of(dof)(it)))?;
        self.universe.core.prescribe(holder, subject.index, lowered);
        Ok(())
    }

    /// Sets what drives it in a Model, or takes that away with `None`.
    pub fn set_drive_law(&mut self, model: Model, law: impl Into<Option<DriveLaw>>) -> Result<()> {
        let (law, core) = (law.into(), &self.universe.core);
        let joints = core.objects()[self.key].joints().map(|joint| &core.joints()[joint].law);
        let checked = law.as_ref().map_or(Ok(()), |law| law.check(model, joints));
        checked.map_err(|error| self.universe.blame(self.key, error))?;
        self.universe.set_drive_law(self.key, model, law);
        Ok(())
    }
}

impl ConstraintRef<'_> {
    fn index_of(&self, coordinate: &str) -> Result<usize> {
        self.kind().index_of(coordinate).map_err(|it| self.universe.blame_joint(self.key, it))
    }

    /// What is prescribed of a coordinate. The effort that it takes reads as the coordinate's
    /// [`motor_effort`](crate::CoordinateState::motor_effort).
    pub fn prescription(&self, coordinate: &str) -> Result<Option<Prescription>> {
        let index = self.index_of(coordinate)?;
        Ok(self.universe.core.prescription(Holder::Joint(self.key), index).map(Prescription::lift))
    }
}

impl ConstraintMut<'_> {
    /// Prescribes a coordinate from the next step on, or sets it free with `None`.
    pub fn set_prescription(
        &mut self,
        coordinate: &str,
        prescription: impl Into<Option<Prescription>>,
    ) -> Result<()> {
        let index = self.read().index_of(coordinate)?;
        let own = &self.read().kind().coordinates()[index];
        let lowered = prescription.into().map(|it| it.lower(own)).transpose();
        let lowered = lowered
            .map_err(|it| self.universe.blame_joint(self.key, prescription_of(coordinate)(it)))?;
        self.universe.core.prescribe(Holder::Joint(self.key), index, lowered);
        Ok(())
    }
}
