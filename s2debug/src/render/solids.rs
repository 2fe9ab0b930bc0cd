//! Geometries as triangles, and curves as points.

use s2api::glam::DVec3;
use s2api::{Curve, Geometry, GeometryView, Pose};
use std::f64::consts::TAU;

/// Round a sphere, a capsule or a cylinder. A multiple of four.
const SEGMENTS: u32 = 16;
/// Half the side of the square that stands for a half-space, in metres.
const PLANE_REACH: f64 = 10.0;

/// Gives a geometry's surface in the world, anticlockwise from outside.
pub fn triangles(geometry: &Geometry, pose: Pose, give: &mut dyn FnMut([DVec3; 3])) {
    if let GeometryView::Compound { children } = geometry.view() {
        return children.iter().for_each(|(local, child)| triangles(child, pose * *local, give));
    }
    let give = &mut |corners: [DVec3; 3]| give(corners.map(|it| pose.transform_point(it)));
    match geometry.view() {
        GeometryView::Sphere { radius } => lathe(&rounded(radius, 0.0), give),
        GeometryView::Capsule { radius, length } => lathe(&rounded(radius, length / 2.0), give),
        GeometryView::Cylinder { radius, length } => {
            let half = length / 2.0;
            lathe(&[(0.0, -half), (radius, -half), (radius, half), (0.0, half)], give);
        }
        GeometryView::Cuboid { size } => {
            for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1.0), (axis, -1.0)]) {
                let [out, first, second] =
                    [0, 1, 2].map(|next| 0.5 * size * DVec3::AXES[(axis + next) % 3]);
                rectangle(sign * out, sign * first, second, give);
            }
        }
        GeometryView::HalfSpace { normal } => {
            let first = PLANE_REACH * normal.any_orthonormal_vector();
            rectangle(DVec3::ZERO, first, normal.cross(first), give);
        }
        GeometryView::Hull { vertices, triangles } => {
            triangles.iter().for_each(|it| give(it.map(|index| vertices[index as usize])));
        }
        _ => (0..geometry.triangle_count()).filter_map(|it| geometry.triangle(it)).for_each(give),
    }
}

fn rectangle(centre: DVec3, first: DVec3, second: DVec3, give: &mut dyn FnMut([DVec3; 3])) {
    let [a, b, c, d] =
        [-first - second, first - second, first + second, second - first].map(|it| centre + it);
    give([a, b, c]);
    give([a, c, d]);
}

/// The radii and heights of two hemispheres whose centres are at `±half`, from the bottom.
fn rounded(radius: f64, half: f64) -> Vec<(f64, f64)> {
    let upper: Vec<_> = (0..SEGMENTS / 4)
        .map(|ring| (TAU * f64::from(ring) / f64::from(SEGMENTS)).sin_cos())
        .map(|(sin, cos)| (radius * cos, half + radius * sin))
        .chain([(0.0, half + radius)])
        .collect();
    let lower = upper.iter().rev().map(|&(radius, height)| (radius, -height));
    let mut profile: Vec<_> = lower.chain(upper.iter().copied()).collect();
    profile.dedup();
    profile
}

/// Turns a profile about Y.
fn lathe(profile: &[(f64, f64)], give: &mut dyn FnMut([DVec3; 3])) {
    let point = |(radius, height): (f64, f64), segment: u32| {
        let (sin, cos) = (TAU * f64::from(segment % SEGMENTS) / f64::from(SEGMENTS)).sin_cos();
        DVec3::new(radius * sin, height, radius * cos)
    };
    for (&low, &high) in profile.iter().zip(&profile[1..]) {
        for segment in 0..SEGMENTS {
            let (a, c) = (point(low, segment), point(high, segment + 1));
            if low.0 > 0.0 {
                give([a, point(low, segment + 1), c]);
            }
            if high.0 > 0.0 {
                give([a, c, point(high, segment)]);
            }
        }
    }
}

/// Points along a curve, in its own frame. At their middles, the chords between them are within
/// 15 mm of it, and within an eight-hundredth of its length.
pub fn curve_points(curve: &Curve) -> Vec<DVec3> {
    /// It is cut into this many spans, and those are halved, so many times at most, where it bends.
    const SPANS: u32 = 31;
    const HALVINGS: u32 = 6;
    let tolerance = (curve.length() / 800.0).min(0.015);
    let point = |place: f64| curve.pose_at(place).map_or(DVec3::ZERO, |pose| pose.position);
    let place = |span: u32| curve.length() * (f64::from(span) / f64::from(SPANS));
    let mut ahead: Vec<_> = (1..=SPANS).rev().map(|span| (place(span), HALVINGS)).collect();
    let (mut points, mut from) = (vec![point(0.0)], 0.0f64);
    while let Some((to, halvings)) = ahead.pop() {
        let middle = from.midpoint(to);
        if halvings > 0 && point(middle).distance(point(from).midpoint(point(to))) > tolerance {
            ahead.extend([(to, halvings - 1), (middle, halvings - 1)]);
        } else {
            points.push(point(to));
            from = to;
        }
    }
    points
}
