//! B's origin stays on a curve in A's frame; on a rail, B also turns with it.

use super::{Coordinate, Ends, Relation, Rows};
use glam::DVec3;
use s2math::Pose;
use s2math::curve::{Curve, Station};

/// A bead on a wire, or a wagon on a rail. It remembers the curve's parameter.
#[derive(Debug)]
pub struct OnCurve {
    /// In A's frame.
    pub curve: Curve,
    /// Whether B keeps the axes of the curve's frame. The curve is then smooth.
    pub is_rail: bool,
}

impl OnCurve {
    /// Metres along the curve, with whole laps.
    pub const COORDINATES: &[Coordinate] = &[Coordinate::length("place")];
}

fn point(ends: &[Pose]) -> DVec3 {
    ends[0].inverse_transform_point(ends[1].position)
}

impl Relation for OnCurve {
    fn name(&self) -> &'static str {
        if self.is_rail { "rail" } else { "point on a curve" }
    }

    fn locks(&self) -> usize {
        if self.is_rail { 5 } else { 2 }
    }

    /// An open curve has its place twice, so that its ends stop it whatever its limits are.
    fn coordinates(&self) -> &'static [Coordinate] {
        const OPEN: &[Coordinate] = &[OnCurve::COORDINATES[0]; 2];
        if self.curve.is_closed() { Self::COORDINATES } else { OPEN }
    }

    fn stops(&self, coordinate: usize) -> Option<[f64; 2]> {
        (coordinate == 1).then_some([0.0, self.curve.length()])
    }

    fn first_memory(&self, ends: &[Pose]) -> Vec<f64> {
        vec![self.curve.nearest(point(ends))]
    }

    fn pick_turns(&self, ends: &[Pose], memory: &mut [f64], near: f64) {
        memory[0] = self.curve.follow(point(ends), self.curve.parameter_at(near));
    }

    fn follow(&self, ends: &[Pose], memory: &mut [f64]) {
        memory[0] = self.curve.follow(point(ends), memory[0]);
    }

    fn write(&self, ends: &[Pose], memory: &mut [f64], rows: &mut Rows) {
        let Station { place, frame, turning } = self.curve.abreast(point(ends), memory[0]);
        let (frame, turning) = (ends[0] * frame, ends[0].rotation * turning);
        let ([x, y, z], at) = (DVec3::AXES.map(|axis| frame.rotation * axis), ends[1].position);
        let gap = at - frame.position;
        // The gradient of the place: on the inside of a bend, a step goes further along the curve.
        let along = x / (1.0 - gap.dot(turning.cross(x))).max(0.1);
        for (row, axis) in [y, z].into_iter().enumerate() {
            rows.add_value(row, gap.dot(axis));
            rows.add_push(row, ends, at, axis + along * gap.dot(turning.cross(axis)));
        }
        if self.is_rail {
            for (row, lock) in (2..).zip(Ends::between(frame, ends[1]).align()) {
                rows.add(row, [0, 1], &lock, 1.0);
                rows.mark_angular(row);
                rows.add_push(row, ends, at, along * -turning.dot(lock.angular[0].into()));
            }
        }
        for row in (self.locks()..).take(self.coordinates().len()) {
            rows.add_value(row, place);
            rows.add_push(row, ends, at, along);
        }
    }
}
