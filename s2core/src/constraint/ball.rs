//! The origins meet, and the frames turn freely.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use s2math::lanes::Lanes;

pub(super) struct Ball;

impl Constraint for Ball {
    const LOCKS: usize = 3;
    /// `swing` is the length of (`swing_y`, `swing_z`): a limit on it is a cone.
    const COORDINATES: &'static [Coordinate] = &[
        Coordinate::angle("twist"),
        Coordinate::angle("swing_y"),
        Coordinate::angle("swing_z"),
        Coordinate::angle("swing"),
    ];

    #[inline(always)]
    fn locks<V: Lanes>(ends: &Ends<V>, rows: &mut [Row<V>; MAX_LOCKS]) {
        [rows[0], rows[1], rows[2]] = ends.meet();
    }

    #[inline(always)]
    fn coordinate<V: Lanes>(ends: &Ends<V>, index: usize) -> Row<V> {
        if index == 0 { ends.twist() } else { ends.swings()[index - 1] }
    }
}
