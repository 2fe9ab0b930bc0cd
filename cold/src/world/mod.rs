//! The collision world: what it holds, and the calls that change that.
//!
//! `search` answers a `query`, `pairs` finds the colliders that meet, and `between` measures two.

mod between;
mod check;
mod collider;
mod error;
mod motion;
mod pairs;
mod parallel;
mod query;
mod search;
mod slots;

pub use between::{Contact, ContactPoint, Impact, Nearest};
pub use collider::{Collider, ColliderRef};
pub use error::Error;
pub use motion::Motion;
pub use query::Query;
pub use search::Hit;
pub use slots::ColliderId;

use crate::{BroadPhase, Filter, Geometry};
use collider::{Entry, POSE, bounds};
use s2math::convert::{PoseForm, Scalar};
use s2utils::Pool;
use slots::Slots;
use std::{fmt, marker::PhantomData};

/// Colliders, each with a value of type `T`, and the queries on them.
///
/// `S` is `f32` or `f64`: the precision of all results, which use glam's types. Input may be in
/// any [form](crate::convert). Inside, both kinds of world work in `f64`, and give the same answers
/// but for the final rounding.
///
/// Queries take `&self`, are current after every edit, and may run on many threads at once.
#[derive(Clone)]
pub struct CollisionWorld<S = f64, T = ()> {
    slots: Slots<Entry<T>>,
    broad_phase: BroadPhase,
    /// Since the broad phase was last optimised.
    edits: usize,
    pool: Pool,
    precision: PhantomData<S>,
}

impl<S: Scalar, T> CollisionWorld<S, T> {
    /// An empty world. Its batches and lists of pairs run on a pool that the process shares, with
    /// a thread for each core, which starts when it is first needed.
    pub fn new() -> Self {
        Self::on(Pool::shared())
    }

    /// An empty world with a pool of its own, of 1 to 1,024 threads. That counts the caller's, so
    /// a world of one thread starts none. Results don't depend on the number.
    pub fn with_threads(threads: usize) -> Result<Self, Error> {
        check::range("the number of threads", threads as f64, 1.0..=1024.0)?;
        Ok(Self::on(Pool::new(threads)))
    }

    fn on(pool: Pool) -> Self {
        let (slots, broad_phase) = (Slots::new(), BroadPhase::default());
        Self { slots, broad_phase, edits: 0, pool, precision: PhantomData }
    }

    /// The number of colliders.
    pub fn len(&self) -> usize {
        self.slots.len()
    }

    /// Whether there are no colliders.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Adds a collider, with a value of your own.
    pub fn insert(&mut self, collider: Collider, data: T) -> Result<ColliderId, Error> {
        let (bounds, is_fixed) = (bounds(&collider.geometry, &collider.pose), collider.is_fixed);
        let id = self.slots.insert(Entry { collider, data })?;
        self.broad_phase.insert(id.slot, bounds, is_fixed);
        self.count_edit();
        Ok(id)
    }

    /// Takes a collider out, and returns its value.
    pub fn remove(&mut self, id: ColliderId) -> Result<T, Error> {
        let entry = self.slots.remove(id)?;
        self.broad_phase.remove(id.slot);
        self.count_edit();
        Ok(entry.data)
    }

    /// A collider, to read.
    pub fn get(&self, id: ColliderId) -> Result<ColliderRef<'_, S, T>, Error> {
        Ok(ColliderRef::new(id, self.slots.get(id)?))
    }

    /// All colliders, in the order of their ids.
    pub fn iter(&self) -> impl Iterator<Item = ColliderRef<'_, S, T>> {
        self.slots.iter().map(|(id, entry)| ColliderRef::new(*id, entry))
    }

    /// A collider's value, to change.
    pub fn data_mut(&mut self, id: ColliderId) -> Result<&mut T, Error> {
        Ok(&mut self.slots.get_mut(id)?.data)
    }

    /// Moves a collider to a pose in the world, such as `(position, rotation)`.
    pub fn set_pose(&mut self, id: ColliderId, pose: impl PoseForm) -> Result<(), Error> {
        let pose = check::pose(POSE, pose)?;
        self.reshape(id, |collider| collider.pose = pose)
    }

    /// Gives a collider another geometry.
    pub fn set_geometry(&mut self, id: ColliderId, geometry: Geometry) -> Result<(), Error> {
        self.reshape(id, |collider| collider.geometry = geometry)
    }

    /// Sets a collider's layers, and those that it meets.
    pub fn set_filter(&mut self, id: ColliderId, filter: Filter) -> Result<(), Error> {
        self.slots.get_mut(id).map(|entry| entry.collider.filter = filter)
    }

    /// Tunes the search trees for the edits so far. The world does this itself from time to time,
    /// so it is only worth calling between many edits and very many queries.
    pub fn optimize(&mut self) {
        self.broad_phase.optimize();
        self.edits = 0;
    }

    fn reshape(&mut self, id: ColliderId, edit: impl FnOnce(&mut Collider)) -> Result<(), Error> {
        let collider = &mut self.slots.get_mut(id)?.collider;
        edit(collider);
        self.broad_phase.set_bounds(id.slot, bounds(&collider.geometry, &collider.pose));
        self.count_edit();
        Ok(())
    }

    /// Waiting for a share of the colliders to change makes the mean cost of an edit logarithmic.
    fn count_edit(&mut self) {
        self.edits += 1;
        if self.edits > 32 + self.len() / 2 {
            self.optimize();
        }
    }
}

impl<S: Scalar, T> Default for CollisionWorld<S, T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Scalar, T> fmt::Debug for CollisionWorld<S, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "CollisionWorld({} colliders)", self.len())
    }
}
