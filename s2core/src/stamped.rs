//! Telling, without a look at it, that a store has not changed.

use s2utils::Codec;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A number that nothing else in the process has had, and that is not zero.
pub(crate) fn unique() -> u64 {
    static LAST: AtomicU64 = AtomicU64::new(0);
    LAST.fetch_add(1, Relaxed) + 1
}

/// A value that loses its stamp whenever it is borrowed mutably.
#[derive(Debug, Default, Codec)]
pub(crate) struct Stamped<T> {
    value: T,
    /// Zero until it is asked for.
    #[codec(skip)]
    stamp: AtomicU64,
}

impl<T> Stamped<T> {
    /// While this stays the same, so has the value.
    pub fn stamp(&self) -> u64 {
        let new = unique();
        self.stamp.compare_exchange(0, new, Relaxed, Relaxed).map_or_else(|old| old, |_| new)
    }
}

impl<T: Clone> Clone for Stamped<T> {
    fn clone(&self) -> Self {
        Self { value: self.value.clone(), stamp: AtomicU64::new(0) }
    }

    fn clone_from(&mut self, source: &Self) {
        T::clone_from(self, source);
    }
}

impl<T> Deref for Stamped<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.value
    }
}

impl<T> DerefMut for Stamped<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        *self.stamp.get_mut() = 0;
        &mut self.value
    }
}
