//! The Universe and its steps.

mod access;
mod bounds;
mod contents;
mod driving;
mod frames;
mod lower_system;
mod regroup;
mod settings;
mod snapshot;
mod switching;
mod systems;

pub use access::{Description, Handle, Removable};
pub use bounds::{Bounds, Departure, Fate};
pub use settings::{Plane, simd_widths};
pub use snapshot::{PartialSnapshot, Snapshot, UserCode};
pub use switching::{Switch, SwitchReason};

use crate::error::label;
use crate::extend::Extensions;
use crate::handle::Lineage;
use crate::hook::Adapter;
use crate::{
    Break, Contact, ContactHook, Error, ErrorKind, Event, ObjectHandle, ObjectRef, Query, Result,
    System,
};
use glam::DVec3;
use s2core::sim::{self, Settings};
use s2utils::Key;
use std::collections::BTreeMap;
use std::fmt;

/// An independent world, which owns its Objects, Constraints and Systems.
///
/// [`add`](Self::add) takes a description and gives a handle; [`get`](Self::get) and
/// [`get_mut`](Self::get_mut) take a handle and give a view. Reads and queries are current after
/// any write, with no step. A call that is refused changes nothing.
///
/// A clone shares only geometry and threads with the original, accepts its handles, and goes on
/// with the same bits if it is given the same calls. Force fields and controllers are cloned too.
#[derive(Clone)]
pub struct Universe {
    pub(crate) core: s2core::universe::Universe,
    pub(crate) lineage: Lineage,
    /// As they were described. Boxed, since a map makes room for eleven at once.
    pub(crate) systems: BTreeMap<Key, Box<System>>,
    frames: frames::Frames,
    up: DVec3,
    /// Whether the user has set it, so that it no longer follows the length scale.
    has_bounce_threshold: bool,
    pub(crate) detail: switching::Detail,
    pub(crate) extensions: Extensions,
    /// Of the last call that stepped.
    pub(crate) faults: Vec<Error>,
}

impl Default for Universe {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Universe {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Universe");
        fields.field("time", &self.time()).field("objects", &self.object_count());
        fields.finish_non_exhaustive()
    }
}

/// Making one.
impl Universe {
    /// An empty Universe with Y up, gravity of 9.81 m/s², and one [`System`] at 60 Hz.
    pub fn new() -> Self {
        Self::with_system(System::new()).expect("the default System is valid")
    }

    /// An empty Universe with this as its [default System](Self::default_system).
    pub fn with_system(system: System) -> Result<Self> {
        let (record, settings) = system.lower(Settings::default())?;
        let mut core = s2core::universe::Universe::new(settings);
        let key = core.system_key(sim::SystemId::DEFAULT);
        core.set_system(key, record, settings);
        let (detail, extensions, faults) = Default::default();
        Ok(Self {
            core,
            lineage: Lineage::fresh(),
            systems: BTreeMap::from([(key, Box::new(system))]),
            frames: Default::default(),
            up: DVec3::Y,
            has_bounce_threshold: false,
            detail,
            extensions,
            faults,
        })
    }

    pub(crate) fn settings(&self) -> Settings {
        *self.core.sim().settings()
    }
}

/// How a run of steps is taken.
#[derive(Clone, Copy, Default)]
struct Run<'a> {
    hook: Option<&'a Adapter<'a>>,
    /// Whether the last step leaves poses to draw.
    traces: bool,
    stops_at_fault: bool,
}

/// Steps, and what happened in them.
impl Universe {
    /// Advances by one [time step](Self::time_step), in which each System takes as many of its own
    /// as fit.
    ///
    /// # Errors
    /// The first of its [`faults`](Self::faults). The step was taken, with the culprits set aside.
    pub fn step(&mut self) -> Result<()> {
        self.step_n(1)
    }

    /// Takes `count` steps, even if there are faults on the way. Events and what moved are gathered
    /// over all of them.
    pub fn step_n(&mut self, count: usize) -> Result<()> {
        self.run(count, Run::default())
    }

    /// The same, but that the first step with a fault is the last.
    pub(crate) fn step_until_fault(&mut self, count: usize) -> Result<()> {
        self.run(count, Run { stops_at_fault: true, ..Run::default() })
    }

    /// Takes one step, in which `hook` sees the contacts of the shapes that
    /// [ask for it](crate::Shape::hooks).
    pub fn step_with(&mut self, hook: &dyn ContactHook) -> Result<()> {
        self.with_hook(hook, |universe, hook| {
            universe.run(1, Run { hook: Some(hook), ..Run::default() })
        })
    }

