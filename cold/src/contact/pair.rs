//! Two convex pieces, seen from the frame of the first.

use crate::geometry::Convex;
use glam::{DMat3, DVec3};
use s2math::Pose;

/// Places closer than this fraction of [`Pair::scale`] count as one.
pub(super) const SLOP: f64 = 1e-3;

/// A pose with its rotation as a matrix, which is the faster form to apply many times.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub axes: DMat3,
    pub origin: DVec3,
}

impl Frame {
    #[inline]
    pub fn new(pose: &Pose) -> Self {
        Self { axes: DMat3::from_quat(pose.rotation), origin: pose.position }
    }

    #[inline]
    pub fn inverse(&self) -> Self {
        Self { axes: self.axes.transpose(), origin: self.local_direction(-self.origin) }
    }

    /// A local point in the parent frame.
    #[inline]
    pub fn point(&self, local: DVec3) -> DVec3 {
        self.origin + self.axes * local
    }

    /// A direction of the parent frame in the local frame.
    #[inline]
    pub fn local_direction(&self, direction: DVec3) -> DVec3 {
        self.axes.mul_transpose_vec3(direction)
    }
}

/// Pieces A and B. Points and directions that go with a pair are in A's frame.
#[derive(Clone, Copy)]
pub(crate) struct Pair<'a> {
    pub a: &'a Convex<'a>,
    pub b: &'a Convex<'a>,
    /// B's frame in A's.
    pub frame: &'a Frame,
}

impl Pair<'_> {
    /// A point of B's core that is farthest along `direction`.
    #[inline(always)]
    pub fn support_b(&self, direction: DVec3) -> DVec3 {
        self.frame.point(self.b.core_support(self.frame.local_direction(direction)))
    }

    #[inline]
    pub fn center_b(&self) -> DVec3 {
        self.frame.point(self.b.center())
    }

    #[inline]
    pub fn rounding(&self) -> f64 {
        self.a.rounding() + self.b.rounding()
    }

    /// The width of the empty slab between the pieces, across a unit normal from A to B.
    #[inline]
    pub fn gap_along(&self, normal: DVec3) -> f64 {
        normal.dot(self.support_b(-normal) - self.a.core_support(normal)) - self.rounding()
    }

    /// The length that tolerances are fractions of: the thickness of the thinner solid.
    #[inline]
    pub fn scale(&self) -> f64 {
        match (self.a, self.b) {
            (Convex::Triangle(_), Convex::Triangle(_)) => {
                0.25 * self.a.bounding_radius().min(self.b.bounding_radius())
            }
            (Convex::Triangle(_), solid) | (solid, Convex::Triangle(_)) => solid.thickness(),
            (a, b) => a.thickness().min(b.thickness()),
        }
    }
}

/// Whether the pair should be turned round. The special routines expect the kind with flatter
/// faces to be A, and of two equal kinds the larger, whose faces are preferred.
#[inline]
pub(crate) fn out_of_order(a: &Convex<'_>, b: &Convex<'_>) -> bool {
    let rank = |convex: &Convex<'_>| match convex {
        Convex::Triangle(_) => 0,
        Convex::Cuboid { .. } => 1,
        Convex::Hull(_) => 2,
        Convex::Cylinder { .. } => 3,
        Convex::Capsule { .. } => 4,
        Convex::Sphere { .. } => 5,
    };
    rank(a) > rank(b) || rank(a) == rank(b) && a.outer_radius() < b.outer_radius()
}
