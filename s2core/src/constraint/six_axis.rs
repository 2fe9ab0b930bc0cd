//! Nothing is locked; each of the six ways to move is a coordinate.

use super::{Coordinate, Ends, Relation, Rows};
use crate::tree::Element;
use s2math::Pose;

/// B slides along A's axes, and then turns as on a ball joint.
#[derive(Debug)]
pub struct SixAxis;

impl SixAxis {
    /// Its angles are those of a ball joint.
    pub const COORDINATES: &[Coordinate] = &[
        Coordinate::length("offset_x"),
        Coordinate::length("offset_y"),
        Coordinate::length("offset_z"),
        Coordinate::angle("twist"),
        Coordinate::angle("swing_y"),
        Coordinate::angle("swing_z"),
    ];
}

impl Relation for SixAxis {
    fn name(&self) -> &'static str {
        "six-axis joint"
    }

    fn locks(&self) -> usize {
        0
    }

    fn coordinates(&self) -> &'static [Coordinate] {
        Self::COORDINATES
    }

    fn write(&self, ends: &[Pose], _: &mut [f64], rows: &mut Rows) {
        let ends = Ends::between(ends[0], ends[1]);
        let [x, y, z] = ends.axes().map(|axis| ends.gap_along_axis(axis));
        let [swing_y, swing_z, _] = ends.swings();
        for (index, row) in [x, y, z, ends.twist(), swing_y, swing_z].iter().enumerate() {
            rows.add(index, [0, 1], row, 1.0);
        }
    }

    fn elements(&self) -> Option<&[Element]> {
        Some(Element::FREE)
    }
}
