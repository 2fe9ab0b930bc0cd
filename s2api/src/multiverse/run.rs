//! Sharing the active Universes among threads, and stopping those that have a fault.

use super::{Member, Multiverse, blame};
use crate::error::guarded;
use crate::{Result, Universe};
use std::cmp::Reverse;
use std::sync::{Mutex, PoisonError};

/// What an empty step costs, in substeps of one body.
const OVERHEAD: usize = 8;
/// Enough to even out what the estimates get wrong.
const SHARES_PER_THREAD: usize = 128;

fn cost(universe: &Universe, bodies: usize) -> usize {
    let substeps = universe.systems().map(|system| system.substeps()).max();
    OVERHEAD + bodies * substeps.unwrap_or(1) as usize
}

/// Before a step has shown what moves.
pub(super) fn first_cost(universe: &Universe) -> usize {
    cost(universe, universe.core.parts().len())
}

/// Takes members off the front, until they cost `share` or more.
fn take_share<'a>(queue: &Mutex<&'a mut [Member]>, share: usize) -> Option<&'a mut [Member]> {
    let mut rest = queue.lock().unwrap_or_else(PoisonError::into_inner);
    // None after the first costs more.
    let count = share.div_ceil(rest.first()?.cost).min(rest.len());
    rest.split_off_mut(..count)
}

/// Steps.
impl Multiverse {
    /// Advances each active Universe by one of its steps.
    ///
    /// # Errors
    /// If [faults](Self::fault) have stopped any Universes in this call, that of the first row.
    /// The others have gone on.
    pub fn step(&mut self) -> Result<()> {
        self.step_n(1)
    }

    /// Advances each active Universe by `count` of its steps, or to the end of the first that has a
    /// fault. That is faster than as many calls of [`step`](Self::step), since each takes them all
    /// while it is in cache.
    pub fn step_n(&mut self, count: usize) -> Result<()> {
        self.for_each(|_, universe| universe.step_until_fault(count))
    }

    /// Calls `work` on each active Universe with its [row](Self::row), in parallel and in any
    /// order: to vary it, say, or to step it with a [hook](Universe::step_with). An error or a
    /// panic is a [fault](Self::fault) of that Universe.
    ///
    /// # Errors
    /// As for [`step`](Self::step).
    pub fn for_each(
        &mut self,
        work: impl Fn(usize, &mut Universe) -> Result<()> + Sync,
    ) -> Result<()> {
        let threads = self.pool.threads().min(self.active);
        let total = self.put_dearest_first();
        let share = total.div_ceil(SHARES_PER_THREAD * threads.max(1));
        let queue = Mutex::new(&mut self.members[..self.active]);
        // A thread that finds the queue empty goes on to help inside the Universes still running.
        self.pool.0.for_each_range(threads, 1, |_| {
            for member in std::iter::from_fn(|| take_share(&queue, share)).flatten() {
                let Member { row, universe, .. } = member;
                member.fault = guarded(|| work(*row, universe)).err();
                if universe.steps() > 0 {
                    member.cost = cost(universe, universe.core.sim().moved().len());
                }
            }
        });
        self.stop_faulty()
    }

    /// A large Universe that started last would keep all the other threads waiting. Returns the
    /// total cost.
    fn put_dearest_first(&mut self) -> usize {
        let active = &mut self.members[..self.active];
        if !active.is_sorted_by_key(|member| Reverse(member.cost)) {
            active.sort_unstable_by_key(|member| (Reverse(member.cost), member.row));
            for (place, member) in active.iter().enumerate() {
                self.places[member.handle.key] = place;
            }
        }
        active.iter().map(|member| member.cost).sum()
    }

    fn stop_faulty(&mut self) -> Result<()> {
        let were_active = self.active;
        for place in (0..were_active).rev() {
            if self.members[place].fault.is_some() {
                self.seat(place, false);
            }
        }
        let stopped = self.members[self.active..were_active].iter();
        let first = stopped.min_by_key(|member| member.row);
        first.and_then(|it| Some(blame(it.row, it.fault.clone()?))).map_or(Ok(()), Err)
    }
}
