//! Questions about where shapes are.

use crate::handle::Lineage;
use crate::limits::MAX_LENGTH;
use crate::{Identity, IntoVec3, ObjectHandle, Result, Shape, Universe, check};
use cold::Filter;
use glam::DVec3;
use s2core::sim::{ColliderDef, Role};
use smallvec::SmallVec;
use std::fmt;

/// Asks where the shapes of a [`Universe`] are. Any number of threads may ask at once.
///
/// By default it sees every shape of every enabled Object but the sensors. What starts inside a
/// solid hits it at distance zero; meshes and height fields are hollow, and have two sides.
/// Everything is in the world's frame and in metres. A direction may have any length, and a greatest
/// distance may be infinite.
///
/// ```
/// # use s2api::prelude::*;
/// # let mut universe = Universe::new();
/// # universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
/// # let player = universe.add(Object::dynamic(Shape::sphere(0.5)).at([0.0, 2.0, 0.0]))?;
/// let eye = universe.get(player)?.position();
/// let ground = universe.query().exclude(player).cast_ray(eye, -DVec3::Y, 10.0)?;
/// assert_eq!(ground.map(|hit| hit.distance), Some(2.0));
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone)]
#[must_use]
pub struct Query<'a> {
    universe: &'a Universe,
    filter: Option<Filter>,
    excluded: SmallVec<[ObjectHandle; 2]>,
    sensors: bool,
    predicate: Option<&'a (dyn Fn(&Identity) -> bool + Sync)>,
}

/// Where a ray or a moving shape meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// What it met.
    pub shape: Identity,
    /// How far it went, in metres.
    pub distance: f64,
    /// Where they touch.
    pub point: DVec3,
    /// The unit normal there, out of what it met.
    pub normal: DVec3,
}

/// The point of a shape that is nearest to another point.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest {
    /// What it is on.
    pub shape: Identity,
    /// Where it is.
    pub point: DVec3,
    /// How far that is from the point asked about, in metres.
    pub distance: f64,
    /// Whether the point asked about is inside the shape, and so is itself the nearest.
    pub inside: bool,
}

impl Hit {
    #[inline]
    fn lift(lineage: Lineage, hit: &s2core::universe::Hit) -> Self {
        let shape = Identity::new(lineage, &hit.owner, hit.piece);
        Self { shape, distance: hit.distance, point: hit.point, normal: hit.normal }
    }
}

impl fmt::Debug for Query<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Query");
        fields.field("filter", &self.filter).field("excluded", &self.excluded);
        fields.field("sensors", &self.sensors).finish_non_exhaustive()
    }
}

impl<'a> Query<'a> {
    #[inline]
    pub(crate) fn new(universe: &'a Universe) -> Self {
        Self { universe, filter: None, excluded: SmallVec::new(), sensors: false, predicate: None }
    }

