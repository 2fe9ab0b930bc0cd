//! Buffers for the results of a parallel block.

use s2utils::Pool;

/// A buffer for each part of a loop. Read in order, they give the same results however the loop
/// was split, and whichever thread ran each part.
#[derive(Debug, Default)]
pub(crate) struct Shards<T> {
    all: Vec<T>,
    used: usize,
}

impl<T: Default> Shards<T> {
    /// The shards for `items`, of which it takes `grain` to be worth a thread's while. Each still
    /// holds what it was left with.
    pub fn split(&mut self, items: usize, grain: usize, pool: &Pool) -> &mut [T] {
        /// Enough for a thread that is done early to take over part of another's share.
        const PER_THREAD: usize = 8;
        let most = if pool.threads() == 1 { 1 } else { pool.threads() * PER_THREAD };
        // A burst of results is then in pieces, each of which can be freed once it is used.
        let most = most.max(items / (32 * grain));
        self.used = (items / grain).clamp(items.min(1), most);
        if self.all.len() < self.used {
            self.all.reserve_exact(self.used - self.all.len());
            self.all.resize_with(self.used, T::default);
        }
        &mut self.all[..self.used]
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.all[..self.used].iter()
    }
}

/// The contents last only for a step.
impl<T: Default> Clone for Shards<T> {
    fn clone(&self) -> Self {
        Self::default()
    }

    fn clone_from(&mut self, _: &Self) {
        self.used = 0;
    }
}
