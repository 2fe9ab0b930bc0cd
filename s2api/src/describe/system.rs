//! How Objects are stepped.

/// The smallest simulated unit: Objects that share a time step, a precision and solvers.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct System {
    pub(crate) time_step: f64,
    pub(crate) substeps: Substeps,
    pub(crate) precision: Precision,
    pub(crate) solver: Solver,
    pub(crate) integrator: Integrator,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Substeps {
    Longest(f64),
    Count(u32),
}

/// The arithmetic of a System's iterative solver. Positions in the world, and the direct solver,
/// are `f64` in both.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Precision {
    /// Twice as many SIMD lanes. It works on offsets, so it is as good far from the origin.
    #[default]
    F32,
    /// For mechanisms that need more than six digits.
    F64,
}

/// How a System finds the forces in its contacts and joints. An *island* is a set of bodies that
/// touch or are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Solver {
    /// Chooses for each island: direct if it is small and has a light body under a heavy one, a
    /// tall stack, a stiff spring or a thin link in contact, and otherwise iterative.
    #[default]
    Auto,
    /// The fastest. Contacts and joints give under load, the more so the lighter their bodies are,
    /// and a spring is no stiffer than its own bodies can follow in a substep.
    Iterative,
    /// Rigid under any load. It takes tens of times as long, and far more on a dense pile.
    Direct,
}

/// How a System takes a substep.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Integrator {
    /// Semi-implicit Euler: of first order, and stable with any contact, spring or motor.
    #[default]
    Euler,
    /// The classical Runge-Kutta method, in `f64`: of fourth order, for smooth mechanisms. A substep
    /// in which an island touches something, strikes a limit or is too stiff to follow is taken by
    /// [`Euler`](Self::Euler).
    Rk4,
}

impl Default for System {
    fn default() -> Self {
        Self::new()
    }
}

impl System {
    /// Steps of 1/60 s, substeps of at most 1/240 s, `f32`, and [`Solver::Auto`].
    pub const fn new() -> Self {
        Self {
            time_step: 1.0 / 60.0,
            substeps: Substeps::Longest(1.0 / 240.0),
            precision: Precision::F32,
            solver: Solver::Auto,
            integrator: Integrator::Euler,
        }
    }

    /// Sets the length of a step, in seconds. Collisions are detected once in each.
    pub const fn time_step(self, seconds: f64) -> Self {
        Self { time_step: seconds, ..self }
    }

    /// Cuts each step into the fewest equal substeps that are no longer than this.
    pub const fn longest_substep(self, seconds: f64) -> Self {
        Self { substeps: Substeps::Longest(seconds), ..self }
    }

    /// Cuts each step into this many substeps, whatever its length.
    pub const fn substeps(self, count: u32) -> Self {
        Self { substeps: Substeps::Count(count), ..self }
    }

    /// Sets the solver's arithmetic.
    pub const fn precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// Sets how a substep is taken.
    pub const fn integrator(self, integrator: Integrator) -> Self {
        Self { integrator, ..self }
    }

    /// Sets which solver takes the islands.
    pub const fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }
}
