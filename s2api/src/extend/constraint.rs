//! Users' own Constraints.

use crate::describe::Code;
use crate::error::{guarded, mismatch};
use crate::limits::{MAX_CONDITIONS, MAX_ENDS, MAX_LENGTH};
use crate::{ConstraintHandle, Error, Result, Universe, check};
use glam::DVec3;
use s2core::constraint::{Coordinate, Relation, Rows};
use s2math::{Pose, rotation};
use std::sync::{Mutex, PoisonError};

const MAX_ERRORS: usize = 2 * MAX_CONDITIONS;
/// The step of a central difference, in metres or radians. Its errors from truncation and from
/// rounding are then both some 1e-11.
const DIFFERENCE: f64 = 1e-5;

/// Conditions on the poses of some frames, for [`Constraint::custom`](crate::Constraint::custom).
///
/// It is asked several times in each substep, from any thread and also at trial poses, so it must
/// depend on nothing but those poses. Its errors should be smooth, about in metres or radians, and
/// have a gradient that isn't zero where they are: a distance less a length, and not its square.
///
/// A closure from `&[Pose]` to an array of errors is one too, with only equalities.
pub trait CustomConstraint: Send + Sync + 'static {
    /// How many errors are held at zero. It is asked once.
    fn equalities(&self) -> usize;

    /// How many more are kept from going below zero; none by default. It is asked once.
    fn inequalities(&self) -> usize {
        0
    }

    /// Writes the errors, equalities first, for ends at these poses in the world.
    fn errors(&self, ends: &[Pose], errors: &mut [f64]);

    /// Sets the derivatives of the errors. If it sets none, as by default, they are found from
    /// differences, which takes twelve more calls of [`errors`](Self::errors) for each end.
    fn jacobian(&self, _ends: &[Pose], _jacobian: &mut Jacobian) {}
}

impl<F, const N: usize> CustomConstraint for F
where
    F: Fn(&[Pose]) -> [f64; N] + Send + Sync + 'static,
{
    fn equalities(&self) -> usize {
        N
    }

    fn errors(&self, ends: &[Pose], errors: &mut [f64]) {
        errors.iter_mut().zip(self(ends)).for_each(|(error, value)| *error = value);
    }
}

/// The derivatives of the errors of a [`CustomConstraint`]. Those that aren't set are zero.
#[derive(Debug)]
pub struct Jacobian {
    entries: [[[DVec3; 2]; MAX_ENDS]; MAX_ERRORS],
    /// How many errors and ends have been spoken of.
    extent: [usize; 2],
}

impl Jacobian {
    /// Sets the rate of an error per m/s of the velocity of an end's origin, and per rad/s of its
    /// angular velocity, both along world axes. An index out of range is a fault of the Constraint.
    pub fn set(&mut self, error: usize, end: usize, linear: DVec3, angular: DVec3) {
        let [errors, ends] = self.extent;
        self.extent = [errors.max(error.saturating_add(1)), ends.max(end.saturating_add(1))];
        if let Some(entry) = self.entries.get_mut(error).and_then(|row| row.get_mut(end)) {
            *entry = [linear, angular];
        }
    }
}

/// A user's code as a Relation. It remembers whether that has failed, and then writes no rows.
#[derive(Debug)]
pub(crate) struct Adapter {
    code: Code,
    equalities: usize,
    inequalities: usize,
    length_scale: f64,
    /// The latest, in any clone of the Universe. Only the words of a report depend on it.
    fault: Mutex<Option<Error>>,
}

impl Adapter {
    /// Tries the code at the poses that its ends have.
    pub(crate) fn new(code: Code, ends: &[Pose], length_scale: f64) -> Result<Self> {
        check::count("ends", ends.len(), MAX_ENDS)?;
        let adapter = Self::untried(code, length_scale)?;
        adapter.evaluate(ends, |_, _| ()).map(|()| adapter)
    }

    /// Asks the code only how many errors it has.
    pub(crate) fn untried(code: Code, length_scale: f64) -> Result<Self> {
        let (equalities, inequalities) =
            guarded(|| Ok((code.0.equalities(), code.0.inequalities())))?;
        check::count("equalities", equalities, MAX_CONDITIONS)?;
        check::count("inequalities", inequalities, MAX_CONDITIONS)?;
        if equalities + inequalities == 0 {
            return Err(mismatch("it has no equality and no inequality"));
        }
        Ok(Self { code, equalities, inequalities, length_scale, fault: Mutex::default() })
    }

    /// Its numbers of equalities and inequalities, and its length scale.
    pub(crate) fn outline(&self) -> ([usize; 2], f64) {
        let &Self { equalities, inequalities, length_scale, code: _, fault: _ } = self;
        ([equalities, inequalities], length_scale)
    }

    fn count(&self) -> usize {
        self.equalities + self.inequalities
    }

    fn errors(&self, ends: &[Pose]) -> Result<[f64; MAX_ERRORS]> {
        let mut errors = [0.0; MAX_ERRORS];
        self.code.0.errors(ends, &mut errors[..self.count()]);
        for (index, &error) in errors.iter().enumerate() {
            check::signed("its value", error, MAX_LENGTH).map_err(in_error(index))?;
        }
        Ok(errors)
    }

