//! The checks that let the rest of the world trust its numbers.

use super::error::{Error, Result};
use glam::DVec3;
use s2math::Pose;
use s2math::convert::{PoseForm, Scalar, VectorForm};
use std::ops::RangeInclusive;

/// In metres. There, neighbouring `f64`s are 2 µm apart.
pub(super) const MAX_COORDINATE: f64 = 1e10;

#[inline]
pub(super) fn vector(what: &'static str, value: impl VectorForm, max: f64) -> Result<DVec3> {
    let value = value.to_dvec3();
    if value.abs().cmple(DVec3::splat(max)).all() {
        Ok(value)
    } else {
        Err(Error::Vector { what, value, max })
    }
}

#[inline]
pub(super) fn point(what: &'static str, value: impl VectorForm) -> Result<DVec3> {
    vector(what, value, MAX_COORDINATE)
}

/// At unit length.
#[inline]
pub(super) fn direction(what: &'static str, value: impl VectorForm) -> Result<DVec3> {
    let value = value.to_dvec3();
    // Dividing first keeps the squares from overflowing or vanishing.
    let unit = (value / value.abs().max_element()).try_normalize();
    unit.ok_or(Error::Direction { what, value })
}

/// `names` are those of the pose and of its position.
#[inline]
pub(super) fn pose([what, position]: [&'static str; 2], value: impl PoseForm) -> Result<Pose> {
    let pose = value.to_pose().map_err(|cause| Error::Pose { what, cause })?;
    point(position, pose.position).map(|_| pose)
}

#[inline]
pub(super) fn range(
    what: &'static str,
    value: impl Scalar,
    allowed: RangeInclusive<f64>,
) -> Result<f64> {
    let (value, (min, max)) = (value.widen(), allowed.into_inner());
    if (min..=max).contains(&value) {
        Ok(value)
    } else {
        Err(Error::Range { what, value, min, max })
    }
}
