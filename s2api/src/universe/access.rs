//! The traits that let one `add`, `get` and `remove` serve every kind of thing.
//!
//! They are sealed, and their methods are hidden: call those of the [`Universe`].

use crate::extend::Force;
use crate::limits::{MAX_ROPE_SEGMENTS, MAX_SHAPES};
use crate::view::Cursor;
use crate::{
    Connector, ConnectorHandle, ConnectorMut, ConnectorRef, Constraint, ConstraintHandle,
    ConstraintMut, ConstraintRef, ControlHandle, ControlMut, ControlRef, ExtensionHandle,
    ExtensionMut, ExtensionRef, JointHandle, JointMut, JointRef, Object, ObjectHandle, ObjectMut,
    ObjectRef, PartHandle, PartMut, PartRef, Result, ShapeHandle, ShapeMut, ShapeRef, SystemHandle,
    SystemMut, SystemRef, Universe, check,
};
use crate::{Fluid, PointGravity};
use s2utils::Key;

mod sealed {
    pub trait Sealed {}
}
use sealed::Sealed;

/// Names something in a [`Universe`], for [`get`](Universe::get) and
/// [`get_mut`](Universe::get_mut).
pub trait Handle: Copy + Sealed {
    /// The view that reads it.
    type Ref<'a>;
    /// The view that changes it.
    type Mut<'a>;

    #[doc(hidden)]
    fn read(self, universe: &Universe) -> Result<Self::Ref<'_>>;
    #[doc(hidden)]
    fn write(self, universe: &mut Universe) -> Result<Self::Mut<'_>>;
}

macro_rules! viewed {
    (in $field:ident; $($handle:ident: $read:ident, $write:ident, |$store:pat_param, $key:ident| $live:expr;)+) => {$(
        impl Sealed for $handle {}

        impl $handle {
            #[inline]
            fn live_key(self, universe: &Universe) -> Result<Key> {
                let $store = &universe.$field;
                self.checked(universe.lineage, |$key| $live)
            }
        }

        impl Handle for $handle {
            type Ref<'a> = $read<'a>;
            type Mut<'a> = $write<'a>;

            #[inline]
            fn read(self, universe: &Universe) -> Result<$read<'_>> {
                Ok(Cursor::at(universe, self.live_key(universe)?))
            }

            #[inline]
            fn write(self, universe: &mut Universe) -> Result<$write<'_>> {
                let key = self.live_key(universe)?;
                Ok(Cursor::at(universe, key))
            }
        }
    )+};
}

viewed! {
    in extensions;
    ExtensionHandle: ExtensionRef, ExtensionMut, |extensions, key| extensions.all.contains(key);
}

viewed! {
    in core;
    ObjectHandle: ObjectRef, ObjectMut, |core, key| core.objects().contains(key);
    PartHandle: PartRef, PartMut, |core, key| core.parts().contains(key);
    ShapeHandle: ShapeRef, ShapeMut, |core, key| core.shapes().contains(key);
    ConnectorHandle: ConnectorRef, ConnectorMut, |core, key| core.connectors().contains(key);
    ControlHandle: ControlRef, ControlMut, |core, key| core.controls().contains(key);
    JointHandle: JointRef, JointMut, |core, key| core.joints().get(key).is_some_and(|it| it.inner);
    ConstraintHandle: ConstraintRef, ConstraintMut,
        |core, key| core.joints().get(key).is_some_and(|it| !it.inner && !it.is_guide());
    SystemHandle: SystemRef, SystemMut, |core, key| core.systems().contains(key);
}

/// Names something that [`Universe::remove`] can take away: an Object, a shape, a Connector, a
/// Constraint, a force field, a controller or a System.
pub trait Removable: Handle {
    #[doc(hidden)]
    fn remove(handles: &[Self], universe: &mut Universe) -> Result<()>;
}

macro_rules! always_removable {
    ($($handle:ident: $($remove:ident).+),+) => {$(
        impl Removable for $handle {
            fn remove(handles: &[Self], universe: &mut Universe) -> Result<()> {
                handles.iter().try_for_each(|handle| handle.live_key(universe).map(drop))?;
                handles.iter().for_each(|handle| universe.$($remove).+(handle.key));
                Ok(())
            }
        }
    )+};
}

always_removable! {
    ObjectHandle: remove_object, ConnectorHandle: core.remove_connector,
    ConstraintHandle: core.remove_joint, ExtensionHandle: remove_extension
}

impl Removable for SystemHandle {
    fn remove(handles: &[Self], universe: &mut Universe) -> Result<()> {
        universe.remove_systems(handles)
    }
}

