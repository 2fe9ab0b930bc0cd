//! The threads that take steps.

use crate::limits::MAX_THREADS;
use crate::{Result, check};
use s2utils::{Pool, Spawner};
use std::fmt;
use std::sync::Arc;

/// Work for a thread that the host [lends](ThreadPool::lent).
pub type Job = Box<dyn FnOnce() + Send>;

/// The threads that a Universe or Multiverse steps on. Clones share them.
///
/// The thread that calls `step` works too, and counts as one.
#[derive(Clone)]
pub struct ThreadPool(pub(crate) Pool);

struct Lender<F>(F);

impl<F: Fn(Job) + Send + Sync> Spawner for Lender<F> {
    fn spawn(&self, job: Job) {
        self.0(job);
    }
}

impl ThreadPool {
    /// The default: one pool for the whole process, with a thread for each core.
    pub fn shared() -> Self {
        Self(Pool::shared())
    }

    /// A pool of its own, which starts its threads now. They count the caller's, so one starts none.
    pub fn new(threads: usize) -> Result<Self> {
        Ok(Self(Pool::new(checked(threads)?)))
    }

    /// Borrows the host's threads: `spawn` is to run each job soon on one of them, as
    /// `rayon::spawn` does.
    pub fn lent(threads: usize, spawn: impl Fn(Job) + Send + Sync + 'static) -> Result<Self> {
        Ok(Self(Pool::lent(checked(threads)?, Arc::new(Lender(spawn)))))
    }

    /// How many threads work on a step.
    pub fn threads(&self) -> usize {
        self.0.threads()
    }
}

fn checked(threads: usize) -> Result<usize> {
    if (1..=MAX_THREADS).contains(&threads) {
        return Ok(threads);
    }
    Err(check::bad_number(
        "the number of threads",
        threads,
        format_args!("from 1 to {MAX_THREADS}"),
    ))
}

impl Default for ThreadPool {
    fn default() -> Self {
        Self::shared()
    }
}

impl fmt::Debug for ThreadPool {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("ThreadPool").field("threads", &self.threads()).finish()
    }
}
