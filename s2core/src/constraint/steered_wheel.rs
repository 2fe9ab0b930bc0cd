//! B slides along A's Y axis, the strut, and turns about it, then turns about its own X, the axle.
//! The strut and the axle stay square.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use glam::DVec3;
use s2math::lanes::Lanes;
use s2math::{Pose, rotation::about};

pub(super) struct SteeredWheel;

impl SteeredWheel {
    pub fn pose([suspension, steer, spin, _]: [f64; 4]) -> Pose {
        Pose::new(DVec3::Y * suspension, about(DVec3::Y, steer) * about(DVec3::X, spin))
    }
}

impl Constraint for SteeredWheel {
    const LOCKS: usize = 3;
    const COORDINATES: &'static [Coordinate] = &[
        Coordinate::length("suspension"),
        Coordinate::winding("steer"),
        Coordinate::winding("spin"),
    ];

    #[inline(always)]
    fn locks<V: Lanes>(ends: &Ends<V>, rows: &mut [Row<V>; MAX_LOCKS]) {
        let [x, strut, z] = ends.axes();
        rows[0] = Row::square(strut, ends.rotations[1].axes()[0]);
        [rows[1], rows[2]] = [ends.gap_along_axis(x), ends.gap_along_axis(z)];
    }

    #[inline(always)]
    fn coordinate<V: Lanes>(ends: &Ends<V>, index: usize) -> Row<V> {
        let ([xa, strut, _], [axle, yb, _]) = (ends.axes(), ends.rotations[1].axes());
        match index {
            0 => ends.gap_along_axis(strut),
            1 => Row::turn(strut, xa, axle),
            _ => Row::turn(axle, strut, yb),
        }
    }
}
