//! Storage whose keys go stale when their value is removed.

use crate::{CloneInPlace, Codec};
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};

/// Names one value of an [`Arena`], and never another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Codec)]
pub struct Key {
    index: u32,
    generation: NonZeroU32,
}

impl Key {
    /// A key that no arena gives out.
    pub const NONE: Self = Self { index: u32::MAX, generation: NonZeroU32::MAX };

    /// The slot, which a later value may reuse.
    pub fn index(self) -> usize {
        self.index as usize
    }

    /// The key as a number.
    pub fn to_bits(self) -> u64 {
        u64::from(self.generation.get()) << 32 | u64::from(self.index)
    }

    /// Undoes [`Key::to_bits`]. Other numbers give keys that are most likely stale.
    pub fn from_bits(bits: u64) -> Self {
        NonZeroU32::new((bits >> 32) as u32)
            .map_or(Self::NONE, |generation| Self { index: bits as u32, generation })
    }
}

#[derive(CloneInPlace, Debug, Codec)]
struct Slot<T> {
    generation: NonZeroU32,
    value: Option<T>,
}

/// Values under generational keys. The keys depend only on the order of insertions and removals.
#[derive(CloneInPlace, Debug, Codec)]
pub struct Arena<T> {
    slots: Vec<Slot<T>>,
    free: Vec<u32>,
    len: usize,
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), len: 0 }
    }
}

impl<T> Arena<T> {
    /// An empty arena that gives out `keys` in order, and then has these generations and free slots.
    pub fn awaiting(generations: &[u32], free: &[u32], keys: &[Key]) -> Option<Self> {
        let slot = |&it| Some(Slot { generation: NonZeroU32::new(it)?, value: None });
        let slots: Vec<_> = generations.iter().map(slot).collect::<Option<_>>()?;
        let free: Vec<_> =
            free.iter().copied().chain(keys.iter().rev().map(|it| it.index)).collect();
        let mut is_taken = vec![false; slots.len()];
        let mut take = |&index: &u32| {
            is_taken.get_mut(index as usize).is_some_and(|it| !std::mem::replace(it, true))
        };
        let fits = free.iter().all(&mut take)
            && keys.iter().all(|key| slots[key.index()].generation == key.generation);
        fits.then_some(Self { slots, free, len: 0 })
    }

    /// Of each slot.
    pub fn generations(&self) -> impl Iterator<Item = u32> {
        self.slots.iter().map(|slot| slot.generation.get())
    }

    /// The last is used first.
    pub fn free_slots(&self) -> &[u32] {
        &self.free
    }

    /// Stores a value.
    pub fn insert(&mut self, value: T) -> Key {
        let index = self.free.pop().unwrap_or_else(|| {
            crate::growth::push(&mut self.slots, Slot { generation: NonZeroU32::MIN, value: None });
            self.slots.len() as u32 - 1
        });
        let slot = &mut self.slots[index as usize];
        slot.value = Some(value);
        self.len += 1;
        Key { index, generation: slot.generation }
    }

    /// Takes a value out, unless the key is stale.
    pub fn remove(&mut self, key: Key) -> Option<T> {
        let slot = self.slots.get_mut(key.index()).filter(|s| s.generation == key.generation)?;
        let value = slot.value.take()?;
        self.len -= 1;
        // A slot that has run out of generations is retired, so that no old key comes back.
        if let Some(next) = slot.generation.checked_add(1) {
            slot.generation = next;
            self.free.push(key.index);
        }
        Some(value)
    }

    /// The value, unless the key is stale.
    pub fn get(&self, key: Key) -> Option<&T> {
        self.slots.get(key.index()).filter(|s| s.generation == key.generation)?.value.as_ref()
    }

    /// The value, unless the key is stale.
    pub fn get_mut(&mut self, key: Key) -> Option<&mut T> {
        self.slots.get_mut(key.index()).filter(|s| s.generation == key.generation)?.value.as_mut()
    }

    /// Whether the key is live.
    pub fn contains(&self, key: Key) -> bool {
        self.get(key).is_some()
    }

    /// How many values there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Every value, in the order of the slots.
    pub fn iter(&self) -> impl Iterator<Item = (Key, &T)> {
        self.slots.iter().zip(0..).filter_map(|(slot, index)| {
            Some((Key { index, generation: slot.generation }, slot.value.as_ref()?))
        })
    }

    /// Every value, in the order of the slots.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Key, &mut T)> {
        self.slots.iter_mut().zip(0..).filter_map(|(slot, index)| {
            Some((Key { index, generation: slot.generation }, slot.value.as_mut()?))
        })
    }
}

impl<T> Index<Key> for Arena<T> {
    type Output = T;

    fn index(&self, key: Key) -> &T {
        self.get(key).expect("the engine keeps only live keys")
    }
}

impl<T> IndexMut<Key> for Arena<T> {
    fn index_mut(&mut self, key: Key) -> &mut T {
        self.get_mut(key).expect("the engine keeps only live keys")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reused_slot_refuses_its_old_key() {
        let mut arena = Arena::default();
        let old = arena.insert('a');
        assert_eq!(arena.remove(old), Some('a'));
        let new = arena.insert('b');
        assert_eq!(old.index(), new.index());
        assert_eq!((arena.get(old).copied(), arena.remove(old)), (None, None));
        assert_eq!(arena.get(Key::from_bits(new.to_bits())), Some(&'b'));
        assert_eq!(arena.get(Key::from_bits(0)), None);
        assert_eq!(arena.len(), 1);
    }
}
