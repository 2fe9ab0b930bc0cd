//! Rotations whose bits are the same on every platform. Internal to the engine.
//!
//! glam's own trigonometry follows the system's library, and its `libm` feature would also make
//! every square root a function call.

use glam::{DQuat, DVec3};

/// The rotation about a vector by its length, in radians.
#[inline]
pub fn from_vector(vector: DVec3) -> DQuat {
    let angle = vector.length();
    if angle == 0.0 { DQuat::IDENTITY } else { about(vector / angle, angle) }
}

/// The rotation about a unit axis by an angle, in radians.
#[inline]
pub fn about(axis: DVec3, angle: f64) -> DQuat {
    let (sine, cosine) = libm::sincos(angle / 2.0);
    DQuat::from_vec4((axis * sine).extend(cosine))
}

/// The axis of a rotation times its angle, the shorter way round.
#[inline]
pub fn to_vector(rotation: DQuat) -> DVec3 {
    let rotation = if rotation.w < 0.0 { -rotation } else { rotation };
    let sine = rotation.xyz().length();
    if sine == 0.0 {
        DVec3::ZERO
    } else {
        rotation.xyz() * (2.0 * libm::atan2(sine, rotation.w) / sine)
    }
}
