//! Reading and changing a force field, a controller, a fluid or a point gravity.

use crate::error::mismatch;
use crate::extend::{Extension, Force, Routine};
use crate::{Fluid, PointGravity, Result};
use std::any::{Any, type_name};

views! {
    ExtensionHandle;
    /// Reads a [`ForceField`](crate::ForceField), a [`Controller`](crate::Controller), a
    /// [`Fluid`] or a [`PointGravity`].
    ExtensionRef;
    /// Changes a [`ForceField`](crate::ForceField), a [`Controller`](crate::Controller), a
    /// [`Fluid`] or a [`PointGravity`].
    ExtensionMut
}

impl<'a> ExtensionRef<'a> {
    fn record(&self) -> &'a Extension {
        &self.universe.extensions.all[self.key]
    }

    /// The name that it was added under.
    pub fn name(&self) -> &'a str {
        &self.record().name
    }

    /// Whether steps run it. One that has had a [fault](crate::Universe::faults) is disabled.
    pub fn is_enabled(&self) -> bool {
        self.record().enabled
    }

    /// Its description, if it is a fluid.
    pub fn fluid(&self) -> Option<&'a Fluid> {
        let Routine::Force(force) = &self.record().code else { return None };
        if let Force::Fluid(fluid, _) = &**force { Some(fluid) } else { None }
    }

    /// The value that was added, as it is now, if it is a `T`. A controller can't reach itself in
    /// this way while it runs.
    pub fn state<T: Any>(&self) -> Result<&'a T> {
        self.record().state().ok_or_else(|| {
            let cause = format_args!("it is not a `{}`, or is running", type_name::<T>());
            mismatch(cause).within(self.record().label())
        })
    }
}

impl ExtensionMut<'_> {
    /// Sets whether steps run it.
    pub fn set_enabled(&mut self, enabled: bool) {
        self.universe.enable_extension(self.key, enabled);
    }

    /// Describes a fluid anew, under the name that it has. A change wakes every Object.
    pub fn set_fluid(&mut self, fluid: Fluid) -> Result<()> {
        let name = self.read().record().name.clone();
        self.universe.replace_force(self.key, Force::fluid(&Fluid { name, ..fluid })?)
    }

    /// The same for a point gravity.
    pub fn set_point_gravity(&mut self, gravity: PointGravity) -> Result<()> {
        let name = self.read().record().name.clone();
        let force = Force::gravity(&PointGravity { name, ..gravity }, self.universe)?;
        self.universe.replace_force(self.key, force)
    }

    /// Changes the value that was added, if it is a `T`. For a field, that wakes every Object.
    pub fn update<T: Any>(&mut self, change: impl FnOnce(&mut T)) -> Result<()> {
        self.read().state::<T>()?;
        let extension = &mut self.universe.extensions.all[self.key];
        if let Some(state) = extension.state_mut() {
            change(state);
        }
        if extension.is_field() && extension.enabled {
            self.universe.core.wake_all();
        }
        Ok(())
    }
}
