//! The distance between two convex pieces.

use super::gjk::{CoreGap, nearest_of_cores};
use super::pieces::{Piece, Solid};
use crate::geometry::{Convex, triangle_normal};
use glam::DVec3;
use parry3d_f64::query::PointQuery;
use parry3d_f64::shape::Triangle;
use s2math::Pose;

/// Cores that are closer than this fraction of their sizes touch: the rest is rounding.
const TOUCHING: f64 = 1e-14;

/// Half-spaces whose normals are opposite to within this angle are parallel.
const PARALLEL: f64 = 1e-12;

/// The nearest points of two pieces.
#[derive(Clone, Copy)]
pub(super) struct Gap {
    pub on_a: DVec3,
    pub on_b: DVec3,
    /// Zero if they overlap, and then both points are one that is in both pieces.
    pub distance: f64,
    /// The width of the slab across the normal that is known to be empty. It is the distance,
    /// unless the search for that stalled, and is not negative.
    pub clearance: f64,
    /// From A to B. Of unit length, unless they overlap.
    pub normal: DVec3,
}

impl Gap {
    /// In the frame that the pieces' poses are in. If they are more than `max` apart, the result
    /// says so but may overstate the distance.
    pub fn between(a: &Piece<'_>, b: &Piece<'_>, max: f64) -> Self {
        let pose = a.pose.inverse_mul(&b.pose);
        let local = match (&a.solid, &b.solid) {
            // The closed forms take a half-space first and a sphere second.
            (Solid::Bounded(_), Solid::HalfSpace { .. }) => {
                return Self::between(b, a, max).swapped();
            }
            (Solid::Bounded(Convex::Sphere { .. }), Solid::Bounded(other))
                if !matches!(other, Convex::Sphere { .. }) =>
            {
                return Self::between(b, a, max).swapped();
            }
            (Solid::Bounded(a), Solid::Bounded(b)) => Self::of_convex(a, b, &pose, max),
            (&Solid::HalfSpace { normal }, Solid::Bounded(b)) => {
                let core = b.core_support(pose.rotation.conjugate() * -normal);
                Self::above_plane(normal, pose.transform_point(core) - normal * b.rounding())
            }
            (&Solid::HalfSpace { normal }, &Solid::HalfSpace { normal: other }) => {
                Self::of_half_spaces(normal, pose.rotation * other, pose.position)
            }
        };
        Self {
            on_a: a.pose.transform_point(local.on_a),
            on_b: a.pose.transform_point(local.on_b),
            normal: a.pose.rotation * local.normal,
            ..local
        }
    }

    fn overlapping_at(point: DVec3) -> Self {
        Self { on_a: point, on_b: point, distance: 0.0, clearance: 0.0, normal: DVec3::ZERO }
    }

    pub fn swapped(self) -> Self {
        Self { on_a: self.on_b, on_b: self.on_a, normal: -self.normal, ..self }
    }

    /// In the frame of `a`, where `b` is at `pose`.
    fn of_convex(a: &Convex<'_>, b: &Convex<'_>, pose: &Pose, max: f64) -> Self {
        let rounding = a.rounding() + b.rounding();
        let touching = TOUCHING * (a.outer_radius() + b.outer_radius());
        let projection = matches!(b, Convex::Sphere { .. }).then(|| project(a, pose.position));
        let CoreGap { points: [core_a, core_b], normal, doubt } = match projection.flatten() {
            Some(on_a) => CoreGap {
                points: [on_a, pose.position],
                normal: (pose.position - on_a).normalize_or_zero(),
                doubt: 0.0,
            },
            None => nearest_of_cores(a, b, pose, max + rounding + touching),
        };
        let length = core_a.distance(core_b);
        if length <= rounding + touching {
            let share = if rounding > 0.0 { a.rounding() / rounding } else { 0.0 };
            return Self::overlapping_at(core_a + (core_b - core_a) * share);
        }
        // By a cylinder's rim, the normal is not quite the line between the points.
        let line = (core_b - core_a) / length;
        let (on_a, on_b) = (core_a + line * a.rounding(), core_b - line * b.rounding());
        let distance = length - rounding;
        Self { on_a, on_b, distance, clearance: (distance - doubt).max(0.0), normal }
    }

    /// From a half-space at the origin to the lowest point of B.
    fn above_plane(normal: DVec3, lowest: DVec3) -> Self {
        let distance = normal.dot(lowest);
        if distance <= 0.0 {
            return Self::overlapping_at(lowest);
        }
        Self {
            on_a: lowest - normal * distance,
            on_b: lowest,
            distance,
            clearance: distance,
            normal,
        }
    }

    /// From a half-space at the origin to one at `position`.
    fn of_half_spaces(normal: DVec3, other_normal: DVec3, position: DVec3) -> Self {
        // If they are nearly parallel, the rounding of a difference would lead off the plane.
        let uphill = other_normal.cross(normal.cross(other_normal));
        let height = normal.dot(position).max(0.0);
        if uphill.length() > PARALLEL {
            Self::overlapping_at(position - uphill * (height / uphill.length_squared()))
        } else if normal.dot(other_normal) > 0.0 {
            Self::overlapping_at(position - normal * height)
        } else {
            Self::above_plane(normal, position)
        }
    }
}

/// The point of a piece's core that is nearest to `point`, where there is a closed form.
fn project(convex: &Convex<'_>, point: DVec3) -> Option<DVec3> {
    let height = |half_length: f64| point.y.clamp(-half_length, half_length);
    match *convex {
        Convex::Sphere { .. } => Some(DVec3::ZERO),
        Convex::Cuboid { half_size } => Some(point.clamp(-half_size, half_size)),
        Convex::Capsule { half_length, .. } => Some(DVec3::Y * height(half_length)),
        Convex::Cylinder { radius, half_length } => {
            Some(point.with_y(0.0).clamp_length_max(radius).with_y(height(half_length)))
        }
        Convex::Triangle(corners @ [a, b, c]) => triangle_normal(&corners)
            .map(|_| Triangle::new(a, b, c).project_local_point(point, true).point),
        Convex::Hull(_) => None,
    }
}
