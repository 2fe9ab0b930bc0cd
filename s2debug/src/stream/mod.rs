//! Typed, nested, timestamped values on named channels.

mod engine;
mod plain;
mod sinks;
mod spans;
mod value;

use crate::{Canvas, Drawing};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::{fmt, io};

pub use sinks::{JsonLinesSink, Sink, TextSink};
pub use value::Value;

/// How deep lists and records may nest.
pub(crate) const MOST_DEPTH: usize = 32;
/// The channel under which the processing blocks report.
pub(crate) const BLOCKS: &str = "blocks";

/// What can be streamed and drawn. The engine's types and the plain ones of Rust can already.
///
/// ```
/// use s2api::glam::DVec3;
/// use s2debug::{Canvas, Debuggable, Value};
///
/// struct Thruster {
///     at: DVec3,
///     push: DVec3,
/// }
///
/// impl Debuggable for Thruster {
///     fn value(&self) -> Value {
///         Value::record("Thruster").field("at", &self.at).field("push", &self.push)
///     }
///
///     fn draw(&self, canvas: &mut dyn Canvas) {
///         canvas.arrow(self.at, self.push / 100.0, [255, 120, 0, 255]);
///     }
/// }
/// ```
pub trait Debuggable {
    /// Describes it. The page can plot every number in the value.
    fn value(&self) -> Value;

    /// Draws it, in the world. By default there is nothing to see.
    fn draw(&self, canvas: &mut dyn Canvas) {
        let _ = canvas;
    }
}

/// One value that was written to a [`DebugStream`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Entry {
    /// The stream's [time](DebugStream::set_time) then, in seconds.
    pub time: f64,
    /// Names from the outermost to the innermost, with `/` between them.
    pub channel: String,
    /// What was written.
    pub value: Value,
    /// What it drew, if any sink [takes drawings](Sink::takes_drawings).
    pub drawing: Drawing,
}

/// Sends values, each with a time and a channel, to any number of [`Sink`]s.
///
/// ```
/// use s2debug::{DebugStream, TextSink};
///
/// let stream = DebugStream::new();
/// stream.add_sink(TextSink::new(std::io::stderr()));
/// stream.set_enabled("car/tyres", false);
///
/// stream.set_time(0.5);
/// stream.write("car/speed", &12.5); // 0.500000 car/speed 12.5
/// stream.nested("car").write("tyres/slip", &[0.1, 0.2]); // switched off
/// stream.flush()?;
/// # Ok::<(), std::io::Error>(())
/// ```
///
/// Clones share their sinks, switches and time, and any thread may write. It is also a
/// [`tracing_subscriber`] layer: see [`time_blocks`](Self::time_blocks).
#[derive(Clone, Default)]
pub struct DebugStream {
    /// Empty, or ends in `/`.
    prefix: String,
    shared: Arc<Mutex<Shared>>,
}

#[derive(Default)]
struct Shared {
    time: f64,
    switches: BTreeMap<String, bool>,
    sinks: Vec<Box<dyn Sink>>,
    failure: Option<io::Error>,
}

impl DebugStream {
    /// A stream with no sinks, at time zero, with every channel on.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sends all later entries to `sink` too.
    pub fn add_sink(&self, sink: impl Sink) {
        self.shared().sinks.push(Box::new(sink));
    }

    /// The same stream, with `name/` in front of every channel that it is given.
    pub fn nested(&self, name: &str) -> Self {
        Self { prefix: format!("{}/", self.path(name)), shared: self.shared.clone() }
    }

    /// Sets the time of later entries, in seconds: usually the Universe's.
    pub fn set_time(&self, seconds: f64) {
        self.shared().time = seconds;
    }

    /// Switches a channel on or off, with all under it that have no switch of their own. The
    /// empty name stands for them all.
    pub fn set_enabled(&self, channel: &str, enabled: bool) {
        self.shared().switches.insert(self.path(channel), enabled);
    }

    /// Whether anything would come of writing to a channel.
    pub fn is_enabled(&self, channel: &str) -> bool {
        self.shared().is_enabled(&self.path(channel))
    }

    /// Sends a value. If the channel is off, the value isn't asked for.
    ///
    /// Lists and records that lie 32 deep are left out. A sink that fails is dropped, and
    /// [`flush`](Self::flush) tells why.
    pub fn write(&self, channel: &str, value: &(impl Debuggable + ?Sized)) {
        let channel = self.path(channel);
        let is_drawn = {
            let shared = self.shared();
            if !shared.is_enabled(&channel) {
                return;
            }
            shared.sinks.iter().any(|sink| sink.takes_drawings())
        };
        // The user's code runs unlocked, for it may write too.
        let (mut drawing, mut described) = (Drawing::new(), value.value());
        described.prune(MOST_DEPTH);
        if is_drawn {
            value.draw(&mut drawing);
        }
        let mut shared = self.shared();
        let entry = Entry { time: shared.time, channel, value: described, drawing };
        shared.tell_sinks(|sink| sink.write(&entry));
    }

    /// Flushes every sink, and reports the first that has failed since the last call.
    pub fn flush(&self) -> io::Result<()> {
        let mut shared = self.shared();
        shared.tell_sinks(|sink| sink.flush());
        shared.failure.take().map_or(Ok(()), Err)
    }

    fn path(&self, channel: &str) -> String {
        let mut path = [&self.prefix, channel].concat();
        path.truncate(path.trim_end_matches('/').len());
        path
    }

    fn shared(&self) -> MutexGuard<'_, Shared> {
        self.shared.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Shared {
    fn is_enabled(&self, channel: &str) -> bool {
        let parents = channel.rmatch_indices('/').map(|(end, _)| &channel[..end]);
        let mut names = std::iter::once(channel).chain(parents).chain([""]);
        !self.sinks.is_empty() && names.find_map(|name| self.switches.get(name)) != Some(&false)
    }

    fn tell_sinks(&mut self, mut tell: impl FnMut(&mut dyn Sink) -> io::Result<()>) {
        self.sinks.retain_mut(|sink| {
            let Err(cause) = tell(sink.as_mut()) else { return true };
            self.failure.get_or_insert(cause);
            false
        });
    }
}

impl fmt::Debug for DebugStream {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("DebugStream").field("prefix", &self.prefix).finish_non_exhaustive()
    }
}
