//! A rope from A over a point, and from another point down to B.

use super::{Coordinate, Relation, Rows};
use glam::DVec3;
use s2math::Pose;

/// Its ends are A, B, and the point that each hangs from. An upper limit makes it pull.
#[derive(Debug)]
pub struct Pulley {
    /// How many falls of rope there are on B's side.
    pub ratio: f64,
}

impl Pulley {
    /// A's side, and `ratio` times B's.
    pub const COORDINATES: &[Coordinate] = &[Coordinate::length("length")];
}

impl Relation for Pulley {
    fn name(&self) -> &'static str {
        "pulley"
    }

    fn locks(&self) -> usize {
        0
    }

    fn coordinates(&self) -> &'static [Coordinate] {
        Self::COORDINATES
    }

    fn write(&self, ends: &[Pose], _: &mut [f64], rows: &mut Rows) {
        for (end, falls) in [1.0, self.ratio].into_iter().enumerate() {
            let side = ends[end].position - ends[end + 2].position;
            let pull = side.normalize_or_zero() * falls;
            rows.add_value(0, side.length() * falls);
            rows.add_gradient(0, end, pull, DVec3::ZERO);
            rows.add_gradient(0, end + 2, -pull, DVec3::ZERO);
        }
    }
}
