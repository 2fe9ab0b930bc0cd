//! Parallel loops that follow one another, with less between them than posting each would take.
//!
//! All are posted as one loop, in which a thread goes through every stage. It takes tasks from its
//! own share and then from the others', and waits until the stage's are all done. It never waits for
//! a task that nobody has taken, so any one thread can finish alone.

use super::Pool;
use crossbeam::utils::{Backoff, CachePadded};
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicUsize};

/// The memory of [`Pool::for_each_stage`]. It holds nothing between calls.
#[derive(Debug, Default)]
pub struct Stages {
    seats: Vec<CachePadded<Seat>>,
}

/// Tasks are numbered on through all the stages. Both counts share a cache line.
#[derive(Debug, Default)]
struct Seat {
    /// The task after the last that anyone has taken from this seat's shares.
    next: AtomicUsize,
    /// The tasks that its thread has finished.
    done: AtomicUsize,
}

/// Tells the others to give up, if its thread unwinds.
struct Alarm<'a>(&'a AtomicBool);

impl Drop for Alarm<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.store(true, Relaxed);
        }
    }
}

impl Pool {
    /// Calls `work` with each stage and each index below its count of `tasks`, once. No task begins
    /// until those of the stage before are done. A panic in `work` resumes on the caller.
    pub fn for_each_stage<S: Sync>(
        &self,
        Stages { seats }: &mut Stages,
        stages: &[S],
        tasks: impl Fn(&S) -> usize + Sync,
        work: impl Fn(&S, usize) + Sync,
    ) {
        seats.clear();
        seats.resize_with(self.threads(), CachePadded::default);
        let (seats, has_failed) = (&seats[..], &AtomicBool::new(false));
        self.for_each_range(seats.len(), 1, |own| {
            let (own, _alarm) = (own.start, Alarm(has_failed));
            let (mut done, mut due) = (0, 0);
            for stage in stages {
                let count = tasks(stage);
                for seat in (own..seats.len()).chain(0..own) {
                    let [first, end] =
                        [seat, seat + 1].map(|it| due + (count * it).div_ceil(seats.len()));
                    let take = |next: usize| Some(next.max(first) + 1).filter(|&it| it <= end);
                    while let Ok(next) = seats[seat].next.fetch_update(Relaxed, Relaxed, take) {
                        work(stage, next.max(first) - due);
                        done += 1;
                        seats[own].done.store(done, Release);
                    }
                }
                due += count;
                let backoff = Backoff::new();
                while seats.iter().map(|seat| seat.done.load(Acquire)).sum::<usize>() < due {
                    if has_failed.load(Relaxed) {
                        return;
                    }
                    backoff.snooze();
                }
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::panic::{AssertUnwindSafe, catch_unwind};

    #[test]
    fn each_task_runs_once_and_after_all_of_the_stage_before() {
        let counts = [5, 1, 0, 64, 2, 1, 1, 17, 300, 3];
        let stages: Vec<_> = (0..counts.len()).collect();
        let mut memory = Stages::default();
        for pool in [1, 2, 8].map(Pool::new).iter().cycle().take(90) {
            let visits = counts.map(|it| Vec::from_iter((0..it).map(|_| AtomicUsize::new(0))));
            let are_all =
                |of: &[Vec<AtomicUsize>], n| of.iter().flatten().all(|it| it.load(Relaxed) == n);
            let visit = |&stage: &usize, task: usize| {
                assert!(are_all(&visits[..stage], 1) && are_all(&visits[stage + 1..], 0));
                visits[stage][task].fetch_add(1, Relaxed);
            };
            pool.for_each_stage(&mut memory, &stages, |&stage| counts[stage], visit);
            assert!(are_all(&visits, 1), "{pool:?}");
        }
    }

    #[test]
    fn a_panic_reaches_the_caller_and_leaves_no_thread_waiting() {
        for pool in [1, 4].map(Pool::new) {
            let fail = |&stage: &u8, task| assert_ne!((stage, task), (1, 7));
            let run = || pool.for_each_stage(&mut Stages::default(), &[0, 1, 2], |_| 9, fail);
            assert!(catch_unwind(AssertUnwindSafe(run)).is_err());
        }
    }
}
