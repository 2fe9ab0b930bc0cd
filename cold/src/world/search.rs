//! The closest hit, any hit and all hits of a query, alone and in batches.

use super::collider::bounds;
use super::motion::narrow_fraction;
use super::parallel::gather;
use super::query::Subject;
use super::{Collider, ColliderId, CollisionWorld, Query};
use crate::Sweep;
use crate::query::{self, NearestPoints, STOP};
use glam::DVec3;
use s2math::convert::{Scalar, vector};

/// A collider that a [`Query`] found.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit<S: Scalar = f64> {
    /// Which collider.
    pub collider: ColliderId,
    /// Its triangle, or its child if it is a compound. Zero for other kinds.
    pub piece: u32,
    /// In metres: how far a ray, a cast or the pivot of a sweep has gone, or how far the collider
    /// is from a point or a geometry at rest. Zero if they overlap.
    pub distance: S,
    /// How much of a sweep's motion has passed, from 0 to 1. Zero for other queries.
    pub fraction: S,
    /// In the world, on the collider; or if they overlap, in both.
    pub point: S::Vec3,
    /// In the world, out of the collider, of unit length. If they overlap, it is against the
    /// direction of a ray or a cast, and zero for other queries.
    pub normal: S::Vec3,
}

/// A hit before it is rounded.
#[derive(Clone, Copy)]
struct Found {
    /// A distance, or the fraction of a sweep.
    along: f64,
    piece: u32,
    point: DVec3,
    normal: DVec3,
}

impl Found {
    fn of_nearest(along: f64, nearest: NearestPoints) -> Self {
        Self { along, piece: nearest.pieces[1], point: nearest.on_b, normal: -nearest.normal }
    }

    #[inline]
    fn into_hit<S: Scalar>(self, collider: ColliderId, subject: &Subject<'_>) -> Hit<S> {
        let Self { along, piece, point, normal } = self;
        let (distance, fraction) = match subject {
            Subject::Sweep { pose, motion, .. } => {
                (along * motion.sweep(*pose).translation.length(), narrow_fraction(along))
            }
            _ => (along, S::default()),
        };
        let (distance, point, normal) = (S::narrow(distance), vector(point), vector(normal));
        Hit { collider, piece, distance, fraction, point, normal }
    }
}

impl<S: Scalar, T> CollisionWorld<S, T> {
    /// The hit that is nearest, or for a sweep earliest. Of equal ones, that of the least id.
    pub fn closest(&self, query: &Query<'_, T>) -> Option<Hit<S>> {
        let mut best: Option<(ColliderId, Found)> = None;
        self.search(query, |id, found| {
            if best.is_none_or(|(other, best)| (found.along, id) < (best.along, other)) {
                best = Some((id, found));
            }
            found.along
        });
        best.map(|(id, found)| found.into_hit(id, &query.subject))
    }

    /// Some hit, if there is one: the first that the search comes upon.
    pub fn any(&self, query: &Query<'_, T>) -> Option<Hit<S>> {
        let mut first = None;
        self.search(query, |id, found| {
            first = Some(found.into_hit(id, &query.subject));
            STOP
        });
        first
    }

    /// The closest hit on each collider, from near to far, and then by id.
    pub fn all(&self, query: &Query<'_, T>) -> Vec<Hit<S>> {
        let mut all = Vec::new();
        self.search(query, |id, found| {
            all.push((id, found));
            query.max
        });
        all.sort_unstable_by(|a, b| a.1.along.total_cmp(&b.1.along).then(a.0.cmp(&b.0)));
        all.into_iter().map(|(id, found)| found.into_hit(id, &query.subject)).collect()
    }

    /// Calls `report` with each hit, and goes on as far as it returns.
    #[inline]
    fn search(&self, query: &Query<'_, T>, mut report: impl FnMut(ColliderId, Found) -> f64) {
        let visit = |slot: u32, max: f64| {
            let held = self.slots.at(slot).filter(|(id, entry)| query.accepts(*id, entry));
            let Some((id, entry)) = held else { return max };
            test(&query.subject, &entry.collider, max).map_or(max, |found| report(*id, found))
        };
        let (tree, max) = (&self.broad_phase, query.max);
        match query.subject {
            Subject::Ray { origin, direction } => {
                tree.cast(origin, direction, DVec3::ZERO, max, visit);
            }
            Subject::Cast { geometry, pose, direction } => {
                let start = bounds(geometry, &pose);
                tree.cast(start.center(), direction, start.half_extents(), max, visit);
            }
            Subject::Sweep { geometry, pose, motion } => {
                let sweep = motion.sweep(pose);
                let start = bounds(geometry, &pose).turned_about(sweep.pivot, sweep.rotation, 0.0);
                // An impact is reported a little before the boxes need have met.
                let reach = start.half_extents() * (1.0 + 1e-6);
                tree.cast(start.center(), sweep.translation, reach, max, visit);
            }
            Subject::Near { geometry, pose } => tree.near(&bounds(geometry, &pose), max, visit),
        }
    }
}

/// Each runs the queries on the world's threads, and gives their results in order.
impl<S: Scalar, T: Sync> CollisionWorld<S, T> {
    /// [`Self::closest`] for each query.
    pub fn closest_batch(&self, queries: &[Query<'_, T>]) -> Vec<Option<Hit<S>>> {
        self.batch(queries, Self::closest)
    }

    /// [`Self::any`] for each query.
    pub fn any_batch(&self, queries: &[Query<'_, T>]) -> Vec<Option<Hit<S>>> {
        self.batch(queries, Self::any)
    }

    /// [`Self::all`] for each query.
    pub fn all_batch(&self, queries: &[Query<'_, T>]) -> Vec<Vec<Hit<S>>> {
        self.batch(queries, Self::all)
    }

    fn batch<R: Send>(
        &self,
        queries: &[Query<'_, T>],
        answer: impl Fn(&Self, &Query<'_, T>) -> R + Sync,
    ) -> Vec<R> {
        gather(&self.pool, queries.len(), |range| {
            queries[range].iter().map(|query| answer(self, query)).collect()
        })
    }
}

#[inline]
fn test(subject: &Subject<'_>, collider: &Collider, max: f64) -> Option<Found> {
    let (target, place) = (&collider.geometry, &collider.pose);
    match *subject {
        Subject::Ray { origin, direction } => {
            let hit = query::cast_ray(target, place, origin, direction, max)?;
            let point = origin + direction * hit.distance;
            Some(Found { along: hit.distance, piece: hit.piece, point, normal: hit.normal })
        }
        Subject::Cast { geometry, ref pose, direction } => {
            let hit = query::cast_shape(geometry, pose, direction, max, target, place)?;
            Some(Found {
                along: hit.distance,
                piece: hit.piece,
                point: hit.point,
                normal: hit.normal,
            })
        }
        Subject::Sweep { geometry, pose, ref motion } => {
            let (moving, still) = (motion.sweep(pose), Sweep::still(*place));
            let (time, nearest) =
                query::time_of_impact((geometry, &moving), (target, &still), max)?;
            Some(Found::of_nearest(time, nearest))
        }
        Subject::Near { geometry, ref pose } => {
            let nearest = query::nearest_points(geometry, pose, target, place, max)?;
            Some(Found::of_nearest(nearest.distance, nearest))
        }
    }
}
