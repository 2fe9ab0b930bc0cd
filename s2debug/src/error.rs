//! What can go wrong while recording.

use std::{io, path::PathBuf};

/// The result of a recording call.
pub type Result<T> = std::result::Result<T, Error>;

/// Why something could not be recorded or saved.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be written. Whatever was at the path is still there.
    #[error("cannot write {}: {cause}", path.display())]
    #[non_exhaustive]
    Write {
        /// The file, as the caller named it.
        path: PathBuf,
        /// What the system said.
        cause: io::Error,
    },
    /// A replay has as much motion as a browser can load. It keeps its earlier frames.
    #[error("the replay is full after {frames} frames: record fewer steps")]
    #[non_exhaustive]
    ReplayFull {
        /// How many frames it holds.
        frames: usize,
    },
}
