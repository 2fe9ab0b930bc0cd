//! What a Constraint is given once it has been added.

use crate::error::label;
use crate::{Constraint, Error, Result, Universe};
use s2core::sim::Softness;
use s2utils::Key;

/// A Constraint's softness, checked.
pub(crate) struct Conduct {
    softness: Option<Softness>,
}

impl Constraint {
    pub(crate) fn lower_conduct(&self) -> Result<Conduct> {
        let place = |error: Error| error.within(label("Constraint", self.settings.name.as_deref()));
        Ok(Conduct { softness: self.settings.softness.lower().map_err(place)? })
    }
}

impl Conduct {
    pub(crate) fn give_to(self, constraint: Key, universe: &mut Universe) {
        universe.core.set_softness(constraint, self.softness);
    }
}
