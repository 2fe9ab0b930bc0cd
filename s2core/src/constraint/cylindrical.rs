//! The X axes lie on one line, along which B slides and about which it turns.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use glam::DVec3;
use s2math::lanes::Lanes;
use s2math::{Pose, rotation::about};

pub(super) struct Cylindrical;

impl Cylindrical {
    pub fn pose([offset, angle, ..]: [f64; 4]) -> Pose {
        Pose::new(DVec3::X * offset, about(DVec3::X, angle))
    }
}

impl Constraint for Cylindrical {
    const LOCKS: usize = 4;
    const COORDINATES: &'static [Coordinate] =
        &[Coordinate::length("offset"), Coordinate::winding("angle")];

    #[inline(always)]
    fn locks<V: Lanes>(ends: &Ends<V>, rows: &mut [Row<V>; MAX_LOCKS]) {
        let [_, y, z] = ends.axes();
        [rows[0], rows[1]] = ends.align_x();
        [rows[2], rows[3]] = [ends.gap_along_axis(y), ends.gap_along_axis(z)];
    }

    #[inline(always)]
    fn coordinate<V: Lanes>(ends: &Ends<V>, index: usize) -> Row<V> {
        if index == 0 { ends.gap_along_axis(ends.axes()[0]) } else { ends.twist() }
    }
}
