//! Ray casts.

use super::pieces::{Search, search};
use super::ray_kinds::{Entry, Ray};
use super::{is_usable_point, is_usable_pose, unit};
use crate::geometry::Kind;
use crate::{Aabb, Geometry};
use glam::DVec3;
use s2math::Pose;

/// Where a ray first meets a geometry.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct RayHit {
    /// From the ray's origin, in metres.
    pub distance: f64,
    /// The surface's unit normal, on the side that the ray comes from.
    pub normal: DVec3,
    /// The triangle or child that was hit.
    pub piece: u32,
}

/// The first point of `geometry` on a ray, within `max` metres. `direction` is normalised.
///
/// A ray that starts in or on a solid hits it at distance 0, with the normal against the ray.
/// No ray slips between triangles that share an edge or a vertex.
#[inline]
pub fn cast_ray(
    geometry: &Geometry,
    pose: &Pose,
    origin: DVec3,
    direction: DVec3,
    max: f64,
) -> Option<RayHit> {
    let direction = unit(direction)?;
    if !(is_usable_pose(pose) && is_usable_point(origin)) {
        return None;
    }
    let ray = Ray { origin, direction };
    let (entry, piece) = match geometry.0 {
        Kind::Mesh(_) | Kind::HeightField(_) | Kind::Compound(_) => {
            let (entry, piece) = enter_pieces(geometry, &ray.seen_from(pose), max)?;
            (entry.turned_by(pose), piece)
        }
        _ => (enter_solid(geometry, pose, &ray).filter(|entry| entry.distance <= max)?, 0),
    };
    Some(RayHit { distance: entry.distance, normal: entry.normal.unwrap_or(-direction), piece })
}

/// For the kinds that have no pieces.
#[inline]
fn enter_solid(geometry: &Geometry, pose: &Pose, ray: &Ray) -> Option<Entry> {
    // A sphere's rotation makes no difference, and costs more than the test.
    if let Kind::Sphere { radius } = geometry.0 {
        return ray.enter_sphere(pose.position, radius);
    }
    let ray = ray.seen_from(pose);
    let entry = match geometry.0 {
        Kind::Cuboid { half_size } => ray.enter_cuboid(half_size),
        Kind::Capsule { radius, half_length } => ray.enter_capsule(radius, half_length),
        Kind::Cylinder { radius, half_length } => ray.enter_cylinder(radius, half_length),
        Kind::HalfSpace { normal } => ray.enter_planes([(normal, DVec3::ZERO)]),
        Kind::Hull(ref hull) => ray.enter_hull(hull),
        _ => None,
    };
    Some(entry?.turned_by(pose))
}

/// The ray and the result are in the geometry's frame.
fn enter_pieces(geometry: &Geometry, ray: &Ray, max: f64) -> Option<(Entry, u32)> {
    let sheared = ray.sheared();
    let enter = |piece: u32| match &geometry.0 {
        Kind::Compound(compound) => {
            let (pose, child) = &compound.children[piece as usize];
            enter_solid(child, pose, ray)
        }
        _ => sheared.cross_triangle(geometry.triangle(piece as usize)?),
    };
    let mut first = None;
    let start = || Aabb::new(ray.origin, ray.origin);
    search(geometry, start, Search::Along(ray.direction), max, |piece, max| {
        let Some(entry) = enter(piece).filter(|entry| entry.distance <= max) else { return max };
        first = Some((entry, piece));
        entry.distance
    });
    first
}
