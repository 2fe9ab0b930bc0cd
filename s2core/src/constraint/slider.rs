//! The axes agree, and B's origin slides along A's X axis.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use glam::DVec3;
use s2math::Pose;
use s2math::lanes::Lanes;

pub(super) struct Slider;

impl Slider {
    pub fn pose([offset, ..]: [f64; 4]) -> Pose {
        Pose::from_position(DVec3::X * offset)
    }
}

impl Constraint for Slider {
    const LOCKS: usize = 5;
    const COORDINATES: &'static [Coordinate] = &[Coordinate::length("offset")];

    #[inline(always)]
    fn locks<V: Lanes>(ends: &Ends<V>, rows: &mut [Row<V>; MAX_LOCKS]) {
        let [_, y, z] = ends.axes();
        [rows[0], rows[1], rows[2]] = ends.align();
        [rows[3], rows[4]] = [ends.gap_along_axis(y), ends.gap_along_axis(z)];
    }

    #[inline(always)]
    fn coordinate<V: Lanes>(ends: &Ends<V>, _: usize) -> Row<V> {
        ends.gap_along_axis(ends.axes()[0])
    }
}
