//! Pairs of colliders whose boxes overlap, and the watch kept on those that can move.

use super::body::Horizon;
use super::link::NONE;
use super::per_system::{PerSystem, SystemId};
use cold::PairCache;
use s2utils::{Buckets, CloneInPlace, Codec, IdSet, Slab, growth};
use std::ops::{Index, IndexMut};

/// What a pair is for. It is fixed for the pair's life.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
pub(crate) enum Purpose {
    Contact {
        events: bool,
        hooks: bool,
    },
    /// Which of the two is the sensor.
    Sensor {
        sensor: u8,
    },
}

#[derive(Clone, Copy, Debug, Codec)]
pub(crate) struct Pair {
    /// The lower id first.
    pub colliders: [u32; 2],
    pub bodies: [u32; 2],
    /// The head of the chain of its contacts' links.
    pub first_link: u32,
    pub purpose: Purpose,
    /// Whether its last event said that it touches, or overlaps.
    pub is_announced: bool,
    /// The System that looks at it.
    pub system: SystemId,
    /// In each collider's list.
    previous: [u32; 2],
    next: [u32; 2],
}

impl Pair {
    #[inline]
    fn end_of(&self, collider: u32) -> usize {
        usize::from(self.colliders[1] == collider)
    }
}

/// All that a step reads of a pair that it needn't look at again.
#[derive(Clone, Copy, Debug, Codec)]
pub(crate) struct Watch {
    /// What is known of the pair holds while its bodies' odometers add up to less than this.
    pub deadline: f64,
    pub bodies: [u32; 2],
    pub cache: PairCache,
}

impl Watch {
    /// The deadline of a pair that the next step looks at.
    pub const EXPIRED: f64 = f64::NEG_INFINITY;
    /// That of one which the next step that detects looks at.
    pub const STALE: f64 = f64::MIN / 2.0;
}

#[derive(Clone, Copy, Debug, Codec)]
struct List {
    first: u32,
    len: u32,
}

const EMPTY: List = List { first: NONE, len: 0 };

#[derive(CloneInPlace, Debug, Default, Codec)]
pub(crate) struct Pairs {
    pub slab: Slab<Pair>,
    /// Each collider's pairs.
    lists: Vec<List>,
    pub watched: PerSystem<Watched>,
}

/// The pairs with a body that is awake.
#[derive(CloneInPlace, Debug, Default, Codec)]
pub(crate) struct Watched {
    pub pairs: IdSet,
    /// In step with `pairs`.
    pub watches: Vec<Watch>,
    /// Those that send contact events.
    pub reporting: IdSet,
    /// How many times the narrow phase has looked at any.
    pub looks: u64,
    /// How many have come or been displaced since they were last put in order.
    disorder: usize,
}

impl Watched {
    /// Puts many pairs in the order of their bodies, once a quarter are out of it. The narrow phase then
    /// finds most of its bodies and colliders in the cache.
    pub fn tidy(&mut self, bodies: usize, buckets: &mut Buckets, order: &mut Vec<u32>) {
        /// Fewer fit in the cache in any order.
        const MANY: usize = 4096;
        const BODIES_PER_KEY: usize = 8;
        let Self { pairs, watches, disorder, .. } = self;
        if watches.len() < MANY || *disorder < watches.len() / 4 {
            return;
        }
        let key = |watch: &Watch| watch.bodies[0].max(watch.bodies[1]) as usize / BODIES_PER_KEY;
        let keyed = watches.iter().map(key).zip(pairs.ids().iter().copied());
        buckets.sort(bodies.div_ceil(BODIES_PER_KEY), keyed, order);
        for (place, &id) in order.iter().enumerate() {
            let old = pairs.place(id).unwrap_or(place);
            pairs.swap(place, old);
            watches.swap(place, old);
        }
        *disorder = 0;
    }
}

impl Pairs {
    /// Adds a pair, unwatched.
    pub fn insert(
        &mut self,
        colliders: [u32; 2],
        bodies: [u32; 2],
        purpose: Purpose,
        system: SystemId,
    ) -> u32 {
        growth::extend_to(&mut self.lists, colliders[1] as usize + 1, EMPTY);
        let next = colliders.map(|collider| self.lists[collider as usize].first);
        let (first_link, previous, is_announced) = (NONE, [NONE; 2], false);
        let pair =
            Pair { colliders, bodies, first_link, purpose, is_announced, system, previous, next };
        let id = self.slab.insert(pair);
        for (collider, next) in colliders.into_iter().zip(next) {
            self.join(collider, NONE, id);
            self.join(collider, id, next);
            self.lists[collider as usize].len += 1;
        }
        id
    }

