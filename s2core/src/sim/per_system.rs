//! The ids of Systems, and data of which each System has its own.

use s2utils::{CloneInPlace, Codec};
use std::ops::{Deref, DerefMut};

/// A System of a [`Simulation`](super::Simulation).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Codec)]
pub struct SystemId(u8);

impl SystemId {
    /// The one that every simulation has.
    pub const DEFAULT: Self = Self(0);
    /// It never steps. It holds the pairs and links whose bodies are in different Systems.
    pub(crate) const BORDER: Self = Self(1);
    /// It takes a single step of any length, to bring bodies to the time of their new System.
    pub(crate) const FERRY: Self = Self(2);
    /// The most Systems in a simulation.
    pub const LIMIT: usize = 254;

    /// The id for an index below the [limit](Self::LIMIT); the default's is 0.
    pub fn nth(index: usize) -> Self {
        if index == 0 { Self::DEFAULT } else { Self(Self::FERRY.0 + index as u8) }
    }

    /// Undoes [`nth`](Self::nth).
    pub(crate) fn slot(self) -> usize {
        self.index().saturating_sub(Self::FERRY.index())
    }

    #[inline]
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// A value for each System. It derefs to that of the one that is stepping, so that the blocks of a
/// step see no others.
#[derive(CloneInPlace, Debug, Codec)]
pub(crate) struct PerSystem<T> {
    all: Vec<T>,
    stepping: SystemId,
}

impl<T> PerSystem<T> {
    pub fn new(of_default: T) -> Self {
        Self { all: vec![of_default], stepping: SystemId::DEFAULT }
    }

    /// Whether there has never been a second System.
    #[inline]
    pub fn is_single(&self) -> bool {
        self.all.len() == 1
    }

    #[inline]
    pub fn of(&self, system: SystemId) -> &T {
        &self.all[system.index()]
    }

    #[inline]
    pub fn of_mut(&mut self, system: SystemId) -> &mut T {
        &mut self.all[system.index()]
    }

    pub fn each_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.all.iter_mut()
    }

    /// Makes room for a System, and gives it a new value.
    pub fn open(&mut self, system: SystemId, new: impl Fn() -> T) {
        self.all.resize_with(self.all.len().max(system.index() + 1), &new);
        self.all[system.index()] = new();
    }

    pub fn map<U>(&self, change: impl FnMut(&T) -> U) -> PerSystem<U> {
        PerSystem { all: self.all.iter().map(change).collect(), stepping: self.stepping }
    }

    pub fn focus(&mut self, system: SystemId) {
        self.stepping = system;
    }
}

impl<T: Default> Default for PerSystem<T> {
    fn default() -> Self {
        Self::new(T::default())
    }
}

impl<T> Deref for PerSystem<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.of(self.stepping)
    }
}

impl<T> DerefMut for PerSystem<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.of_mut(self.stepping)
    }
}
