//! B slides along A's Y axis, the strut, then turns about X, the axle.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use glam::DVec3;
use s2math::lanes::Lanes;
use s2math::{Pose, rotation::about};

pub(super) struct Wheel;

impl Wheel {
    pub fn pose([suspension, spin, ..]: [f64; 4]) -> Pose {
        Pose::new(DVec3::Y * suspension, about(DVec3::X, spin))
    }
}

impl Constraint for Wheel {
    const LOCKS: usize = 4;
    const COORDINATES: &'static [Coordinate] =
        &[Coordinate::length("suspension"), Coordinate::winding("spin")];

    #[inline(always)]
    fn locks<V: Lanes>(ends: &Ends<V>, rows: &mut [Row<V>; MAX_LOCKS]) {
        let [x, _, z] = ends.axes();
        [rows[0], rows[1]] = ends.align_x();
        [rows[2], rows[3]] = [ends.gap_along_axis(x), ends.gap_along_axis(z)];
    }

    #[inline(always)]
    fn coordinate<V: Lanes>(ends: &Ends<V>, index: usize) -> Row<V> {
        if index == 0 { ends.gap_along_axis(ends.axes()[1]) } else { ends.twist() }
    }
}