    pub fn remove(&mut self, id: u32) -> Pair {
        self.unwatch(id);
        let pair = self.slab.remove(id);
        for (end, collider) in pair.colliders.into_iter().enumerate() {
            self.join(collider, pair.previous[end], pair.next[end]);
            self.lists[collider as usize].len -= 1;
        }
        pair
    }

    /// Makes `next` follow `previous` in a collider's list.
    fn join(&mut self, collider: u32, previous: u32, next: u32) {
        if previous == NONE {
            self.lists[collider as usize].first = next;
        } else {
            let pair = &mut self.slab[previous];
            pair.next[pair.end_of(collider)] = next;
        }
        if next != NONE {
            let pair = &mut self.slab[next];
            pair.previous[pair.end_of(collider)] = previous;
        }
    }

    #[inline]
    fn list(&self, collider: u32) -> List {
        self.lists.get(collider as usize).copied().unwrap_or(EMPTY)
    }

    /// A place in a collider's pairs that borrows nothing, for loops that change them.
    #[inline]
    pub fn cursor(&self, collider: u32) -> Cursor {
        Cursor { collider, upcoming: self.list(collider).first }
    }

    #[inline]
    pub fn of(&self, collider: u32) -> impl Iterator<Item = &Pair> {
        let mut cursor = self.cursor(collider);
        std::iter::from_fn(move || cursor.next(self).map(|id| &self.slab[id]))
    }

    #[inline]
    pub fn contains(&self, colliders: [u32; 2]) -> bool {
        self.find(colliders).is_some()
    }

    #[inline]
    pub fn find(&self, colliders: [u32; 2]) -> Option<u32> {
        let [a, b] = colliders;
        let fewer = if self.list(a).len < self.list(b).len { a } else { b };
        let mut cursor = self.cursor(fewer);
        std::iter::from_fn(|| cursor.next(self)).find(|&id| self.slab[id].colliders == colliders)
    }

    /// Whether it is watched, and its bodies are foreseen to reach its deadline.
    pub fn is_due(&self, id: u32, horizons: &[Horizon]) -> bool {
        let Watched { pairs, watches, .. } = self.watched.of(self.slab[id].system);
        pairs.place(id).map(|place| &watches[place]).is_some_and(|watch| {
            watch.bodies.iter().map(|&body| horizons[body as usize].get()).sum::<f64>()
                >= watch.deadline
        })
    }

    /// Has the next step look at the pair.
    pub fn watch(&mut self, id: u32) {
        let Pair { bodies, purpose, system, .. } = self.slab[id];
        let Watched { pairs, watches, reporting, disorder, .. } = self.watched.of_mut(system);
        if let Some(place) = pairs.place(id) {
            watches[place].deadline = Watch::EXPIRED;
            return;
        }
        pairs.insert(id);
        *disorder += 1;
        watches.push(Watch { deadline: Watch::EXPIRED, bodies, cache: PairCache::default() });
        if matches!(purpose, Purpose::Contact { events: true, .. }) {
            reporting.insert(id);
        }
    }

    pub fn unwatch(&mut self, id: u32) {
        let Watched { pairs, watches, reporting, disorder, .. } =
            self.watched.of_mut(self.slab[id].system);
        if let Some(place) = pairs.remove(id) {
            watches.swap_remove(place);
            *disorder += 1;
            reporting.remove(id);
        }
    }
}

pub(crate) struct Cursor {
    collider: u32,
    upcoming: u32,
}

impl Cursor {
    /// The next pair, which the caller may remove.
    #[inline]
    pub fn next(&mut self, pairs: &Pairs) -> Option<u32> {
        let id = Some(self.upcoming).filter(|&id| id != NONE)?;
        self.upcoming = pairs[id].next[pairs[id].end_of(self.collider)];
        Some(id)
    }
}

impl Index<u32> for Pairs {
    type Output = Pair;

    #[inline]
    fn index(&self, id: u32) -> &Pair {
        &self.slab[id]
    }
}

impl IndexMut<u32> for Pairs {
    #[inline]
    fn index_mut(&mut self, id: u32) -> &mut Pair {
        &mut self.slab[id]
    }
}