    fn with_hook(
        &mut self,
        hook: &dyn ContactHook,
        run: impl FnOnce(&mut Self, &Adapter<'_>) -> Result<()>,
    ) -> Result<()> {
        let adapter = Adapter::new(hook, self.lineage);
        let outcome = run(self, &adapter);
        adapter.finish().inspect_err(|fault| self.faults.insert(0, fault.clone())).and(outcome)
    }

    fn run(&mut self, count: usize, run: Run<'_>) -> Result<()> {
        self.faults.clear();
        // The first step's controllers still see what the last call reported.
        if count > 0 {
            self.prepare_step();
        }
        self.core.clear_report();
        for remaining in (0..count).rev() {
            let traces = run.traces && remaining == 0;
            if traces {
                self.core.begin_trails();
            }
            self.step_systems(run.hook.map(|hook| hook as _));
            if traces {
                self.core.end_trails();
            }

            self.set_failed_constraints_aside();
            self.keep_bounds();
            if run.stops_at_fault && !(self.faults.is_empty() && self.core.diverged().is_empty()) {
                break;
            }
            if remaining > 0 {
                self.prepare_step();
            }
        }
        self.report_misfits();
        self.faults.extend(self.divergence());
        self.faults.first().cloned().map_or(Ok(()), Err)
    }

    fn prepare_step(&mut self) {
        self.apply_policies();
        self.run_controllers(None);
    }

    fn step_systems(&mut self, hook: Option<&dyn sim::ContactHook>) {
        self.core.begin_step(hook);
        while let Some(system) = self.core.next_turn() {
            self.run_controllers(Some(system));
            // One of those may have disabled or removed it.
            if self.core.sim().is_enabled(system) {
                self.run_drive_laws(system);
                self.core.meet(system, hook);
                self.run_fields(system);
                self.core.step_system(system, hook);
            }
        }
        self.core.end_step();
    }

    fn report_misfits(&mut self) {
        for &object in self.core.misfits() {
            let cause = "it can have none of the Models that its System takes";
            self.faults.push(self.blame(object, Error::new(ErrorKind::Mismatch, cause)));
        }
    }

    /// All that went wrong in the last call that stepped. Each culprit is set aside, so that the
    /// rest can go on:
    ///
    /// - A force field that gives a bad number, or a controller that returns an error, is disabled.
    ///   [`Error::extension`] names it. So is one that [panics](ErrorKind::Panicked).
    /// - A [`LevelOfDetail`](crate::LevelOfDetail) that panics, or asks for a Model that can't be
    ///   built, is taken off its Object.
    /// - So is a [`DriveLaw`](crate::DriveLaw) that fails or panics, also in a switch before the call.
    /// - A call of a [`ContactHook`] that panics counts for nothing.
    /// - An Object that can have none of its host's [Models](System::models) keeps the one it has.
    /// - Objects that blow up are disabled, at rest at their last good pose. One
    ///   [`ErrorKind::Diverged`] names them all, and comes last.
    pub fn faults(&self) -> &[Error] {
        &self.faults
    }

    fn divergence(&self) -> Option<Error> {
        let diverged = self.core.diverged();
        let &first = diverged.first()?;
        let cause = match diverged.len() - 1 {
            0 => "its motion diverged, so it has been disabled".to_owned(),
            more => format!("its motion and that of {more} more diverged; all have been disabled"),
        };
        let error = self.blame(first, Error::new(ErrorKind::Diverged, cause));
        Some(error.blaming(diverged[1..].iter().map(|&key| self.object_handle(key))))
    }

    pub(crate) fn object_handle(&self, key: Key) -> ObjectHandle {
        ObjectHandle { lineage: self.lineage, key }
    }

    /// Names an Object as the place of an error.
    #[cold]
    pub(crate) fn blame(&self, object: Key, error: Error) -> Error {
        let place = match self.core.objects().get(object).and_then(|it| it.name.as_deref()) {
            None => format!("Object #{}", object.index()),
            name => label("Object", name),
        };
        error.within(place).blaming([self.object_handle(object)])
    }

    /// The time simulated so far, in seconds. Code that runs at a System's rate gets that System's.
    pub fn time(&self) -> f64 {
        self.core.sim().time()
    }

    /// The length of a step, in seconds: that of the System whose steps are longest.
    pub fn time_step(&self) -> f64 {
        self.core.sim().time_step()
    }

    /// The number of steps taken so far.
    pub fn steps(&self) -> u64 {
        self.core.sim().steps()
    }

    /// A hash of the state of motion. The same calls give the same hash in every run, at any
    /// number of threads and any SIMD width.
    pub fn state_hash(&self) -> u64 {
        self.core.state_hash()
    }

    /// The events of the last call that stepped, including those caused by changes before it.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> {
        self.core.events().iter().map(|event| Event::lift(self.lineage, event))
    }

    /// The Constraints that broke in the last call that stepped, in order of time.
    pub fn breaks(&self) -> impl ExactSizeIterator<Item = Break> {
        self.core.breaks().iter().map(|broken| Break::lift(self.lineage, broken))
    }

    /// The Objects that moved in the last call that stepped, each once.
    pub fn moved(&self) -> impl Iterator<Item = ObjectRef<'_>> {
        let live = self.core.moved().iter().filter(|&&key| self.core.objects().contains(key));
        live.map(|&key| ObjectRef { universe: self, key })
    }

    /// Every contact, as the last step left it.
    pub fn contacts(&self) -> impl Iterator<Item = Contact> {
        self.core.sim().contacts().map(|report| Contact::lift(self.lineage, &report))
    }

    /// Starts a ray cast, or another query against all shapes.
    #[inline]
    pub fn query(&self) -> Query<'_> {
        Query::new(self)
    }
}
