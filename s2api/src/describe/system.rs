//! How Objects are stepped.

use super::Name;
use crate::{Aabb, Model, SystemHandle};

/// The smallest simulated unit: Objects that share a time step, a precision and solvers.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct System {
    pub(crate) name: Option<Name>,
    pub(crate) region: Option<(Aabb, f64)>,
    pub(crate) models: Option<Vec<Model>>,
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

/// What happens where Objects of two Systems touch or are joined. The *finer* of the two is the one
/// with the shorter step; if those are equal, the more precise, and then the earlier.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Interaction {
    /// The finer System steps the whole island, until a quarter of a second after it has parted at
    /// most. It is exact, and dear if the island is a large pile.
    #[default]
    Adopt,
    /// The finer System solves against proxies of what it touches and of up to 16 bodies round that,
    /// and hands back the impulse. Momentum is exact, and the rest of a pile stays cheap.
    Exchange,
    /// Objects of this System push and pull those of the other, and feel nothing.
    OneWay(SystemHandle),
    /// They pass through each other, sensors too. Constraints hold, as with [`Adopt`](Self::Adopt).
    Ignore,
}

impl Default for System {
    fn default() -> Self {
        Self::new()
    }
}

impl System {
    /// Steps of 1/60 s, substeps of at most 1/240 s, `f32`, and [`Solver::Auto`].
    pub fn new() -> Self {
        Self {
            name: None,
            region: None,
            models: None,
            time_step: 1.0 / 60.0,
            substeps: Substeps::Longest(1.0 / 240.0),
            precision: Precision::F32,
            solver: Solver::Auto,
            integrator: Integrator::Euler,
        }
    }

    /// Names the System, for errors and look-ups.
    pub fn name(self, name: impl AsRef<str>) -> Self {
        Self { name: Some(name.as_ref().into()), ..self }
    }

    /// Has it own a box of the world. A dynamic Object comes in when its origin is inside, from the
    /// default System or from another region. It leaves when that is `margin` metres outside.
    pub fn region(self, bounds: Aabb, margin: f64) -> Self {
        Self { region: Some((bounds, margin)), ..self }
    }

    /// Has it take only these Models. While it steps an Object that has another, the first of them
    /// that can be built stands in.
    pub fn models(self, models: impl IntoIterator<Item = Model>) -> Self {
        Self { models: Some(models.into_iter().collect()), ..self }
    }

    /// Sets the length of a step, in seconds. Collisions are detected once in each.
    pub fn time_step(self, seconds: f64) -> Self {
        Self { time_step: seconds, ..self }
    }

    /// Cuts each step into the fewest equal substeps that are no longer than this.
    pub fn longest_substep(self, seconds: f64) -> Self {
        Self { substeps: Substeps::Longest(seconds), ..self }
    }

    /// Cuts each step into this many substeps, whatever its length.
    pub fn substeps(self, count: u32) -> Self {
        Self { substeps: Substeps::Count(count), ..self }
    }

    /// Sets the solver's arithmetic.
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// Sets how a substep is taken.
    pub fn integrator(self, integrator: Integrator) -> Self {
        Self { integrator, ..self }
    }

    /// Sets which solver takes the islands.
    pub fn solver(self, solver: Solver) -> Self {
        Self { solver, ..self }
    }
}
