//! How Objects are stepped.

use super::Name;
use crate::{Aabb, Detection, Impacts, Integrator, Model, Precision, Scheme, Solver, SystemHandle};

/// The smallest simulated unit: Objects that share a time step, a precision and solvers.
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct System {
    pub(crate) name: Option<Name>,
    pub(crate) region: Option<(Aabb, f64)>,
    pub(crate) models: Option<Vec<Model>>,
    pub(crate) time_step: f64,
    /// None for what suits the scheme.
    pub(crate) substeps: Option<Substeps>,
    pub(crate) precision: Precision,
    /// Either follows from the other, unless it is given.
    pub(crate) scheme: Option<Scheme>,
    pub(crate) integrator: Option<Integrator>,
    pub(crate) constraint_solver: Solver,
    pub(crate) contact_solver: Solver,
    pub(crate) impacts: Impacts,
    pub(crate) detection: Detection,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Substeps {
    Longest(f64),
    Count(u32),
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
    /// The finer System solves against proxies of what it touches and of up to 15 bodies round that,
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
            substeps: None,
            precision: Precision::F32,
            scheme: None,
            integrator: None,
            constraint_solver: Solver::Auto,
            contact_solver: Solver::Auto,
            impacts: Impacts::Simultaneous,
            detection: Detection::EachStep,
        }
    }

    /// The preset for many bodies at 60 Hz, which is the default.
    pub fn game() -> Self {
        Self::new()
    }

    /// The preset for servos, grasps and legs: 1 kHz, `f64` and [`Solver::Direct`].
    pub fn robotics() -> Self {
        Self::new().time_step(1e-3).precision(Precision::F64).solver(Solver::Direct)
    }

    /// The preset for mechanisms whose motion is the result: [`robotics`](Self::robotics), with
    /// [`Integrator::Rk4`] and [`Impacts::Propagating`].
    pub fn precise() -> Self {
        Self::robotics().integrator(Integrator::Rk4).impacts(Impacts::Propagating)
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

    /// Sets the length of a step, in seconds.
    pub fn time_step(self, seconds: f64) -> Self {
        Self { time_step: seconds, ..self }
    }

    /// Cuts each step into the fewest equal substeps that are no longer than this.
    pub fn longest_substep(self, seconds: f64) -> Self {
        Self { substeps: Some(Substeps::Longest(seconds)), ..self }
    }

    /// Cuts each step into this many substeps, whatever its length.
    pub fn substeps(self, count: u32) -> Self {
        Self { substeps: Some(Substeps::Count(count)), ..self }
    }

    /// Sets the solver's arithmetic.
    pub fn precision(self, precision: Precision) -> Self {
        Self { precision, ..self }
    }

    /// Sets what a substep solves for. Unless an integrator is given too, it brings its usual one.
    pub fn scheme(self, scheme: Scheme) -> Self {
        Self { scheme: Some(scheme), ..self }
    }

    /// Sets how a substep is taken. Unless a scheme is given too, it brings the one that it needs.
    pub fn integrator(self, integrator: Integrator) -> Self {
        Self { integrator: Some(integrator), ..self }
    }

    /// Sets which solver takes the joints and Constraints.
    pub fn constraint_solver(self, constraint_solver: Solver) -> Self {
        Self { constraint_solver, ..self }
    }

    /// Sets which solver takes the contacts.
    pub fn contact_solver(self, contact_solver: Solver) -> Self {
        Self { contact_solver, ..self }
    }

    /// Sets both.
    pub fn solver(self, solver: Solver) -> Self {
        self.constraint_solver(solver).contact_solver(solver)
    }

    /// Sets how elastic impacts are resolved.
    pub fn impacts(self, impacts: Impacts) -> Self {
        Self { impacts, ..self }
    }

    /// Sets how often it looks for contacts.
    pub fn detection(self, detection: Detection) -> Self {
        Self { detection, ..self }
    }

    /// The Models that it takes, the best stand-in first.
    pub(crate) fn taken_models(&self) -> impl Iterator<Item = Model> {
        let refused = (self.method().0 == Scheme::Positions).then_some(Model::Reduced);
        let named = self.models.as_deref().unwrap_or(Model::ALL);
        named.iter().copied().filter(move |&model| Some(model) != refused)
    }

    /// The scheme and the integrator, whether given or brought.
    pub(crate) fn method(&self) -> (Scheme, Integrator) {
        let scheme = self.scheme.unwrap_or(self.integrator.unwrap_or_default().scheme());
        (scheme, self.integrator.unwrap_or(scheme.integrators()[0]))
    }
}
