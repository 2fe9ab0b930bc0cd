//! Checks the description of a System, and turns it into the core's record and settings.

use crate::describe::Substeps;
use crate::error::{label, mismatch};
use crate::limits::{MAX_DETECTION_STEPS, MAX_LENGTH, MAX_SUBSTEPS, MAX_TIME_STEP, MIN_TIME_STEP};
use crate::{Aabb, Detection, Impacts, Model, Result, Scheme, Solver, System, check};
use s2core::sim::{self, Settings};
use s2core::universe::{Region, SystemRecord};

impl System {
    /// Its record, and the same settings with its own in place of theirs.
    pub(super) fn lower(&self, settings: Settings) -> Result<(SystemRecord, Settings)> {
        let lowered = self.record().and_then(|record| Ok((record, self.settings(settings)?)));
        lowered.map_err(|error| error.within(self.label()))
    }

    pub(super) fn label(&self) -> String {
        label("System", self.name.as_deref())
    }

    /// Refuses settings that make no sense together.
    fn check_combination(&self) -> Result<()> {
        let (scheme, integrator) = self.method();
        if !scheme.integrators().contains(&integrator) {
            let needed = integrator.scheme();
            return Err(mismatch(format_args!(
                "the integrator {integrator:?} needs the scheme {needed:?}, not {scheme:?}"
            )));
        }
        if scheme == Scheme::Positions {
            if [self.constraint_solver, self.contact_solver].contains(&Solver::Direct) {
                return Err(mismatch(
                    "the position-based scheme corrects one link at a time, so it has no direct solver",
                ));
            }
            if self.impacts == Impacts::Propagating {
                return Err(mismatch(
                    "the position-based scheme can't propagate impacts, each of which needs an exact solve",
                ));
            }
        }
        let iterates = [self.constraint_solver, self.contact_solver].contains(&Solver::Iterative);
        if iterates && integrator.lower().is_for_smooth_motion() {
            return Err(mismatch(format_args!(
                "an iterative solver is of first order, so it can't take the integrator {integrator:?}"
            )));
        }
        if iterates && self.impacts == Impacts::Propagating {
            return Err(mismatch(
                "an iterative solver can't propagate impacts, each of which needs an exact solve",
            ));
        }
        Ok(())
    }

    fn settings(&self, settings: Settings) -> Result<Settings> {
        self.check_combination()?;
        let time_step =
            check::range("the time step", self.time_step, MIN_TIME_STEP, MAX_TIME_STEP)?;
        let most = f64::from(MAX_SUBSTEPS);
        let is_position_based = self.method().0 == Scheme::Positions;
        let usual =
            if is_position_based { (1.0 / 1200.0_f64).max(time_step / most) } else { 1.0 / 240.0 };
        let longest_substep = match self.substeps.unwrap_or(Substeps::Longest(usual)) {
            Substeps::Longest(seconds) => {
                let least = MIN_TIME_STEP.max(time_step / most);
                check::range("the longest substep", seconds, least, MAX_TIME_STEP)?
            }
            // Half a substep of slack, so that no rounding can add one.
            Substeps::Count(count) => {
                time_step / (check::range("the number of substeps", count.into(), 1.0, most)? - 0.5)
            }
        };
        let detection = match self.detection {
            Detection::EachSubstep => sim::Detection::EachSubstep,
            Detection::EachStep => sim::Detection::EachStep,
            Detection::Every(steps) => {
                let most = MAX_DETECTION_STEPS.into();
                check::range("the number of steps between detections", steps.into(), 1.0, most)?;
                sim::Detection::Every(steps)
            }
        };
        Ok(Settings {
            time_step,
            is_position_based,
            detection,
            longest_substep,
            precision: self.precision.lower(),
            integrator: self.method().1.lower(),
            constraint_solver: self.constraint_solver.lower(),
            contact_solver: self.contact_solver.lower(),
            impacts: self.impacts.lower(),
            ..settings
        })
    }

    fn record(&self) -> Result<SystemRecord> {
        if self.models.as_ref().is_some_and(Vec::is_empty) {
            return Err(mismatch("it must take one Model at least"));
        }
        let models: Vec<_> = self.taken_models().collect();
        if models.is_empty() {
            return Err(mismatch(
                "the position-based scheme doesn't take the reduced Model, and no other is named",
            ));
        }
        Ok(SystemRecord {
            name: self.name.clone(),
            region: self.region.map(|(bounds, margin)| region(bounds, margin)).transpose()?,
            models: (models != Model::ALL).then(|| models.into_iter().map(Model::lower).collect()),
        })
    }
}

fn region(bounds: Aabb, margin: f64) -> Result<Region> {
    check::position("the region's least corner", bounds.min)?;
    check::position("the region's greatest corner", bounds.max)?;
    if bounds.min.cmpgt(bounds.max).any() {
        return Err(check::bad_number("the region", bounds, "the right way out"));
    }
    Ok(Region { bounds, margin: check::range("the region's margin", margin, 0.0, MAX_LENGTH)? })
}
