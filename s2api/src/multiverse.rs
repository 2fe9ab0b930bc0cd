//! Many Universes, stepped together.

use crate::handle::Lineage;
use crate::{Error, Result, ThreadPool, Universe, UniverseHandle};
use s2utils::Arena;

/// Owns Universes and a pool of threads, and steps the active ones in parallel. Each gives the
/// same bits as it would alone.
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
    keys: Arena<()>,
    /// By the index of each key. A plain slice, so that the pool can share it out.
    members: Vec<Option<Member>>,
}

#[derive(Clone, Debug)]
struct Member {
    handle: UniverseHandle,
    active: bool,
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
        Self { lineage: Lineage::fresh(), pool, keys: Arena::default(), members: Vec::new() }
    }

    /// Adds a Universe, active. It moves to this Multiverse's threads, and keeps its handles.
    pub fn add(&mut self, mut universe: Universe) -> UniverseHandle {
        universe.set_thread_pool(self.pool.clone());
        let handle = UniverseHandle { lineage: self.lineage, key: self.keys.insert(()) };
        let index = handle.key.index();
        self.members.resize_with(self.members.len().max(index + 1), || None);
        let universe = Box::new(universe);
        self.members[index] = Some(Member { handle, active: true, fault: None, universe });
        handle
    }

    fn index(&self, handle: UniverseHandle) -> Result<usize> {
        Ok(handle.checked(self.lineage, |key| self.keys.contains(key))?.index())
    }

    fn member(&self, handle: UniverseHandle) -> Result<&Member> {
        Ok(self.members[self.index(handle)?].as_ref().expect(OCCUPIED))
    }

    fn member_mut(&mut self, handle: UniverseHandle) -> Result<&mut Member> {
        let index = self.index(handle)?;
        Ok(self.members[index].as_mut().expect(OCCUPIED))
    }

    /// Takes a Universe out.
    pub fn remove(&mut self, handle: UniverseHandle) -> Result<Universe> {
        let index = self.index(handle)?;
        self.keys.remove(handle.key);
        Ok(*self.members[index].take().expect(OCCUPIED).universe)
    }

    /// A Universe, to read.
    pub fn get(&self, handle: UniverseHandle) -> Result<&Universe> {
        Ok(&self.member(handle)?.universe)
    }

    /// A Universe, to change.
    pub fn get_mut(&mut self, handle: UniverseHandle) -> Result<&mut Universe> {
        Ok(&mut self.member_mut(handle)?.universe)
    }

    /// Whether steps advance this Universe.
    pub fn is_active(&self, handle: UniverseHandle) -> Result<bool> {
        Ok(self.member(handle)?.active)
    }

    /// Sets whether steps advance this Universe.
    pub fn set_active(&mut self, handle: UniverseHandle, active: bool) -> Result<()> {
        self.member_mut(handle)?.active = active;
        Ok(())
    }

    /// What went wrong in this Universe when the Multiverse last stepped it, if anything.
    pub fn fault(&self, handle: UniverseHandle) -> Result<Option<&Error>> {
        Ok(self.member(handle)?.fault.as_ref())
    }

    /// How many Universes there are.
    pub fn len(&self) -> usize {
        self.keys.len()
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    /// Every Universe: in the order of adding, but that new ones fill the places of removed ones.
    pub fn iter(&self) -> impl Iterator<Item = (UniverseHandle, &Universe)> {
        self.members.iter().flatten().map(|member| (member.handle, &*member.universe))
    }

    /// Every Universe, in the same order, to change.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (UniverseHandle, &mut Universe)> {
        self.members.iter_mut().flatten().map(|member| (member.handle, &mut *member.universe))
    }

    /// Advances each active Universe by one of its steps.
    ///
    /// # Errors
    /// The first [`fault`](Self::fault), if any Universe had one. All have been stepped.
    pub fn step(&mut self) -> Result<()> {
        self.step_n(1)
    }

    /// Advances each active Universe by `count` of its steps. That is faster than as many calls of
    /// [`step`](Self::step), since each takes them all while it is in cache.
    pub fn step_n(&mut self, count: usize) -> Result<()> {
        /// Enough to even out Universes of different sizes.
        const SHARES_PER_THREAD: usize = 32;
        let grain = self.members.len().div_ceil(SHARES_PER_THREAD * self.pool.threads()).max(1);
        self.pool.0.for_each_mut(&mut self.members, grain, |_, members| {
            for member in members.iter_mut().flatten().filter(|member| member.active) {
                member.fault = member.universe.step_n(count).err();
            }
        });
        let mut active = self.members.iter().flatten().filter(|member| member.active);
        match active.find_map(|member| Some((member.handle.key.index(), member.fault.clone()?))) {
            Some((index, fault)) => Err(fault.within(format_args!("Universe #{index}"))),
            None => Ok(()),
        }
    }
}

const OCCUPIED: &str = "a live key has a member";
