//! A geometry's surface as a few flat pieces, on which drag is summed.

use cold::{Geometry, GeometryView};
use glam::DVec3;
use s2math::Pose;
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
    /// The least and greatest height of all that it stands for.
    pub heights: [f64; 2],
}

impl Facet {
    /// How much of it lies under a height.
    #[inline]
    pub fn share_below(&self, level: f64) -> f64 {
        match self.heights {
            [_, high] if high <= level => 1.0,
            [low, _] if level <= low => 0.0,
            [low, high] => (level - low) / (high - low),
        }
    }
}

/// The drag coefficient of a geometry that was given none.
pub(super) fn usual_drag(geometry: &Geometry) -> f64 {
    match geometry.view() {
        GeometryView::Sphere { .. } => 0.47,
        _ => 1.05,
    }
}

/// Visits those of a geometry at a pose. Heights are along `up`.
pub(super) fn for_each(geometry: &Geometry, pose: &Pose, up: DVec3, visit: &mut impl FnMut(Facet)) {
    let axes = DVec3::AXES.map(|axis| pose.rotation * axis);
    match geometry.view() {
        GeometryView::Cuboid { size } => cuboid(pose.position, axes, size, up, visit),
        GeometryView::Sphere { radius } => {
            round_ends(pose.position, axes, radius, 0.0, up, visit);
        }
        GeometryView::Capsule { radius, length } => {
            round_ends(pose.position, axes, radius, length, up, visit);
            tube(pose.position, axes, radius, length, up, visit);
        }
        GeometryView::Cylinder { radius, length } => {
            flat_ends(pose.position, axes, radius, length, up, visit);
            tube(pose.position, axes, radius, length, up, visit);
        }
        GeometryView::Hull { vertices, triangles } | GeometryView::Mesh { vertices, triangles } => {
            let sides = if geometry.mass_properties(1.0).mass > 0.0 { 0.5 } else { 1.0 };
            for corners in triangles {
                triangle(corners.map(|it| pose.transform_point(vertices[it as usize])), sides, up, visit);
            }
        }
        GeometryView::Compound { children } => {
            children.iter().for_each(|(own, child)| for_each(child, &(*pose * *own), up, visit));
        }
        _ => {}
    }
}

#[inline]
fn around(middle: f64, reach: f64) -> [f64; 2] {
    [middle - reach, middle + reach]
}

const SIGNS: [f64; 2] = [-1.0, 1.0];

fn cuboid(center: DVec3, axes: [DVec3; 3], size: DVec3, up: DVec3, visit: &mut impl FnMut(Facet)) {
    for axis in 0..3 {
        let [out, first, second] = [0, 1, 2].map(|it| axes[(axis + it) % 3] * size[(axis + it) % 3]);
        let area = size[(axis + 1) % 3] * size[(axis + 2) % 3] / 8.0;
        let reach = (up.dot(first).abs() + up.dot(second).abs()) / 4.0;
        for face in SIGNS.map(|sign| center + out * (sign / 2.0)) {
            for corner in [first + second, first - second, second - first, -first - second] {
                let heights = around(up.dot(face + corner / 4.0), reach);
                let position = face + corner * GAUSS;
                visit(Facet { position, normal: axes[axis], area, gain: 1.0, heights });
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
    up: DVec3,
    visit: &mut impl FnMut(Facet),
) {
    let reach = rim_reach(y, radius, up) + up.dot(y).abs() * length / 4.0;
    for way in SIGNS.map(|sign| y * (sign * length)) {
        let heights = around(up.dot(center + way / 4.0), reach);
        for normal in [x, z, -x, -z] {
            let (position, area) = (center + way * GAUSS + normal * radius, PI * radius * length / 8.0);
            visit(Facet { position, normal, area, gain: 4.0 / PI, heights });
        }
    }
}

fn round_ends(
    center: DVec3,
    [x, y, z]: [DVec3; 3],
    radius: f64,
    length: f64,
    up: DVec3,
    visit: &mut impl FnMut(Facet),
) {
    let area = PI * radius * radius / 3.0;
    for out in [y, -y] {
        let middle = center + out * (length / 2.0);
        let heights = around(up.dot(middle), radius);
        let mut add = |normal: DVec3, area| {
            visit(Facet { position: middle + normal * radius, normal, area, gain: 1.5, heights });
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
    up: DVec3,
    visit: &mut impl FnMut(Facet),
) {
    let area = PI * radius * radius / 8.0;
    for middle in SIGNS.map(|sign| center + y * (sign * length / 2.0)) {
        let heights = around(up.dot(middle), rim_reach(y, radius, up));
        for way in [x, z, -x, -z] {
            let position = middle + way * (radius * std::f64::consts::FRAC_1_SQRT_2);
            visit(Facet { position, normal: y, area, gain: 1.0, heights });
        }
    }
}

/// Three points give a triangle's second moment, and with it the damping of a turn.
fn triangle([a, b, c]: [DVec3; 3], sides: f64, up: DVec3, visit: &mut impl FnMut(Facet)) {
    let across = (b - a).cross(c - a);
    let Some(normal) = across.try_normalize() else { return };
    let (area, center) = (sides * across.dot(normal) / 6.0, (a + b + c) / 3.0);
    for [own, next, last] in [[a, b, c], [b, c, a], [c, a, b]] {
        let corners = [own, own.midpoint(next), own.midpoint(last)].map(|it| up.dot(it));
        let corners = DVec3::from_array(corners);
        let heights = [corners.min_element(), corners.max_element()];
        visit(Facet { position: own.midpoint(center), normal, area, gain: 1.0, heights });
    }
}
