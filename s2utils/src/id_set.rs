//! A set of small integers that is cheap to walk.

use crate::{CloneInPlace, Codec, growth};

const ABSENT: u32 = u32::MAX;

/// A set of dense ids with constant-time changes, walked in time proportional to its size. The
/// order depends only on the order of the changes.
#[derive(CloneInPlace, Debug, Default, Codec)]
pub struct IdSet {
    members: Vec<u32>,
    places: Vec<u32>,
}

impl IdSet {
    /// Adds an id at the end, and says whether it is new.
    pub fn insert(&mut self, id: u32) -> bool {
        if self.contains(id) {
            return false;
        }
        growth::extend_to(&mut self.places, id as usize + 1, ABSENT);
        self.places[id as usize] = self.members.len() as u32;
        self.members.push(id);
        true
    }

    /// Removes an id, and returns its place, which the last member now takes.
    pub fn remove(&mut self, id: u32) -> Option<usize> {
        let place = self.place(id)?;
        self.members.swap_remove(place);
        if let Some(&moved) = self.members.get(place) {
            self.places[moved as usize] = place as u32;
        }
        self.places[id as usize] = ABSENT;
        Some(place)
    }

    /// Exchanges the members in two places.
    #[inline]
    pub fn swap(&mut self, a: usize, b: usize) {
        self.members.swap(a, b);
        self.places.swap(self.members[a] as usize, self.members[b] as usize);
    }

    /// Removes every id, in time proportional to their number.
    pub fn clear(&mut self) {
        self.members.drain(..).for_each(|id| self.places[id as usize] = ABSENT);
    }

    /// Where the id stands in [`IdSet::ids`].
    #[inline]
    pub fn place(&self, id: u32) -> Option<usize> {
        self.places.get(id as usize).filter(|&&place| place != ABSENT).map(|&place| place as usize)
    }

    /// Whether the id is a member.
    #[inline]
    pub fn contains(&self, id: u32) -> bool {
        self.place(id).is_some()
    }

    /// The members, each once.
    #[inline]
    pub fn ids(&self) -> &[u32] {
        &self.members
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;
    use std::collections::BTreeSet;

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn agrees_with_an_ordered_set(edits in prop::collection::vec((any::<bool>(), 0..20u32), 0..99)) {
            let (mut set, mut oracle) = (IdSet::default(), BTreeSet::new());
            for (add, id) in edits {
                if add {
                    prop_assert_eq!(set.insert(id), oracle.insert(id));
                } else {
                    prop_assert_eq!(set.remove(id).is_some(), oracle.remove(&id));
                }
                if let Some(last) = set.ids().len().checked_sub(1) {
                    set.swap(id as usize % (last + 1), last);
                }
            }
            prop_assert_eq!(set.ids().len(), oracle.len());
            for id in oracle {
                prop_assert_eq!(set.place(id).map(|place| set.ids()[place]), Some(id));
            }
        }
    }
}
