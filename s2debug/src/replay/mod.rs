//! Makes the page, from the frames of a recording.
//!
//! A `Run` turns one Universe's frames into what `page/src` reads: a `Scene`, which is JSON; the
//! motion of parts and of vertices, as bits; and layers of details, which are thinned to fit.

mod bits;
mod bones;
mod channels;
mod details;
mod figures;
mod layer;
mod links;
mod motion;
mod page;
mod parts;
mod rides;
mod roster;
mod run;
mod scene;
mod skin;

use crate::recording::Encoder;
use crate::recording::world::{World, Worlds};
use crate::{DebugStream, Detail, Error, Frame, OutputFile, Result, Sink};
use run::Run;
use s2api::Universe;
use std::collections::BTreeMap;
use std::fmt;
use std::io::{self, Write};
use std::path::Path;

/// With base64's extra third, this stays under the longest string that browsers allow, 512 MiB.
const MOST_BYTES: usize = 300_000_000;

/// The frames of a run, to be written as one HTML page that plays them, offline, in 3D, and lets
/// you look into them.
///
/// Frames come from a Universe, or from a [`Recording`](crate::Recording). Objects, shapes and joints
/// may come, go and change between them. A part is drawn within a thousandth of its radius, and
/// within half a millimetre, of where it was, however far that is from the origin.
///
/// Every frame has its poses. Where contacts and other details would not [fit](Self::set_detail_bytes),
/// the bulkiest are kept for every second frame, or every fourth, and the page says so.
pub struct Replay {
    encoder: Encoder,
    worlds: Worlds,
    book: Book,
}

/// What goes in the page.
#[derive(Default)]
struct Book {
    title: String,
    notice: String,
    detail_bytes: Option<usize>,
    runs: Vec<Run>,
    places: BTreeMap<String, usize>,
    frames: usize,
    /// Sums over the runs.
    bytes: usize,
    numbers: usize,
}

impl Replay {
    /// A replay with no frames, whose page will bear `title`.
    pub fn new(title: impl Into<String>) -> Self {
        let book = Book { title: title.into(), ..Book::default() };
        Self { encoder: Encoder::new(), worlds: Worlds::default(), book }
    }

    /// Adds the present moment as a frame. Call it after each step, or after every few.
    ///
    /// It refuses with [`Error::ReplayFull`] once the replay holds about 300 MB.
    pub fn record(&mut self, universe: &Universe) -> Result<()> {
        self.record_as("", universe)
    }

    /// The same for one of up to 4,096 Universes, which the page lists by these names.
    pub fn record_as(&mut self, name: &str, universe: &Universe) -> Result<()> {
        self.book.check_room()?;
        self.encoder.encode(name, universe)?;
        let frames = self.book.frames as u64;
        let damage = |cause| Error::Damaged { path: "the replay".into(), offset: 0, frames, cause };
        self.book.add(self.worlds.apply(self.encoder.frame()).map_err(damage)?);
        Ok(())
    }

    /// Adds a frame of a recording. Any may be left out.
    pub fn add(&mut self, frame: Frame) -> Result<()> {
        self.book.check_room()?;
        self.book.add(frame.world);
        Ok(())
    }

    /// Chooses what [`record`](Self::record) looks at; by default, [everything](Detail::ALL).
    pub fn set_details(&mut self, details: &[Detail]) {
        self.encoder.set_details(details);
    }

    /// Sets how much of the page velocities, contacts, joints and channels may take, up to 300 MB.
    /// Call it before adding frames.
    ///
    /// By default they fill the page up to 5 MB, or take as much as the poses if those leave no room.
    pub fn set_detail_bytes(&mut self, bytes: usize) {
        self.book.detail_bytes = Some(bytes.min(MOST_BYTES));
    }

    /// Has the page show a line under its title, such as a warning.
    pub fn set_notice(&mut self, text: impl Into<String>) {
        self.book.notice = text.into();
    }

    /// A stream whose entries go into the next frame that is [recorded](Self::record). The page
    /// plots their numbers, and shows their drawings.
    pub fn stream(&self) -> &DebugStream {
        &self.encoder.stream
    }

    /// A sink that does the same for a stream of your own.
    pub fn sink(&self) -> impl Sink + use<> {
        self.encoder.inbox.clone()
    }

    /// How many frames it has, of all Universes.
    pub fn frames(&self) -> usize {
        self.book.frames
    }

    /// Writes the page to `out`, which should be buffered. Recording can go on afterwards.
    pub fn write_html(&self, mut out: impl Write) -> io::Result<()> {
        page::write(&self.book, &mut out)
    }

    /// Writes the page to a file. If that fails, whatever was at `path` is still there.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        OutputFile::create(path)?.commit_with(|file| self.write_html(file))
    }
}

impl Book {
    fn check_room(&self) -> Result<()> {
        if self.bytes > MOST_BYTES {
            Err(Error::ReplayFull { frames: self.frames })
        } else {
            Ok(())
        }
    }

    fn add(&mut self, world: &World) {
        let place = *self.places.entry(world.head.universe.clone()).or_insert(self.runs.len());
        if place == self.runs.len() {
            self.runs.push(Run::default());
        }
        let run = &mut self.runs[place];
        let before = (run.approximate_bytes(), run.numbers());
        run.add(world);
        self.bytes = self.bytes + run.approximate_bytes() - before.0;
        self.numbers = self.numbers + run.numbers() - before.1;
        self.frames += 1;

        // A number takes about a byte of the page or more, so there is no use in holding more.
        let most = self.detail_bytes.unwrap_or(self.bytes.max(page::USUAL_BYTES));
        while self.numbers > most {
            let layers = self.runs.iter_mut().flat_map(|run| &mut run.layers);
            let Some(layer) = layers.filter(|it| it.can_thin()).max_by_key(|it| it.numbers())
            else {
                break;
            };
            self.numbers -= layer.numbers();
            layer.thin();
            self.numbers += layer.numbers();
        }
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Replay");
        fields.field("title", &self.book.title).field("frames", &self.frames());
        fields.finish_non_exhaustive()
    }
}
