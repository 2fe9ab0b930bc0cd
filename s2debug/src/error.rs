//! What can go wrong while recording, or in reading a recording.

use std::{io, path::PathBuf};

/// The result of a call that writes or reads a recording or a page.
pub type Result<T> = std::result::Result<T, Error>;

/// Why something could not be recorded, saved or read.
///
/// A `path` is as the caller named it. A reader or a writer that has none is `the recording`.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be written. A recording keeps its whole frames, and at any other path is
    /// whatever was there.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A recording could not be read.
    #[error("cannot read {}: {cause}", path.display())]
    #[non_exhaustive]
    Read {
        /// The file.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A file doesn't start as a recording does.
    #[error("{} is not a recording: {cause}", path.display())]
    #[non_exhaustive]
    NotARecording {
        /// The file.
        path: PathBuf,
        /// What it seems to be.
        cause: &'static str,
    },
    /// A recording is from a later release.
    #[error(
        "{} has version {version} of the format, and this release reads up to {newest}",
        path.display()
    )]
    #[non_exhaustive]
    Version {
        /// The file.
        path: PathBuf,
        /// Its version.
        version: u32,
        /// The latest that can be read.
        newest: u32,
    },
    /// A recording's bytes have changed since they were written. The frames before are sound.
    #[error("{} is damaged at byte {offset}, after {frames} whole frames: {cause}", path.display())]
    #[non_exhaustive]
    Damaged {
        /// The file.
        path: PathBuf,
        /// Where the damaged frame starts.
        offset: u64,
        /// How many came before it.
        frames: u64,
        /// What is wrong with it.
        cause: &'static str,
    },
    /// Something is beyond what a recording can hold.
    #[error("a recording holds at most {most} {what}")]
    #[non_exhaustive]
    TooLarge {
        /// What is counted.
        what: &'static str,
        /// The limit.
        most: usize,
    },
    /// A replay has as much motion as a browser can load. It keeps its earlier frames.
    #[error("the replay is full after {frames} frames: record fewer steps")]
    #[non_exhaustive]
    ReplayFull {
        /// How many frames it holds.
        frames: usize,
    },
    /// The process has a global `tracing` subscriber already.
    #[error("a tracing subscriber is installed already: add the stream to it as a layer")]
    SubscriberTaken,
}
