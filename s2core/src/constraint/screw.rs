//! B turns about X, and advances along it as on a thread.

use super::{Coordinate, Ends, Relation, Rows, nearest_turn};
use crate::tree::Element;
use glam::DVec3;
use s2math::Pose;
use std::f64::consts::TAU;

/// A nut on a bolt. It remembers its angle with whole turns, since its last lock needs them.
#[derive(Debug)]
pub struct Screw {
    /// In m/rad.
    pitch: f64,
    element: [Element; 1],
}

impl Screw {
    /// Its one coordinate, whose value has whole turns already.
    pub const COORDINATES: &[Coordinate] = &[Coordinate::angle("angle")];

    /// Takes the metres that it advances in a turn, which are not zero.
    pub fn new(lead: f64) -> Self {
        Self::of_pitch(lead / TAU)
    }

    pub(crate) fn pitch(&self) -> f64 {
        self.pitch
    }

    pub(crate) fn of_pitch(pitch: f64) -> Self {
        Self { pitch, element: [Element::Screw { axis: DVec3::X, turn: 1.0, slide: pitch }] }
    }
}

impl Relation for Screw {
    fn name(&self) -> &'static str {
        "screw"
    }

    fn locks(&self) -> usize {
        5
    }

    fn coordinates(&self) -> &'static [Coordinate] {
        Self::COORDINATES
    }

    fn first_memory(&self, ends: &[Pose]) -> Vec<f64> {
        let mut memory = vec![0.0];
        self.engage(ends, &mut memory);
        memory
    }

    /// It takes the nearest thread.
    fn engage(&self, ends: &[Pose], memory: &mut [f64]) {
        let offset = ends[0].inverse_transform_point(ends[1].position).x;
        self.pick_turns(ends, memory, offset / self.pitch);
    }

    fn pick_turns(&self, ends: &[Pose], memory: &mut [f64], near: f64) {
        memory[0] = nearest_turn(Ends::between(ends[0], ends[1]).twist().value, near);
    }

    fn follow(&self, ends: &[Pose], memory: &mut [f64]) {
        self.pick_turns(ends, memory, memory[0]);
    }

    fn write(&self, ends: &[Pose], memory: &mut [f64], rows: &mut Rows) {
        let ends = Ends::between(ends[0], ends[1]);
        let ([x, y, z], [tilt_y, tilt_z]) = (ends.axes(), ends.align_x());
        let [offset, off_y, off_z] = [x, y, z].map(|axis| ends.gap_along_axis(axis));
        let mut angle = ends.twist();
        angle.value = nearest_turn(angle.value, memory[0]);
        for (index, row) in [tilt_y, tilt_z, off_y, off_z, offset, angle].iter().enumerate() {
            rows.add(index, [0, 1], row, 1.0);
        }
        rows.add(4, [0, 1], &angle, -self.pitch);
    }

    fn elements(&self) -> Option<&[Element]> {
        Some(&self.element)
    }
}
