//! Reading and changing how a Constraint gives.

use crate::{ConstraintMut, ConstraintRef, Result, Softness};

impl ConstraintRef<'_> {
    /// How it gives.
    pub fn softness(&self) -> Softness {
        Softness::lift(self.universe.core.softness(self.key))
    }
}

impl ConstraintMut<'_> {
    /// Sets how it gives. [`Softness::new`] makes it rigid again.
    pub fn set_softness(&mut self, softness: Softness) -> Result<()> {
        let softness = softness.lower().map_err(|it| self.universe.blame_joint(self.key, it))?;
        self.universe.core.set_softness(self.key, softness);
        Ok(())
    }
}
