//! Views: a borrowed Universe, and the key of something that is known to be in it.

/// Declares the reading and the writing view of one kind of thing.
macro_rules! views {
    ($handle:ident; $(#[$read_doc:meta])* $read:ident; $(#[$write_doc:meta])* $write:ident) => {
        $(#[$read_doc])*
        #[derive(Clone, Copy)]
        pub struct $read<'a> {
            pub(crate) universe: &'a crate::Universe,
            pub(crate) key: s2utils::Key,
        }

        $(#[$write_doc])*
        pub struct $write<'a> {
            pub(super) universe: &'a mut crate::Universe,
            pub(super) key: s2utils::Key,
        }

        impl $read<'_> {
            /// The handle that names it.
            #[inline]
            pub fn handle(&self) -> crate::$handle {
                crate::$handle { lineage: self.universe.lineage, key: self.key }
            }
        }

        impl $write<'_> {
            /// The view that reads it.
            #[inline]
            pub fn read(&self) -> $read<'_> {
                $read { universe: self.universe, key: self.key }
            }
        }

        impl<'a> crate::view::Cursor<&'a crate::Universe> for $read<'a> {
            #[inline]
            fn at(universe: &'a crate::Universe, key: s2utils::Key) -> Self {
                Self { universe, key }
            }
        }

        impl<'a> crate::view::Cursor<&'a mut crate::Universe> for $write<'a> {
            #[inline]
            fn at(universe: &'a mut crate::Universe, key: s2utils::Key) -> Self {
                Self { universe, key }
            }
        }

        impl std::fmt::Debug for $read<'_> {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.debug_tuple(stringify!($read)).field(&self.handle()).finish()
            }
        }

        impl std::fmt::Debug for $write<'_> {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.debug_tuple(stringify!($write)).field(&self.read().handle()).finish()
            }
        }
    };
}

mod animation;
mod character;
mod connector;
mod control;
mod coordinates;
mod driving;
mod extension;
mod fit;
mod frame;
mod joint;
mod object;
mod part;
mod relation;
mod rope;
mod shape;
mod soft;
mod softness;
mod system;

pub use character::Ground;
pub use connector::{ConnectorMut, ConnectorRef};
pub use control::{ControlMut, ControlRef};
pub use extension::{ExtensionMut, ExtensionRef};
pub use fit::Fit;
pub use joint::{ConstraintMut, ConstraintRef, CoordinateState, JointMut, JointRef};
pub use object::{ObjectMut, ObjectRef};
pub use part::{PartMut, PartRef};
pub use relation::Condition;
pub use rope::{RopeMut, RopeRef};
pub use shape::{ShapeMut, ShapeRef};
pub use system::{SystemMut, SystemRef};

use crate::Universe;
use s2utils::Key;

/// Makes a view of a key that is live.
pub(crate) trait Cursor<U> {
    fn at(universe: U, key: Key) -> Self;
}

impl Universe {
    fn views<'a, V: Cursor<&'a Self>>(
        &'a self,
        keys: impl Iterator<Item = Key>,
    ) -> impl Iterator<Item = V> {
        keys.map(move |key| V::at(self, key))
    }
}
