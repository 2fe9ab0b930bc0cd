//! Writes a recording as the run goes.

use super::Encoder;
use super::envelope::{self, CHUNK_HEAD, MOST_CHUNK_BYTES};
use super::format::{self, Preface};
use super::predecessor::Predecessor;
use crate::{DebugStream, Error, Result, Sink};
use s2api::Universe;
use std::fmt;
use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

/// What stands for the path of a reader or a writer.
pub(super) const UNNAMED: &str = "the recording";

/// What a recording can hold besides poses, shapes, joints and Connectors, which it always does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Detail {
    // The order is that of the format's bits.
    /// Of every part.
    Velocities,
    /// Each Object's Model and System, and changes to them; each part's mass, sleep and island.
    States,
    /// The coordinates, loads and errors of joints and Constraints.
    Joints,
    /// With their points and forces. In a pile, these take the most room.
    Contacts,
    /// Kinetic, of gravity, and of the joints' springs and the strain of deformables.
    Energy,
    /// The time in each processing block, once a stream [hears of it](DebugStream::time_blocks).
    Timings,
}

impl Detail {
    /// Every one.
    pub const ALL: &[Self] = &[
        Self::Velocities,
        Self::States,
        Self::Joints,
        Self::Contacts,
        Self::Energy,
        Self::Timings,
    ];

    pub(crate) fn bit(self) -> u32 {
        1 << self as u32
    }

    pub(crate) fn is_in(self, bits: u32) -> bool {
        bits & self.bit() != 0
    }
}

/// Writes a run to a file, frame by frame, for `s2 view`, `s2 diff` and [`Recording`](super::Recording).
///
/// ```no_run
/// # let mut universe = s2api::Universe::new();
/// let mut recorder = s2debug::Recorder::create("run.s2rec")?;
/// for _ in 0..600 {
///     universe.step()?;
///     recorder.record(&universe)?;
/// }
/// recorder.finish()?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// Poses, velocities and vertices are kept to the last bit, and only what has changed takes room.
/// Each frame is with the system by the time that [`record`](Self::record) returns, so a crash
/// loses none. The memory that it takes follows the Universe's size, and not the run's length.
///
/// Dropping it finishes the file too, but during a panic leaves it as cut short.
pub struct Recorder<W: Write = File> {
    outlet: Outlet<W>,
    encoder: Encoder,
}

struct Outlet<W> {
    /// `None` once finished, or after a failure.
    out: Option<W>,
    path: PathBuf,
    predecessor: Option<Predecessor>,
}

impl Recorder {
    /// Starts a recording at `path`. Its title is the file's name, without the extension.
    ///
    /// Any file that was there has `.replaced` added to its name until the recording ends, and
    /// comes back if a write fails.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::create_titled(path, &path.file_stem().unwrap_or_default().to_string_lossy())
    }

    /// The same, with a title for its page.
    pub fn create_titled(path: impl AsRef<Path>, title: &str) -> Result<Self> {
        let path = path.as_ref().to_owned();
        match Predecessor::make_way(&path) {
            Ok((file, predecessor)) => {
                Self::start(Outlet { out: Some(file), path, predecessor }, title)
            }
            Err(cause) => Err(Error::Write { path, cause }),
        }
    }
}

impl<W: Write> Recorder<W> {
    /// Starts a recording in `out`, which needs no buffer.
    pub fn new(out: W, title: &str) -> Result<Self> {
        Self::start(Outlet { out: Some(out), path: UNNAMED.into(), predecessor: None }, title)
    }

    fn start(mut outlet: Outlet<W>, title: &str) -> Result<Self> {
        outlet.attempt(envelope::write_start)?;
        let mut chunk = vec![0; CHUNK_HEAD];
        format::append(&mut chunk, &Preface { title: title.to_owned() });
        outlet.write(&mut chunk)?;
        Ok(Self { outlet, encoder: Encoder::new() })
    }

    /// Chooses what the next frames hold; by default, [everything](Detail::ALL). With `&[]` they
    /// have poses alone, which costs least.
    pub fn set_details(&mut self, details: &[Detail]) {
        self.encoder.set_details(details);
    }

    /// Adds the present moment as a frame. Call it after each step, or after every few.
    ///
    /// A frame can have 1 GiB. After a larger one, or a failed write, the recording ends as one
    /// that was cut short, and further calls are refused.
    pub fn record(&mut self, universe: &Universe) -> Result<()> {
        self.record_as("", universe)
    }

    /// The same for one of up to 4,096 Universes, which are told apart by these names.
    pub fn record_as(&mut self, name: &str, universe: &Universe) -> Result<()> {
        self.encoder.encode(name, universe)?;
        self.outlet.write(self.encoder.chunk())
    }

    /// A stream whose entries go into the next frame, up to 64 MiB of them. Each frame sets its
    /// time.
    pub fn stream(&self) -> &DebugStream {
        &self.encoder.stream
    }

    /// A sink that does the same for a stream of your own.
    pub fn sink(&self) -> impl Sink + use<W> {
        self.encoder.inbox.clone()
    }

    /// Marks the recording as whole, and gives back the writer.
    pub fn finish(mut self) -> Result<W> {
        self.end()
    }

    fn end(&mut self) -> Result<W> {
        if self.encoder.encode_leftovers() {
            self.outlet.write(self.encoder.chunk())?;
        }
        self.outlet.write(&mut [0; CHUNK_HEAD])?;
        self.outlet.take()
    }
}

impl<W: Write> Outlet<W> {
    fn write(&mut self, chunk: &mut [u8]) -> Result<()> {
        if chunk.len() - CHUNK_HEAD > MOST_CHUNK_BYTES {
            self.take()?;
            return Err(Error::TooLarge { what: "bytes in a frame", most: MOST_CHUNK_BYTES });
        }
        self.attempt(|out| envelope::write_chunk(out, chunk))
    }

    /// A frame builds on all before it, so nothing may follow one that is lost.
    fn attempt(&mut self, write: impl FnOnce(&mut W) -> io::Result<()>) -> Result<()> {
        let mut out = self.take()?;
        if let Err(cause) = write(&mut out) {
            drop(out);
            self.predecessor.take().into_iter().for_each(Predecessor::restore);
            return Err(Error::Write { path: self.path.clone(), cause });
        }
        self.out = Some(out);
        Ok(())
    }

    fn take(&mut self) -> Result<W> {
        let cause = || io::Error::other("an earlier frame was lost");
        self.out.take().ok_or_else(|| Error::Write { path: self.path.clone(), cause: cause() })
    }
}

impl<W: Write> Drop for Recorder<W> {
    fn drop(&mut self) {
        if self.outlet.out.is_some() && !std::thread::panicking() {
            // There is nobody to tell, and the file then reads as cut short.
            let _ = self.end();
        }
    }
}

impl<W: Write> fmt::Debug for Recorder<W> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Recorder").field("path", &self.outlet.path).finish_non_exhaustive()
    }
}
