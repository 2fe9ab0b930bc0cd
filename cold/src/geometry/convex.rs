//! The bounded convex pieces that every geometry but the half-space is made of.

use super::Hull;
use crate::Aabb;
use glam::{DMat3, DVec3};
use s2math::Pose;

/// A convex piece in its own frame. Capsules and cylinders lie along Y.
///
/// It is a *core* grown by a *rounding* radius: the core of a sphere is a point, that of a
/// capsule a segment, and the other kinds are their own cores.
#[derive(Clone, Copy)]
pub(crate) enum Convex<'a> {
    Sphere { radius: f64 },
    Cuboid { half_size: DVec3 },
    Capsule { radius: f64, half_length: f64 },
    Cylinder { radius: f64, half_length: f64 },
    Hull(&'a Hull),
    Triangle([DVec3; 3]),
}

impl Convex<'_> {
    /// The radius by which the core is grown.
    #[inline]
    pub fn rounding(&self) -> f64 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            _ => 0.0,
        }
    }

    /// A point of the core that is farthest along `direction`, which may have any length.
    #[inline(always)]
    pub fn core_support(&self, direction: DVec3) -> DVec3 {
        match *self {
            Self::Sphere { .. } => DVec3::ZERO,
            Self::Cuboid { half_size } => half_size.copysign(direction),
            Self::Capsule { half_length, .. } => DVec3::Y * half_length.copysign(direction.y),
            Self::Cylinder { radius, half_length } => {
                let rim = direction.with_y(0.0).normalize_or_zero() * radius;
                rim.with_y(half_length.copysign(direction.y))
            }
            Self::Hull(hull) => hull.vertices[hull.support(direction)],
            Self::Triangle([a, b, c]) => {
                let better = if direction.dot(b - a) > 0.0 { b } else { a };
                if direction.dot(c - better) > 0.0 { c } else { better }
            }
        }
    }

    /// A point well inside.
    #[inline]
    pub fn center(&self) -> DVec3 {
        match *self {
            Self::Hull(hull) => hull.mass.center,
            Self::Triangle([a, b, c]) => (a + b + c) / 3.0,
            _ => DVec3::ZERO,
        }
    }

    /// The radius of a ball about [`Self::center`] that holds the piece.
    #[inline]
    pub fn bounding_radius(&self) -> f64 {
        match *self {
            Self::Hull(hull) => hull.bounding_radius,
            Self::Triangle(corners) => farthest(self.center(), corners),
            _ => self.outer_radius(),
        }
    }

    /// How far the piece reaches from the origin of its frame.
    #[inline]
    pub fn outer_radius(&self) -> f64 {
        match *self {
            Self::Sphere { radius } => radius,
            Self::Cuboid { half_size } => half_size.length(),
            Self::Capsule { radius, half_length } => radius + half_length,
            Self::Cylinder { radius, half_length } => DVec3::new(radius, half_length, 0.0).length(),
            Self::Hull(hull) => hull.outer_radius,
            Self::Triangle(corners) => farthest(DVec3::ZERO, corners),
        }
    }

    /// The radius of a ball about [`Self::center`] that fits inside.
    #[inline]
    pub fn thickness(&self) -> f64 {
        match *self {
            Self::Sphere { radius } | Self::Capsule { radius, .. } => radius,
            Self::Cuboid { half_size } => half_size.min_element(),
            Self::Cylinder { radius, half_length } => radius.min(half_length),
            Self::Hull(hull) => hull.thickness,
            Self::Triangle(_) => 0.0,
        }
    }

    /// The least box that holds the piece at `pose`.
    #[inline]
    pub fn aabb(&self, pose: &Pose) -> Aabb {
        let half_extents = match *self {
            Self::Sphere { radius } => DVec3::splat(radius),
            Self::Cuboid { half_size } => DMat3::from_quat(pose.rotation).abs() * half_size,
            Self::Capsule { radius, half_length } => {
                (pose.rotation * DVec3::Y).abs() * half_length + radius
            }
            Self::Cylinder { radius, half_length } => {
                let axis = pose.rotation * DVec3::Y;
                let DVec3 { x, y, z } = axis * axis;
                axis.abs() * half_length + DVec3::new(y + z, x + z, x + y).map(f64::sqrt) * radius
            }
            Self::Hull(_) | Self::Triangle(_) => return self.aabb_by_support(pose),
        };
        Aabb::from_center(pose.position, half_extents)
    }

    fn aabb_by_support(&self, pose: &Pose) -> Aabb {
        let world_axes = DMat3::from_quat(pose.rotation.conjugate());
        let corner = |sign: f64| {
            let extreme = |index| {
                let axis = world_axes.col(index);
                axis.dot(self.core_support(sign * axis))
            };
            pose.position + DVec3::from([0, 1, 2].map(extreme))
        };
        Aabb::new(corner(-1.0), corner(1.0))
    }
}

/// The greatest distance of any of the points from `center`.
#[inline]
pub(super) fn farthest(center: DVec3, points: impl IntoIterator<Item = DVec3>) -> f64 {
    points.into_iter().map(|point| point.distance_squared(center)).fold(0.0, f64::max).sqrt()
}