    fn differentiate(&self, ends: &[Pose], jacobian: &mut Jacobian) -> Result<()> {
        let mut moved = [Pose::IDENTITY; MAX_ENDS];
        moved[..ends.len()].copy_from_slice(ends);
        for (end, &Pose { position, rotation }) in ends.iter().enumerate() {
            for (axis, unit) in DVec3::AXES.into_iter().enumerate() {
                let shifts = [-1.0, 1.0]
                    .map(|sign| position + unit * (sign * DIFFERENCE * self.length_scale));
                let turns =
                    [-1.0, 1.0].map(|sign| rotation::about(unit, sign * DIFFERENCE) * rotation);
                let trials = [
                    (shifts.map(|it| Pose::new(it, rotation)), shifts[1][axis] - shifts[0][axis]),
                    (turns.map(|it| Pose::new(position, it)), 2.0 * DIFFERENCE),
                ];
                for (half, (poses, span)) in trials.into_iter().enumerate() {
                    let mut errors_at = |pose| {
                        moved[end] = pose;
                        self.errors(&moved[..ends.len()])
                    };
                    let (before, after) = (errors_at(poses[0])?, errors_at(poses[1])?);
                    for error in 0..self.count() {
                        jacobian.entries[error][end][half][axis] =
                            (after[error] - before[error]) / span;
                    }
                }
            }
            moved[end] = ends[end];
        }
        Ok(())
    }

    /// Hands on the errors and their derivatives, if all are good.
    fn evaluate(&self, ends: &[Pose], take: impl FnOnce(&[f64], &Jacobian)) -> Result<()> {
        guarded(|| {
            let errors = self.errors(ends)?;
            let mut jacobian = Jacobian { entries: Default::default(), extent: [0; 2] };
            self.code.0.jacobian(ends, &mut jacobian);
            if jacobian.extent == [0; 2] {
                self.differentiate(ends, &mut jacobian)?;
            } else if jacobian.extent[0] > self.count() || jacobian.extent[1] > ends.len() {
                let (errors, ends) = (self.count(), ends.len());
                return Err(mismatch(format_args!(
                    "its Jacobian goes past its {errors} errors or its {ends} ends"
                )));
            }
            for (index, row) in jacobian.entries[..self.count()].iter().enumerate() {
                for &derivative in row[..ends.len()].as_flattened() {
                    check::vector("a derivative", derivative, MAX_LENGTH)
                        .map_err(in_error(index))?;
                }
            }
            take(&errors[..self.count()], &jacobian);
            Ok(())
        })
    }
}

fn in_error(index: usize) -> impl FnOnce(Error) -> Error {
    move |error| error.within(format_args!("error {index}"))
}

impl Relation for Adapter {
    fn name(&self) -> &'static str {
        "custom Constraint"
    }

    fn locks(&self) -> usize {
        self.equalities
    }

    fn coordinates(&self) -> &'static [Coordinate] {
        const ALL: &[Coordinate] = &[Coordinate::length("inequality"); MAX_CONDITIONS];
        &ALL[..self.inequalities]
    }

    fn stops(&self, _: usize) -> Option<[f64; 2]> {
        Some([0.0, f64::INFINITY])
    }

    fn first_memory(&self, _: &[Pose]) -> Vec<f64> {
        vec![0.0]
    }

    fn engage(&self, _: &[Pose], memory: &mut [f64]) {
        memory[0] = 0.0;
    }

    fn write(&self, ends: &[Pose], memory: &mut [f64], rows: &mut Rows) {
        // Poses that have blown up are the fault of their bodies.
        if memory[0] != 0.0 || !ends.iter().all(Pose::is_finite) {
            return;
        }
        let outcome = self.evaluate(ends, |errors, jacobian| {
            for (row, (&error, entries)) in errors.iter().zip(&jacobian.entries).enumerate() {
                rows.add_value(row, error);
                for (end, &[linear, angular]) in entries[..ends.len()].iter().enumerate() {
                    rows.add_gradient(row, end, linear, angular);
                }
            }
        });
        if let Err(error) = outcome {
            memory[0] = 1.0;
            *self.fault.lock().unwrap_or_else(PoisonError::into_inner) = Some(error);
        }
    }
}

impl Universe {
    /// Disables and reports the custom Constraints whose code has failed in a step.
    pub(crate) fn set_failed_constraints_aside(&mut self) {
        self.extensions.constraints.retain(|&key| self.core.joints().contains(key));
        for index in 0..self.extensions.constraints.len() {
            let key = self.extensions.constraints[index];
            let record = &self.core.joints()[key];
            if record.is_live()
                && self.core.joint_memory(key)[0] != 0.0
                && let Some(adapter) = record.law.relation::<Adapter>()
            {
                let fault = adapter.fault.lock().unwrap_or_else(PoisonError::into_inner).clone();
                let handle = ConstraintHandle { lineage: self.lineage, key };
                let fault = fault.map(|error| self.blame_joint(key, error).raised_in(handle));
                self.faults.extend(fault);
                self.core.set_constraint_enabled(key, false);
            }
        }
    }
}
