//! The level velocities that walls leave to a character.

use glam::DVec3;

/// Allows the velocities whose part along `outward` is at least `least`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fence {
    /// Level, and of unit length.
    pub outward: DVec3,
    pub least: f64,
}

impl Fence {
    /// Negative for a velocity that it forbids.
    pub fn slack(&self, velocity: DVec3) -> f64 {
        self.outward.dot(velocity) - self.least
    }

    /// The velocity that is on both.
    fn corner(&self, other: &Self) -> Option<DVec3> {
        let cosine = self.outward.dot(other.outward);
        let sum = self.outward * (self.least - cosine * other.least)
            + other.outward * (other.least - cosine * self.least);
        let determinant = 1.0 - cosine * cosine;
        (determinant > 1e-9).then(|| sum / determinant)
    }
}

/// The nearest velocity that all allow. If there is none, contacts are left to settle it.
pub(super) fn nearest_allowed(wish: DVec3, fences: &[Fence]) -> DVec3 {
    let rounding = 1e-9 * fences.iter().map(|it| it.least.abs()).fold(wish.length(), f64::max);
    let is_allowed = |velocity: &DVec3| fences.iter().all(|it| it.slack(*velocity) >= -rounding);
    if is_allowed(&wish) {
        return wish;
    }
    let slides = fences.iter().map(|fence| wish - fence.outward * fence.slack(wish));
    let corners = fences.iter().enumerate().flat_map(|(index, fence)| {
        fences[..index].iter().filter_map(move |other| fence.corner(other))
    });
    let allowed = slides.chain(corners).filter(is_allowed);
    allowed
        .min_by(|a, b| a.distance_squared(wish).total_cmp(&b.distance_squared(wish)))
        .unwrap_or(wish)
}
