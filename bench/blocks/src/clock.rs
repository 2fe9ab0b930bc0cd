//! Sums the time in the spans of each block.

use std::cell::RefCell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing::{Event, Metadata, Subscriber};

/// Each block's path and seconds, in the order in which they first ran.
type Totals = Vec<(String, f64)>;

/// Clones share their totals.
#[derive(Clone, Default)]
pub struct Clock(Arc<Mutex<Totals>>);

thread_local! {
    /// Of the spans that this thread is inside.
    static STARTS: RefCell<Vec<Instant>> = const { RefCell::new(Vec::new()) };
}

/// A span gives its block's name, and then the blocks around it.
struct Path(String);

impl Visit for Path {
    fn record_str(&mut self, _: &Field, value: &str) {
        self.0.insert_str(0, value);
    }

    fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
}

impl Clock {
    pub fn totals(&self) -> MutexGuard<'_, Totals> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Subscriber for Clock {
    fn enabled(&self, metadata: &Metadata<'_>) -> bool {
        metadata.name() == "block"
    }

    fn new_span(&self, span: &Attributes<'_>) -> Id {
        let (mut path, mut totals) = (Path(String::new()), self.totals());
        span.record(&mut path);
        let index = totals.iter().position(|it| it.0 == path.0).unwrap_or_else(|| {
            totals.push((path.0, 0.0));
            totals.len() - 1
        });
        Id::from_u64(index as u64 + 1)
    }

    fn enter(&self, _: &Id) {
        STARTS.with_borrow_mut(|starts| starts.push(Instant::now()));
    }

    fn exit(&self, span: &Id) {
        let time = STARTS.with_borrow_mut(Vec::pop).map_or(0.0, |it| it.elapsed().as_secs_f64());
        self.totals()[span.into_u64() as usize - 1].1 += time;
    }

    fn record(&self, _: &Id, _: &Record<'_>) {}

    fn record_follows_from(&self, _: &Id, _: &Id) {}

    fn event(&self, _: &Event<'_>) {}
}
