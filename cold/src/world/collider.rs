//! A geometry in a world: its description, and the view of it.

use super::error::Result;
use super::{ColliderId, check};
use crate::{Aabb, Filter, Geometry};
use s2math::Pose;
use s2math::convert::{PoseForm, RotationForm, Scalar, VectorForm};
use std::marker::PhantomData;

/// The names, in errors, of a collider's pose and its position.
pub(super) const POSE: [&str; 2] = ["the pose of a collider", "the position of a collider"];

/// A geometry at a pose, to insert into a [`CollisionWorld`](super::CollisionWorld).
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Collider {
    pub(super) geometry: Geometry,
    pub(super) pose: Pose,
    pub(super) filter: Filter,
    pub(super) is_fixed: bool,
}

impl Collider {
    /// A geometry at a pose in the world, such as `(position, rotation)`. It meets all layers.
    pub fn new(geometry: Geometry, pose: impl PoseForm) -> Result<Self> {
        Ok(Self { geometry, pose: check::pose(POSE, pose)?, filter: Filter::ALL, is_fixed: false })
    }

    /// The same for a geometry that is not turned.
    pub fn at(geometry: Geometry, position: impl VectorForm) -> Result<Self> {
        Self::new(geometry, Pose::from_position(position.to_dvec3()))
    }

    /// Sets its layers, and those that it meets.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Marks it as scenery: two fixed colliders never form a pair. It can still be moved.
    pub fn fixed(self) -> Self {
        Self { is_fixed: true, ..self }
    }
}

/// A box round a geometry, with room for the rounding within which shapes count as touching.
pub(super) fn bounds(geometry: &Geometry, pose: &Pose) -> Aabb {
    let size = Some(geometry.outer_radius()).filter(|size| size.is_finite()).unwrap_or(1.0);
    geometry.aabb(pose).grown(1e-13 * (size + pose.position.abs().max_element()))
}

/// What a world holds of a collider.
#[derive(Clone, Debug)]
pub(super) struct Entry<T> {
    pub collider: Collider,
    pub data: T,
}

/// A collider in a world, to read.
#[derive(Debug)]
pub struct ColliderRef<'w, S, T> {
    id: ColliderId,
    entry: &'w Entry<T>,
    precision: PhantomData<S>,
}

impl<S, T> Clone for ColliderRef<'_, S, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<S, T> Copy for ColliderRef<'_, S, T> {}

impl<'w, S: Scalar, T> ColliderRef<'w, S, T> {
    pub(super) fn new(id: ColliderId, entry: &'w Entry<T>) -> Self {
        Self { id, entry, precision: PhantomData }
    }

    /// Its id.
    pub fn id(&self) -> ColliderId {
        self.id
    }

    /// Its form, in its own frame.
    pub fn geometry(&self) -> &'w Geometry {
        &self.entry.collider.geometry
    }

    /// The origin of its frame, in the world.
    pub fn position(&self) -> S::Vec3 {
        VectorForm::from_dvec3(self.entry.collider.pose.position)
    }

    /// Turns its axes into the world's. Of unit length.
    pub fn rotation(&self) -> S::Quat {
        RotationForm::from_dquat(self.entry.collider.pose.rotation)
    }

    /// Its layers, and those that it meets.
    pub fn filter(&self) -> Filter {
        self.entry.collider.filter
    }

    /// Whether it is [fixed](Collider::fixed).
    pub fn is_fixed(&self) -> bool {
        self.entry.collider.is_fixed
    }

    /// The value that it was inserted with.
    pub fn data(&self) -> &'w T {
        &self.entry.data
    }
}
