//! Reading and changing a System.

use crate::{Integrator, Precision, Result, Solver, System};

views! {
    SystemHandle;
    /// Reads a [`System`].
    SystemRef;
    /// Changes a [`System`], from the next step on.
    SystemMut
}

impl SystemRef<'_> {
    /// The length of a step, in seconds.
    pub fn time_step(&self) -> f64 {
        self.universe.system.time_step
    }

    /// How many substeps a step has now.
    pub fn substeps(&self) -> u32 {
        self.universe.settings().substeps() as u32
    }

    /// The solver's arithmetic.
    pub fn precision(&self) -> Precision {
        self.universe.system.precision
    }

    /// How a substep is taken.
    pub fn integrator(&self) -> Integrator {
        Integrator::lift(self.universe.settings().integrator)
    }

    /// Which solver takes the islands.
    pub fn solver(&self) -> Solver {
        self.universe.system.solver
    }
}

impl SystemMut<'_> {
    fn change(&mut self, change: impl FnOnce(System) -> System) -> Result<()> {
        self.universe.set_system(change(self.universe.system.clone()))
    }

    /// Sets the length of a step, in seconds.
    pub fn set_time_step(&mut self, seconds: f64) -> Result<()> {
        self.change(|system| system.time_step(seconds))
    }

    /// Cuts each step into the fewest equal substeps that are no longer than this.
    pub fn set_longest_substep(&mut self, seconds: f64) -> Result<()> {
        self.change(|system| system.longest_substep(seconds))
    }

    /// Cuts each step into this many substeps, whatever its length.
    pub fn set_substeps(&mut self, count: u32) -> Result<()> {
        self.change(|system| system.substeps(count))
    }

    /// Sets the solver's arithmetic.
    pub fn set_precision(&mut self, precision: Precision) -> Result<()> {
        self.change(|system| system.precision(precision))
    }

    /// Sets how a substep is taken.
    pub fn set_integrator(&mut self, integrator: Integrator) -> Result<()> {
        self.change(|system| system.integrator(integrator))
    }

    /// Sets which solver takes the islands.
    pub fn set_solver(&mut self, solver: Solver) -> Result<()> {
        self.change(|system| system.solver(solver))
    }
}
