//! Convex solids fixed together.

use super::{Convex, Geometry, convex::farthest};
use crate::Aabb;
use crate::bvh::StaticBvh;
use glam::DVec3;
use s2math::{MassProperties, Pose};

pub(crate) struct Compound {
    /// All convex.
    pub children: Vec<(Pose, Geometry)>,
    pub bvh: StaticBvh,
    pub bounds: Aabb,
    pub outer_radius: f64,
    pub thickness: f64,
    /// At unit density.
    pub mass: MassProperties,
}

impl Compound {
    pub(super) fn new(children: Vec<(Pose, Geometry)>) -> Self {
        let boxes: Vec<Aabb> = children.iter().map(|(pose, child)| child.aabb(pose)).collect();
        let (mut outer_radius, mut thickness) = (0.0_f64, f64::INFINITY);
        let mut mass = MassProperties::ZERO;
        for (pose, child) in &children {
            let origin = pose.inverse_transform_point(DVec3::ZERO);
            let reach = child.as_convex().map_or(0.0, |convex| reach_from(origin, &convex));
            outer_radius = outer_radius.max(reach);
            thickness = thickness.min(child.thickness());
            mass = mass + child.mass_properties(1.0).transformed(pose);
        }
        let bounds = Aabb::from_boxes(&boxes);
        Self { children, bvh: StaticBvh::build(&boxes), bounds, outer_radius, thickness, mass }
    }
}

/// The greatest distance of the piece from a point of its frame.
fn reach_from(point: DVec3, convex: &Convex<'_>) -> f64 {
    match *convex {
        Convex::Hull(hull) => farthest(point, hull.vertices.iter().copied()),
        // The rim's support is its middle for a point on the axis.
        Convex::Cylinder { radius, half_length } => {
            DVec3::new(point.with_y(0.0).length() + radius, point.y.abs() + half_length, 0.0)
                .length()
        }
        _ => convex.core_support(-point).distance(point) + convex.rounding(),
    }
}
