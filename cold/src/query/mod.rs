//! Rays, shape casts, overlaps and nearest points, on posed geometries of any kind.
//! Internal to the engine: it is no part of this crate's stable API.
//!
//! Points, directions and results are in the frame that the poses are given in. The work is done
//! in a frame of the geometry, so it stays accurate far from the origin. Nothing here allocates.
//!
//! Meshes and height fields are surfaces with two sides and no inside; every other kind is solid.
//! A *piece* is the index of a triangle, or of a compound's child, and is 0 for other kinds.
//!
//! Bad input finds nothing: a coordinate that is NaN or beyond 10¹⁴ m, a rotation that is not of
//! unit length, a zero direction, or a `max` that is negative or NaN. `max` may be infinite.
//!
//! ```
//! use cold::{Geometry, Pose, glam::DVec3, query};
//!
//! let ball = Geometry::sphere(0.5)?;
//! let pose = Pose::from_position(DVec3::new(3.0, 0.0, 0.0));
//! let hit = query::cast_ray(&ball, &pose, DVec3::ZERO, DVec3::X, 10.0).unwrap();
//! assert_eq!((hit.distance, hit.normal), (2.5, DVec3::NEG_X));
//! # Ok::<(), cold::GeometryError>(())
//! ```

mod cast;
mod gap;
mod gjk;
mod impact;
mod nearest;
mod pieces;
mod ray;
mod ray_kinds;
mod slab;

pub use cast::{ShapeHit, cast_shape};
pub(crate) use impact::time_of_impact;
pub use nearest::{NearestPoint, NearestPoints, intersects, nearest_point, nearest_points};
pub use ray::{RayHit, cast_ray};

use glam::DVec3;
use s2math::Pose;

/// Within the bounds of a half-space, and far below where products of coordinates overflow.
const MAX_COORDINATE: f64 = 1e14;

/// Returned by a search's visitor to end the search.
pub(crate) const STOP: f64 = -1.0;

#[inline]
fn is_usable_point(point: DVec3) -> bool {
    point.map(f64::abs).cmple(DVec3::splat(MAX_COORDINATE)).all()
}

#[inline]
fn is_usable_pose(pose: &Pose) -> bool {
    is_usable_point(pose.position) && (pose.rotation.length_squared() - 1.0).abs() <= 2e-4
}

/// `direction` at unit length. One that is so already keeps its bits.
#[inline]
fn unit(direction: DVec3) -> Option<DVec3> {
    if (direction.length_squared() - 1.0).abs() < 1e-14 {
        Some(direction)
    } else {
        direction.try_normalize()
    }
}
