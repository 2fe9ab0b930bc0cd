//! Reading what only some Constraints have.

use super::Cursor;
use crate::{ConstraintRef, JointKind, PartRef};
use s2math::Pose;

/// One condition that a gear, a rack, a coupling or a custom Constraint holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// Its value now. That of a gear or a rack is how far its second coordinate is ahead.
    pub error: f64,
    /// The generalised force with which it drives that value up, as a mean over the last step. A
    /// coupling puts this times its factor on each coordinate.
    pub effort: f64,
}

impl<'a> ConstraintRef<'a> {
    /// The condition of a gear, a rack or a coupling, or those of a custom Constraint in their
    /// order. Other kinds give none.
    pub fn conditions(&self) -> impl ExactSizeIterator<Item = Condition> + use<'a> {
        use JointKind::{Coupling, Custom, Gear, RackAndPinion};
        let (core, key) = (&self.universe.core, self.key);
        let (law, rows) = (&core.joints()[key].law, core.joint_rows(key));
        let has_any = matches!(self.kind(), Gear | RackAndPinion | Coupling | Custom);
        let count = if has_any { law.locks() + law.coordinates().len() } else { 0 };
        (0..count).map(move |row| Condition {
            error: rows.value(row),
            effort: match row.checked_sub(law.locks()) {
                Some(inequality) => core.joint_coordinate(key, inequality).limit_effort,
                None => core.joint_lock_effort(key, row),
            },
        })
    }

    /// All its ends, each as its part or none for the world, and its frame in the world. A pulley
    /// has its two pulleys after the ends of its rope.
    pub fn ends(&self) -> impl ExactSizeIterator<Item = (Option<PartRef<'a>>, Pose)> + use<'a> {
        let universe = self.universe;
        universe.core.joints()[self.key].sites.iter().map(move |site| {
            (site.part.map(|part| Cursor::at(universe, part)), universe.core.site_state(site).pose)
        })
    }
}
