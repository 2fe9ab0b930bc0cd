//! A geometry's surface as a few flat pieces, on which drag is summed.

use cold::{Geometry, GeometryView};
use glam::DVec3;
use s2math::Pose;
use smallvec::SmallVec;
use std::f64::consts::PI;

/// Where Gauss's two-point rule samples, from the middle, as a share of the length.
const GAUSS: f64 = 0.288_675_134_594_812_9;

/// A piece of a surface.
#[derive(Clone, Copy)]
pub(super) struct Facet {
    pub position: DVec3,
    /// Of unit length, and of either sign.
    pub normal: DVec3,
    /// That of a sheet: half its own, on a closed surface.
    pub area: f64,
    /// What its pressure is multiplied by, so that a curved shape's drag is that of its outline.
    pub gain: f64,
}

/// The heights between which a surface is wet.
pub(super) struct Span {
    pub up: DVec3,
    pub heights: [f64; 2],
}

impl Span {
    /// The wet share of a piece that reaches this far up and down from its middle.
    #[inline]
    fn share(&self, middle: DVec3, reach: f64) -> f64 {
        let below = |level: f64| match level - self.up.dot(middle) {
            depth if depth >= reach => 1.0,
            depth if depth <= -reach => 0.0,
            depth => (1.0 + depth / reach) / 2.0,
        };
        below(self.heights[1]) - below(self.heights[0])
    }

    /// How far a vector reaches up or down.
    #[inline]
    fn rise(&self, vector: DVec3) -> f64 {
        self.up.dot(vector).abs()
    }
}

/// The drag coefficient of a geometry that was given none.
pub(super) fn usual_drag(geometry: &Geometry) -> f64 {
    match geometry.view() {
        GeometryView::Sphere { .. } => 0.47,
        _ => 1.05,
    }
}

/// Visits those of a geometry at a pose, each with the area of it that is wet. A strand's caps are dry.
pub(super) fn for_each(
    (geometry, is_strand): (&Geometry, bool),
    pose: &Pose,
    span: &Span,
    visit: &mut impl FnMut(Facet),
) {
    let axes = DVec3::AXES.map(|axis| pose.rotation * axis);
    match geometry.view() {
        GeometryView::Cuboid { size } => cuboid(pose.position, axes, size, span, visit),
        GeometryView::Sphere { radius } => {
            round_ends(pose.position, axes, radius, 0.0, span, visit);
        }
        GeometryView::Capsule { radius, length } => {
            if !is_strand {
                round_ends(pose.position, axes, radius, length, span, visit);
            }
            tube(pose.position, axes, radius, length, span, visit);
        }
        GeometryView::Cylinder { radius, length } => {
            flat_ends(pose.position, axes, radius, length, span, visit);
            tube(pose.position, axes, radius, length, span, visit);
        }
        GeometryView::Hull { vertices, triangles } | GeometryView::Mesh { vertices, triangles } => {
            let sides = if geometry.mass_properties(1.0).mass > 0.0 { 0.5 } else { 1.0 };
            for corners in triangles {
                triangle(
                    corners.map(|it| pose.transform_point(vertices[it as usize])),
                    sides,
                    span,
                    visit,
                );
            }
        }
        GeometryView::Compound { children } => {
            children
                .iter()
                .for_each(|(own, child)| for_each((child, false), &(*pose * *own), span, visit));
        }
        _ => {}
    }
}

const SIGNS: [f64; 2] = [-1.0, 1.0];

fn cuboid(
    center: DVec3,
    axes: [DVec3; 3],
    size: DVec3,
    span: &Span,
    visit: &mut impl FnMut(Facet),
) {
    for axis in 0..3 {
        let [out, first, second] =
            [0, 1, 2].map(|it| axes[(axis + it) % 3] * size[(axis + it) % 3]);
        let area = size[(axis + 1) % 3] * size[(axis + 2) % 3] / 8.0;
        let reach = (span.rise(first) + span.rise(second)) / 4.0;
        for face in SIGNS.map(|sign| center + out * (sign / 2.0)) {
            for corner in [first + second, first - second, second - first, -first - second] {
                let area = area * span.share(face + corner / 4.0, reach);
                let position = face + corner * GAUSS;
                visit(Facet { position, normal: axes[axis], area, gain: 1.0 });
            }
        }
    }
}

