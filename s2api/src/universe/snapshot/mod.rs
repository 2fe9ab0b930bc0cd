//! Saving a Universe, and going back to it.

mod built_in;
mod code;
mod envelope;
mod file;
mod format;
mod partial;
mod system;
mod vet;

pub use code::UserCode;
pub use partial::PartialSnapshot;

use crate::error::guarded;
use crate::{Result, Universe};
use s2utils::Pool;

/// A whole Universe at one moment, for rollback or [for a file](Self::write).
///
/// It has its own copy of each force field and controller. Geometry, custom Constraints,
/// level-of-detail rules and drive laws never change, and are only referred to.
///
/// ```
/// # use s2api::prelude::*;
/// # fn main() -> s2api::Result<()> {
/// let mut universe = Universe::new();
/// universe.add(Object::dynamic(Shape::sphere(0.5)))?;
/// let snapshot = universe.save()?;
/// universe.step_n(10)?;
/// let hash = universe.state_hash();
///
/// universe.restore(&snapshot)?;
/// universe.step_n(10)?;
/// assert_eq!(universe.state_hash(), hash);
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Debug)]
pub struct Snapshot {
    universe: Box<Universe>,
    is_exact: bool,
}

/// That of an empty Universe, to [save into](Universe::save_into).
impl Default for Snapshot {
    fn default() -> Self {
        Self::of(Universe::new(), true)
    }
}

impl Snapshot {
    fn of(mut universe: Universe, is_exact: bool) -> Self {
        // So that it keeps no threads alive.
        universe.core.set_pool(Pool::new(1));
        Self { universe: Box::new(universe), is_exact }
    }

    /// The [time](Universe::time) at which it was taken, in seconds.
    pub fn time(&self) -> f64 {
        self.universe.time()
    }

    /// The number of [steps](Universe::steps) before it was taken.
    pub fn steps(&self) -> u64 {
        self.universe.steps()
    }

    /// Whether it goes on with the same bits as the Universe that was saved. One doesn't if its
    /// file had no solver caches for this release.
    pub fn is_exact(&self) -> bool {
        self.is_exact
    }
}

/// Snapshots.
impl Universe {
    /// A snapshot of all of it.
    ///
    /// # Errors
    /// If the `clone` of a force field or a controller panics.
    pub fn save(&self) -> Result<Snapshot> {
        let mut snapshot = Snapshot::default();
        self.save_into(&mut snapshot).map(|()| snapshot)
    }

    /// The same, in the memory of an earlier snapshot of any Universe, which it replaces.
    pub fn save_into(&self, snapshot: &mut Snapshot) -> Result<()> {
        snapshot.universe.imitate(self)?;
        snapshot.is_exact = true;
        Ok(())
    }

    /// Becomes the Universe that was saved, whichever that was, and keeps only its own threads.
    /// Reads and queries give what they gave then, and the same calls give the same bits again.
    ///
    /// The handles of that moment work. Later ones are stale, until the calls that gave them are
    /// made again and give them again. So drop those: other calls may give them to other things.
    ///
    /// # Errors
    /// As [`save`](Self::save).
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        self.imitate(&snapshot.universe)
    }

    fn imitate(&mut self, source: &Self) -> Result<()> {
        let Self {
            core,
            lineage,
            systems,
            frames,
            up,
            has_bounce_threshold,
            detail,
            extensions,
            faults,
        } = source;
        // First, as it alone can fail.
        self.extensions = guarded(|| Ok(extensions.clone()))?;
        let pool = self.core.sim().pool().clone();
        self.core.clone_from(core);
        self.core.set_pool(pool);
        if self.systems != *systems {
            self.systems.clone_from(systems);
        }
        self.frames.clone_from(frames);
        self.detail.clone_from(detail);
        self.faults.clone_from(faults);
        (self.lineage, self.up, self.has_bounce_threshold) = (*lineage, *up, *has_bounce_threshold);
        Ok(())
    }
}
