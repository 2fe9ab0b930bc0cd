//! Typed names for what a Universe or Multiverse holds.

use crate::{Error, ErrorKind, Result};
use s2utils::Key;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU64, Ordering};

/// Tells a Universe and its clones from all others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Lineage(u64);

impl Lineage {
    /// Matches no Universe.
    const NONE: Self = Self(0);
    /// How many of a handle's bits hold it. Those above tell the kind of handle.
    const BITS: u32 = 56;

    /// Each process counts from a random start, so that a Universe from a file is unlike all that
    /// are made where it is read. No result depends on it.
    pub(crate) fn fresh() -> Self {
        static NEXT: LazyLock<AtomicU64> = LazyLock::new(|| {
            AtomicU64::new(1 + RandomState::new().hash_one(0) % (1 << (Lineage::BITS - 1)))
        });
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }

    pub(crate) fn to_bits(self) -> u64 {
        self.0
    }

    pub(crate) fn from_bits(bits: u64) -> Option<Self> {
        (1..1 << Self::BITS).contains(&bits).then_some(Self(bits))
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident = $tag:literal, $noun:literal;)+) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name {
            pub(crate) lineage: Lineage,
            pub(crate) key: Key,
        }

        impl $name {
            /// The handle as a number, to keep in a script or a foreign program.
            pub fn to_bits(self) -> u128 {
                let high: u64 = $tag << Lineage::BITS | self.lineage.0;
                u128::from(high) << 64 | u128::from(self.key.to_bits())
            }

            /// Undoes [`to_bits`](Self::to_bits). The bits of another kind of handle give one
            /// that is refused everywhere.
            pub fn from_bits(bits: u128) -> Self {
                let high = (bits >> 64) as u64;
                let lineage = match high >> Lineage::BITS {
                    $tag => Lineage(high & ((1 << Lineage::BITS) - 1)),
                    _ => Lineage::NONE,
                };
                Self { lineage, key: Key::from_bits(bits as u64) }
            }

            /// The key, if the handle is of this lineage and `is_live` accepts it.
            #[inline]
            pub(crate) fn checked(
                self,
                lineage: Lineage,
                is_live: impl FnOnce(Key) -> bool,
            ) -> Result<Key> {
                match self.lineage == lineage {
                    true if is_live(self.key) => Ok(self.key),
                    related => Err(refusal($noun, self.key, related)),
                }
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                let generation = self.key.to_bits() >> 32;
                write!(formatter, "{}({}v{generation})", stringify!($name), self.key.index())
            }
        }
    )+};
}

handles! {
    /// Names an [`Object`](crate::Object) in a Universe and in that Universe's clones.
    ObjectHandle = 1, "Object";
    /// Names a [`Part`](crate::Part) of an Object.
    PartHandle = 2, "part";
    /// Names a [`Shape`](crate::Shape) on a part.
    ShapeHandle = 3, "shape";
    /// Names a [`Connector`](crate::Connector).
    ConnectorHandle = 4, "Connector";
    /// Names a [`Control`](crate::Control) of an Object.
    ControlHandle = 5, "control";
    /// Names a [`Joint`](crate::Joint) inside an Object.
    JointHandle = 6, "joint";
    /// Names a [`Constraint`](crate::Constraint).
    ConstraintHandle = 7, "Constraint";
    /// Names a [`System`](crate::System).
    SystemHandle = 8, "System";
    /// Names a [`ForceField`](crate::ForceField), a [`Controller`](crate::Controller), a
    /// [`Fluid`](crate::Fluid) or a [`PointGravity`](crate::PointGravity).
    ExtensionHandle = 12, "extension";
    /// Names a Universe in a Multiverse.
    UniverseHandle = 9, "Universe";
}

#[cold]
fn refusal(noun: &str, key: Key, related: bool) -> Error {
    let error = if related {
        Error::new(ErrorKind::StaleHandle, "its handle is stale: it has been removed")
    } else {
        Error::new(ErrorKind::ForeignHandle, "its handle was not given out here")
    };
    error.within(format_args!("{noun} #{}", key.index()))
}
