//! Counting sort.

use crate::{CloneInPlace, Codec};
use std::ops::Range;

/// Sorts items by a small key in linear time, and remembers where each key's items went.
#[derive(CloneInPlace, Debug, Default, Codec)]
pub struct Buckets {
    ends: Vec<u32>,
}

impl Buckets {
    /// Fills `sorted` with the items by ascending key, keeping the order of equal keys. Each item
    /// comes with its key, which is below `keys`.
    pub fn sort<T: Copy + Default>(
        &mut self,
        keys: usize,
        items: impl Iterator<Item = (usize, T)> + Clone,
        sorted: &mut Vec<T>,
    ) {
        self.sort_after(0, keys, items, sorted);
    }

    /// The same, but the first `kept` that are in `sorted` stay there, with the key 0.
    pub fn sort_after<T: Copy + Default>(
        &mut self,
        kept: usize,
        keys: usize,
        items: impl Iterator<Item = (usize, T)> + Clone,
        sorted: &mut Vec<T>,
    ) {
        self.ends.clear();
        self.ends.resize(keys, 0);
        items.clone().for_each(|(key, _)| self.ends[key] += 1);
        let mut total = kept as u32;
        for end in &mut self.ends {
            total += std::mem::replace(end, total);
        }
        sorted.resize(total as usize, T::default());
        items.for_each(|(key, item)| {
            sorted[self.ends[key] as usize] = item;
            self.ends[key] += 1;
        });
    }

    /// The number of keys of the last sort.
    pub fn keys(&self) -> usize {
        self.ends.len()
    }

    /// Where the last sort put the items of a key.
    #[inline]
    pub fn range(&self, key: usize) -> Range<usize> {
        let start = key.checked_sub(1).map_or(0, |previous| self.ends[previous]);
        start as usize..self.ends[key] as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_keys_keep_their_order() {
        let (mut buckets, mut sorted) = (Buckets::default(), vec!['?'; 9]);
        buckets.sort(4, [(3, 'a'), (0, 'b'), (3, 'c'), (1, 'd')].into_iter(), &mut sorted);
        assert_eq!(sorted, ['b', 'd', 'a', 'c']);
        assert_eq!([0, 1, 2, 3].map(|key| buckets.range(key)), [0..1, 1..2, 2..2, 2..4]);
        buckets.sort_after(2, 2, [(1, 'e'), (0, 'f')].into_iter(), &mut sorted);
        assert_eq!(sorted, ['b', 'd', 'f', 'e']);
        assert_eq!([0, 1].map(|key| buckets.range(key)), [0..3, 3..4]);
    }
}
