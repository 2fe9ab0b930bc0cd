//! Finds out what has come and gone between two frames.

use std::collections::HashMap;
use std::hash::Hash;

/// Values for the keys that are called in each frame.
///
/// Keys mostly come in the order of the frame before, and are then found without hashing.
#[derive(Clone, Debug)]
pub(super) struct Roster<K, V> {
    entries: Vec<Entry<K, V>>,
    indices: HashMap<K, usize>,
    /// Entries in the order in which they were called, in the last frame and in this one.
    previous: Vec<usize>,
    current: Vec<usize>,
}

#[derive(Clone, Debug)]
struct Entry<K, V> {
    key: K,
    value: V,
    is_called: bool,
}

impl<K, V> Default for Roster<K, V> {
    fn default() -> Self {
        let (previous, current) = Default::default();
        Self { entries: Vec::new(), indices: HashMap::new(), previous, current }
    }
}

impl<K: Copy + Eq + Hash, V> Roster<K, V> {
    /// Marks `key` as present, at most once in a frame. A key that returns has its old value.
    pub fn call(&mut self, key: K, first_value: impl FnOnce() -> V) -> &mut V {
        let index = match self.previous.get(self.current.len()) {
            Some(&index) if self.entries[index].key == key => index,
            _ => *self.indices.entry(key).or_insert_with(|| {
                self.entries.push(Entry { key, value: first_value(), is_called: false });
                self.entries.len() - 1
            }),
        };
        self.current.push(index);
        self.entries[index].is_called = true;
        &mut self.entries[index].value
    }

    /// Whether `key` has been called in this frame.
    pub fn is_called(&self, key: K) -> bool {
        self.indices.get(&key).is_some_and(|&index| self.entries[index].is_called)
    }

    pub fn get(&self, key: K) -> Option<&V> {
        self.indices.get(&key).map(|&index| &self.entries[index].value)
    }

    /// Reports what was present in the last frame, but not in this one.
    pub fn end_frame(&mut self, mut gone: impl FnMut(&mut V)) {
        for index in self.previous.drain(..) {
            if !self.entries[index].is_called {
                gone(&mut self.entries[index].value);
            }
        }
        for &index in &self.current {
            self.entries[index].is_called = false;
        }
        std::mem::swap(&mut self.previous, &mut self.current);
    }
}
