//! Splitting work over threads.

use std::thread;

use crate::Result;

/// Gives each share a thread, and waits for them all.
pub(crate) fn on_threads<S: Send, R: Send>(
    shares: impl Iterator<Item = S>,
    work: impl Fn(S) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    thread::scope(|scope| {
        let threads: Vec<_> = shares.map(|share| scope.spawn(|| work(share))).collect();
        threads.into_iter().map(|thread| thread.join().map_err(|_| "a thread panicked")?).collect()
    })
}
