//! Records a Universe for the replay page.

mod bits;
mod bones;
mod figures;
mod guides;
mod motion;
mod page;
mod parts;
mod roster;
mod scene;

use crate::{Error, OutputFile, Result};
use bones::Bones;
use guides::Guides;
use parts::Parts;
use s2api::Universe;
use scene::{Scene, Up};
use std::fmt;
use std::io::{self, Write};
use std::path::Path;

/// With base64's extra third, this stays under the longest string that browsers allow, 512 MiB.
const MOST_BYTES: usize = 300_000_000;
/// Roughly what a time, a track, a shape or a bone takes in the page.
const BYTES_PER_TIME: usize = 20;
const BYTES_PER_ITEM: usize = 200;

/// The frames of a run, to be written as one HTML page that plays them, offline, in 3D.
///
/// Objects, shapes and joints may come, go and change between frames. Disabled Objects are hidden.
/// A part is drawn within a thousandth of its radius, and within half a millimetre, of where it
/// was, however far that is from the origin. Only parts that moved take room in a frame.
///
/// The camera follows the first part that carries an [observer](Universe::add_observer), if any does.
#[derive(Clone)]
pub struct Replay {
    scene: Scene,
    parts: Parts,
    bones: Bones,
    guides: Guides,
}

impl Replay {
    /// A replay with no frames, whose page will bear `title`.
    pub fn new(title: impl Into<String>) -> Self {
        let scene = Scene { title: title.into(), ..Scene::default() };
        Self { scene, parts: Parts::default(), bones: Bones::default(), guides: Guides::default() }
    }

    /// Adds the present moment as a frame. Call it after each step, or after every few.
    ///
    /// It refuses with [`Error::ReplayFull`] once the replay holds about 300 MB.
    pub fn record(&mut self, universe: &Universe) -> Result<()> {
        if self.approximate_bytes() > MOST_BYTES {
            return Err(Error::ReplayFull { frames: self.frames() });
        }
        let up = universe.up().abs();
        self.scene.up = if up.z > up.y { Up::Z } else { Up::Y };
        self.parts.record(universe, &mut self.scene);
        self.bones.record(universe, &self.parts, &mut self.scene);
        self.guides.record(universe, &mut self.parts, &mut self.scene);
        if self.scene.followed.is_none() {
            let carrier = universe.observers().find_map(|observer| observer.part());
            self.scene.followed = carrier.and_then(|part| self.parts.track(part.handle()));
        }
        self.scene.times.push(universe.time());
        Ok(())
    }

    /// How many frames have been recorded.
    pub fn frames(&self) -> usize {
        self.scene.frame()
    }

    /// Writes the page to `out`, which should be buffered. Recording can go on afterwards.
    pub fn write_html(&self, mut out: impl Write) -> io::Result<()> {
        page::write(&self.scene, &self.parts.motion.bits, &mut out)
    }

    /// Writes the page to a file. If that fails, whatever was at `path` is still there.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        OutputFile::create(path)?.commit_with(|file| self.write_html(file))
    }

    fn approximate_bytes(&self) -> usize {
        let Scene { times, tracks, shapes, bones, .. } = &self.scene;
        self.parts.motion.bits.byte_count()
            + self.parts.figures.approximate_bytes()
            + BYTES_PER_TIME * times.len()
            + BYTES_PER_ITEM * (tracks.len() + shapes.len() + bones.len())
    }
}

impl fmt::Debug for Replay {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Replay");
        fields.field("title", &self.scene.title).field("frames", &self.frames());
        fields.finish_non_exhaustive()
    }
}
