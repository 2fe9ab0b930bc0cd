//! The distance, contacts and time of impact of two colliders.

use super::motion::narrow_fraction;
use super::{Collider, ColliderId, CollisionWorld, Error, Motion, check};
use crate::query::{self, NearestPoints};
use crate::{ContactQuery, ContactScratch, Manifold, PairCache, Sweep, manifolds};
use s2math::convert::{Scalar, vector};
use std::fmt;

/// The points of two colliders that are nearest to each other.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Nearest<S: Scalar = f64> {
    /// In metres. Zero if they overlap; their [contacts](Contact) then give the depth.
    pub distance: S,
    /// In the world, one on each collider. If they overlap, both are one point that is in both.
    pub points: [S::Vec3; 2],
    /// In the world, from the first to the second. Of unit length, or zero if they overlap.
    pub normal: S::Vec3,
    /// The triangle or child of each that its point belongs to. Zero for other kinds.
    pub pieces: [u32; 2],
}

impl<S: Scalar> Nearest<S> {
    fn rounded(NearestPoints { on_a, on_b, distance, normal, pieces }: NearestPoints) -> Self {
        let points = [on_a, on_b].map(vector);
        Self { distance: S::narrow(distance), points, normal: vector(normal), pieces }
    }
}

/// When and where two moving colliders meet.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Impact<S: Scalar = f64> {
    /// How much of the motions has passed, from 0 to 1.
    pub fraction: S,
    /// Their nearest points at that moment.
    pub nearest: Nearest<S>,
}

/// A contact manifold: up to four points of two colliders that share a normal.
#[derive(Clone, Copy, PartialEq)]
pub struct Contact<S: Scalar = f64> {
    /// The two colliders.
    pub colliders: [ColliderId; 2],
    /// The triangle or child of each that holds the deepest point. Zero for other kinds.
    pub pieces: [u32; 2],
    /// In the world, from the first collider to the second. Of unit length.
    pub normal: S::Vec3,
    points: [ContactPoint<S>; Manifold::MAX_POINTS],
    count: u8,
}

impl<S: Scalar> Contact<S> {
    /// From one to four points, well spread, with the deepest among them.
    pub fn points(&self) -> &[ContactPoint<S>] {
        &self.points[..usize::from(self.count)]
    }
}

impl<S: Scalar> fmt::Debug for Contact<S> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Contact")
            .field("colliders", &self.colliders)
            .field("pieces", &self.pieces)
            .field("normal", &self.normal)
            .field("points", &self.points())
            .finish()
    }
}

/// One point of a [`Contact`].
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct ContactPoint<S: Scalar = f64> {
    /// In the world, midway between the two surfaces.
    pub position: S::Vec3,
    /// The gap along the normal, in metres. Negative where the colliders overlap.
    pub separation: S,
    /// Names the corners and edges that make the point. It is unique in its contact, and stays the
    /// same while they do. The numbers may differ between releases.
    pub feature: u32,
}

/// These take any two colliders, fixed or not, whatever their filters are.
impl<S: Scalar, T> CollisionWorld<S, T> {
    /// The distance between two colliders, and their nearest points.
    pub fn nearest_points(&self, a: ColliderId, b: ColliderId) -> Result<Nearest<S>, Error> {
        let [a, b] = self.pair(a, b)?;
        let found =
            query::nearest_points(&a.geometry, &a.pose, &b.geometry, &b.pose, f64::INFINITY);
        let (normal, pieces) = (S::Vec3::default(), [0; 2]);
        let points = [a, b].map(|collider| vector(collider.pose.position));
        let unreachable = Nearest { distance: S::narrow(f64::INFINITY), points, normal, pieces };
        Ok(found.map_or(unreachable, Nearest::rounded))
    }

    /// The contacts of two colliders, where they overlap or are within `margin` metres.
    ///
    /// Two convex solids have at most one, and a compound at most one for each pair of children.
    /// A mesh or a height field has one for each distinct normal, and up to eight for each solid
    /// or mesh that it meets. Two half-spaces have none.
    pub fn contacts_between(
        &self,
        a: ColliderId,
        b: ColliderId,
        margin: S,
    ) -> Result<Vec<Contact<S>>, Error> {
        let mut contacts = Contacts::default();
        contacts.add([a, b], self.pair(a, b)?, check_margin(margin)?);
        Ok(contacts.list)
    }

    /// When two colliders would first touch, if each made a motion from its present pose.
    ///
    /// The impact is never late: it leaves a gap of up to about a millionth of the smaller shape's
    /// size, and a pass as near as that may count. If they touch at the start, its fraction is 0.
    /// What it has stopped can slide or move away, and gets a fraction of 0 if it pushes on.
    ///
    /// A sphere, capsule or cylinder may spin about its own axis for any angle. Other shapes that
    /// stay very near each other for many turns may get an impact that isn't there: its distance
    /// then shows that.
    pub fn time_of_impact(
        &self,
        (a, motion_a): (ColliderId, Motion),
        (b, motion_b): (ColliderId, Motion),
    ) -> Result<Option<Impact<S>>, Error> {
        let [a, b] = self.pair(a, b)?;
        let (sweep_a, sweep_b) = (motion_a.sweep(a.pose), motion_b.sweep(b.pose));
        let found = query::time_of_impact((&a.geometry, &sweep_a), (&b.geometry, &sweep_b), 1.0);
        Ok(found.map(|(time, nearest)| Impact {
            fraction: narrow_fraction(time),
            nearest: Nearest::rounded(nearest),
        }))
    }

    fn pair(&self, a: ColliderId, b: ColliderId) -> Result<[&Collider; 2], Error> {
        let colliders = [&self.slots.get(a)?.collider, &self.slots.get(b)?.collider];
        if a == b { Err(Error::SameCollider(a)) } else { Ok(colliders) }
    }
}

pub(super) fn check_margin(margin: impl Scalar) -> Result<f64, Error> {
    check::range("the margin of contacts", margin, 0.0..=check::MAX_COORDINATE)
}

/// Collects contacts, with the buffers that finding them needs.
#[derive(Default)]
pub(super) struct Contacts<S: Scalar> {
    pub list: Vec<Contact<S>>,
    scratch: ContactScratch,
    manifolds: Vec<Manifold>,
}

impl<S: Scalar> Contacts<S> {
    pub fn add(&mut self, colliders: [ColliderId; 2], [a, b]: [&Collider; 2], margin: f64) {
        let Self { list, scratch, manifolds: found } = self;
        let size = |it: &Collider| it.geometry.local_aabb().half_extents().length();
        let length_scale = size(a).min(size(b)).max(crate::Geometry::MIN_LENGTH);
        // The narrow phase wants a gap below the margin, and one that equals it should count.
        let query =
            ContactQuery { margin: margin + 1e-9 * length_scale, continuous: false, length_scale };
        let (at_a, at_b, cache) =
            (Sweep::still(a.pose), Sweep::still(b.pose), &mut PairCache::default());
        manifolds(&a.geometry, &at_a, &b.geometry, &at_b, query, cache, scratch, found);
        list.extend(found.iter().map(|manifold| {
            let mut points = [ContactPoint::default(); Manifold::MAX_POINTS];
            for (rounded, point) in points.iter_mut().zip(manifold.points()) {
                let (position, separation) = (vector(point.position), S::narrow(point.separation));
                *rounded = ContactPoint { position, separation, feature: point.feature };
            }
            let (normal, count) = (vector(manifold.normal), manifold.points().len() as u8);
            Contact { colliders, pieces: manifold.pieces, normal, points, count }
        }));
    }
}
