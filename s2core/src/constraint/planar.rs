//! The YZ planes coincide: B slides along A's Y and Z axes, then turns about X.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use glam::DVec3;
use s2math::lanes::Lanes;
use s2math::{Pose, rotation::about};

pub(super) struct Planar;

impl Planar {
    pub fn pose([offset_y, offset_z, angle, _]: [f64; 4]) -> Pose {
        Pose::new(DVec3::new(0.0, offset_y, offset_z), about(DVec3::X, angle))
    }
}

impl Constraint for Planar {
    const LOCKS: usize = 3;
    const COORDINATES: &'static [Coordinate] = &[
        Coordinate::length("offset_y"),
        Coordinate::length("offset_z"),
        Coordinate::winding("angle"),
    ];

    #[inline(always)]
    fn locks<V: Lanes>(ends: &Ends<V>, rows: &mut [Row<V>; MAX_LOCKS]) {
        [rows[0], rows[1]] = ends.align_x();
        rows[2] = ends.gap_along_axis(ends.axes()[0]);
    }

    #[inline(always)]
    fn coordinate<V: Lanes>(ends: &Ends<V>, index: usize) -> Row<V> {
        if index < 2 { ends.gap_along_axis(ends.axes()[index + 1]) } else { ends.twist() }
    }
}
