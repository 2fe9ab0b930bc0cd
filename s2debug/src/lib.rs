//! Shows what a Saphyre2 simulation did.
//!
//! - [`Replay`] records a Universe, and writes a page that plays it back in a browser.
//! - [`CsvWriter`] writes the pose and velocity of every part.
//! - [`Profiler`] times the processing blocks of the step.
//! - [`write_dot`] describes how those blocks depend on one another.
//! - [`OutputFile`] takes any of these, and replaces a file only once the new one is whole.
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
mod output;
mod profiler;
mod replay;

pub use csv::CsvWriter;
pub use dot::write_dot;
pub use error::{Error, Result};
pub use output::OutputFile;
pub use profiler::{BlockTime, Profiler};
pub use replay::Replay;
