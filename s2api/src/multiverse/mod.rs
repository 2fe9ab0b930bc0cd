//! Many Universes, stepped together: which there are, and which are active.

mod batch;
mod layout;
mod run;

pub use layout::{Frame, Layout, Reading};

use crate::error::guarded;
use crate::handle::Lineage;
use crate::limits::MAX_UNIVERSES;
use crate::{Error, Result, ThreadPool, Universe, UniverseHandle, check};
use s2utils::Arena;

/// Owns Universes and a pool of threads, and steps the active ones in parallel. Each gives the
/// same bits as it would alone, and a fault in one stops that one alone.
///
/// ```
/// # use s2api::prelude::*;
/// let mut template = Universe::new();
/// let ball = template.add(Object::dynamic(Shape::sphere(0.1)))?;
///
/// let mut multiverse = Multiverse::new();
/// for speed in [1.0, 2.0, 3.0] {
///     let copy = multiverse.add(template.clone());
///     multiverse.get_mut(copy)?.get_mut(ball)?.set_velocity([speed, 0.0, 0.0])?;
/// }
/// multiverse.step_n(60)?;
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Multiverse {
    lineage: Lineage,
    pool: ThreadPool,
    /// Where each is in `members`.
    places: Arena<usize>,
    /// The active ones come first, so that a step never looks at the others.
    members: Vec<Member>,
    active: usize,
    rows: Vec<UniverseHandle>,
}

#[derive(Clone, Debug)]
struct Member {
    handle: UniverseHandle,
    row: usize,
    /// An estimate of the work in its next step.
    cost: usize,
    fault: Option<Error>,
    universe: Box<Universe>,
}

impl Default for Multiverse {
    fn default() -> Self {
        Self::new()
    }
}

impl Multiverse {
    /// An empty Multiverse on the [shared](ThreadPool::shared) pool.
    pub fn new() -> Self {
        Self::with_thread_pool(ThreadPool::shared())
    }

    /// An empty Multiverse on these threads.
    pub fn with_thread_pool(pool: ThreadPool) -> Self {
        let (places, members, rows) = Default::default();
        Self { lineage: Lineage::fresh(), pool, places, members, active: 0, rows }
    }

    /// Adds a Universe, active, in the last [row](Self::row). It moves to this Multiverse's
    /// threads, and keeps its handles.
    pub fn add(&mut self, mut universe: Universe) -> UniverseHandle {
        universe.set_thread_pool(self.pool.clone());
        let row = self.len();
        let handle = UniverseHandle { lineage: self.lineage, key: self.places.insert(row) };
        let (cost, universe) = (run::first_cost(&universe), Box::new(universe));
        self.members.push(Member { handle, row, cost, fault: None, universe });
        self.rows.push(handle);
        self.seat(row, true);
        handle
    }

    /// Adds `count` clones of a Universe, which are made in parallel. They share its geometry, and
    /// accept its handles.
    pub fn add_clones(&mut self, of: &Universe, count: usize) -> Result<Vec<UniverseHandle>> {
        check::count("Universes", self.len().saturating_add(count), MAX_UNIVERSES)?;
        Ok(self.clones(of, count)?.map(|clone| self.add(*clone)).collect())
    }

    /// The `Clone` of a user's controller may panic.
    fn clones(
        &self,
        of: &Universe,
        count: usize,
    ) -> Result<impl Iterator<Item = Box<Universe>> + use<>> {
        let mut clones = vec![None; count];
        let outcome = guarded(|| {
            self.pool.0.for_each_mut(&mut clones, 1, |_, it| it[0] = Some(Box::new(of.clone())));
            Ok(())
        });
        outcome.map_err(|error| error.within("cloning the Universe"))?;
        Ok(clones.into_iter().flatten())
    }

    /// Makes some Universes clones of `start`, in parallel. They keep their handles and rows, lose
    /// their faults, and are active.
    pub fn reset(&mut self, universes: &[UniverseHandle], start: &Universe) -> Result<()> {
        universes.iter().try_for_each(|&handle| self.place(handle).map(drop))?;
        for (&handle, mut clone) in universes.iter().zip(self.clones(start, universes.len())?) {
            clone.set_thread_pool(self.pool.clone());
            let member = &mut self.members[self.places[handle.key]];
            (member.cost, member.universe) = (run::first_cost(&clone), clone);
            self.set_active(handle, true)?;
        }
        Ok(())
    }

