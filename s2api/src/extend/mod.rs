//! Users' own code in a Universe: Constraints, and the *extensions*: force fields and controllers.

mod constraint;
mod controller;
mod field;
mod force;

pub(crate) use constraint::Adapter;
pub use constraint::{CustomConstraint, Jacobian};
pub use controller::{Controller, Tick};
pub use field::{ForceField, Probe};
pub(crate) use force::Force;

use crate::error::{guarded, label};
use crate::view::Cursor;
use crate::{Error, ExtensionHandle, ExtensionRef, Result, SystemHandle, Universe};
use s2core::sim::SystemId;
use s2core::universe::Name;
use s2utils::{Arena, Key};
use std::any::Any;

/// Declares a trait that lets a user's value be cloned and downcast once its type is forgotten.
macro_rules! erased {
    ($($erased:ident: $public:ident),+) => {$(
        pub(crate) trait $erased: $public + Any {
            fn duplicate(&self) -> Box<dyn $erased>;
        }

        impl<T: $public + Clone> $erased for T {
            fn duplicate(&self) -> Box<dyn $erased> {
                Box::new(self.clone())
            }
        }

        impl Clone for Box<dyn $erased> {
            fn clone(&self) -> Self {
                (**self).duplicate()
            }
        }
    )+};
}

erased!(AnyField: ForceField, AnyController: Controller);

#[derive(Clone)]
pub(crate) enum Routine {
    Field(Box<dyn AnyField>),
    Controller(Box<dyn AnyController>),
    /// A fluid or a point gravity, which the core applies.
    Force(Box<Force>),
    /// A controller that is out of its place while it runs.
    Running,
}

impl Routine {
    pub(crate) fn field(field: impl ForceField + Clone) -> Self {
        Self::Field(Box::new(field))
    }

    pub(crate) fn controller(controller: impl Controller + Clone) -> Self {
        Self::Controller(Box::new(controller))
    }

    pub(crate) fn noun(&self) -> &'static str {
        if matches!(self, Self::Field(_) | Self::Force(_)) { "force field" } else { "controller" }
    }

    pub(crate) fn save_state(&self) -> Vec<u8> {
        match self {
            Self::Field(field) => field.save_state(),
            Self::Controller(controller) => controller.save_state(),
            _ => Vec::new(),
        }
    }

    /// A clone that has loaded a state.
    pub(crate) fn with_state(&self, state: &[u8]) -> Result<Self> {
        let mut clone = self.clone();
        match &mut clone {
            Self::Field(field) => field.load_state(state)?,
            Self::Controller(controller) => controller.load_state(state)?,
            _ => {}
        }
        Ok(clone)
    }
}

#[derive(Clone)]
pub(crate) struct Extension {
    pub(crate) name: Name,
    pub(crate) enabled: bool,
    /// For a controller that runs at a System's rate: that, and how many events it has seen.
    pub(crate) pace: Option<(SystemId, u64)>,
    pub(crate) code: Routine,
}

impl Extension {
    pub(crate) fn is_field(&self) -> bool {
        matches!(self.code, Routine::Field(_) | Routine::Force(_))
    }

    pub(crate) fn label(&self) -> String {
        label(self.code.noun(), Some(&self.name))
    }

    pub(crate) fn state<T: Any>(&self) -> Option<&T> {
        match &self.code {
            Routine::Field(field) => (&**field as &dyn Any).downcast_ref(),
            Routine::Controller(controller) => (&**controller as &dyn Any).downcast_ref(),
            _ => None,
        }
    }

    pub(crate) fn state_mut<T: Any>(&mut self) -> Option<&mut T> {
        match &mut self.code {
            Routine::Field(field) => (&mut **field as &mut dyn Any).downcast_mut(),
            Routine::Controller(controller) => (&mut **controller as &mut dyn Any).downcast_mut(),
            _ => None,
        }
    }
}

#[derive(Default)]
pub(crate) struct Extensions {
    pub(crate) all: Arena<Extension>,
    /// In the order of adding. Removed ones stay until the next step, so that a controller may
    /// remove any while this is gone through.
    pub(crate) order: Vec<Key>,
    /// The custom Constraints. Removed ones stay until the next step.
    pub(crate) constraints: Vec<Key>,
    /// Scratch.
    pub(crate) loads: Vec<field::Load>,
    pub(crate) objects: Vec<Key>,
}

impl Clone for Extensions {
    /// A controller that clones its Universe can't be cloned with it, as it is borrowed.
    fn clone(&self) -> Self {
        let mut all = self.all.clone();
        for (key, _) in self.all.iter().filter(|(_, it)| matches!(it.code, Routine::Running)) {
            all.remove(key);
        }
        Self {
            all,
            order: self.order.clone(),
            constraints: self.constraints.clone(),
            ..Self::default()
        }
    }
}

/// Force fields and controllers.
///
/// A clone of the Universe has a clone of each, under the same handle. Errors call one by its name,
/// which need not be unique.
impl Universe {
    /// Adds a force field, and wakes every Object.
    pub fn add_field(
        &mut self,
        name: impl AsRef<str>,
        field: impl ForceField + Clone,
    ) -> ExtensionHandle {
        self.core.wake_all();
        self.extend(name.as_ref(), Routine::field(field))
    }

