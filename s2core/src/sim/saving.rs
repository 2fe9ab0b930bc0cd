//! What a snapshot file has of a simulation, other than its bodies, colliders and joints.

use super::system::{System, TICKS_PER_SECOND};
use super::{Simulation, SystemId};
use crate::solver;

impl Simulation {
    /// The time and the step count at the last change of step.
    pub(crate) fn epoch(&self) -> (f64, u64) {
        // A new field belongs here only if a rebuild makes it again, or the image has it.
        let Self {
            epoch,
            steps: _,
            systems: _,
            state: _,
            order: _,
            turn: _,
            visitors: _,
            loans: _,
            detector: _,
            fields: _,
            scratch: _,
            pool: _,
        } = self;
        *epoch
    }

    pub(crate) fn set_steps(&mut self, steps: u64, epoch: (f64, u64)) {
        (self.steps, self.epoch) = (steps, epoch);
    }

    /// Whether a System is enabled, and how far it is ahead of the simulation, in seconds.
    pub(crate) fn progress(&self, system: SystemId) -> (bool, f64) {
        let &System { is_enabled, clock, settings: _, ticks: _, rank: _, undetected_steps: _ } =
            self.systems.of(system);
        (is_enabled, clock as f64 / TICKS_PER_SECOND)
    }

    /// Undoes that, while there are no bodies.
    pub(crate) fn set_progress(&mut self, system: SystemId, (is_enabled, lead): (bool, f64)) {
        let record = self.systems.of_mut(system);
        (record.is_enabled, record.clock) =
            (is_enabled, libm::round(lead * TICKS_PER_SECOND) as i64);
    }

    /// Gives each System the Solvers that its settings ask for, since no file has them.
    pub(crate) fn renew_solvers(&mut self) {
        self.state.iterative = self.systems.map(|system| solver::iterative(&system.settings));
        self.state.soft_islands = self.systems.map(|_| Default::default());
        self.state.direct = self.systems.map(|_| solver::direct());
    }
}
