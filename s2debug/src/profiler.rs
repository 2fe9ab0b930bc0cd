//! Times the processing blocks of the step.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use tracing::field::{Field, Visit};
use tracing::{Subscriber, span};
use tracing_subscriber::{Layer, layer::Context, registry::LookupSpan};

const DEFAULT_TRACE_CAPACITY: usize = 500_000;
/// Spans with further names are ignored, so that made-up names can't fill the memory.
const MOST_NAMES: usize = 4096;

/// A [`tracing_subscriber`] layer that sums the time spent in each processing block, and keeps
/// the latest runs of them for a trace.
///
/// Clones share their figures. Blocks run on worker threads too, so install one, globally:
///
/// ```
/// use tracing_subscriber::prelude::*;
///
/// let profiler = s2debug::Profiler::new();
/// tracing_subscriber::registry().with(profiler.clone()).init();
/// s2api::Universe::new().step()?;
/// for block in profiler.blocks() {
///     println!("{}: {:?}", block.name, block.total);
/// }
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Profiler {
    epoch: Instant,
    timings: Arc<Mutex<Timings>>,
}

/// The time spent in one processing block, summed over all threads.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct BlockTime {
    /// The block's name, which may change from one version of the engine to the next.
    pub name: String,
    /// How many times it ran.
    pub runs: u64,
    /// From entry to exit.
    pub total: Duration,
    /// The total, less the blocks that ran inside it on the same thread.
    pub own: Duration,
}

#[derive(Debug, Default)]
struct Timings {
    blocks: Vec<BlockTime>,
    latest: VecDeque<Run>,
    capacity: usize,
}

#[derive(Clone, Copy, Debug)]
struct Run {
    block: usize,
    thread: u32,
    /// Since the profiler's epoch.
    start: Duration,
    duration: Duration,
}

/// The extension that marks a span as a block.
struct BlockIndex(usize);

/// A block that this thread is in.
struct OpenBlock {
    span: span::Id,
    block: usize,
    start: Instant,
    nested: Duration,
}

static THREADS: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static THREAD: u32 = THREADS.fetch_add(1, Ordering::Relaxed);
    static OPEN_BLOCKS: RefCell<Vec<OpenBlock>> = const { RefCell::new(Vec::new()) };
}

impl Profiler {
    /// A profiler whose trace holds the latest 500,000 runs of blocks, in about 25 MB.
    pub fn new() -> Self {
        Self::with_trace_capacity(DEFAULT_TRACE_CAPACITY)
    }

    /// A profiler whose trace holds the latest `runs` runs of blocks. The sums cover them all.
    pub fn with_trace_capacity(runs: usize) -> Self {
        let timings = Timings { capacity: runs, ..Timings::default() };
        Self { epoch: Instant::now(), timings: Arc::new(Mutex::new(timings)) }
    }

    /// The sums so far, in the order in which the blocks first began.
    pub fn blocks(&self) -> Vec<BlockTime> {
        self.timings().blocks.clone()
    }

    /// How many early runs the trace has had no room for.
    pub fn runs_dropped(&self) -> u64 {
        let timings = self.timings();
        timings.blocks.iter().map(|block| block.runs).sum::<u64>() - timings.latest.len() as u64
    }

    /// Writes the trace in the JSON format that Perfetto and `chrome://tracing` open.
    pub fn write_trace(&self, mut out: impl Write) -> io::Result<()> {
        let timings = self.timings();
        out.write_all(br#"{"traceEvents":["#)?;
        for (index, run) in timings.latest.iter().enumerate() {
            write!(out, "{}\n{{\"name\":", if index == 0 { "" } else { "," })?;
            serde_json::to_writer(&mut out, &timings.blocks[run.block].name)?;
            let [start, duration] = [run.start, run.duration].map(|time| time.as_secs_f64() * 1e6);
            let thread = run.thread;
            write!(
                out,
                r#","ph":"X","pid":1,"tid":{thread},"ts":{start:.3},"dur":{duration:.3}}}"#
            )?;
        }
        out.write_all(b"\n]}\n")
    }

    fn timings(&self) -> MutexGuard<'_, Timings> {
        self.timings.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Default for Profiler {
    fn default() -> Self {
        Self::new()
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Profiler {
    fn on_new_span(&self, attributes: &span::Attributes, id: &span::Id, context: Context<S>) {
        if attributes.metadata().name() != "block" {
            return;
        }
        let mut finder = BlockFinder { profiler: self, found: None };
        attributes.record(&mut finder);
        if let (Some(block), Some(span)) = (finder.found, context.span(id)) {
            span.extensions_mut().replace(BlockIndex(block));
        }
    }

    fn on_enter(&self, id: &span::Id, context: Context<S>) {
        let Some(span) = context.span(id) else { return };
        if let Some(&BlockIndex(block)) = span.extensions().get() {
            let (span, start) = (id.clone(), Instant::now());
            OPEN_BLOCKS.with_borrow_mut(|open| {
                open.push(OpenBlock { span, block, start, nested: Duration::ZERO });
            });
        }
    }

    fn on_exit(&self, id: &span::Id, _: Context<S>) {
        OPEN_BLOCKS.with_borrow_mut(|open| {
            let Some(depth) = open.iter().rposition(|block| block.span == *id) else { return };
            let OpenBlock { block, start, nested, .. } = open.remove(depth);
            let duration = start.elapsed();
            if let Some(parent) = open[..depth].last_mut() {
                parent.nested += duration;
            }
            let run =
                Run { block, thread: THREAD.with(|id| *id), start: start - self.epoch, duration };
            self.timings().add(run, nested);
        });
    }
}

impl Timings {
    fn index_of(&mut self, name: &str) -> Option<usize> {
        let known = self.blocks.iter().position(|block| block.name == name);
        if known.is_some() || self.blocks.len() == MOST_NAMES {
            return known;
        }
        self.blocks.push(BlockTime { name: name.to_owned(), ..BlockTime::default() });
        Some(self.blocks.len() - 1)
    }

    fn add(&mut self, run: Run, nested: Duration) {
        let Some(block) = self.blocks.get_mut(run.block) else { return };
        block.runs += 1;
        block.total += run.duration;
        block.own += run.duration.saturating_sub(nested);
        self.latest.push_back(run);
        if self.latest.len() > self.capacity {
            self.latest.pop_front();
        }
    }
}

/// Looks up the `name` field of a span.
struct BlockFinder<'a> {
    profiler: &'a Profiler,
    found: Option<usize>,
}

impl Visit for BlockFinder<'_> {
    fn record_str(&mut self, field: &Field, value: &str) {
        if field.name() == "name" {
            self.found = self.profiler.timings().index_of(value);
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
}
