//! The worker pool: nested parallel loops, with a barrier of well under a microsecond.
//!
//! The thread that starts a loop always works on it, and can finish it alone. Helpers only ever
//! speed it up, so a pool can't deadlock, whatever the host does with the jobs that it is handed.

mod board;
mod stages;

pub use stages::Stages;

use board::Board;
use crossbeam::channel::{Sender, bounded};
use std::fmt;
use std::ops::Range;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, LazyLock, OnceLock};

/// A host's own threads, lent to a [`Pool`].
pub trait Spawner: Send + Sync {
    /// Runs the job soon, on another thread. It ends shortly after the work runs out.
    fn spawn(&self, job: Box<dyn FnOnce() + Send>);
}

/// Threads for parallel loops. Clones share them.
#[derive(Clone)]
pub struct Pool {
    /// Absent for one thread.
    team: Option<Arc<Team>>,
}

struct Team {
    threads: usize,
    shared: Arc<Shared>,
    helpers: Helpers,
}

enum Helpers {
    /// They end when the channel that wakes them closes.
    Own(OnceLock<Sender<()>>),
    Lent(Arc<dyn Spawner>),
}

struct Shared {
    board: Board,
    /// Helpers that are not watching the board, and have not been called.
    dormant: AtomicUsize,
}

impl Shared {
    /// Helps until nothing has been posted for about half a millisecond: long enough to span the
    /// serial parts of a step, and short against a frame.
    fn help_until_idle(&self, seat: usize) {
        const PATIENCE: u32 = 8192;
        const SPINS_PER_YIELD: u32 = 128;
        let host_seat = Board::take_seat(seat);
        let mut idle = 0;
        while idle < PATIENCE {
            idle = if self.board.help(0) { 1 } else { idle + 1 };
            if idle % SPINS_PER_YIELD == 0 {
                std::thread::yield_now();
            } else {
                std::hint::spin_loop();
            }
        }
        Board::take_seat(host_seat);
        self.dormant.fetch_add(1, Relaxed);
    }
}

impl Team {
    fn call_helpers(&self) {
        if self.shared.dormant.load(Relaxed) == 0 {
            return;
        }
        for seat in 1..=self.shared.dormant.swap(0, Relaxed) {
            match &self.helpers {
                // It fails only where no thread could be started; the caller then works alone.
                Helpers::Own(wake) => _ = wake.get_or_init(|| self.start_workers()).try_send(()),
                Helpers::Lent(spawner) => {
                    let shared = Arc::clone(&self.shared);
                    spawner.spawn(Box::new(move || shared.help_until_idle(seat)));
                }
            }
        }
    }

    fn start_workers(&self) -> Sender<()> {
        let (wake, calls) = bounded(self.threads);
        for seat in 1..self.threads {
            let (shared, calls) = (Arc::clone(&self.shared), calls.clone());
            let work = move || calls.iter().for_each(|()| shared.help_until_idle(seat));
            if std::thread::Builder::new().name(format!("saphyre2-{seat}")).spawn(work).is_err() {
                break;
            }
        }
        wake
    }
}

impl Default for Pool {
    fn default() -> Self {
        Self::shared()
    }
}

impl Pool {
    /// A pool of this many threads, counting the caller's. Its workers start now, so that no step
    /// waits for that.
    pub fn new(threads: usize) -> Self {
        let pool = Self::on_demand(threads);
        if let Some(team @ Team { helpers: Helpers::Own(wake), .. }) = pool.team.as_deref() {
            wake.get_or_init(|| team.start_workers());
        }
        pool
    }

    /// Its workers start at its first loop, if it ever has one.
    fn on_demand(threads: usize) -> Self {
        Self::with_helpers(threads, Helpers::Own(OnceLock::new()))
    }

    /// A pool that borrows up to `threads - 1` of the host's threads, and starts none.
    pub fn lent(threads: usize, spawner: Arc<dyn Spawner>) -> Self {
        Self::with_helpers(threads, Helpers::Lent(spawner))
    }

    /// The process's default pool, with a thread per core.
    pub fn shared() -> Self {
        static SHARED: LazyLock<Pool> = LazyLock::new(|| {
            Pool::on_demand(std::thread::available_parallelism().map_or(1, Into::into))
        });
        SHARED.clone()
    }

    fn with_helpers(threads: usize, helpers: Helpers) -> Self {
        let team = (threads > 1).then(|| {
            let shared = Shared { board: Board::new(threads), dormant: (threads - 1).into() };
            Arc::new(Team { threads, shared: Arc::new(shared), helpers })
        });
        Self { team }
    }

    /// The most threads that work on a loop, counting the caller's.
    #[inline]
    pub fn threads(&self) -> usize {
        self.team.as_ref().map_or(1, |team| team.threads)
    }

    /// Calls `work` on ranges of `grain` indices that cover `0..len`, each once, and returns when
    /// all are done. A single range runs inline. A panic in `work` resumes on the caller.
    #[inline]
    pub fn for_each_range(&self, len: usize, grain: usize, work: impl Fn(Range<usize>) + Sync) {
        let grain = grain.max(1);
        let task = |index: usize| work(index * grain..len.min((index + 1) * grain));
        match &self.team {
            _ if len == 0 => {}
            _ if len <= grain => task(0),
            Some(team) => team.shared.board.run(len.div_ceil(grain), &task, || team.call_helpers()),
            None => (0..len.div_ceil(grain)).for_each(task),
        }
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pool").field("threads", &self.threads()).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::Barrier;

    struct Threads;

    impl Spawner for Threads {
        fn spawn(&self, job: Box<dyn FnOnce() + Send>) {
            std::thread::spawn(job);
        }
    }

    struct Never;

    impl Spawner for Never {
        fn spawn(&self, _: Box<dyn FnOnce() + Send>) {}
    }

    #[test]
    fn nested_loops_visit_each_item_once() {
        let lent = [Pool::lent(3, Arc::new(Threads)), Pool::lent(3, Arc::new(Never))];
        for pool in [1, 2, 8].map(Pool::new).into_iter().chain(lent) {
            let mut rows = vec![vec![0; 101]; 37];
            for _ in 0..50 {
                pool.for_each_mut(&mut rows, 1, |_, row| {
                    pool.for_each_mut(&mut row[0], 7, |first, cells| {
                        cells.iter_mut().zip(first..).for_each(|(cell, index)| *cell += index);
                    });
                });
            }
            let expected: Vec<_> = (0..101).map(|index| 50 * index).collect();
            assert!(rows.iter().all(|row| *row == expected), "{pool:?}");
        }
    }

    #[test]
    fn two_threads_really_work_at_once() {
        for pool in [Pool::new(2), Pool::lent(2, Arc::new(Threads))] {
            let (meeting, mut workers) = (Barrier::new(2), [None; 2]);
            pool.for_each_mut(&mut workers, 1, |_, worker| {
                meeting.wait();
                worker[0] = Some(std::thread::current().id());
            });
            assert_ne!(workers[0], workers[1]);
        }
    }

    #[test]
    fn one_thread_has_no_workers() {
        assert!(Pool::new(1).team.is_none());
    }

    #[test]
    fn a_panic_reaches_the_caller_and_the_pool_goes_on() {
        let pool = Pool::new(4);
        let faulty = || pool.for_each_range(64, 1, |range| assert_ne!(range.start, 50));
        assert!(catch_unwind(AssertUnwindSafe(faulty)).is_err());
        let visits = AtomicUsize::new(0);
        pool.for_each_range(64, 1, |range| _ = visits.fetch_add(range.len(), Relaxed));
        assert_eq!(visits.into_inner(), 64);
    }
}
