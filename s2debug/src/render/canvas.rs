//! What a game implements in order to be drawn on.

use super::{palette, solids};
use s2api::glam::DVec3;
use s2api::{Aabb, Geometry, Pose};
use std::f64::consts::TAU;

/// Red, green and blue in sRGB, and opacity.
pub type Color = [u8; 4];

/// Takes lines and triangles, in world coordinates and metres.
///
/// Only [`line`](Self::line) is needed, and shapes are then wireframes. Add
/// [`triangle`](Self::triangle) for solid ones, or [`geometry`](Self::geometry) to use meshes of
/// your own. The rest are built on those.
pub trait Canvas {
    /// A straight line.
    fn line(&mut self, from: DVec3, to: DVec3, color: Color);

    /// A triangle whose front is the side from which its corners run anticlockwise. Meshes and
    /// cloth can be seen from behind too.
    fn triangle(&mut self, [a, b, c]: [DVec3; 3], color: Color) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            self.line(from, to, color);
        }
    }

    /// A shape. A half-space is a square of 20 m about the origin of its frame.
    fn geometry(&mut self, geometry: &Geometry, pose: Pose, color: Color) {
        solids::triangles(geometry, pose, &mut |corners| self.triangle(corners, color));
    }

    /// A small cross, `size` across.
    fn point(&mut self, at: DVec3, size: f64, color: Color) {
        for axis in DVec3::AXES {
            self.line(at - 0.5 * size * axis, at + 0.5 * size * axis, color);
        }
    }

    /// An arrow from a point, along a vector. One of no length is not drawn.
    fn arrow(&mut self, from: DVec3, vector: DVec3, color: Color) {
        let Some(direction) = vector.try_normalize() else { return };
        let (tip, (first, second)) = (from + vector, direction.any_orthonormal_pair());
        self.line(from, tip, color);
        for side in [first, -first, second, -second] {
            self.line(tip, tip - 0.2 * vector + 0.07 * vector.length() * side, color);
        }
    }

    /// The points `centre + first·cos(a) + second·sin(a)`, for `a` between two angles in radians.
    fn arc(&mut self, centre: DVec3, [first, second]: [DVec3; 2], angles: [f64; 2], color: Color) {
        let sweep = (angles[1] - angles[0]).clamp(-TAU, TAU);
        let spans = (24.0 * sweep.abs() / TAU).ceil();
        let point = |span: u32| {
            let (sin, cos) = (angles[0] + sweep * f64::from(span) / spans).sin_cos();
            centre + first * cos + second * sin
        };
        (0..spans as u32).for_each(|span| self.line(point(span), point(span + 1), color));
    }

    /// A frame's X, Y and Z axes, in red, green and blue.
    fn axes(&mut self, pose: Pose, length: f64) {
        for (axis, color) in DVec3::AXES.into_iter().zip(palette::AXES) {
            self.line(pose.position, pose.transform_point(length * axis), color);
        }
    }

    /// The edges of a box, unless it is empty or has no end.
    fn bounds(&mut self, Aabb { min, max }: Aabb, color: Color) {
        if !(min.cmple(max).all() && (max - min).max_element() < 1e12) {
            return;
        }
        let corner = |bits: usize| {
            DVec3::from_array([0, 1, 2].map(|axis| [min, max][bits >> axis & 1][axis]))
        };
        for (bits, axis) in (0..8).flat_map(|bits| [1, 2, 4].map(|axis| (bits, axis))) {
            if bits & axis == 0 {
                self.line(corner(bits), corner(bits | axis), color);
            }
        }
    }
}

/// A canvas that keeps what is drawn on it.
///
/// It is the way into the page: write one to the stream of a [`Replay`](crate::Replay) or a
/// [`Recorder`](crate::Recorder), and the next frame shows it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub(crate) lines: Vec<([DVec3; 2], Color)>,
    pub(crate) triangles: Vec<([DVec3; 3], Color)>,
}

impl Drawing {
    /// An empty one.
    pub fn new() -> Self {
        Self::default()
    }

    /// The ends and the colour of each line.
    pub fn lines(&self) -> impl ExactSizeIterator<Item = ([DVec3; 2], Color)> {
        self.lines.iter().copied()
    }

    /// The corners and the colour of each triangle.
    pub fn triangles(&self) -> impl ExactSizeIterator<Item = ([DVec3; 3], Color)> {
        self.triangles.iter().copied()
    }

    /// Empties it, and keeps its memory.
    pub fn clear(&mut self) {
        self.lines.clear();
        self.triangles.clear();
    }

    /// The ends of the lines, and then the corners of the triangles.
    pub(crate) fn points(&self) -> impl Iterator<Item = DVec3> {
        self.lines.iter().flat_map(|it| it.0).chain(self.triangles.iter().flat_map(|it| it.0))
    }
}

impl Canvas for Drawing {
    fn line(&mut self, from: DVec3, to: DVec3, color: Color) {
        self.lines.push(([from, to], color));
    }

    fn triangle(&mut self, corners: [DVec3; 3], color: Color) {
        self.triangles.push((corners, color));
    }
}
