//! The face, edge or point that a convex piece turns toward a direction.

use super::pair::Frame;
use crate::geometry::{Convex, triangle_normal};
use glam::DVec3;
use std::f64::consts::FRAC_1_SQRT_2;

/// The bit that is set in the labels of B's edges.
pub(super) const OF_B: u16 = 1 << 15;
/// A face that leans so far from the direction (as a cosine) only offers its foremost edge.
const STEEP: f64 = 0.2;
/// A cylinder's cap that leans less than this (as a sine) has no deepest point worth following.
const LEVEL: f64 = 1e-3;

/// A point where two edges meet: of one piece, or after clipping, one of each.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Corner {
    pub point: DVec3,
    pub arriving: u16,
    pub leaving: u16,
}

impl Corner {
    /// The same whichever piece was clipped by the other.
    #[inline]
    pub fn id(&self) -> u32 {
        u32::from(self.arriving.min(self.leaving)) << 16
            | u32::from(self.arriving.max(self.leaving))
    }
}

/// Whether a [`Corner::id`] names a corner of B alone.
pub(super) fn is_corner_of_b(id: u32) -> bool {
    id >> 16 >= u32::from(OF_B)
}

/// A point, a segment or a convex polygon on a core.
#[derive(Clone, Debug, Default)]
pub(super) struct Feature {
    /// Anticlockwise from outside.
    pub corners: Vec<Corner>,
    /// A polygon's outward normal.
    pub normal: DVec3,
    /// The radius with which the surface curves away to the sides of a segment.
    pub curvature_radius: f64,
}

impl Feature {
    /// Becomes the feature that is farthest along a unit `direction`, in the piece's frame. A level
    /// cap of a cylinder is a polygon with a corner toward `focus`, or else toward X.
    pub fn set(&mut self, convex: &Convex<'_>, direction: DVec3, focus: DVec3, owner: u16) {
        self.corners.clear();
        self.curvature_radius = convex.rounding();
        match *convex {
            Convex::Sphere { .. } => self.set_outline(owner, 0, [DVec3::ZERO]),
            Convex::Capsule { half_length, .. } => self.set_line(owner, DVec3::ZERO, half_length),
            Convex::Cuboid { half_size } => {
                let (corners, normal) = cuboid_face(half_size, direction, owner);
                self.corners.extend_from_slice(&corners);
                self.normal = normal;
            }
            Convex::Cylinder { radius, half_length } if direction.y.abs() < FRAC_1_SQRT_2 => {
                self.set_line(owner, direction.with_y(0.0).normalize() * radius, half_length);
                self.curvature_radius = radius;
            }
            Convex::Cylinder { radius, half_length } => {
                let lean = direction.with_y(0.0);
                let first =
                    if lean.length_squared() > LEVEL * LEVEL { lean } else { focus.with_y(0.0) };
                let spoke = first.normalize_or(DVec3::X) * radius;
                self.set_cap(owner, spoke, half_length.copysign(direction.y));
            }
            Convex::Hull(hull) => {
                let face = hull.support_face(direction);
                let outline = hull.outlines[face.outline.clone()].iter();
                let points = outline.map(|&vertex| hull.vertices[vertex as usize]);
                self.set_outline(owner, face.outline.start, points);
                self.normal = face.normal;
            }
            Convex::Triangle([a, b, c]) => {
                let front = triangle_normal(&[a, b, c]).unwrap_or(DVec3::ZERO);
                let from_front = front.dot(direction) >= 0.0;
                self.set_outline(owner, 0, if from_front { [a, b, c] } else { [a, c, b] });
                self.normal = if from_front { front } else { -front };
            }
        }
        if self.is_polygon() && self.normal.dot(direction) < STEEP {
            self.keep_foremost_edge(direction);
        }
    }

    #[inline]
    pub fn is_polygon(&self) -> bool {
        self.corners.len() > 2
    }

    /// Moves it into the parent frame.
    #[inline]
    pub fn transform(&mut self, frame: &Frame) {
        self.corners.iter_mut().for_each(|corner| corner.point = frame.point(corner.point));
        self.normal = frame.axes * self.normal;
    }

