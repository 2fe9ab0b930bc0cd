//! Why a call is refused.

use super::ColliderId;
use crate::GeometryError;
use glam::DVec3;
use s2math::convert::ConversionError;

/// What is wrong with the input of a call, which has then changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A geometry could not be built.
    #[error(transparent)]
    Geometry(#[from] GeometryError),
    /// A position, translation or rotation vector is too large, or not a number.
    #[error("{what} is {value}, but each part must be finite and at most {max:e} in size")]
    #[non_exhaustive]
    Vector {
        /// Which vector.
        what: &'static str,
        /// Its value.
        value: DVec3,
        /// The greatest size of a part.
        max: f64,
    },
    /// A direction is zero or not finite.
    #[error("{what} is {value}, but must be finite and not zero")]
    #[non_exhaustive]
    Direction {
        /// Which direction.
        what: &'static str,
        /// Its value.
        value: DVec3,
    },
    /// A pose has no proper rotation.
    #[error("{what} is not a rigid transform: {cause}")]
    #[non_exhaustive]
    Pose {
        /// Which pose.
        what: &'static str,
        /// What is wrong with it.
        cause: ConversionError,
    },
    /// A distance, fraction or count is out of range, or not a number.
    #[error("{what} is {value:?}, but must be from {min:?} to {max:?}")]
    #[non_exhaustive]
    Range {
        /// Which number.
        what: &'static str,
        /// Its value.
        value: f64,
        /// The least value allowed.
        min: f64,
        /// The greatest value allowed.
        max: f64,
    },
    /// The collider has been removed.
    #[error("{0} has been removed")]
    Stale(ColliderId),
    /// The id is from another world. For a clone, that includes its original.
    #[error("{0} is not in this world, and was inserted into another")]
    Foreign(ColliderId),
    /// A call about two colliders was given one twice.
    #[error("{0} was given as both colliders of a pair")]
    SameCollider(ColliderId),
    /// The world has no room for another collider.
    #[error("a world holds at most {} colliders", crate::BroadPhase::ID_LIMIT)]
    Full,
}

pub(super) type Result<T> = std::result::Result<T, Error>;
