//! Snapshots of chosen Objects.

use crate::error::mismatch;
use crate::handle::Lineage;
use crate::{ObjectHandle, Result, Universe};
use s2core::universe::Keepsake;
use std::fmt;

/// The state of some Objects, from [`Universe::save_objects`].
#[derive(Clone)]
pub struct PartialSnapshot {
    lineage: Lineage,
    keepsakes: Vec<Keepsake>,
}

impl PartialSnapshot {
    /// The Objects, each once.
    pub fn objects(&self) -> impl ExactSizeIterator<Item = ObjectHandle> {
        self.keepsakes.iter().map(|it| ObjectHandle { lineage: self.lineage, key: it.object })
    }
}

impl fmt::Debug for PartialSnapshot {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("PartialSnapshot");
        fields.field("objects", &self.keepsakes.len()).finish_non_exhaustive()
    }
}

/// Snapshots of chosen Objects.
impl Universe {
    /// Saves some Objects alone, so that going back needn't undo the rest, such as streamed terrain.
    ///
    /// It keeps the pose and velocity of each part; the Object's Model, System and other settings;
    /// its controls, prescriptions and waiting forces; and for its joints and the Constraints on it,
    /// their settings, their whole turns, and whether they hold.
    pub fn save_objects(
        &self,
        objects: impl IntoIterator<Item = ObjectHandle>,
    ) -> Result<PartialSnapshot> {
        let keys = self.distinct_keys(objects)?;
        let keepsakes = keys.into_iter().map(|object| self.core.keepsake(object)).collect();
        Ok(PartialSnapshot { lineage: self.lineage, keepsakes })
    }

    /// Gives those Objects that state again, and wakes them. All else stays as it is now: the time,
    /// other Objects, shapes and masses, and which Constraints there are.
    ///
    /// They start from the contact and joint forces that they had, and go on closely as they did,
    /// but not bit for bit.
    ///
    /// # Errors
    /// If one has since been removed, merged or split, has gained or lost a segment on a reel, or
    /// can no longer have the Model that it had.
    pub fn restore_objects(&mut self, snapshot: &PartialSnapshot) -> Result<()> {
        for (object, keepsake) in snapshot.objects().zip(&snapshot.keepsakes) {
            let key = self.get(object)?.key;
            if !self.core.has_same_parts(keepsake) {
                return Err(self.blame(
                    key,
                    mismatch("it was saved before a merge, a split or a reel changed its parts"),
                ));
            }
            self.core.check_keepsake(keepsake).map_err(|fault| self.unbuildable(key, fault))?;
        }
        self.core.put_back(&snapshot.keepsakes);
        Ok(())
    }
}
