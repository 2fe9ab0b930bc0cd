//! Recordings: `format.rs` says what is in one, and `envelope.rs` how that lies in a file.
//!
//! A [`Recorder`] captures what has changed in a Universe as a frame of bytes. A [`Recording`]
//! applies such frames to a `World`, which is all that `diff` and the page ever see.

mod capture;
mod diff;
mod encoder;
mod envelope;
pub(crate) mod format;
mod inbox;
mod notes;
mod predecessor;
mod reader;
mod recorder;
mod rows;
pub(crate) mod world;

pub use diff::{Difference, diff};
pub(crate) use encoder::Encoder;
pub use reader::{Frame, RecordedPart, Recording};
pub use recorder::{Detail, Recorder};
