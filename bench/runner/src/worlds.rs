//! Many worlds that are stepped side by side.

use bench_scenes::{State, World};

use crate::threads::on_threads;
use crate::{Engine, Result};

/// Worlds that have the same bodies and joints, and differ in their poses.
pub trait Worlds: Sized {
    /// Builds them all, to be stepped by `threads` threads.
    fn build(worlds: impl ExactSizeIterator<Item = World>, threads: usize) -> Result<Self>;

    /// Takes `steps` steps in each, and waits for them all. This is the call that is timed.
    fn advance(&mut self, steps: usize) -> Result<()>;

    /// The states of the bodies of world number `world`, in its order.
    fn states(&self, world: usize) -> impl ExactSizeIterator<Item = Result<State>>;
}

/// Worlds that know nothing of each other, of which each thread steps an equal share.
pub struct Separate<E> {
    worlds: Vec<E>,
    threads: usize,
}

impl<E: Engine> Worlds for Separate<E> {
    fn build(worlds: impl ExactSizeIterator<Item = World>, threads: usize) -> Result<Self> {
        Ok(Self { worlds: worlds.map(|it| E::build(&it, 1)).collect::<Result<_>>()?, threads })
    }

    fn advance(&mut self, steps: usize) -> Result<()> {
        let share = self.worlds.len().div_ceil(self.threads);
        let advance = |world: &mut E| (0..steps).try_for_each(|_| world.step());
        let work = |share: &mut [E]| E::enter(1, || share.iter_mut().try_for_each(advance));
        on_threads(self.worlds.chunks_mut(share), work).map(drop)
    }

    fn states(&self, world: usize) -> impl ExactSizeIterator<Item = Result<State>> {
        self.worlds[world].states()
    }
}
