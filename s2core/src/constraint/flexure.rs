//! The frames coincide, but for what a deformable Model lets them give.

use super::fixed::Fixed;
use super::{Constraint, Ends, Law, MAX_LOCKS, Relation, Row, Rows};
use crate::tree::Element;
use s2math::Pose;

/// What holds a deformable part's skin on its frame. It has the rows of a fixed joint, which are
/// to be soft: their values are the coordinates of the deformation.
#[derive(Debug)]
pub struct Flexure;

impl Relation for Flexure {
    fn name(&self) -> &'static str {
        "flexure"
    }

    fn locks(&self) -> usize {
        Fixed::LOCKS
    }

    fn write(&self, ends: &[Pose], _: &mut [f64], rows: &mut Rows) {
        let mut locks = [Row::default(); MAX_LOCKS];
        Fixed::locks(&Ends::between(ends[0], ends[1]), &mut locks);
        for (index, lock) in locks.iter().enumerate() {
            rows.add(index, [0, 1], lock, 1.0);
        }
    }

    fn elements(&self) -> Option<&[Element]> {
        Some(&[])
    }
}

impl Law {
    /// Whether it is a [`Flexure`].
    pub fn is_flexure(&self) -> bool {
        self.relation::<Flexure>().is_some()
    }
}
