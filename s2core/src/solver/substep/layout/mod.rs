//! Packing a bundle's links across lanes, colour by colour.

mod amend;

use super::Env;
use super::drives::active_coordinates;
use super::pivot::pivot_locks;
use crate::sim::link::{Class, ContactClass, Link, NONE, OVERFLOW};
use crate::step::plan::Edition;
use s2math::lanes::Lanes;
use s2utils::{Buckets, Spare};
use std::ops::Range;

/// Who is in a pack. Lanes past `lanes` repeat the first item, between two bodies that can't move.
#[derive(Clone, Copy, Default)]
pub(super) struct Head<V: Lanes> {
    pub slots: [V::Indices; 2],
    /// Ids of contacts or joints.
    pub items: V::Indices,
    pub lanes: u8,
    /// How many lanes have a dynamic body at each end.
    pub dynamic_lanes: [u8; 2],
}

impl<V: Lanes> Head<V> {
    /// That of its first lane.
    fn first_slot(&self) -> u32 {
        self.slots[0].as_ref()[0].min(self.slots[1].as_ref()[0])
    }
}

/// Counts of the three kinds of storage that contacts, or joints, take.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Extent {
    pub packs: usize,
    /// Points, or locks.
    pub rows: usize,
    /// Extras, or coordinates.
    pub extras: usize,
}

/// Packs of one class and colour, which one thread takes together. No two share storage.
#[derive(Clone, Debug)]
pub(super) struct Batch {
    pub class: Class,
    pub storage: Range<Extent>,
    colour: u8,
    first_slot: u32,
}

/// The batches between two barriers.
pub(super) struct Round {
    pub batches: Range<usize>,
    /// If so they are of one colour, and have no dynamic body twice. If not, one thread takes them all.
    is_split: bool,
}

impl Round {
    pub fn tasks(&self) -> usize {
        if self.is_split { self.batches.len() } else { 1 }
    }

    /// The batches of one.
    pub fn task(&self, index: usize) -> Range<usize> {
        let first = self.batches.start + index;
        if self.is_split { first..first + 1 } else { self.batches.clone() }
    }
}

#[derive(Clone, Copy, Default)]
struct Entry {
    slots: [u32; 2],
    item: u32,
    /// An index into `classes`.
    class: u32,
    colour: u8,
}

impl Entry {
    /// Dynamic bodies have the lowest slots.
    fn first_slot(&self) -> u32 {
        self.slots[0].min(self.slots[1])
    }
}

#[derive(Default)]
pub(super) struct Layout<V: Lanes> {
    pub edition: Edition,
    /// The body in each slot: the dynamic ones; `NONE` for all that are still; a copy of a moving
    /// kinematic one for each of its links, and for any that an amendment has removed; then `NONE` to
    /// fill the last pack.
    pub bodies: Vec<u32>,
    pub dynamic: usize,
    /// Whether its batches are for several threads.
    pub is_shared: bool,
    pub has_bounces: bool,
    /// Of the packs of joints, and of those of contacts.
    heads: [Vec<Head<V>>; 2],
    pub batches: Vec<Batch>,
    /// In the order of solving.
    pub rounds: Vec<Round>,
    pub contacts: Extent,
    pub joints: Extent,
    classes: Vec<Class>,
    entries: Vec<Entry>,
    spare: Vec<Entry>,
    buckets: Buckets,
    /// By slot: the first colour after those of its links so far.
    free_colours: Vec<u8>,
    earlier: Spare<amend::Earlier<V>>,
}

/// The links in a batch for one of several threads: a few microseconds of work.
const SHARED_BATCH: usize = 64;
/// A large bundle's links go by slot too, so that a thread meets the same bodies in every colour.
const SLOTS_PER_KEY: usize = 128;

impl<V: Lanes> Layout<V> {
    /// Those of a batch's packs, and then of all later ones of its sort.
    #[inline]
    pub fn heads_from(&self, batch: &Batch) -> &[Head<V>] {
        &self.heads[batch.class.sort()][batch.storage.start.packs..]
    }

