//! The description of a search.

use super::collider::Entry;
use super::error::Result;
use super::{ColliderId, Motion, check};
use crate::{Filter, Geometry};
use glam::DVec3;
use s2math::Pose;
use s2math::convert::{PoseForm, Scalar, VectorForm};
use smallvec::SmallVec;
use std::fmt;

const POSE: [&str; 2] = ["the pose of a query", "the position of a query"];

/// What to look for in a [`CollisionWorld`](super::CollisionWorld) whose values are of type `T`.
///
/// Points, directions and poses are in the world. A direction may have any length but zero.
/// `max` is in metres, and may be infinite. What touches counts.
///
/// ```
/// use cold::{Collider, CollisionWorld, Geometry, Query, glam::Vec3};
///
/// let mut world = CollisionWorld::<f32, &str>::new();
/// for (x, name) in [(0.0, "archer"), (3.0, "smoke"), (6.0, "target")] {
///     world.insert(Collider::at(Geometry::sphere(0.5)?, Vec3::X * x)?, name)?;
/// }
/// let arrow = Query::ray(Vec3::X, Vec3::X, 100.0)?.matching(&|_, &name| name != "smoke");
/// assert_eq!(world.closest(&arrow).map(|hit| hit.distance), Some(4.5));
/// # Ok::<(), cold::Error>(())
/// ```
#[must_use]
pub struct Query<'a, T = ()> {
    pub(super) subject: Subject<'a>,
    /// In metres; or for a sweep, 1.
    pub(super) max: f64,
    filter: Option<Filter>,
    excluded: SmallVec<[ColliderId; 1]>,
    test: Option<Test<'a, T>>,
}

type Test<'a, T> = &'a (dyn Fn(ColliderId, &T) -> bool + Sync);

/// Directions are of unit length.
#[derive(Clone, Copy, Debug)]
pub(super) enum Subject<'a> {
    Ray { origin: DVec3, direction: DVec3 },
    Cast { geometry: &'a Geometry, pose: Pose, direction: DVec3 },
    Sweep { geometry: &'a Geometry, pose: Pose, motion: Motion },
    Near { geometry: &'a Geometry, pose: Pose },
}

impl<'a, T> Query<'a, T> {
    /// The colliders on a ray. One that it starts in or on is hit at distance 0.
    #[inline]
    pub fn ray(
        origin: impl VectorForm,
        direction: impl VectorForm,
        max: impl Scalar,
    ) -> Result<Self> {
        let origin = check::point("the origin of a ray", origin)?;
        let direction = check::direction("the direction of a ray", direction)?;
        Self::of(Subject::Ray { origin, direction }, max)
    }

    /// The colliders that a geometry meets as it moves in a line, without turning. One that it
    /// touches at the start is hit at distance 0, whichever way it moves.
    pub fn cast(
        geometry: &'a Geometry,
        pose: impl PoseForm,
        direction: impl VectorForm,
        max: impl Scalar,
    ) -> Result<Self> {
        let pose = check::pose(POSE, pose)?;
        let direction = check::direction("the direction of a cast", direction)?;
        Self::of(Subject::Cast { geometry, pose, direction }, max)
    }

    /// The colliders that a geometry meets as it moves and turns, each at its
    /// [time of impact](super::CollisionWorld::time_of_impact).
    pub fn sweep(geometry: &'a Geometry, pose: impl PoseForm, motion: Motion) -> Result<Self> {
        Self::of(Subject::Sweep { geometry, pose: check::pose(POSE, pose)?, motion }, 1.0)
    }

    /// The colliders within `max` of a point. With a `max` of zero, those that hold it.
    pub fn near_point(point: impl VectorForm, max: impl Scalar) -> Result<Self> {
        static POINT: Geometry = Geometry(crate::geometry::Kind::Sphere { radius: 0.0 });
        let pose = Pose::from_position(check::point("the point of a query", point)?);
        Self::of(Subject::Near { geometry: &POINT, pose }, max)
    }

    /// The colliders within `max` of a geometry.
    pub fn near(geometry: &'a Geometry, pose: impl PoseForm, max: impl Scalar) -> Result<Self> {
        Self::of(Subject::Near { geometry, pose: check::pose(POSE, pose)? }, max)
    }

    /// The colliders that overlap a geometry.
    pub fn overlap(geometry: &'a Geometry, pose: impl PoseForm) -> Result<Self> {
        Self::near(geometry, pose, 0.0)
    }

    /// Passes over the colliders whose filters don't [accept](Filter::accepts) this one. A query
    /// that has no filter finds colliders whatever theirs are.
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Passes over a collider, as well as any named before. It need not exist any more.
    pub fn exclude(mut self, id: ColliderId) -> Self {
        self.excluded.push(id);
        self
    }

    /// Passes over the colliders that fail a test of their id and value, in place of any given
    /// before. The test may be called for colliders that are not hit.
    pub fn matching(self, test: &'a (dyn Fn(ColliderId, &T) -> bool + Sync)) -> Self {
        Self { test: Some(test), ..self }
    }

    #[inline]
    fn of(subject: Subject<'a>, max: impl Scalar) -> Result<Self> {
        let max = check::range("the greatest distance of a query", max, 0.0..=f64::INFINITY)?;
        Ok(Self { subject, max, filter: None, excluded: SmallVec::new(), test: None })
    }

    #[inline]
    pub(super) fn accepts(&self, id: ColliderId, entry: &Entry<T>) -> bool {
        self.filter.is_none_or(|filter| filter.accepts(entry.collider.filter))
            && !self.excluded.contains(&id)
            && self.test.is_none_or(|test| test(id, &entry.data))
    }
}

impl<T> Clone for Query<'_, T> {
    fn clone(&self) -> Self {
        Self { excluded: self.excluded.clone(), ..*self }
    }
}

impl<T> fmt::Debug for Query<'_, T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Query")
            .field("subject", &self.subject)
            .field("max", &self.max)
            .field("filter", &self.filter)
            .field("excluded", &self.excluded)
            .finish_non_exhaustive()
    }
}
