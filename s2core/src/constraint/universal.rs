//! The origins meet, and B turns about A's X axis, then about its own Y. Those two axes are the
//! arms of a cross, and stay square.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use glam::DVec3;
use s2math::lanes::Lanes;
use s2math::{Pose, rotation::about};

pub(super) struct Universal;

impl Universal {
    pub fn pose([angle_x, angle_y, ..]: [f64; 4]) -> Pose {
        Pose::from_rotation(about(DVec3::X, angle_x) * about(DVec3::Y, angle_y))
    }
}

impl Constraint for Universal {
    const LOCKS: usize = 4;
    const COORDINATES: &'static [Coordinate] =
        &[Coordinate::winding("angle_x"), Coordinate::winding("angle_y")];

    #[inline(always)]
    fn locks<V: Lanes>(ends: &Ends<V>, rows: &mut [Row<V>; MAX_LOCKS]) {
        [rows[0], rows[1], rows[2]] = ends.meet();
        rows[3] = Row::square(ends.axes()[0], ends.rotations[1].axes()[1]);
    }

    #[inline(always)]
    fn coordinate<V: Lanes>(ends: &Ends<V>, index: usize) -> Row<V> {
        let ([xa, ya, _], [xb, yb, _]) = (ends.axes(), ends.rotations[1].axes());
        if index == 0 { Row::turn(xa, ya, yb) } else { Row::turn(yb, xa, xb) }
    }
}
