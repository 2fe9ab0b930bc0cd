//! Making a large bundle's layout from its last one, when only a few contacts have changed.
//!
//! The order within a colour changes no result, so this gives the bits of a layout made afresh.

use super::{Batch, Entry, Head, Layout, SHARED_BATCH, SLOTS_PER_KEY};
use crate::sim::link::{Class, Link, NONE, OVERFLOW};
use crate::solver::substep::Env;
use crate::step::plan::Amendment;
use s2math::lanes::Lanes;
use s2utils::growth;
use std::ops::Range;

/// What is read of the last layout while the next is written.
#[derive(Default)]
pub(super) struct Earlier<V: Lanes> {
    heads: [Vec<Head<V>>; 2],
    /// Its dynamic bodies, and how many have been added. They push all other slots up.
    dynamic: u32,
    newcomers: u32,
    kinematic: Vec<u32>,
    /// A bit for each contact id.
    removed: Vec<u64>,
    /// By colour and class.
    groups: Vec<Group>,
}

/// The links of one colour and class: its earlier packs, and its part of the sorted entries.
struct Group {
    colour: u8,
    class: u32,
    packs: Range<usize>,
    added: Range<usize>,
    has_lost: bool,
}

impl<V: Lanes> Earlier<V> {
    #[inline]
    fn is_removed(&self, contact: u32) -> bool {
        self.removed.get(contact as usize / 64).is_some_and(|bits| bits >> (contact % 64) & 1 == 1)
    }

    /// Lists a group's links that stay, with the added ones among them roughly by slot.
    fn merge(&self, group: &Group, class: Class, mut added: &[Entry], merged: &mut Vec<Entry>) {
        let (heads, blank) = (
            &self.heads[class.sort()][group.packs.clone()],
            Entry { class: group.class, colour: group.colour, ..Entry::default() },
        );
        let moved = |slot: u32| slot + if slot < self.dynamic { 0 } else { self.newcomers };
        let block = |slot: u32| slot as usize / SLOTS_PER_KEY;
        merged.clear();
        for head @ Head { slots: [a, b], items, lanes, .. } in heads {
            let (a, b, items) = (a.as_ref(), b.as_ref(), items.as_ref());
            while let [first, rest @ ..] = added
                && block(first.first_slot()) <= block(head.first_slot())
            {
                merged.push(*first);
                added = rest;
            }
            for lane in 0..usize::from(*lanes).min(V::COUNT) {
                let (slots, item) = ([moved(a[lane]), moved(b[lane])], items[lane]);
                if !(group.has_lost && self.is_removed(item)) {
                    merged.push(Entry { slots, item, ..blank });
                }
            }
        }
        merged.extend(added);
    }
}

impl<V: Lanes> Layout<V> {
    /// Fails, and does nothing, if a link overflows the colours, as the order of those matters.
    pub(super) fn amend(
        &mut self,
        env: &Env<'_>,
        Amendment { removed, added, .. }: Amendment<'_>,
    ) -> bool {
        let last_colour = self.batches.last().map(|batch| batch.colour);
        if added.iter().map(|link| link.colour).chain(last_colour).any(|it| it == OVERFLOW) {
            return false;
        }
        let mut spare = std::mem::take(&mut self.earlier);
        let earlier = spare.get();
        earlier.removed.fill(0);
        for &Link { item: contact, .. } in removed {
            growth::extend_to(&mut earlier.removed, contact as usize / 64 + 1, 0);
            earlier.removed[contact as usize / 64] |= 1 << (contact % 64);
        }
        earlier.kinematic.clear();
        earlier.kinematic.extend(self.bodies[self.dynamic..].iter().filter(|&&body| body != NONE));
        earlier.dynamic = self.dynamic as u32;
        self.list_bodies(env);
        self.bodies.extend(&earlier.kinematic);
        earlier.newcomers = self.dynamic as u32 - earlier.dynamic;
        self.list_entries(env, added);
        self.sort_entries(true);
        self.list_groups(removed, &mut earlier.groups);
        std::mem::swap(&mut self.heads, &mut earlier.heads);
        self.pack_groups(earlier, env.grain(SHARED_BATCH));
        self.earlier = spare;
        true
    }

    fn list_groups(&mut self, removed: &[Link], groups: &mut Vec<Group>) {
        groups.clear();
        for index in 0..self.batches.len() {
            let Batch { class, colour, ref storage, .. } = self.batches[index];
            let packs = storage.start.packs..storage.end.packs;
            groups.push(Group {
                colour,
                class: self.class_index(class),
                packs,
                added: 0..0,
                has_lost: false,
            });
        }
        let mut start = 0;
        for alike in self.spare.chunk_by(|a, b| (a.colour, a.class) == (b.colour, b.class)) {
            let (Entry { colour, class, .. }, added) = (alike[0], start..start + alike.len());
            start = added.end;
            groups.push(Group { colour, class, packs: 0..0, added, has_lost: false });
        }
        groups.sort_unstable_by_key(|group| (group.colour, group.class));
        // The batches of a colour and class have their packs side by side.
        let join = |a: &Range<usize>, b: &Range<usize>| match (a.is_empty(), b.is_empty()) {
            (true, _) => b.clone(),
            (_, true) => a.clone(),
            _ => a.start.min(b.start)..a.end.max(b.end),
        };
        groups.dedup_by(|next, group| {
            let is_same = (next.colour, next.class) == (group.colour, group.class);
            if is_same {
                group.packs = join(&group.packs, &next.packs);
                group.added = join(&group.added, &next.added);
            }
            is_same
        });
        for link in removed {
            let key = (link.colour, self.class_index(link.class));
            if let Ok(index) = groups.binary_search_by_key(&key, |it| (it.colour, it.class)) {
                groups[index].has_lost = true;
            }
        }
    }

    fn pack_groups(&mut self, earlier: &Earlier<V>, batch_size: usize) {
        self.clear_packs();
        let mut merged = std::mem::take(&mut self.entries);
        for colour in earlier.groups.chunk_by(|a, b| a.colour == b.colour) {
            let (first, mut links) = (self.batches.len(), 0);
            for group in colour {
                let class = self.classes[group.class as usize];
                if group.has_lost || !group.added.is_empty() || earlier.newcomers > 0 {
                    earlier.merge(group, class, &self.spare[group.added.clone()], &mut merged);
                    merged.chunks(batch_size).for_each(|entries| self.add_entries(entries));
                    links += merged.len();
                    continue;
                }
                // Their slots were checked against a list of bodies that has only grown.
                let heads = &earlier.heads[class.sort()][group.packs.clone()];
                for heads in heads.chunks(batch_size / V::COUNT) {
                    self.heads[class.sort()].extend(heads);
                    self.add_batch(class, group.colour, heads.len());
                }
                links += heads.len() * V::COUNT;
            }
            if links > 0 {
                self.add_round(first, links > batch_size);
            }
        }
        self.entries = merged;
    }
}
