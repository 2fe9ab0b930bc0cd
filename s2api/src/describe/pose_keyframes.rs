//! Poses in time.

use super::keyframes::check_times;
use crate::limits::{MAX_KEYFRAMES, MAX_MAGNITUDE};
use crate::{IntoPose, Result, check};
use s2math::Pose;
use s2math::keyframes::Interpolation;
use s2math::pose_track::PoseTrack;
use std::sync::Arc;

/// A pose that changes with time, as [`Keyframes`](crate::Keyframes) is a number. Clones share the
/// keys.
///
/// Each key is a time in seconds and a pose, a position alone or a rotation alone. From one key to
/// the next it turns the shorter way, so a whole turn takes three pieces at least.
///
/// ```
/// # use s2api::prelude::*;
/// let lift = PoseKeyframes::linear([(0.0, DVec3::ZERO), (2.0, DVec3::Y)]);
/// assert_eq!(lift.pose(1.0)?.position.y, 0.5);
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct PoseKeyframes(Result<Arc<PoseTrack>>);

impl PoseKeyframes {
    fn new(keys: impl IntoIterator<Item = (f64, impl IntoPose)>, kind: Interpolation) -> Self {
        let keys =
            keys.into_iter().take(MAX_KEYFRAMES + 1).enumerate().map(|(index, (time, pose))| {
                let pose = check::pose(pose.into_pose());
                Ok((time, pose.map_err(|error| error.within(format_args!("key {index}")))?))
            });
        Self(keys.collect::<Result<Box<[_]>>>().and_then(|keys| {
            check_times(keys.iter().map(|key| key.0))?;
            Ok(Arc::new(PoseTrack::new(keys, kind, false)))
        }))
    }

    /// Each pose holds until the next key.
    pub fn step(keys: impl IntoIterator<Item = (f64, impl IntoPose)>) -> Self {
        Self::new(keys, Interpolation::Step)
    }

    /// It goes from key to key at a steady velocity and a steady spin.
    pub fn linear(keys: impl IntoIterator<Item = (f64, impl IntoPose)>) -> Self {
        Self::new(keys, Interpolation::Linear)
    }

    /// It goes through the keys with no jump in its velocity or its spin, and stays put between two
    /// that are equal. It starts and ends at rest, unless it is looping.
    pub fn cubic(keys: impl IntoIterator<Item = (f64, impl IntoPose)>) -> Self {
        Self::new(keys, Interpolation::Cubic)
    }

    /// Repeats it from the first key to the last, for ever. Each lap starts at the pose at which
    /// the one before ended, so a stride makes a walk, and one that turns goes round.
    pub fn looping(self) -> Self {
        Self(self.0.map(|track| {
            let (keys, kind, _) = track.parts();
            Arc::new(PoseTrack::new(keys.into(), kind, true))
        }))
    }

    /// Its pose at a time, in seconds. Fails if that or a key is bad.
    pub fn pose(&self, time: f64) -> Result<Pose> {
        Ok(self.lower()?.sample(check::signed("the time", time, MAX_MAGNITUDE)?))
    }

    pub(crate) fn lower(&self) -> Result<&Arc<PoseTrack>> {
        self.0.as_ref().map_err(Clone::clone)
    }
}
