//! Storage under plain, reused indices.

use crate::{CloneInPlace, Codec};
use std::ops::{Index, IndexMut, Range};

/// Values under small dense ids. Unlike an [`Arena`](crate::Arena), it can't tell a reused id from
/// the old one, so it suits ids that never leave the engine.
#[derive(CloneInPlace, Debug, Codec)]
pub struct Slab<T> {
    slots: Vec<Option<T>>,
    free: Vec<u32>,
}

impl<T> Default for Slab<T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: Vec::new() }
    }
}

impl<T> Slab<T> {
    /// Stores a value, and returns its id.
    pub fn insert(&mut self, value: T) -> u32 {
        if let Some(id) = self.free.pop() {
            self.slots[id as usize] = Some(value);
            return id;
        }
        crate::growth::push(&mut self.slots, Some(value));
        // Room for every id, so that removal never allocates.
        self.free.reserve(self.slots.capacity());
        self.slots.len() as u32 - 1
    }

    /// Takes out the value of a live id.
    pub fn remove(&mut self, id: u32) -> T {
        self.free.push(id);
        self.slots[id as usize].take().expect(LIVE)
    }

    /// Whether an id is live.
    pub fn contains(&self, id: u32) -> bool {
        self.slots.get(id as usize).is_some_and(Option::is_some)
    }

    /// Starts loading some bytes of an id's slot.
    #[inline(always)]
    pub fn prefetch(&self, id: u32, bytes: Range<usize>) {
        crate::prefetch::prefetch(self.slots.as_ptr(), id as usize, bytes);
    }

    /// One more than the highest id given out so far.
    pub fn id_limit(&self) -> usize {
        self.slots.len()
    }

    /// Every id and value, by ascending id.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &T)> {
        (0..).zip(&self.slots).filter_map(|(id, slot)| Some((id, slot.as_ref()?)))
    }

    /// The slots by id, for handing to a [`Disjoint`](crate::Disjoint).
    pub fn slots_mut(&mut self) -> &mut [Option<T>] {
        &mut self.slots
    }
}

pub(crate) const LIVE: &str = "the engine keeps only live ids";

impl<T> Index<u32> for Slab<T> {
    type Output = T;

    #[inline]
    fn index(&self, id: u32) -> &T {
        self.slots[id as usize].as_ref().expect(LIVE)
    }
}

impl<T> IndexMut<u32> for Slab<T> {
    #[inline]
    fn index_mut(&mut self, id: u32) -> &mut T {
        self.slots[id as usize].as_mut().expect(LIVE)
    }
}