    /// Adds a controller that runs once in each of the Universe's steps. Controllers run in the
    /// order of adding: after the level-of-detail policies, and before the force fields.
    pub fn add_controller(
        &mut self,
        name: impl AsRef<str>,
        controller: impl Controller + Clone,
    ) -> ExtensionHandle {
        self.extend(name.as_ref(), Routine::controller(controller))
    }

    /// Adds a controller that runs before each step of one System, at that System's time. The forces
    /// and targets that it gives are for that step.
    pub fn add_system_controller(
        &mut self,
        system: SystemHandle,
        name: impl AsRef<str>,
        controller: impl Controller + Clone,
    ) -> Result<ExtensionHandle> {
        let pace = (self.system_id(system)?, self.core.event_count());
        let handle = self.add_controller(name, controller);
        self.extensions.all[handle.key].pace = Some(pace);
        Ok(handle)
    }

    pub(crate) fn remove_controllers_of(&mut self, system: SystemId) {
        let Extensions { all, order, .. } = &mut self.extensions;
        for &key in order.iter() {
            if all.get(key).is_some_and(|it| it.pace.is_some_and(|(own, _)| own == system)) {
                all.remove(key);
            }
        }
    }

    fn extend(&mut self, name: &str, code: Routine) -> ExtensionHandle {
        let key = self.extensions.all.insert(Extension {
            name: name.into(),
            enabled: true,
            pace: None,
            code,
        });
        self.extensions.order.push(key);
        ExtensionHandle { lineage: self.lineage, key }
    }

    /// Every force field and controller, in the order of adding.
    pub fn extensions(&self) -> impl Iterator<Item = ExtensionRef<'_>> {
        let live = self.extensions.order.iter().filter(|&&key| self.extensions.all.contains(key));
        live.map(move |&key| Cursor::at(self, key))
    }

    pub(crate) fn remove_extension(&mut self, key: Key) {
        if self.extensions.all.remove(key).is_some_and(|it| it.is_field() && it.enabled) {
            self.fields_changed();
        }
    }

    pub(crate) fn enable_extension(&mut self, key: Key, enabled: bool) {
        let Some(extension) = self.extensions.all.get_mut(key) else { return };
        if std::mem::replace(&mut extension.enabled, enabled) != enabled && extension.is_field() {
            self.fields_changed();
        }
    }

    /// Runs the controllers of one System, or else the Universe's own.
    pub(crate) fn run_controllers(&mut self, system: Option<SystemId>) {
        let Extensions { all, order, .. } = &mut self.extensions;
        order.retain(|&key| all.contains(key));
        for index in 0..self.extensions.order.len() {
            self.run_controller(self.extensions.order[index], system);
        }
    }

    fn run_controller(&mut self, key: Key, system: Option<SystemId>) {
        let Some(extension) = self.extensions.all.get_mut(key) else { return };
        if !extension.enabled || extension.is_field() || extension.pace.map(|it| it.0) != system {
            return;
        }
        let seen =
            extension.pace.as_mut().map(|it| std::mem::replace(&mut it.1, self.core.event_count()));
        let name = extension.name.clone();
        let mut code = std::mem::replace(&mut extension.code, Routine::Running);
        if let Routine::Controller(controller) = &mut code
            && let Err(error) = guarded(|| controller.control(&mut Tick(self, seen)))
        {
            self.set_extension_aside(key, error.within(label("controller", Some(&name))));
        }
        if let Some(extension) = self.extensions.all.get_mut(key) {
            extension.code = code;
        }
    }

    /// Samples the fields for a step of one System.
    pub(crate) fn run_fields(&mut self, system: SystemId) {
        let is_sampled = |it: &Extension| it.enabled && matches!(it.code, Routine::Field(_));
        if !self.extensions.all.iter().any(|(_, it)| is_sampled(it)) {
            return;
        }
        let mut objects = std::mem::take(&mut self.extensions.objects);
        self.core.list_awake([system].into_iter(), &mut objects);
        for index in 0..self.extensions.order.len() {
            self.run_field(self.extensions.order[index], &objects, system);
        }
        self.extensions.objects = objects;
    }

    fn run_field(&mut self, key: Key, objects: &[Key], system: SystemId) {
        let mut loads = std::mem::take(&mut self.extensions.loads);
        let parts = objects.iter().flat_map(|&object| self.core.awake_parts(object, system));
        if let Some(extension @ Extension { enabled: true, code: Routine::Field(field), .. }) =
            self.extensions.all.get(key)
        {
            match guarded(|| self.sample(&**field, parts, &mut loads)) {
                Ok(()) => self.apply_loads(&loads),
                Err(error) => self.set_extension_aside(key, error.within(extension.label())),
            }
        }
        self.extensions.loads = loads;
    }

    fn set_extension_aside(&mut self, key: Key, error: Error) {
        self.enable_extension(key, false);
        self.faults.push(error.raised_by(ExtensionHandle { lineage: self.lineage, key }));
    }
}
