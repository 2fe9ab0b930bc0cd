//! Many Systems in a Universe: adding and removing them, their policies, and transfers.

use crate::error::{label, mismatch, unknown_name};
use crate::limits::{MAX_STEP_RATIO, MAX_SYSTEMS};
use crate::view::Cursor;
use crate::{
    Interaction, Object, ObjectHandle, Result, System, SystemHandle, SystemRef, Universe, check,
};
use s2core::sim::{self, Settings, SystemId};
use s2core::universe::{SystemRecord, system_id};
use s2utils::Key;

impl Object {
    /// The System that it is to be added to.
    pub(super) fn home(&self, universe: &Universe) -> Result<SystemId> {
        let home = self.system.map_or(Ok(SystemId::DEFAULT), |it| universe.system_id(it));
        home.map_err(|error| error.within(label("Object", self.name.as_deref())))
    }
}

/// Systems.
impl Universe {
    /// Adds a System, with nothing in it.
    pub fn add_system(&mut self, system: System) -> Result<SystemHandle> {
        check::count("Systems", self.core.systems().len() + 1, MAX_SYSTEMS)?;
        let (record, settings) = self.check_system(&system, Key::NONE)?;
        let key = self.core.add_system(record, settings);
        self.systems.insert(key, Box::new(system));
        Ok(SystemHandle { lineage: self.lineage, key })
    }

    pub(crate) fn set_system(&mut self, key: Key, system: System) -> Result<()> {
        let (record, settings) = self.check_system(&system, key)?;
        self.core.set_system(key, record, settings);
        self.systems.insert(key, Box::new(system));
        Ok(())
    }

    /// Lowers a System that is to replace the one with this key, if there is one.
    fn check_system(&self, system: &System, key: Key) -> Result<(SystemRecord, Settings)> {
        let lowered = system.lower(self.settings())?;
        for (_, other) in self.systems.iter().filter(|&(&other, _)| other != key) {
            let (least, most) =
                (other.time_step / MAX_STEP_RATIO, other.time_step * MAX_STEP_RATIO);
            let checked = check::range(
                "the time step, beside the other Systems',",
                system.time_step,
                least,
                most,
            );
            checked.map_err(|error| error.within(system.label()))?;
        }
        Ok(lowered)
    }

    pub(super) fn remove_systems(&mut self, systems: &[SystemHandle]) -> Result<()> {
        for &system in systems {
            if self.system_id(system)? == SystemId::DEFAULT {
                return Err(mismatch("the default System can't be removed"));
            }
        }
        for system in systems.iter().map(|system| system.key) {
            if self.systems.remove(&system).is_some() {
                let held = self
                    .core
                    .residents(system)
                    .filter(|&it| self.core.objects()[it].settings.enabled);
                held.collect::<Vec<_>>().into_iter().for_each(|object| self.remove_object(object));
                self.remove_controllers_of(system_id(system));
                self.core.remove_system(system);
            }
        }
        Ok(())
    }

    pub(crate) fn system_id(&self, system: SystemHandle) -> Result<SystemId> {
        Ok(system_id(self.get(system)?.key))
    }

    pub(crate) fn system_view(&self, id: SystemId) -> SystemRef<'_> {
        Cursor::at(self, self.core.system_key(id))
    }

    /// Every System, the default first.
    pub fn systems(&self) -> impl Iterator<Item = SystemRef<'_>> {
        self.core.systems().iter().map(move |(key, _)| Cursor::at(self, key))
    }

    /// The System that Objects are added to unless they [name one](Object::system).
    pub fn default_system(&self) -> SystemHandle {
        self.system_view(SystemId::DEFAULT).handle()
    }

    /// The first System of this name.
    pub fn system(&self, name: &str) -> Result<SystemHandle> {
        let found = self.systems().find(|system| system.name() == name);
        found.map(|system| system.handle()).ok_or_else(|| unknown_name("System", name))
    }

    /// What happens where Objects of these two Systems touch or are joined.
    pub fn interaction(&self, a: SystemHandle, b: SystemHandle) -> Result<Interaction> {
        Ok(match self.core.sim().interaction(self.system_id(a)?, self.system_id(b)?) {
            sim::Interaction::Adopt => Interaction::Adopt,
            sim::Interaction::Exchange => Interaction::Exchange,
            sim::Interaction::OneWay(driver) => {
                Interaction::OneWay(self.system_view(driver).handle())
            }
            sim::Interaction::Ignore => Interaction::Ignore,
        })
    }

    /// Sets what happens where Objects of two different Systems touch or are joined.
    pub fn set_interaction(
        &mut self,
        a: SystemHandle,
        b: SystemHandle,
        interaction: Interaction,
    ) -> Result<()> {
        if self.system_id(a)? == self.system_id(b)? {
            return Err(mismatch("an interaction is between two different Systems"));
        }
        let lowered = match interaction {
            Interaction::Adopt => sim::Interaction::Adopt,
            Interaction::Exchange => sim::Interaction::Exchange,
            Interaction::OneWay(driver) if driver == a || driver == b => {
                sim::Interaction::OneWay(self.system_id(driver)?)
            }
            Interaction::OneWay(_) => {
                return Err(mismatch("the System that pushes must be one of the two"));
            }
            Interaction::Ignore => sim::Interaction::Ignore,
        };
        self.core.set_interaction([a.key, b.key], lowered);
        Ok(())
    }

    /// Moves an Object to a System. It keeps its state, handles, Constraints and contacts, and the
    /// next step brings it to that System's time. A disabled one goes there once it is enabled.
    pub fn transfer(&mut self, object: ObjectHandle, system: SystemHandle) -> Result<()> {
        let (object, home) = (self.get(object)?.key, self.system_id(system)?);
        self.core.transfer(object, home);
        Ok(())
    }

    /// Does the same for an Object and all that enabled Constraints join to it, directly or not.
    /// The group doesn't spread to a fixed Object.
    pub fn transfer_group(&mut self, object: ObjectHandle, system: SystemHandle) -> Result<()> {
        let (object, home) = (self.get(object)?.key, self.system_id(system)?);
        self.core.jointed_group(object).into_iter().for_each(|it| self.core.transfer(it, home));
        Ok(())
    }
}
