//! Adding, finding and removing what a Universe holds.

use crate::error::{label, unknown_name};
use crate::lower::object::{ROOT_NAME, obstacle};
use crate::view::Cursor;
use crate::{
    ConnectorHandle, ConnectorRef, ConstraintHandle, ConstraintRef, ControlHandle, Description,
    Error, Handle, JointHandle, ObjectHandle, ObjectRef, PartHandle, Removable, Result, Universe,
};
use s2core::model::Unbuildable;
use s2utils::Key;

/// What it holds.
impl Universe {
    /// Checks and adds an [`Object`](crate::Object), a [`Constraint`](crate::Constraint), a
    /// [`Connector`](crate::Connector), a [`Fluid`](crate::Fluid) or a
    /// [`PointGravity`](crate::PointGravity). Pass a reference to use the description again.
    pub fn add<D: Description>(&mut self, description: D) -> Result<D::Handle> {
        description.add_to(self)
    }

    /// Adds all of them in order, or none if any is refused.
    pub fn add_all<D: Description>(
        &mut self,
        descriptions: impl IntoIterator<Item = D>,
    ) -> Result<Vec<D::Handle>> {
        let descriptions: Vec<D> = descriptions.into_iter().collect();
        let mut shapes = 0;
        for (index, description) in descriptions.iter().enumerate() {
            let checked = description.check(self, &mut shapes);
            checked.map_err(|error| error.within(format_args!("item {index}")))?;
        }
        descriptions.iter().map(|description| description.add_to(self)).collect()
    }

    /// Removes an Object, a shape, a Connector, a Constraint, a force field, a controller or a
    /// System, and wakes what it held up. Constraints go with the Objects and Connectors that they
    /// join. A System takes its controllers with it, and its Objects but for those that are disabled.
    ///
    /// A shape that a moving body needs for its mass is refused, and so is the default System.
    pub fn remove<H: Removable>(&mut self, handle: H) -> Result<()> {
        H::remove(&[handle], self)
    }

    /// Removes all of them, or none if any is refused. A handle may be listed twice.
    pub fn remove_all<H: Removable>(&mut self, handles: impl IntoIterator<Item = H>) -> Result<()> {
        H::remove(&handles.into_iter().collect::<Vec<_>>(), self)
    }

    pub(super) fn remove_object(&mut self, object: Key) {
        self.core.remove_object(object);
        self.detail.set_policy(object, None);
    }

    /// Whether the handle names something here.
    pub fn contains(&self, handle: impl Handle) -> bool {
        handle.read(self).is_ok()
    }

    /// A view that reads what the handle names.
    #[inline]
    pub fn get<H: Handle>(&self, handle: H) -> Result<H::Ref<'_>> {
        handle.read(self)
    }

    /// A view that changes what the handle names.
    #[inline]
    pub fn get_mut<H: Handle>(&mut self, handle: H) -> Result<H::Mut<'_>> {
        handle.write(self)
    }

    /// Sets the value of a control.
    pub fn set_control(&mut self, control: ControlHandle, value: f64) -> Result<()> {
        self.get_mut(control)?.set_value(value)
    }

    /// How many Objects there are.
    pub fn object_count(&self) -> usize {
        self.core.objects().len()
    }

    /// Every Object: in the order of adding, but that new ones fill the places of removed ones.
    pub fn objects(&self) -> impl Iterator<Item = ObjectRef<'_>> {
        self.core.objects().iter().map(move |(key, _)| Cursor::at(self, key))
    }

    /// Every Constraint.
    pub fn constraints(&self) -> impl Iterator<Item = ConstraintRef<'_>> {
        let outer =
            self.core.joints().iter().filter(|(_, joint)| !joint.inner && !joint.is_guide());
        outer.map(move |(key, _)| Cursor::at(self, key))
    }

    /// Every Connector, on Objects and in the world.
    pub fn connectors(&self) -> impl Iterator<Item = ConnectorRef<'_>> {
        self.core.connectors().iter().map(move |(key, _)| Cursor::at(self, key))
    }

    /// The keys of these Objects, sorted and each once.
    pub(crate) fn distinct_keys(
        &self,
        objects: impl IntoIterator<Item = ObjectHandle>,
    ) -> Result<Vec<Key>> {
        let keys = objects.into_iter().map(|object| Ok(self.get(object)?.key));
        let mut keys = keys.collect::<Result<Vec<_>>>()?;
        keys.sort_unstable();
        keys.dedup();
        Ok(keys)
    }

    pub(crate) fn unbuildable(&self, object: Key, fault: Unbuildable) -> Error {
        self.blame_part(self.core.objects()[object].part(fault.part), obstacle(fault.obstacle))
    }

    /// Names a part and its Object as the place of an error.
    #[cold]
    pub(crate) fn blame_part(&self, part: Key, error: Error) -> Error {
        let record = &self.core.parts()[part];
        let name = record.name.as_deref().unwrap_or(ROOT_NAME);
        self.blame(record.object, error.within(label("part", Some(name))))
    }
}

/// Names. Each look-up is a search, so do it once and keep the handle.
impl Universe {
    /// The first Object of this name.
    pub fn object(&self, name: &str) -> Result<ObjectHandle> {
        let found = self.objects().find(|object| object.name() == name);
        found.map(|object| object.handle()).ok_or_else(|| unknown_name("Object", name))
    }

    /// The first Constraint of this name.
    pub fn constraint(&self, name: &str) -> Result<ConstraintHandle> {
        let found = self.constraints().find(|constraint| constraint.name() == name);
        found.map(|it| it.handle()).ok_or_else(|| unknown_name("Constraint", name))
    }

    /// The part of this name in an Object.
    pub fn part(&self, object: ObjectHandle, name: &str) -> Result<PartHandle> {
        let found = self.get(object)?.parts().find(|part| part.name() == name);
        found.map(|part| part.handle()).ok_or_else(|| self.missing(object, "part", name))
    }

    /// The joint of this name in an Object.
    pub fn joint(&self, object: ObjectHandle, name: &str) -> Result<JointHandle> {
        let found = self.get(object)?.joints().find(|joint| joint.name() == name);
        found.map(|joint| joint.handle()).ok_or_else(|| self.missing(object, "joint", name))
    }

    /// The Connector of this name in an Object.
    pub fn connector(&self, object: ObjectHandle, name: &str) -> Result<ConnectorHandle> {
        let found = self.get(object)?.connectors().find(|connector| connector.name() == name);
        found.map(|it| it.handle()).ok_or_else(|| self.missing(object, "Connector", name))
    }

    /// The control of this name in an Object.
    pub fn control(&self, object: ObjectHandle, name: &str) -> Result<ControlHandle> {
        let found = self.get(object)?.controls().find(|control| control.name() == name);
        found.map(|control| control.handle()).ok_or_else(|| self.missing(object, "control", name))
    }

    fn missing(&self, object: ObjectHandle, noun: &str, name: &str) -> Error {
        self.blame(object.key, unknown_name(noun, name))
    }
}
