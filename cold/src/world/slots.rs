//! Ids, and the storage that gives them out.

use super::error::{Error, Result};
use crate::BroadPhase;
use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

/// Names one collider for as long as it exists, and never another.
///
/// A clone of a world accepts the ids of the colliders that it was cloned with. Ids have an order,
/// which within a world depends only on the order of insertions and removals.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ColliderId {
    pub(super) slot: u32,
    /// The world that it was inserted into.
    issuer: u32,
    /// How many insertions came before.
    generation: u64,
}

impl ColliderId {
    /// The id as a number, which means something only in this process.
    pub fn to_bits(self) -> u128 {
        u128::from(self.generation) << 64 | u128::from(self.issuer) << 32 | u128::from(self.slot)
    }

    /// Undoes [`Self::to_bits`]. A world refuses an id that it does not hold.
    pub fn from_bits(bits: u128) -> Self {
        Self { slot: bits as u32, issuer: (bits >> 32) as u32, generation: (bits >> 64) as u64 }
    }
}

/// Counts insertions from 0, and so is the same on every run.
impl fmt::Display for ColliderId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "collider {}", self.generation)
    }
}

impl fmt::Debug for ColliderId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "ColliderId({} of world {})", self.generation, self.issuer)
    }
}

/// Differs in each world, and so in each clone: ids that are given out later can't be confused.
struct Issuer(u32);

impl Default for Issuer {
    fn default() -> Self {
        static WORLDS: AtomicU32 = AtomicU32::new(1);
        Self(WORLDS.fetch_add(1, Ordering::Relaxed))
    }
}

impl Clone for Issuer {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// Values under ids. A value's slot is its id in the broad phase.
#[derive(Clone)]
pub(super) struct Slots<V> {
    slots: Vec<Option<(ColliderId, V)>>,
    free: Vec<u32>,
    issuer: Issuer,
    insertions: u64,
}

impl<V> Slots<V> {
    pub fn new() -> Self {
        Self { slots: Vec::new(), free: Vec::new(), issuer: Issuer::default(), insertions: 0 }
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// All slots that are in use are below this.
    pub fn end(&self) -> usize {
        self.slots.len()
    }

    pub fn insert(&mut self, value: V) -> Result<ColliderId> {
        if self.len() == BroadPhase::ID_LIMIT as usize {
            return Err(Error::Full);
        }
        let slot = self.free.pop().unwrap_or_else(|| {
            self.slots.push(None);
            self.slots.len() as u32 - 1
        });
        let id = ColliderId { slot, issuer: self.issuer.0, generation: self.insertions };
        self.slots[slot as usize] = Some((id, value));
        self.insertions += 1;
        Ok(id)
    }

    pub fn remove(&mut self, id: ColliderId) -> Result<V> {
        let refusal = self.refusal(id);
        let slot = self.slots.get_mut(id.slot as usize);
        let (_, value) = slot.and_then(|it| it.take_if(|held| held.0 == id)).ok_or(refusal)?;
        self.free.push(id.slot);
        Ok(value)
    }

    pub fn get(&self, id: ColliderId) -> Result<&V> {
        let held = self.at(id.slot).filter(|held| held.0 == id);
        held.map(|(_, value)| value).ok_or_else(|| self.refusal(id))
    }

    pub fn get_mut(&mut self, id: ColliderId) -> Result<&mut V> {
        let refusal = self.refusal(id);
        let held = self.slots.get_mut(id.slot as usize).and_then(Option::as_mut);
        held.filter(|held| held.0 == id).map(|(_, value)| value).ok_or(refusal)
    }

    #[inline]
    pub fn at(&self, slot: u32) -> Option<&(ColliderId, V)> {
        self.slots.get(slot as usize)?.as_ref()
    }

    pub fn iter(&self) -> impl Iterator<Item = &(ColliderId, V)> {
        self.slots.iter().flatten()
    }

    fn refusal(&self, id: ColliderId) -> Error {
        if id.issuer == self.issuer.0 { Error::Stale(id) } else { Error::Foreign(id) }
    }
}
