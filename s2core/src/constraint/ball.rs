//! The origins meet, and the frames turn freely.

use super::{Constraint, Coordinate, Ends, MAX_LOCKS, Row};
use glam::DVec3;
use s2math::lanes::Lanes;
use s2math::{Pose, rotation::about};

pub(super) struct Ball;

impl Ball {
    pub fn pose([twist, swing_y, swing_z, _]: [f64; 4]) -> Pose {
        let swing = DVec3::new(0.0, swing_y, swing_z);
        let swing = about(swing.normalize_or(DVec3::Y), swing.length());
        Pose::from_rotation(swing * about(DVec3::X, twist))
    }
}

impl Constraint for Ball {
    const LOCKS: usize = 3;
    const IS_PIVOT: bool = true;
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

    /// The swings share their work.
    #[inline(always)]
    fn first_coordinates(ends: &Ends<f64>, count: usize, mut take: impl FnMut(usize, &Row<f64>)) {
        if count > 0 {
            take(0, &ends.twist());
        }
        if count > 1 {
            (1..count).zip(&ends.swings()).for_each(|(index, row)| take(index, row));
        }
    }
}
