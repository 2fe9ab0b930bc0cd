//! Controllers.

use crate::{
    ConstraintHandle, ControlHandle, Description, Event, Handle, JointHandle, Model, ObjectHandle,
    Removable, Result, SystemHandle, Universe,
};
use std::ops::Deref;

/// Code that runs at the start of each step, also within [`step_n`](Universe::step_n) and in a
/// [`Multiverse`](crate::Multiverse), on whichever thread steps its Universe.
///
/// A closure that takes `&mut Tick` is one too.
pub trait Controller: Send + Sync + 'static {
    /// Reads the Universe and changes it, for the step that is about to be taken.
    ///
    /// # Errors
    /// Whatever it returns is a [fault](Universe::faults) of that step, and disables it. What it
    /// has changed by then stays changed.
    fn control(&mut self, tick: &mut Tick<'_>) -> Result<()>;

    /// What a [snapshot file](crate::Snapshot::write) is to keep of it; nothing by default. A
    /// snapshot in memory has a clone of it, and doesn't ask.
    fn save_state(&self) -> Vec<u8> {
        Vec::new()
    }

    /// Takes those bytes back, when a file is read. An error refuses the file.
    fn load_state(&mut self, _state: &[u8]) -> Result<()> {
        Ok(())
    }
}

impl<F: FnMut(&mut Tick<'_>) -> Result<()> + Send + Sync + 'static> Controller for F {
    fn control(&mut self, tick: &mut Tick<'_>) -> Result<()> {
        self(tick)
    }
}

/// A Universe at the start of a step, lent to a [`Controller`].
///
/// It derefs to the [`Universe`] for every read and query, and has the writes that make sense
/// there: it can't be stepped. A clone of it can, to look ahead, and lacks the running controller.
#[derive(Debug)]
pub struct Tick<'a>(pub(super) &'a mut Universe, pub(super) Option<u64>);

impl Deref for Tick<'_> {
    type Target = Universe;

    #[inline]
    fn deref(&self) -> &Universe {
        self.0
    }
}

impl Tick<'_> {
    /// The length of the step that is about to be taken, in seconds.
    pub fn time_step(&self) -> f64 {
        let sim = self.0.core.sim();
        sim.turn().map_or(sim.time_step(), |system| sim.system_settings(system).time_step)
    }

    /// The events of the step before this one alone, so that each is seen once however the steps
    /// are grouped into calls. A System's controller gets all since it last ran.
    pub fn events(&self) -> impl ExactSizeIterator<Item = Event> {
        let core = &self.0.core;
        let events = self.1.map_or(core.latest_events(), |seen| core.events_since(seen));
        events.iter().map(|event| Event::lift(self.0.lineage, event))
    }

    /// As [`Universe::get_mut`].
    #[inline]
    pub fn get_mut<H: Handle>(&mut self, handle: H) -> Result<H::Mut<'_>> {
        self.0.get_mut(handle)
    }

    /// As [`Universe::rope_mut`].
    pub fn rope_mut(&mut self, object: ObjectHandle) -> Result<crate::RopeMut<'_>> {
        self.0.rope_mut(object)
    }

    /// As [`Universe::set_control`].
    pub fn set_control(&mut self, control: ControlHandle, value: f64) -> Result<()> {
        self.0.set_control(control, value)
    }

    /// As [`Universe::add`].
    pub fn add<D: Description>(&mut self, description: D) -> Result<D::Handle> {
        self.0.add(description)
    }

    /// As [`Universe::remove`]. A controller may remove itself.
    pub fn remove<H: Removable>(&mut self, handle: H) -> Result<()> {
        self.0.remove(handle)
    }

    /// As [`Universe::switch`].
    pub fn switch(&mut self, object: ObjectHandle, model: Model) -> Result<()> {
        self.0.switch(object, model)
    }

    /// As [`Universe::transfer`].
    pub fn transfer(&mut self, object: ObjectHandle, system: SystemHandle) -> Result<()> {
        self.0.transfer(object, system)
    }

    /// As [`Universe::merge`].
    pub fn merge(
        &mut self,
        objects: impl IntoIterator<Item = ObjectHandle>,
        model: Model,
    ) -> Result<Vec<(ConstraintHandle, JointHandle)>> {
        self.0.merge(objects, model)
    }

    /// As [`Universe::split`].
    pub fn split(&mut self, joint: JointHandle) -> Result<ObjectHandle> {
        self.0.split(joint)
    }
}
