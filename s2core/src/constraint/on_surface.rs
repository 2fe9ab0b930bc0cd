//! B's origin stays on a surface in A's frame, and the frames turn freely.

use super::{Coordinate, Relation, Rows, Surface};
use glam::DVec3;
use s2math::Pose;

/// A point that slides on a surface, and stops at its rim.
///
/// Its coordinates count the way that it has gone along B's X as that lies on the surface, and
/// across it. It remembers its facet, those two, and its place in A's frame when they were counted.
#[derive(Debug)]
pub struct OnSurface(pub Surface);

const WAYS: usize = 2;
/// The ways, and then the rims of a facet.
const ALL: &[Coordinate] = &[
    Coordinate::length("along"),
    Coordinate::length("across"),
    Coordinate::length("rim"),
    Coordinate::length("rim"),
    Coordinate::length("rim"),
];

impl OnSurface {
    /// The coordinates that users see.
    pub const COORDINATES: &[Coordinate] = ALL.split_at(WAYS).0;

    /// The value and the direction of each way, for B at this pose in A's frame.
    fn ways(relative: &Pose, normal: DVec3, memory: &[f64]) -> [(f64, DVec3); WAYS] {
        let along = (relative.rotation * DVec3::X).reject_from_normalized(normal);
        let along = along.try_normalize().unwrap_or_else(|| normal.any_orthonormal_vector());
        let moved = relative.position - DVec3::from_slice(&memory[1 + WAYS..]);
        [(memory[1], along), (memory[2], along.cross(normal))]
            .map(|(counted, direction)| (counted + moved.dot(direction), direction))
    }
}

impl Relation for OnSurface {
    fn name(&self) -> &'static str {
        "point on a surface"
    }

    fn locks(&self) -> usize {
        1
    }

    fn coordinates(&self) -> &'static [Coordinate] {
        &ALL[..WAYS + self.0.rims().len()]
    }

    fn stops(&self, coordinate: usize) -> Option<[f64; 2]> {
        (coordinate >= WAYS).then_some([0.0, f64::INFINITY])
    }

    fn first_memory(&self, ends: &[Pose]) -> Vec<f64> {
        let point = ends[0].inverse_transform_point(ends[1].position);
        vec![self.0.nearest(point) as f64, 0.0, 0.0, point.x, point.y, point.z]
    }

    fn follow(&self, ends: &[Pose], memory: &mut [f64]) {
        let (relative, facet) = (ends[0].inverse_mul(&ends[1]), memory[0] as usize);
        let point = relative.position;
        let [(along, _), (across, _)] =
            Self::ways(&relative, self.0.height(point, facet).1, memory);
        let facet = self.0.follow(point, 0.0, facet) as f64;
        memory.copy_from_slice(&[facet, along, across, point.x, point.y, point.z]);
    }

    fn write(&self, ends: &[Pose], memory: &mut [f64], rows: &mut Rows) {
        let (relative, facet) = (ends[0].inverse_mul(&ends[1]), memory[0] as usize);
        let height @ (_, normal) = self.0.height(relative.position, facet);
        let [along, across] = Self::ways(&relative, normal, memory);
        for (row, (value, direction)) in [height, along, across].into_iter().enumerate() {
            rows.add_value(row, value);
            rows.add_push(row, ends, ends[1].position, ends[0].rotation * direction);
        }
        self.0.write_rims(ends, facet, 1 + WAYS, rows);
    }
}