/// How far a circle about an axis reaches up from its centre.
fn rim_reach(axis: DVec3, radius: f64, up: DVec3) -> f64 {
    radius * axis.cross(up).length()
}

/// Each ring is wet as a whole, so that a log feels the same however it has rolled.
fn tube(
    center: DVec3,
    [x, y, z]: [DVec3; 3],
    radius: f64,
    length: f64,
    span: &Span,
    visit: &mut impl FnMut(Facet),
) {
    let reach = rim_reach(y, radius, span.up) + span.rise(y) * length / 4.0;
    for way in SIGNS.map(|sign| y * (sign * length)) {
        let area = PI * radius * length / 8.0 * span.share(center + way / 4.0, reach);
        for normal in [x, z, -x, -z] {
            let position = center + way * GAUSS + normal * radius;
            visit(Facet { position, normal, area, gain: 4.0 / PI });
        }
    }
}

fn round_ends(
    center: DVec3,
    [x, y, z]: [DVec3; 3],
    radius: f64,
    length: f64,
    span: &Span,
    visit: &mut impl FnMut(Facet),
) {
    for out in [y, -y] {
        let middle = center + out * (length / 2.0);
        let area = PI * radius * radius / 3.0 * span.share(middle, radius);
        let mut add = |normal: DVec3, area| {
            visit(Facet { position: middle + normal * radius, normal, area, gain: 1.5 });
        };
        add(out, area);
        [x, z, -x, -z].into_iter().for_each(|normal| add(normal, area / 2.0));
    }
}

fn flat_ends(
    center: DVec3,
    [x, y, z]: [DVec3; 3],
    radius: f64,
    length: f64,
    span: &Span,
    visit: &mut impl FnMut(Facet),
) {
    for middle in SIGNS.map(|sign| center + y * (sign * length / 2.0)) {
        let area = PI * radius * radius / 8.0 * span.share(middle, rim_reach(y, radius, span.up));
        for way in [x, z, -x, -z] {
            let position = middle + way * (radius * std::f64::consts::FRAC_1_SQRT_2);
            visit(Facet { position, normal: y, area, gain: 1.0 });
        }
    }
}

/// Visits what lies between two heights of a triangle. Three points to each piece give its second
/// moment, and with that the damping of a turn.
fn triangle(corners: [DVec3; 3], sides: f64, span: &Span, visit: &mut impl FnMut(Facet)) {
    let [a, b, c] = corners;
    let Some(normal) = (b - a).cross(c - a).try_normalize() else { return };
    let wet = clipped(&corners, span.up, span.heights[1]);
    let wet = clipped(&wet, -span.up, -span.heights[0]);
    for last in 2..wet.len() {
        let [a, b, c] = [wet[0], wet[last - 1], wet[last]];
        let (area, center) = (sides * (b - a).cross(c - a).dot(normal) / 6.0, (a + b + c) / 3.0);
        for position in [a, b, c].map(|corner| corner.midpoint(center)) {
            visit(Facet { position, normal, area, gain: 1.0 });
        }
    }
}

/// The part of a convex polygon that is no higher than `level`.
fn clipped(corners: &[DVec3], up: DVec3, level: f64) -> SmallVec<[DVec3; 6]> {
    let mut kept = SmallVec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let [start, end] = [from, to].map(|it| up.dot(it) - level);
        if start <= 0.0 {
            kept.push(from);
        }
        if (start <= 0.0) != (end <= 0.0) {
            kept.push(from.lerp(to, start / (start - end)));
        }
    }
    kept
}
