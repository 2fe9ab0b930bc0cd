//! Nothing is locked; the distance between the origins takes limits, a spring or a motor.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use glam::DVec3;
use s2math::Pose;
use s2math::lanes::{Lanes, Vector3};

pub(super) struct Distance;

impl Distance {
    pub fn pose([distance, ..]: [f64; 4]) -> Pose {
        Pose::from_position(DVec3::X * distance)
    }
}

impl Constraint for Distance {
    const LOCKS: usize = 0;
    const COORDINATES: &'static [Coordinate] = &[Coordinate::length("distance")];

    #[inline(always)]
    fn locks<V: Lanes>(_: &Ends<V>, _: &mut [Row<V>; MAX_LOCKS]) {}

    #[inline(always)]
    fn coordinate<V: Lanes>(ends: &Ends<V>, _: usize) -> Row<V> {
        let distance = ends.gap.dot(ends.gap).sqrt();
        // Origins that meet can only move apart along the joint's axis.
        let apart = V::splat(1e-9).less(distance);
        ends.gap_along(Vector3::select(
            apart,
            ends.gap * (V::splat(1.0) / distance),
            ends.axes()[0],
        ))
    }
}
