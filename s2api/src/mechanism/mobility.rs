//! Degrees of freedom that Constraints leave.

use crate::limits::{MAX_MOBILITY_BODIES, MAX_MOBILITY_ROWS};
use crate::{ObjectHandle, Result, Universe, check};
use s2core::universe::Oversize;

/// Degrees of freedom by rank.
impl Universe {
    /// In how many independent ways some Objects can start to move from their present poses, while
    /// all others stand still: six for each moving body, less the rank of the rows of their locked
    /// axes, joints, Constraints and exact prescriptions. Rows that repeat others count once, as in a
    /// planar loop.
    ///
    /// Contacts, soft Constraints, drives and limits that leave any room take nothing away. In a
    /// singular pose, such as a four-bar's with all bars in line, the answer is higher than nearby.
    ///
    /// # Errors
    /// [`TooLarge`](crate::ErrorKind::TooLarge) past [`MAX_MOBILITY_BODIES`] or
    /// [`MAX_MOBILITY_ROWS`], as the time goes with the cube of the size.
    pub fn mobility(&self, objects: impl IntoIterator<Item = ObjectHandle>) -> Result<usize> {
        let keys = self.distinct_keys(objects)?;
        self.core.mobility(&keys).or_else(|oversize| {
            let (what, count, limit) = match oversize {
                Oversize::Bodies(count) => ("moving bodies", count, MAX_MOBILITY_BODIES),
                Oversize::Rows(count) => ("rows of Constraints", count, MAX_MOBILITY_ROWS),
            };
            check::count(what, count, limit).map(|()| count)
        })
    }
}
