//! Loops on the pool whose results come in order.

use s2utils::Pool;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

/// Enough rays to outweigh the handing over of a task.
const GRAIN: usize = 64;

/// Calls `work` on ranges that cover `0..len`, and joins the lists that it returns.
pub(super) fn gather<R: Send>(
    pool: &Pool,
    len: usize,
    work: impl Fn(Range<usize>) -> Vec<R> + Sync,
) -> Vec<R> {
    if pool.threads() == 1 || len <= GRAIN {
        return work(0..len);
    }
    let lists: Vec<Mutex<Vec<R>>> = (0..len.div_ceil(GRAIN)).map(|_| Mutex::default()).collect();
    pool.for_each_range(len, GRAIN, |range| {
        let (place, list) = (&lists[range.start / GRAIN], work(range));
        *place.lock().unwrap_or_else(PoisonError::into_inner) = list;
    });
    let unlock = |list: Mutex<Vec<R>>| list.into_inner().unwrap_or_else(PoisonError::into_inner);
    lists.into_iter().flat_map(unlock).collect()
}