    /// Sees only the shapes that a shape with this filter would meet.
    #[inline]
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter: Some(filter), ..self }
    }

    /// Doesn't see this Object, nor any that was excluded before.
    #[inline]
    pub fn exclude(mut self, object: ObjectHandle) -> Self {
        self.excluded.push(object);
        self
    }

    /// Sets whether it sees sensors.
    #[inline]
    pub fn sensors(self, sensors: bool) -> Self {
        Self { sensors, ..self }
    }

    /// Sees only the shapes that `predicate` accepts, in place of any given before.
    #[inline]
    pub fn matching(self, predicate: &'a (dyn Fn(&Identity) -> bool + Sync)) -> Self {
        Self { predicate: Some(predicate), ..self }
    }

    /// The test that each shape must pass.
    #[inline]
    fn sieve(&self) -> Result<impl Fn(&ColliderDef) -> bool> {
        for &object in &self.excluded {
            self.universe.get(object)?;
        }
        Ok(|collider: &ColliderDef| {
            (self.sensors || collider.role != Role::Sensor)
                && self.filter.is_none_or(|filter| filter.accepts(collider.filter))
                && self.excluded.iter().all(|object| object.key != collider.owner.object)
                && self.predicate.is_none_or(|accepts| {
                    accepts(&Identity::new(self.universe.lineage, &collider.owner, 0))
                })
        })
    }

    /// The first shape that a ray hits. It allocates nothing.
    #[inline]
    pub fn cast_ray(
        &self,
        origin: impl IntoVec3,
        direction: impl IntoVec3,
        max_distance: f64,
    ) -> Result<Option<Hit>> {
        self.first_hit(origin.into_vec3(), direction.into_vec3(), max_distance)
    }

    // Not generic, so that it is compiled and optimised here, not in the caller's crate.
    fn first_hit(&self, origin: DVec3, direction: DVec3, max: f64) -> Result<Option<Hit>> {
        let mut first = None;
        self.universe.core.cast_ray(ray(origin, direction)?, reach(max)?, self.sieve()?, |hit| {
            first = Some(hit);
            hit.distance
        });
        Ok(first.map(|hit| Hit::lift(self.universe.lineage, &hit)))
    }

    /// Where a ray first hits each shape on its way, from near to far.
    pub fn cast_ray_all(
        &self,
        origin: impl IntoVec3,
        direction: impl IntoVec3,
        max_distance: f64,
    ) -> Result<Vec<Hit>> {
        let (ray, max) = (ray(origin.into_vec3(), direction.into_vec3())?, reach(max_distance)?);
        let mut hits = Vec::new();
        self.universe.core.cast_ray(ray, max, self.sieve()?, |hit| {
            hits.push(Hit::lift(self.universe.lineage, &hit));
            max
        });
        hits.sort_by(|a, b| a.distance.total_cmp(&b.distance));
        Ok(hits)
    }

    /// The first shape that `shape` meets as it moves, without turning, from its own pose in the
    /// world. Nothing counts of it but that pose and its geometry.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        direction: impl IntoVec3,
        max_distance: f64,
    ) -> Result<Option<Hit>> {
        let (geometry, pose) = shape.placed()?;
        let direction = check::direction("the direction", direction.into_vec3())?;
        let (core, max) = (&self.universe.core, reach(max_distance)?);
        let hit = core.cast_shape((geometry, &pose), direction, max, self.sieve()?);
        Ok(hit.map(|hit| Hit::lift(self.universe.lineage, &hit)))
    }

    /// The shapes that `shape` overlaps at its own pose in the world, in the order of their handles.
    pub fn overlapping(&self, shape: &Shape) -> Result<Vec<Identity>> {
        let (geometry, pose) = shape.placed()?;
        let mut shapes = Vec::new();
        self.universe.core.overlapping((geometry, &pose), self.sieve()?, |owner| {
            shapes.push(Identity::new(self.universe.lineage, &owner, 0));
        });
        shapes.sort_unstable_by_key(|identity| identity.shape);
        Ok(shapes)
    }

    /// The nearest point of any shape.
    pub fn nearest_point(&self, to: impl IntoVec3, max_distance: f64) -> Result<Option<Nearest>> {
        let point = check::position("the point", to.into_vec3())?;
        let nearest = self.universe.core.nearest_point(point, reach(max_distance)?, self.sieve()?);
        Ok(nearest.map(|s2core::universe::Nearest { owner, found }| Nearest {
            shape: Identity::new(self.universe.lineage, &owner, found.piece),
            point: found.point,
            distance: found.distance,
            inside: found.inside,
        }))
    }
}

#[inline]
fn ray(origin: DVec3, direction: DVec3) -> Result<(DVec3, DVec3)> {
    Ok((check::position("the origin", origin)?, check::direction("the direction", direction)?))
}

/// A finite distance that is as good as this one: no two positions are further apart.
#[inline]
fn reach(max_distance: f64) -> Result<f64> {
    Ok(check::range("the greatest distance", max_distance, 0.0, f64::INFINITY)?
        .min(4.0 * MAX_LENGTH))
}