    fn list_bodies(&mut self, env: &Env<'_>) {
        self.dynamic = env.bundle.bodies.len();
        self.bodies.clear();
        self.bodies.extend(env.bundle.bodies);
        self.bodies.push(NONE);
    }

    fn list_entries(&mut self, env: &Env<'_>, links: &[Link]) {
        self.entries.clear();
        // Contacts of all classes are mixed, and a search for each would be mispredicted.
        let mut of_contacts = [NONE; ContactClass::CODES];
        for link @ &Link { item, colour, class, .. } in
            links.iter().filter(|it| !it.class.is_soft())
        {
            let slots = [self.slot(env, link, 0), self.slot(env, link, 1)];
            let class = match class {
                Class::Contact(contact) => {
                    let known = &mut of_contacts[contact.code()];
                    if *known == NONE {
                        *known = self.class_index(class);
                    }
                    *known
                }
                _ => self.class_index(class),
            };
            self.entries.push(Entry { slots, item, class, colour });
        }
        self.bodies.resize(self.bodies.len().next_multiple_of(V::COUNT), NONE);
    }

    fn class_index(&mut self, class: Class) -> u32 {
        self.classes.iter().position(|&known| known == class).unwrap_or_else(|| {
            self.classes.push(class);
            self.classes.len() - 1
        }) as u32
    }

    #[inline]
    fn slot(&mut self, env: &Env<'_>, link: &Link, end: usize) -> u32 {
        let body = link.bodies[end];
        if link.dynamic[end] {
            env.problem.plan.slot(body)
        } else if env.problem.bodies.awake.contains(body) {
            self.bodies.push(body);
            self.bodies.len() as u32 - 1
        } else {
            self.dynamic as u32
        }
    }

    /// Moves each link to the first colour that keeps the order of its bodies' links. That changes
    /// no result, and leaves fewer packs part full.
    fn lower_colours(&mut self) {
        let Self { entries, spare, buckets, free_colours, dynamic, .. } = self;
        let used = entries.iter().fold(0u128, |used, entry| used | 1 << entry.colour);
        let rank = |it: &Entry| (used & ((1 << it.colour) - 1)).count_ones() as usize;
        buckets.sort(used.count_ones() as usize, entries.iter().map(|it| (rank(it), *it)), spare);
        std::mem::swap(entries, spare);
        free_colours.clear();
        free_colours.resize(*dynamic, 0);
        for Entry { slots, colour, .. } in entries.iter_mut().take_while(|it| it.colour != OVERFLOW)
        {
            let [a, b] = slots.map(|slot| free_colours.get(slot as usize).copied().unwrap_or(0));
            *colour = a.max(b);
            for slot in slots.iter().map(|&it| it as usize).filter(|it| it < dynamic) {
                free_colours[slot] = *colour + 1;
            }
        }
    }

    /// By colour and class. Overflowing links come last, in the order that they had.
    fn sort_entries(&mut self, is_large: bool) {
        let Self { entries, spare, buckets, .. } = self;
        let blocks = if is_large { self.dynamic.div_ceil(SLOTS_PER_KEY) } else { 1 };
        let mut is_used = [false; OVERFLOW as usize + 1];
        entries.iter().for_each(|entry| is_used[usize::from(entry.colour)] = true);
        let (mut first_keys, mut keys) = ([0; OVERFLOW as usize + 1], 0);
        for colour in (0..first_keys.len()).filter(|&colour| is_used[colour]) {
            (first_keys[colour], keys) = (keys, keys + self.classes.len() * blocks);
        }
        let key = |it: &Entry| {
            let block = (it.first_slot() as usize / SLOTS_PER_KEY).min(blocks - 1);
            first_keys[usize::from(it.colour)]
                + if it.colour == OVERFLOW { 0 } else { it.class as usize * blocks + block }
        };
        buckets.sort(keys, entries.iter().map(|it| (key(it), *it)), spare);
    }

    fn clear_packs(&mut self) {
        (self.contacts, self.joints, self.has_bounces) = Default::default();
        self.heads.iter_mut().for_each(Vec::clear);
        self.batches.clear();
        self.rounds.clear();
    }

