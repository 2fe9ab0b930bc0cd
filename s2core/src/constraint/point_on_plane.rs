//! B's origin stays in A's YZ plane, and the frames turn freely.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use glam::DVec3;
use s2math::Pose;
use s2math::lanes::Lanes;

pub(super) struct PointOnPlane;

impl PointOnPlane {
    pub fn pose([offset_y, offset_z, ..]: [f64; 4]) -> Pose {
        Pose::from_position(DVec3::new(0.0, offset_y, offset_z))
    }
}

impl Constraint for PointOnPlane {
    const LOCKS: usize = 1;
    const COORDINATES: &'static [Coordinate] =
        &[Coordinate::length("offset_y"), Coordinate::length("offset_z")];

    #[inline(always)]
    fn locks<V: Lanes>(ends: &Ends<V>, rows: &mut [Row<V>; MAX_LOCKS]) {
        rows[0] = ends.gap_along_axis(ends.axes()[0]);
    }

    #[inline(always)]
    fn coordinate<V: Lanes>(ends: &Ends<V>, index: usize) -> Row<V> {
        ends.gap_along_axis(ends.axes()[index + 1])
    }
}
