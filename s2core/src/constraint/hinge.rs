//! The origins meet, and the frames turn about their common X axis.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use s2math::lanes::Lanes;

pub(super) struct Hinge;

impl Constraint for Hinge {
    const LOCKS: usize = 5;
    const COORDINATES: &'static [Coordinate] =
        &[Coordinate { winds: true, ..Coordinate::angle("angle") }];

    #[inline(always)]
    fn locks<V: Lanes>(ends: &Ends<V>, rows: &mut [Row<V>; MAX_LOCKS]) {
        [rows[0], rows[1], rows[2]] = ends.meet();
        [rows[3], rows[4]] = ends.align_x();
    }

    #[inline(always)]
    fn coordinate<V: Lanes>(ends: &Ends<V>, _: usize) -> Row<V> {
        ends.twist()
    }
}
