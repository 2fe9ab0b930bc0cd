//! The origins meet, and the frames turn about their common X axis.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use glam::DVec3;
use s2math::lanes::Lanes;
use s2math::{Pose, rotation::about};

pub(super) struct Hinge;

impl Hinge {
    pub fn pose([angle, ..]: [f64; 4]) -> Pose {
        Pose::from_rotation(about(DVec3::X, angle))
    }
}

impl Constraint for Hinge {
    const LOCKS: usize = 5;
    const IS_PIVOT: bool = true;
    const COORDINATES: &'static [Coordinate] = &[Coordinate::winding("angle")];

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
