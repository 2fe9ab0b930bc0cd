//! The rigid pose and motion that are nearest to those of weighted points.

use crate::sim::Twist;
use glam::{DMat3, DQuat, DVec3};
use s2math::rotation;
use s2math::spatial::outer;

fn trace(matrix: &DMat3) -> f64 {
    matrix.x_axis.x + matrix.y_axis.y + matrix.z_axis.z
}

/// Of a symmetric matrix that is not negative, and may be singular.
fn safe_inverse(matrix: DMat3) -> DMat3 {
    let size = trace(&matrix);
    if size > 0.0 {
        (matrix / size + DMat3::IDENTITY * 1e-13).inverse() / size
    } else {
        DMat3::ZERO
    }
}

/// Points whose weights add up to 1.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cloud {
    pub centre: DVec3,
    pub inertia: DMat3,
}

impl Cloud {
    pub fn of(points: impl Iterator<Item = (f64, DVec3)> + Clone) -> Self {
        let centre: DVec3 = points.clone().map(|(weight, point)| point * weight).sum();
        let add = |sum, (weight, point): (f64, DVec3)| {
            sum + outer((point - centre) * weight, point - centre)
        };
        let spread = points.fold(DMat3::ZERO, add);
        Self { centre, inertia: DMat3::IDENTITY * trace(&spread) - spread }
    }

    /// The spin that has this angular momentum for each kilogram.
    pub fn spin(&self, momentum: DVec3) -> DVec3 {
        safe_inverse(self.inertia) * momentum
    }

    /// The rigid motion that has the momenta of the points, given with their velocities.
    pub fn twist(&self, points: impl Iterator<Item = (f64, DVec3, DVec3)>) -> Twist {
        let (mut linear, mut momentum) = (DVec3::ZERO, DVec3::ZERO);
        for (weight, point, velocity) in points {
            linear += velocity * weight;
            momentum += (point - self.centre).cross(velocity * weight);
        }
        Twist { linear, angular: self.spin(momentum) }
    }
}

/// Improves a rotation R that is to make R·a near to b, given the sum of b·aᵀ. Returns it with the
/// square of the angle that it was changed by.
pub(super) fn refine(guess: DQuat, covariance: &DMat3) -> (DQuat, f64) {
    /// Newton's method is not trusted with more, in radians.
    const MOST_TURN: f64 = 0.7;
    let left = *covariance * DMat3::from_quat(guess.conjugate());
    let DMat3 { x_axis: x, y_axis: y, z_axis: z } = left;
    let torque = DVec3::new(y.z - z.y, z.x - x.z, x.y - y.x);
    let hessian = DMat3::IDENTITY * trace(&left) - (left + left.transpose()) * 0.5;
    let newton = safe_inverse(hessian) * torque;
    let size = x.length() + y.length() + z.length() + f64::MIN_POSITIVE;
    let turn =
        if newton.dot(torque) > 0.0 { newton.clamp_length_max(MOST_TURN) } else { torque / size };
    ((rotation::from_vector(turn) * guess).normalize(), turn.length_squared())
}

/// The same, until it is settled.
pub(super) fn settle(mut rotation: DQuat, covariance: &DMat3) -> DQuat {
    for _ in 0..12 {
        let change;
        (rotation, change) = refine(rotation, covariance);
        if change < 1e-12 {
            break;
        }
    }
    rotation
}

/// The sum that [`refine`] takes, over weights and points b and a. The b must have their centre at zero.
pub(super) fn covariance(points: impl Iterator<Item = (f64, DVec3, DVec3)>) -> DMat3 {
    points.fold(DMat3::ZERO, |sum, (weight, now, before)| sum + outer(now * weight, before))
}

/// Axes that three points carry with them.
pub(super) fn axes_of([a, b, c]: [DVec3; 3]) -> DQuat {
    let x = (b - a).normalize_or(DVec3::X);
    let z = x.cross(c - a).try_normalize().unwrap_or_else(|| x.any_orthonormal_vector());
    DQuat::from_mat3(&DMat3::from_cols(x, z.cross(x), z)).normalize()
}
