//! Reads a recording, frame by frame.

use super::envelope::{self, CHUNK_HEAD, Chunk, Start};
use super::format::{Part, Preface, VERSION};
use super::recorder::UNNAMED;
use super::world::{World, Worlds};
use crate::{Entry, Error, Result};
use s2api::Pose;
use s2api::glam::DVec3;
use std::fmt;
use std::fs::File;
use std::io::{BufReader, Read};
use std::path::{Path, PathBuf};

/// Reads what a [`Recorder`](crate::Recorder) of this or any earlier release wrote, one frame at a
/// time.
///
/// ```
/// use s2debug::{Recorder, Recording};
///
/// let mut recorder = Recorder::new(Vec::new(), "Nothing")?;
/// recorder.record(&s2api::Universe::new())?;
/// let bytes = recorder.finish()?;
///
/// let mut recording = Recording::new(bytes.as_slice())?;
/// while let Some(frame) = recording.next_frame()? {
///     for part in frame.parts() {
///         println!("{} s: {} at {}", frame.time(), part.object_name(), part.pose().position);
///     }
/// }
/// assert!(!recording.is_cut_short());
/// # Ok::<(), s2debug::Error>(())
/// ```
pub struct Recording<R = BufReader<File>> {
    input: R,
    path: PathBuf,
    title: String,
    worlds: Worlds,
    chunk: Vec<u8>,
    offset: u64,
    frames: u64,
    progress: Progress,
}

#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Reading,
    Whole,
    Cut,
    Failed,
}

impl Recording {
    /// Opens a file, which may still be being written.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        match File::open(&path) {
            Ok(file) => Self::start(BufReader::new(file), path),
            Err(cause) => Err(Error::Read { path, cause }),
        }
    }
}

impl<R: Read> Recording<R> {
    /// Reads from `input`, which should be buffered.
    pub fn new(input: R) -> Result<Self> {
        Self::start(input, UNNAMED.into())
    }

    fn start(mut input: R, path: PathBuf) -> Result<Self> {
        match envelope::read_start(&mut input) {
            Err(cause) => return Err(Error::Read { path, cause }),
            Ok(Start::Foreign(cause)) => return Err(Error::NotARecording { path, cause }),
            Ok(Start::Version(1..=VERSION)) => {}
            Ok(Start::Version(version)) => {
                return Err(Error::Version { path, version, newest: VERSION });
            }
        }
        let (title, worlds, chunk) = Default::default();
        let progress = Progress::Reading;
        let mut it = Self { input, path, title, worlds, chunk, offset: 12, frames: 0, progress };
        if it.read_chunk()? {
            let preface = postcard::from_bytes::<Preface>(&it.chunk);
            it.title = preface.map_err(|_| it.damage("its preface is unreadable"))?.title;
            it.offset += (CHUNK_HEAD + it.chunk.len()) as u64;
        }
        Ok(it)
    }

    /// As the recorder was given it.
    pub fn title(&self) -> &str {
        &self.title
    }

    /// The next whole frame, or `None` after the last, and after an error.
    pub fn next_frame(&mut self) -> Result<Option<Frame<'_>>> {
        if self.progress != Progress::Reading || !self.read_chunk()? {
            return Ok(None);
        }
        let (offset, frames) = (self.offset, self.frames);
        match self.worlds.apply(&self.chunk) {
            Ok(world) => {
                self.offset += (CHUNK_HEAD + self.chunk.len()) as u64;
                self.frames += 1;
                Ok(Some(Frame { world }))
            }
            Err(cause) => {
                self.progress = Progress::Failed;
                Err(Error::Damaged { path: self.path.clone(), offset, frames, cause })
            }
        }
    }

    /// How many frames have been read.
    pub fn frames_read(&self) -> u64 {
        self.frames
    }

    /// Whether the frames have run out without the mark that ends a recording: the program
    /// crashed or still runs, or the file has lost its end. All that was read is sound.
    pub fn is_cut_short(&self) -> bool {
        self.progress == Progress::Cut
    }

    /// Whether there was another chunk with contents.
    fn read_chunk(&mut self) -> Result<bool> {
        self.progress = Progress::Failed;
        let unreadable = |cause| Error::Read { path: self.path.clone(), cause };
        let chunk = envelope::read_chunk(&mut self.input, &mut self.chunk).map_err(unreadable)?;
        self.progress = match chunk {
            Chunk::Whole if self.chunk.is_empty() => {
                let mut rest = self.input.by_ref().take(1);
                if rest.read_to_end(&mut self.chunk).map_err(unreadable)? > 0 {
                    return Err(self.damage("something follows its end"));
                }
                Progress::Whole
            }
            Chunk::Whole => Progress::Reading,
            Chunk::Cut => Progress::Cut,
            Chunk::Damaged(cause) => return Err(self.damage(cause)),
        };
        Ok(self.progress == Progress::Reading)
    }

    fn damage(&self, cause: &'static str) -> Error {
        Error::Damaged { path: self.path.clone(), offset: self.offset, frames: self.frames, cause }
    }
}

impl<R> fmt::Debug for Recording<R> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Recording");
        fields.field("path", &self.path).field("frames_read", &self.frames).finish_non_exhaustive()
    }
}

/// One Universe at one moment of a [`Recording`].
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    pub(crate) world: &'a World,
}

impl<'a> Frame<'a> {
    /// The name under which the Universe was recorded, which may be empty.
    pub fn universe(&self) -> &'a str {
        &self.world.head.universe
    }

    /// How many steps it had taken.
    pub fn step(&self) -> u64 {
        self.world.head.step
    }

    /// Its time, in seconds.
    pub fn time(&self) -> f64 {
        self.world.head.time
    }

    /// All its parts, those of disabled Objects too.
    pub fn parts(&self) -> impl Iterator<Item = RecordedPart<'a>> + use<'a> {
        let world = self.world;
        world.parts.iter().map(move |(&slot, part)| RecordedPart { world, slot, part })
    }

    /// What streams sent since the frame before.
    pub fn entries(&self) -> &'a [Entry] {
        &self.world.entries
    }
}

impl fmt::Debug for Frame<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Frame");
        fields.field("universe", &self.universe()).field("step", &self.step());
        fields.finish_non_exhaustive()
    }
}

/// A part in a [`Frame`].
#[derive(Clone, Copy)]
pub struct RecordedPart<'a> {
    world: &'a World,
    slot: u32,
    part: &'a Part,
}

impl<'a> RecordedPart<'a> {
    /// Its name.
    pub fn name(&self) -> &'a str {
        &self.part.name
    }

    /// The name of its Object, which may be empty.
    pub fn object_name(&self) -> &'a str {
        self.world.object_of(self.slot).map_or("", |object| &object.name)
    }

    /// The pose of its frame in the world.
    pub fn pose(&self) -> Pose {
        self.world.pose(self.slot).unwrap_or(Pose::IDENTITY)
    }

    /// The velocity of its frame's origin, in m/s along world axes, if that was recorded.
    pub fn velocity(&self) -> Option<DVec3> {
        self.world.velocities(self.slot).map(|[linear, _]| linear)
    }

    /// Its angular velocity, in rad/s about world axes, if that was recorded.
    pub fn angular_velocity(&self) -> Option<DVec3> {
        self.world.velocities(self.slot).map(|[_, angular]| angular)
    }
}

impl fmt::Debug for RecordedPart<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("RecordedPart")
            .field(&self.object_name())
            .field(&self.name())
            .finish()
    }
}