impl Removable for ShapeHandle {
    fn remove(handles: &[Self], universe: &mut Universe) -> Result<()> {
        let keys = handles.iter().map(|handle| handle.live_key(universe)).collect::<Result<_>>()?;
        let outcome = universe.core.remove_shapes(keys);
        outcome.map_err(|(object, fault)| universe.unbuildable(object, fault))
    }
}

/// Something that [`Universe::add`] takes: an [`Object`], a [`Connector`], a [`Constraint`], a
/// [`Fluid`] or a [`PointGravity`], or a reference to one.
pub trait Description: Sealed {
    /// What names it once it is added.
    type Handle: Handle;

    /// Checks it, as if after `shapes` more shapes than the Universe has, and counts its own. For
    /// a fluid or a point gravity, the count is of forces.
    #[doc(hidden)]
    fn check(&self, universe: &Universe, shapes: &mut usize) -> Result<()>;
    #[doc(hidden)]
    fn add_to(&self, universe: &mut Universe) -> Result<Self::Handle>;
}

impl Object {
    fn check_room(&self, universe: &Universe, shapes: &mut usize) -> Result<()> {
        let parts = self.children.iter().map(|(_, part, _)| part).chain([&self.root]);
        *shapes += parts.map(|part| part.shapes.len()).sum::<usize>();
        *shapes += self.rope.as_ref().map_or(0, |it| it.segment_count().min(MAX_ROPE_SEGMENTS));
        check::count("shapes", universe.core.shapes().len() + *shapes, MAX_SHAPES)
    }
}

impl Sealed for Object {}

impl Description for Object {
    type Handle = ObjectHandle;

    fn check(&self, universe: &Universe, shapes: &mut usize) -> Result<()> {
        self.check_room(universe, shapes)?;
        self.home(universe)?;
        self.lower_conduct(&self.lower()?).map(drop)
    }

    fn add_to(&self, universe: &mut Universe) -> Result<ObjectHandle> {
        self.check_room(universe, &mut 0)?;
        let mut def = self.lower()?;
        def.settings.system = self.home(universe)?;
        let prescriptions = self.lower_conduct(&def)?;
        let key = universe.core.add_object(def);
        self.give_conduct(key, prescriptions, universe);
        universe.detail.set_policy(key, self.level_of_detail.clone());
        Ok(universe.object_handle(key))
    }
}

impl Sealed for Connector {}

impl Description for Connector {
    type Handle = ConnectorHandle;

    fn check(&self, universe: &Universe, _: &mut usize) -> Result<()> {
        self.lower(universe).map(drop)
    }

    fn add_to(&self, universe: &mut Universe) -> Result<ConnectorHandle> {
        let record = self.lower(universe)?;
        Ok(ConnectorHandle { lineage: universe.lineage, key: universe.core.add_connector(record) })
    }
}

impl Sealed for Constraint {}

impl Description for Constraint {
    type Handle = ConstraintHandle;

    fn check(&self, universe: &Universe, _: &mut usize) -> Result<()> {
        self.lower(universe).and_then(|_| self.lower_conduct()).map(drop)
    }

    fn add_to(&self, universe: &mut Universe) -> Result<ConstraintHandle> {
        let (def, conduct) = (self.lower(universe)?, self.lower_conduct()?);
        let key = def.add_to(universe, self);
        conduct.give_to(key, universe);
        Ok(ConstraintHandle { lineage: universe.lineage, key })
    }
}

impl<D: Description> Sealed for &D {}

impl<D: Description> Description for &D {
    type Handle = D::Handle;

    fn check(&self, universe: &Universe, shapes: &mut usize) -> Result<()> {
        D::check(self, universe, shapes)
    }

    fn add_to(&self, universe: &mut Universe) -> Result<D::Handle> {
        D::add_to(self, universe)
    }
}

impl Sealed for Fluid {}

impl Description for Fluid {
    type Handle = ExtensionHandle;

    fn check(&self, universe: &Universe, count: &mut usize) -> Result<()> {
        Force::fluid(self).and_then(|_| universe.check_room_for_force(count))
    }

    fn add_to(&self, universe: &mut Universe) -> Result<ExtensionHandle> {
        universe.add_force(Force::fluid(self)?)
    }
}

impl Sealed for PointGravity {}

impl Description for PointGravity {
    type Handle = ExtensionHandle;

    fn check(&self, universe: &Universe, count: &mut usize) -> Result<()> {
        Force::gravity(self, universe).and_then(|_| universe.check_room_for_force(count))
    }

    fn add_to(&self, universe: &mut Universe) -> Result<ExtensionHandle> {
        universe.add_force(Force::gravity(self, universe)?)
    }
}
