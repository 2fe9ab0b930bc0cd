//! A rigid motion, apart from the pose that it starts at.

use super::check;
use super::error::Result;
use crate::Sweep;
use glam::DVec3;
use s2math::Pose;
use s2math::convert::{PoseForm, Scalar, VectorForm};

/// About each axis, in radians. The work of finding an impact grows with the angle.
const MAX_ANGLE: f64 = 1e3;

/// A steady turn about a pivot that moves in a straight line. Over a time step, these are the
/// velocity and the angular velocity times the step.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[must_use]
pub struct Motion {
    translation: DVec3,
    rotation: DVec3,
    /// In the geometry's frame.
    pivot: DVec3,
}

impl Motion {
    /// No motion. This is the default.
    pub const STILL: Self =
        Self { translation: DVec3::ZERO, rotation: DVec3::ZERO, pivot: DVec3::ZERO };

    /// Both are in world axes. `rotation` is the axis times the angle, and may be several turns:
    /// up to 1,000 rad about each axis. The pivot is the geometry's origin.
    pub fn new(translation: impl VectorForm, rotation: impl VectorForm) -> Result<Self> {
        Ok(Self {
            translation: check::point("the translation of a motion", translation)?,
            rotation: check::vector("the rotation of a motion", rotation, MAX_ANGLE)?,
            pivot: DVec3::ZERO,
        })
    }

    /// Turns about another point of the geometry's own frame, such as its centre of mass.
    pub fn about(self, pivot: impl VectorForm) -> Result<Self> {
        Ok(Self { pivot: check::point("the pivot of a motion", pivot)?, ..self })
    }

    /// Where a geometry that starts at `start` is after a fraction of the motion, from 0 to 1.
    pub fn pose_at<P: PoseForm>(&self, start: P, fraction: impl Scalar) -> Result<P> {
        let start = check::pose(["the pose at the start", "the position at the start"], start)?;
        let fraction = check::range("the fraction of a motion", fraction, 0.0..=1.0)?;
        Ok(P::from_pose(self.sweep(start).pose_at(fraction)))
    }

    pub(super) fn sweep(&self, pose: Pose) -> Sweep {
        let Self { translation, rotation, pivot } = *self;
        Sweep { pose, pivot: pose.transform_point(pivot), translation, rotation }
    }
}

/// A fraction of a motion, rounded down so that an impact is never reported late.
pub(super) fn narrow_fraction<S: Scalar>(fraction: f64) -> S {
    let nearest = S::narrow(fraction);
    if nearest.widen() > fraction {
        S::narrow((fraction as f32).next_down().into())
    } else {
        nearest
    }
}
