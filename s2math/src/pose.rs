//! Rigid transforms.

use glam::{DQuat, DVec3};
use std::ops::Mul;

/// A position and an orientation: it maps points of a local frame into its parent frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pose {
    /// The local origin in the parent frame, in metres.
    pub position: DVec3,
    /// Turns local axes into parent axes. Of unit length.
    pub rotation: DQuat,
}

impl Pose {
    /// The pose that changes nothing.
    pub const IDENTITY: Self = Self::new(DVec3::ZERO, DQuat::IDENTITY);

    /// A pose that rotates, then translates.
    #[inline]
    pub const fn new(position: DVec3, rotation: DQuat) -> Self {
        Self { position, rotation }
    }

    /// A translation alone.
    #[inline]
    pub const fn from_position(position: DVec3) -> Self {
        Self::new(position, DQuat::IDENTITY)
    }

    /// A rotation alone.
    #[inline]
    pub const fn from_rotation(rotation: DQuat) -> Self {
        Self::new(DVec3::ZERO, rotation)
    }

    /// The pose that undoes this one.
    #[inline]
    pub fn inverse(&self) -> Self {
        let rotation = self.rotation.conjugate();
        Self::new(rotation * -self.position, rotation)
    }

    /// `other` as seen from this frame. Unlike `self.inverse() * other`, it subtracts the
    /// positions first, and so stays accurate far from the origin.
    #[inline]
    pub fn inverse_mul(&self, other: &Self) -> Self {
        let rotation = self.rotation.conjugate();
        Self::new(rotation * (other.position - self.position), rotation * other.rotation)
    }

    /// A local point in the parent frame.
    #[inline]
    pub fn transform_point(&self, point: DVec3) -> DVec3 {
        self.position + self.rotation * point
    }

    /// A point of the parent frame in the local frame.
    #[inline]
    pub fn inverse_transform_point(&self, point: DVec3) -> DVec3 {
        self.rotation.conjugate() * (point - self.position)
    }

    /// Whether no component is NaN or infinite.
    #[inline]
    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.rotation.is_finite()
    }
}

impl Default for Pose {
    fn default() -> Self {
        Self::IDENTITY
    }
}

impl Mul for Pose {
    type Output = Self;

    /// Applies `local`, then `self`.
    #[inline]
    fn mul(self, local: Self) -> Self {
        Self::new(self.transform_point(local.position), self.rotation * local.rotation)
    }
}