    fn pack_entries(&mut self, batch_size: usize) {
        self.clear_packs();
        let sorted = std::mem::take(&mut self.spare);
        for colour in sorted.chunk_by(|a, b| a.colour == b.colour && a.colour != OVERFLOW) {
            let first = self.batches.len();
            for alike in colour.chunk_by(|a, b| a.class == b.class) {
                alike.chunks(batch_size).for_each(|entries| self.add_entries(entries));
            }
            self.add_round(first, colour.len() > batch_size);
        }
        self.spare = sorted;
    }

    /// Of the batches from `first` on. A barrier costs as much as a few packs, so only a colour of
    /// many links is split.
    fn add_round(&mut self, first: usize, is_split: bool) {
        self.batches[first..].sort_unstable_by_key(|batch| batch.first_slot);
        let batches = first..self.batches.len();
        match self.rounds.last_mut().filter(|last| !(last.is_split || is_split)) {
            Some(last) => last.batches.end = batches.end,
            None => self.rounds.push(Round { batches, is_split }),
        }
    }

    fn add_entries(&mut self, entries: &[Entry]) {
        let Entry { class, colour, .. } = entries[0];
        let class = self.classes[class as usize];
        for pack in entries.chunks(V::COUNT) {
            let mut head = Head::<V> { lanes: pack.len() as u8, ..Head::default() };
            let filler = Entry { slots: [self.dynamic as u32; 2], ..pack[0] };
            for lane in 0..V::COUNT {
                let entry = pack.get(lane).unwrap_or(&filler);
                head.slots[0].as_mut()[lane] = entry.slots[0];
                head.slots[1].as_mut()[lane] = entry.slots[1];
                head.items.as_mut()[lane] = entry.item;
            }
            for (slots, count) in head.slots.iter().zip(&mut head.dynamic_lanes) {
                let greatest = slots.as_ref().iter().fold(0, |most, &slot| most.max(slot));
                assert!((greatest as usize) < self.bodies.len(), "the sweeps don't check slots");
                *count =
                    slots.as_ref().iter().filter(|&&slot| slot < self.dynamic as u32).count() as u8;
            }
            self.heads[class.sort()].push(head);
        }
        self.add_batch(class, colour, entries.len().div_ceil(V::COUNT));
    }

    /// Of the last so many heads of its sort.
    fn add_batch(&mut self, class: Class, colour: u8, packs: usize) {
        let (used, rows, extras) = match class {
            Class::Contact(class) => {
                self.has_bounces |= class.bounces;
                (&mut self.contacts, class.points.into(), class.is_rich.into())
            }
            Class::Joint { kind, roles } => (
                &mut self.joints,
                kind.locks() - pivot_locks(kind.is_pivot()),
                active_coordinates(kind.coordinates(), roles).count(),
            ),
            Class::Exact | Class::Bond => unreachable!("the plan gives these to the direct Solver"),
        };
        let start = *used;
        used.packs += packs;
        used.rows += packs * rows;
        used.extras += packs * extras;
        let first_slot = self.heads[class.sort()][start.packs].first_slot();
        self.batches.push(Batch { class, storage: start..*used, colour, first_slot });
    }
}

pub(super) fn lay_out<V: Lanes>(env: &Env<'_>, layout: &mut Layout<V>) {
    let old = std::mem::replace(&mut layout.edition, env.bundle.edition);
    if old == env.bundle.edition {
        return;
    }
    layout.is_shared = env.is_shared();
    let amendment = env.problem.plan.amendment().filter(|it| env.bundle.is_large && it.base == old);
    if !amendment.is_some_and(|it| layout.amend(env, it)) {
        layout.list_bodies(env);
        layout.classes.clear();
        layout.list_entries(env, env.bundle.links);
        if !env.bundle.is_large {
            layout.lower_colours();
        }
        layout.sort_entries(env.bundle.is_large);
        layout.pack_entries(env.grain(SHARED_BATCH));
    }
}
