//! Axis-aligned bounding boxes.

use glam::{DMat3, DVec3};
use s2math::Pose;
use s2utils::Codec;

/// A box whose sides follow the axes of its frame.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: DVec3,
    /// The corner with the greatest coordinates.
    pub max: DVec3,
}

impl Aabb {
    /// Holds nothing, and leaves any box as it is in a union.
    pub const EMPTY: Self = Self::new(DVec3::INFINITY, DVec3::NEG_INFINITY);

    /// The box between two corners.
    #[inline]
    pub const fn new(min: DVec3, max: DVec3) -> Self {
        Self { min, max }
    }

    /// The box that reaches `half_extents` to each side of `center`.
    #[inline]
    pub fn from_center(center: DVec3, half_extents: DVec3) -> Self {
        Self::new(center - half_extents, center + half_extents)
    }

    /// The least box that holds the points.
    #[inline]
    pub fn from_points(points: impl IntoIterator<Item = DVec3>) -> Self {
        points.into_iter().fold(Self::EMPTY, |bounds, point| bounds.union(&Self::new(point, point)))
    }

    /// The least box that holds the boxes.
    pub(crate) fn from_boxes(boxes: &[Self]) -> Self {
        boxes.iter().fold(Self::EMPTY, |all, one| all.union(one))
    }

    /// The middle of the box.
    #[inline]
    pub fn center(&self) -> DVec3 {
        (self.min + self.max) * 0.5
    }

    /// Half the length of each side.
    #[inline]
    pub fn half_extents(&self) -> DVec3 {
        (self.max - self.min) * 0.5
    }

    /// The least box that holds both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    /// The box with each face moved outward by `margin`.
    #[inline]
    pub fn grown(&self, margin: f64) -> Self {
        Self::new(self.min - margin, self.max + margin)
    }

    /// The least box that holds this one all along a translation.
    #[inline]
    pub fn swept(&self, translation: DVec3) -> Self {
        self.union(&Self::new(self.min + translation, self.max + translation))
    }

    /// The least box, in the parent frame of `pose`, that holds this one.
    #[inline]
    pub fn transformed(&self, pose: &Pose) -> Self {
        let half_extents = DMat3::from_quat(pose.rotation).abs() * self.half_extents();
        Self::from_center(pose.transform_point(self.center()), half_extents)
    }

    /// Holds this box all through a turn about a pivot, given as its axis times its angle. The room
    /// that is added suffices also if the box first moves up to `travel` farther from the pivot.
    #[inline]
    pub(crate) fn turned_about(&self, pivot: DVec3, rotation: DVec3, travel: f64) -> Self {
        let lever = (self.min - pivot).abs().max((self.max - pivot).abs()).length() + travel;
        self.grown(rotation.length().min(2.0) * lever)
    }

    /// Whether all of `other` is in this box.
    #[inline]
    pub fn contains(&self, other: &Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// Whether the boxes overlap or touch.
    #[inline]
    pub fn intersects(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// The distance between the boxes: zero if they intersect.
    #[inline]
    pub fn distance(&self, other: &Self) -> f64 {
        (self.min - other.max).max(other.min - self.max).max(DVec3::ZERO).length()
    }
}
