//! Reading and changing a System.

use crate::{
    Aabb, Detection, Impacts, Integrator, Model, ObjectRef, Precision, Result, Scheme, Solver,
    System,
};
use s2core::sim::Settings;
use s2core::universe::system_id;

views! {
    SystemHandle;
    /// Reads a [`System`].
    SystemRef;
    /// Changes a [`System`], from the next step on.
    SystemMut
}

impl<'a> ObjectRef<'a> {
    /// The System that it belongs to. A disabled Object is in none.
    pub fn system(&self) -> Option<SystemRef<'a>> {
        let settings = &self.universe.core.objects()[self.key].settings;
        settings.enabled.then(|| self.universe.system_view(settings.system))
    }

    /// The System that steps it now: its own, or one that has [adopted](crate::Interaction::Adopt)
    /// it. Nothing steps a fixed or a disabled Object.
    pub fn host(&self) -> Option<SystemRef<'a>> {
        self.universe.core.host(self.key).map(|host| self.universe.system_view(host))
    }
}

impl<'a> SystemRef<'a> {
    fn description(&self) -> &'a System {
        &self.universe.systems[&self.key]
    }

    fn settings(&self) -> &'a Settings {
        self.universe.core.sim().system_settings(system_id(self.key))
    }

    /// Its name, which may be empty.
    pub fn name(&self) -> &'a str {
        self.description().name.as_deref().unwrap_or_default()
    }

    /// The Objects that belong to it. This is a search.
    pub fn objects(&self) -> impl Iterator<Item = ObjectRef<'a>> + use<'a> {
        let universe = self.universe;
        let all = universe.core.residents(self.key).map(move |key| ObjectRef { universe, key });
        all.filter(ObjectRef::is_enabled)
    }

    /// Whether it takes steps.
    pub fn is_enabled(&self) -> bool {
        self.universe.core.sim().is_enabled(system_id(self.key))
    }

    /// The time that its Objects have reached, in seconds. If its step doesn't divide the
    /// Universe's, that is a little ahead of the [Universe's time](crate::Universe::time).
    pub fn time(&self) -> f64 {
        self.universe.core.sim().system_time(system_id(self.key))
    }

    /// The box that it [owns](System::region), and the margin in metres.
    pub fn region(&self) -> Option<(Aabb, f64)> {
        self.description().region
    }

    /// The Models that it takes.
    pub fn models(&self) -> impl Iterator<Item = Model> + use<'a> {
        self.description().taken_models()
    }

    /// The length of a step, in seconds.
    pub fn time_step(&self) -> f64 {
        self.description().time_step
    }

    /// How many substeps a step has now.
    pub fn substeps(&self) -> u32 {
        self.settings().substeps() as u32
    }

    /// The solver's arithmetic.
    pub fn precision(&self) -> Precision {
        self.description().precision
    }

    /// How a substep is taken.
    pub fn integrator(&self) -> Integrator {
        Integrator::lift(self.settings().integrator)
    }

    /// What a substep solves for.
    pub fn scheme(&self) -> Scheme {
        self.description().method().0
    }

    /// Which solver takes the joints and Constraints.
    pub fn constraint_solver(&self) -> Solver {
        self.description().constraint_solver
    }

    /// Which solver takes the contacts.
    pub fn contact_solver(&self) -> Solver {
        self.description().contact_solver
    }

    /// How often it looks for contacts.
    pub fn detection(&self) -> Detection {
        self.description().detection
    }

    /// How many times it has looked closely at a pair of shapes: a measure of what detection costs.
    pub fn pairs_examined(&self) -> u64 {
        self.universe.core.sim().looks(system_id(self.key))
    }

    /// How elastic impacts are resolved.
    pub fn impacts(&self) -> Impacts {
        Impacts::lift(self.settings().impacts)
    }
}

impl SystemMut<'_> {
    fn change(&mut self, change: impl FnOnce(System) -> System) -> Result<()> {
        self.universe.set_system(self.key, change(self.read().description().clone()))
    }

    /// Stops it, or lets it go on from where it was. Meanwhile it costs nothing, its Objects keep
    /// their velocities, and to those of other Systems they are as if fixed.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.universe.core.set_system_enabled(self.key, enabled);
    }

    /// Sets the box that it [owns](System::region) and the margin in metres, or takes them away.
    pub fn set_region(&mut self, region: impl Into<Option<(Aabb, f64)>>) -> Result<()> {
        self.change(|system| System { region: region.into(), ..system })
    }

    /// Sets the [Models that it takes](System::models).
    pub fn set_models(&mut self, models: impl IntoIterator<Item = Model>) -> Result<()> {
        self.change(|system| system.models(models))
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

    /// Sets what a substep solves for. If the integrator doesn't suit that, it brings its usual one.
    pub fn set_scheme(&mut self, scheme: Scheme) -> Result<()> {
        let integrator =
            Some(self.read().integrator()).filter(|it| scheme.integrators().contains(it));
        self.change(|system| System { scheme: Some(scheme), integrator, ..system })
    }

    /// Sets how a substep is taken. If the scheme doesn't suit that, it brings the one that it needs.
    pub fn set_integrator(&mut self, integrator: Integrator) -> Result<()> {
        let scheme = Some(self.read().scheme()).filter(|it| it.integrators().contains(&integrator));
        self.change(|system| System { scheme, integrator: Some(integrator), ..system })
    }

    /// Sets which solver takes the joints and Constraints.
    pub fn set_constraint_solver(&mut self, solver: Solver) -> Result<()> {
        self.change(|system| system.constraint_solver(solver))
    }

    /// Sets which solver takes the contacts.
    pub fn set_contact_solver(&mut self, solver: Solver) -> Result<()> {
        self.change(|system| system.contact_solver(solver))
    }

    /// Sets how elastic impacts are resolved.
    pub fn set_impacts(&mut self, impacts: Impacts) -> Result<()> {
        self.change(|system| system.impacts(impacts))
    }

    /// Sets how often it looks for contacts.
    pub fn set_detection(&mut self, detection: Detection) -> Result<()> {
        self.change(|system| system.detection(detection))
    }

    /// Sets both solvers.
    pub fn set_solver(&mut self, solver: Solver) -> Result<()> {
        self.change(|system| system.solver(solver))
    }
}
