//! B's origin stays on a surface in A's frame, and the frames turn freely.

use super::{Coordinate, Relation, Rows, Surface};
use s2math::Pose;

/// A point that slides on a surface, and stops at its rim. It remembers its facet.
#[derive(Debug)]
pub struct OnSurface(pub Surface);

impl Relation for OnSurface {
    fn name(&self) -> &'static str {
        "point on a surface"
    }

    fn locks(&self) -> usize {
        1
    }

    fn coordinates(&self) -> &'static [Coordinate] {
        self.0.rims()
    }

    fn stops(&self, _: usize) -> Option<[f64; 2]> {
        Some([0.0, f64::INFINITY])
    }

    fn first_memory(&self, ends: &[Pose]) -> Vec<f64> {
        vec![self.0.nearest(ends[0].inverse_transform_point(ends[1].position)) as f64]
    }

    fn follow(&self, ends: &[Pose], memory: &mut [f64]) {
        let point = ends[0].inverse_transform_point(ends[1].position);
        memory[0] = self.0.follow(point, 0.0, memory[0] as usize) as f64;
    }

    fn write(&self, ends: &[Pose], memory: &mut [f64], rows: &mut Rows) {
        let (point, facet) = (ends[1].position, memory[0] as usize);
        let (height, normal) = self.0.height(ends[0].inverse_transform_point(point), facet);
        rows.add_value(0, height);
        rows.add_push(0, ends, point, ends[0].rotation * normal);
        self.0.write_rims(ends, facet, 1, rows);
    }
}