    /// Labels the edges of a closed outline, counting up from `first`.
    fn set_outline(&mut self, owner: u16, first: usize, points: impl IntoIterator<Item = DVec3>) {
        let label = |index: usize| owner | (first + index) as u16 & !OF_B;
        self.corners.extend(points.into_iter().enumerate().map(|(index, point)| Corner {
            point,
            arriving: label(index.saturating_sub(1)),
            leaving: label(index),
        }));
        if let [start, .., end] = &mut self.corners[..] {
            start.arriving = end.leaving;
        }
    }

    /// A segment along Y.
    fn set_line(&mut self, owner: u16, middle: DVec3, half_length: f64) {
        self.corners.extend([
            Corner { point: middle.with_y(-half_length), arriving: owner, leaving: owner | 1 },
            Corner { point: middle.with_y(half_length), arriving: owner | 1, leaving: owner | 2 },
        ]);
    }

    /// An octagon on the rim at `height`, with its first corner at `spoke`.
    fn set_cap(&mut self, owner: u16, spoke: DVec3, height: f64) {
        self.normal = DVec3::Y * height.signum();
        let (x, y) = (spoke, self.normal.cross(spoke));
        let (sum, difference) = ((x + y) * FRAC_1_SQRT_2, (y - x) * FRAC_1_SQRT_2);
        let rim = [x, sum, y, difference, -x, -sum, -y, -difference];
        let first = if height > 0.0 { 8 } else { 16 };
        self.set_outline(owner, first, rim.map(|point| point.with_y(height)));
    }

    fn keep_foremost_edge(&mut self, direction: DVec3) {
        let count = self.corners.len();
        let height = |index: usize| direction.dot(self.corners[index % count].point);
        let top = (0..count).max_by(|&a, &b| height(a).total_cmp(&height(b))).unwrap_or(0) + count;
        let start = if height(top + 1) > height(top - 1) { top } else { top - 1 };
        let edge = [self.corners[start % count], self.corners[(start + 1) % count]];
        self.corners.clear();
        self.corners.extend(edge);
    }
}

/// The outward normal of a solid's flat face that is most nearly along `direction`.
pub(super) fn face_normal(convex: &Convex<'_>, direction: DVec3) -> Option<DVec3> {
    let along = |axis: usize| DVec3::AXES[axis] * direction[axis].signum();
    match convex {
        Convex::Cuboid { .. } => Some(along(direction.abs().max_position())),
        Convex::Cylinder { .. } => Some(along(1)),
        Convex::Hull(hull) => Some(hull.support_face(direction).normal),
        _ => None,
    }
}

/// The corners and the normal of a box's face that is most nearly along `direction`.
#[inline]
pub(super) fn cuboid_face(half_size: DVec3, direction: DVec3, owner: u16) -> ([Corner; 4], DVec3) {
    let axis = direction.abs().max_position();
    let side = 1.0_f64.copysign(direction[axis]);
    let (u, v) = ((axis + 1) % 3, (axis + 2) % 3);
    let normal = DVec3::AXES[axis] * side;
    let (middle, x, y) =
        (normal * half_size, DVec3::AXES[u] * half_size, DVec3::AXES[v] * half_size * side);
    let label = |across, sign| owner | cuboid_side(axis, side, across, sign);
    let (right, top, left, bottom) =
        (label(u, 1.0), label(v, side), label(u, -1.0), label(v, -side));
    let corners = [
        Corner { point: middle + x + y, arriving: right, leaving: top },
        Corner { point: middle - x + y, arriving: top, leaving: left },
        Corner { point: middle - x - y, arriving: left, leaving: bottom },
        Corner { point: middle + x - y, arriving: bottom, leaving: right },
    ];
    (corners, normal)
}

/// The label of the edge between two faces of a box, each given by its axis and sign.
#[inline]
pub(super) fn cuboid_side(axis: usize, side: f64, across: usize, sign: f64) -> u16 {
    let face = |axis: usize, sign: f64| 1 << (2 * axis + usize::from(sign < 0.0));
    face(axis, side) | face(across, sign)
}