    /// Takes a Universe out; dropping the result destroys it. The Universe in the last
    /// [row](Self::row) takes its row.
    pub fn remove(&mut self, handle: UniverseHandle) -> Result<Universe> {
        let place = self.seat(self.place(handle)?, false);
        self.swap(place, self.len() - 1);
        let Member { row, universe, .. } = self.members.swap_remove(self.len() - 1);
        self.places.remove(handle.key);
        self.rows.swap_remove(row);
        if let Some(heir) = self.rows.get(row) {
            self.members[self.places[heir.key]].row = row;
        }
        Ok(*universe)
    }

    fn place(&self, handle: UniverseHandle) -> Result<usize> {
        Ok(self.places[handle.checked(self.lineage, |key| self.places.contains(key))?])
    }

    fn in_row(&self, row: usize) -> &Member {
        &self.members[self.places[self.rows[row].key]]
    }

    fn swap(&mut self, first: usize, second: usize) {
        self.members.swap(first, second);
        for place in [first, second] {
            self.places[self.members[place].handle.key] = place;
        }
    }

    /// Moves a member among the active or the inactive, and returns its new place.
    fn seat(&mut self, place: usize, active: bool) -> usize {
        if (place < self.active) == active {
            return place;
        }
        let border = self.active - usize::from(!active);
        self.swap(place, border);
        self.active = border + usize::from(active);
        border
    }

    /// A Universe, to read.
    pub fn get(&self, handle: UniverseHandle) -> Result<&Universe> {
        Ok(&self.members[self.place(handle)?].universe)
    }

    /// A Universe, to change. [`for_each`](Self::for_each) changes all the active ones.
    pub fn get_mut(&mut self, handle: UniverseHandle) -> Result<&mut Universe> {
        let place = self.place(handle)?;
        Ok(&mut self.members[place].universe)
    }

    /// Whether steps advance this Universe.
    pub fn is_active(&self, handle: UniverseHandle) -> Result<bool> {
        Ok(self.place(handle)? < self.active)
    }

    /// Sets whether steps advance this Universe. One that a [fault](Self::fault) has stopped loses
    /// the fault when it is made active, and goes on without the culprit.
    pub fn set_active(&mut self, handle: UniverseHandle, active: bool) -> Result<()> {
        let place = self.seat(self.place(handle)?, active);
        self.members[place].fault.take_if(|_| active);
        Ok(())
    }

    /// The fault that has stopped this Universe, if one has. It stays until the Universe is
    /// [reset](Self::reset) or [made active](Self::set_active).
    pub fn fault(&self, handle: UniverseHandle) -> Result<Option<&Error>> {
        Ok(self.members[self.place(handle)?].fault.as_ref())
    }

    /// The [`fault`](Self::fault) of every Universe, row by row, with `None` for each that has none.
    pub fn faults(&self) -> impl ExactSizeIterator<Item = Option<&Error>> {
        (0..self.len()).map(|row| self.in_row(row).fault.as_ref())
    }

    /// How many Universes there are.
    pub fn len(&self) -> usize {
        self.members.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.members.is_empty()
    }

    /// Which row of the [flat slices](Self::read_states) a Universe has. Rows count from 0 in the
    /// order of adding, and only a [removal](Self::remove) changes one.
    pub fn row(&self, handle: UniverseHandle) -> Result<usize> {
        Ok(self.members[self.place(handle)?].row)
    }

    /// The handle of every Universe, row by row.
    pub fn handles(&self) -> &[UniverseHandle] {
        &self.rows
    }

    /// Every Universe, row by row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (UniverseHandle, &Universe)> {
        (0..self.len()).map(|row| (self.rows[row], &*self.in_row(row).universe))
    }
}

/// Names the Universe in a row as the place of an error.
fn blame(row: usize, error: Error) -> Error {
    error.within(format_args!("Universe #{row}"))
}
