//! Holds nothing, and gives coordinates to a free frame or a ball, so that they can be prescribed.

use super::{Coordinate, Ends, Relation, Rows};
use glam::{DQuat, DVec3};
use s2math::Pose;

/// The index of a [`Guide`]'s first turn.
pub const FIRST_TURN: usize = 3;

/// Each takes X to another axis, and Y and Z to the two after that.
const CYCLES: [DQuat; 3] =
    [DQuat::IDENTITY, DQuat::from_xyzw(0.5, 0.5, 0.5, 0.5), DQuat::from_xyzw(0.5, 0.5, 0.5, -0.5)];

/// B's origin along A's axes, and its rotation as a twist about one of them and then a swing, whose
/// rotation vector gives the other two turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guide {
    /// The axis of the twist.
    pub(crate) twist: usize,
    /// The turns that have no value, and whose rate is just the angular velocity about their axis.
    pub(crate) rate_only: [bool; 3],
}

impl Guide {
    /// Named like the degrees of freedom of an Object's base.
    pub const COORDINATES: &[Coordinate] = &[
        Coordinate::length("x"),
        Coordinate::length("y"),
        Coordinate::length("z"),
        Coordinate::winding("turn_x"),
        Coordinate::winding("turn_y"),
        Coordinate::winding("turn_z"),
    ];
}

impl Relation for Guide {
    fn name(&self) -> &'static str {
        "guide"
    }

    fn locks(&self) -> usize {
        0
    }

    fn coordinates(&self) -> &'static [Coordinate] {
        Self::COORDINATES
    }

    fn write(&self, ends: &[Pose], _: &mut [f64], rows: &mut Rows) {
        let [a, b] = [ends[0], ends[1]].map(|end| end * Pose::from_rotation(CYCLES[self.twist]));
        let ends = Ends::between(a, b);
        let [swing_y, swing_z, _] = ends.swings();
        let turns = [ends.twist(), swing_y, swing_z];
        for ((axis, turn), index) in ends.axes().into_iter().zip(turns).zip(self.twist..) {
            let index = index % 3;
            rows.add(index, [0, 1], &ends.gap_along_axis(axis), 1.0);
            if self.rate_only[index] {
                rows.add_gradient(FIRST_TURN + index, 0, DVec3::ZERO, -DVec3::from(axis));
                rows.add_gradient(FIRST_TURN + index, 1, DVec3::ZERO, axis.into());
            } else {
                rows.add(FIRST_TURN + index, [0, 1], &turn, 1.0);
            }
        }
    }
}
