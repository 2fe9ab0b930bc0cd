//! The plane that a character stands on, which hides the seams in its floor.
//!
//! Where two solids abut, the edge of the next faces a foot that comes over the first. Its contact
//! would trip the foot, though it is no higher than the floor.

use super::body::Body;
use super::{BodyId, Simulation};
use cold::Manifold;
use glam::{DVec3, Vec4};

/// How far over the plane an edge may be and count as in it, in length scales.
const FLUSH: f64 = 0.001;
/// The cosine past which a normal is that of the plane.
const PARALLEL: f64 = 0.99999;

impl Simulation {
    /// Gives a body a plane to stand on for its next step, as a point and a unit normal.
    pub fn set_sole(&mut self, BodyId(id): BodyId, plane: Option<(DVec3, DVec3)>) {
        let body = &mut self.state.bodies[id];
        let about_centre = |(point, normal): (DVec3, DVec3)| {
            normal.extend(normal.dot(point - body.pose.position)).as_vec4().to_array()
        };
        body.sole = plane.map(about_centre).unwrap_or_default();
    }
}

impl Body {
    /// Whether a manifold, whose normal times `sign` points at this body, is of an edge ahead of it
    /// that is not above its sole.
    #[cold]
    pub fn is_over_seam(
        &self,
        manifold: &Manifold,
        sign: f64,
        other: &Self,
        length_scale: f64,
    ) -> bool {
        let sole = Vec4::from_array(self.sole).as_dvec4();
        let (up, normal) = (sole.truncate(), manifold.normal * sign);
        let centre = self.pose.position + other.foreseen.linear * manifold.time;
        let is_flush = |point: &cold::ManifoldPoint| {
            let on_other = point.position - normal * (point.separation / 2.0);
            up.dot(on_other - centre) - sole.w <= FLUSH * length_scale
        };
        let along_floor = normal.reject_from_normalized(up);
        let leaving = along_floor.dot(self.twist.linear - other.twist.linear);
        normal.dot(up) < PARALLEL
            && leaving <= FLUSH * length_scale
            && manifold.points().iter().all(is_flush)
    }
}
