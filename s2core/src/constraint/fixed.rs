//! The frames coincide.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use s2math::Pose;
use s2math::lanes::Lanes;

pub(super) struct Fixed;

impl Fixed {
    pub fn pose(_: [f64; 4]) -> Pose {
        Pose::IDENTITY
    }
}

impl Constraint for Fixed {
    const LOCKS: usize = 6;
    const COORDINATES: &'static [Coordinate] = &[];

    #[inline(always)]
    fn locks<V: Lanes>(ends: &Ends<V>, rows: &mut [Row<V>; MAX_LOCKS]) {
        [rows[0], rows[1], rows[2]] = ends.align();
        [rows[3], rows[4], rows[5]] = ends.meet();
    }

    #[inline(always)]
    fn coordinate<V: Lanes>(_: &Ends<V>, _: usize) -> Row<V> {
        unreachable!("a fixed joint has no coordinate")
    }
}
