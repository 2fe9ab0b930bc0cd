//! Rays, casts, overlaps and nearest points against all shapes.
//!
//! Each takes a test of the colliders, which runs before any geometry is looked at. Directions are
//! of unit length.

use super::Universe;
use crate::sim::{ColliderDef, ColliderId, Owner};
use cold::{Geometry, query};
use glam::DVec3;
use s2math::Pose;
use std::ops::ControlFlow;

/// Where a ray or a moving geometry meets a shape.
#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// Of the shape.
    pub owner: Owner,
    /// Its triangle or child.
    pub piece: u32,
    /// Travelled until then.
    pub distance: f64,
    /// In the world.
    pub point: DVec3,
    /// Out of the shape.
    pub normal: DVec3,
}

/// The point of a shape that is nearest to another.
#[derive(Clone, Copy, Debug)]
pub struct Nearest {
    /// Of the shape.
    pub owner: Owner,
    /// What was found on it.
    pub found: query::NearestPoint,
}

impl Universe {
    #[inline]
    fn candidate(
        &self,
        id: u32,
        accepts: &impl Fn(&ColliderDef) -> bool,
    ) -> Option<(&ColliderDef, Pose)> {
        self.sim.prefetch_collider_pose(ColliderId(id));
        let collider = self.sim.collider(ColliderId(id));
        accepts(collider).then(|| (collider, self.sim.collider_pose(ColliderId(id))))
    }

    /// Calls `found` for each shape that a ray hits, roughly from near to far, and goes on as far
    /// as it returns.
    #[inline]
    pub fn cast_ray(
        &self,
        (origin, direction): (DVec3, DVec3),
        max: f64,
        accepts: impl Fn(&ColliderDef) -> bool,
        mut found: impl FnMut(Hit) -> f64,
    ) {
        self.sim.broad_phase().cast(origin, direction, DVec3::ZERO, max, |id, max| {
            let Some((collider, pose)) = self.candidate(id, &accepts) else { return max };
            query::cast_ray(&collider.geometry, &pose, origin, direction, max).map_or(max, |hit| {
                let query::RayHit { distance, normal, piece, .. } = hit;
                let point = origin + direction * distance;
                found(Hit { owner: collider.owner, piece, distance, point, normal })
            })
        });
    }

    /// The first shape that a moving geometry meets.
    pub fn cast_shape(
        &self,
        (geometry, start): (&Geometry, &Pose),
        direction: DVec3,
        max: f64,
        accepts: impl Fn(&ColliderDef) -> bool,
    ) -> Option<Hit> {
        let bounds = geometry.aabb(start);
        let (center, half_extents) = (bounds.center(), bounds.half_extents());
        let mut first = None;
        self.sim.broad_phase().cast(center, direction, half_extents, max, |id, max| {
            let Some((collider, pose)) = self.candidate(id, &accepts) else { return max };
            let hit = query::cast_shape(geometry, start, direction, max, &collider.geometry, &pose);
            let Some(query::ShapeHit { distance, point, normal, piece, .. }) = hit else {
                return max;
            };
            first = Some(Hit { owner: collider.owner, piece, distance, point, normal });
            distance
        });
        first
    }

    /// Calls `found` for each shape that a geometry overlaps.
    pub fn overlapping(
        &self,
        (geometry, at): (&Geometry, &Pose),
        accepts: impl Fn(&ColliderDef) -> bool,
        mut found: impl FnMut(Owner),
    ) {
        self.sim.broad_phase().overlapping(&geometry.aabb(at), |id| {
            if let Some((collider, pose)) = self.candidate(id, &accepts)
                && query::intersects(geometry, at, &collider.geometry, &pose)
            {
                found(collider.owner);
            }
            ControlFlow::Continue(())
        });
    }

    /// The nearest point of any shape, up to `max` away.
    pub fn nearest_point(
        &self,
        point: DVec3,
        max: f64,
        accepts: impl Fn(&ColliderDef) -> bool,
    ) -> Option<Nearest> {
        let mut nearest = None;
        self.sim.broad_phase().nearest(point, max, |id, max| {
            let Some((collider, pose)) = self.candidate(id, &accepts) else { return max };
            let found = query::nearest_point(&collider.geometry, &pose, point);
            if found.distance <= max {
                nearest = Some(Nearest { owner: collider.owner, found });
            }
            found.distance.min(max)
        });
        nearest
    }
}
