//! Shows what a Saphyre2 simulation did.
//!
//! | Type | Job |
//! | --- | --- |
//! | [`Recorder`], [`Recording`] | Write a run to a file as it goes, and read it back |
//! | [`diff`] | Finds where two recordings first differ |
//! | [`Replay`] | Makes a page that plays a run back in a browser, with a debugger |
//! | [`DebugStream`] | Sends values to text, JSON Lines, a recording or your own [`Sink`] |
//! | [`DebugRenderer`] | Draws a Universe on your own [`Canvas`], or as an [`Svg`] |
//! | [`Debuggable`] | Lets a type of your own be streamed and drawn |
//! | [`CsvWriter`] | Writes the pose and velocity of every part |
//! | [`Profiler`], [`write_dot`] | Time the processing blocks of the step, and show their order |
//! | [`OutputFile`] | Replaces a file only once the new one is whole |
//!
//! ```
//! use s2api::prelude::*;
//!
//! let mut universe = Universe::new();
//! universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
//! universe.add(Object::dynamic(Shape::cube(1.0)).at([0.0, 5.0, 0.0]))?;
//!
//! let mut replay = s2debug::Replay::new("A falling box");
//! for _ in 0..120 {
//!     universe.step()?;
//!     replay.record(&universe)?;
//! }
//! # let path = std::env::temp_dir().join(format!("s2debug-doc-{}.html", std::process::id()));
//! replay.save(&path)?;
//! # std::fs::remove_file(path)?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The default feature `cli` builds the `s2` command. An application can turn it off.

mod csv;
mod dot;
mod error;
mod gauge;
mod output;
mod profiler;
mod recording;
mod render;
mod replay;
mod stream;
mod text;

pub use csv::CsvWriter;
pub use dot::write_dot;
pub use error::{Error, Result};
pub use output::OutputFile;
pub use profiler::{BlockTime, Profiler};
pub use recording::{Detail, Difference, Frame, RecordedPart, Recorder, Recording, diff};
pub use render::{Canvas, Color, ColorBy, DebugRenderer, Drawing, Overlay, Svg};
pub use replay::Replay;
pub use stream::{DebugStream, Debuggable, Entry, JsonLinesSink, Sink, TextSink, Value};
