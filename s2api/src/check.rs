//! The checks that every number passes on its way in. Each names the quantity that it refuses.

use crate::limits::{MAX_COEFFICIENT, MAX_LENGTH, MAX_MAGNITUDE, MAX_RATIO, MAX_SPEED};
use crate::{Error, ErrorKind, Result};
use glam::{DQuat, DVec3};
use s2math::{MassProperties, Pose};
use std::fmt::{Debug, Display};

#[cold]
pub(crate) fn bad_number(what: &str, value: impl Debug, rule: impl Display) -> Error {
    Error::new(ErrorKind::BadNumber, format_args!("{what} is {value:?}, but must be {rule}"))
}

#[inline]
pub(crate) fn range(what: &str, value: f64, min: f64, max: f64) -> Result<f64> {
    if (min..=max).contains(&value) {
        Ok(value)
    } else {
        Err(bad_number(what, value, format_args!("from {min:?} to {max:?}")))
    }
}

pub(crate) fn signed(what: &str, value: f64, max: f64) -> Result<f64> {
    range(what, value, -max, max)
}

/// A mass, a stiffness, or another quantity that can't be negative.
pub(crate) fn amount(what: &str, value: f64) -> Result<f64> {
    range(what, value, 0.0, MAX_MAGNITUDE)
}

/// An amount for which infinity means "no bound".
pub(crate) fn bound(what: &str, value: f64) -> Result<f64> {
    if value == f64::INFINITY { Ok(value) } else { amount(what, value) }
}

pub(crate) fn coefficient(what: &str, value: f64) -> Result<f64> {
    range(what, value, 0.0, MAX_COEFFICIENT)
}

/// A ratio or a factor, of either sign.
pub(crate) fn ratio(what: &str, value: f64) -> Result<f64> {
    if (MAX_RATIO.recip()..=MAX_RATIO).contains(&value.abs()) {
        Ok(value)
    } else {
        Err(bad_number(
            what,
            value,
            format_args!("from {:e} to {MAX_RATIO:e} in size", MAX_RATIO.recip()),
        ))
    }
}

pub(crate) fn restitution(value: f64) -> Result<f64> {
    range("restitution", value, 0.0, 1.0)
}

#[inline]
pub(crate) fn vector(what: &str, value: DVec3, max: f64) -> Result<DVec3> {
    if value.abs().cmple(DVec3::splat(max)).all() {
        Ok(value)
    } else if value.is_finite() {
        Err(bad_number(what, value.to_array(), format_args!("within ±{max:e}")))
    } else {
        Err(bad_number(what, value.to_array(), "finite"))
    }
}

#[inline]
pub(crate) fn position(what: &str, value: DVec3) -> Result<DVec3> {
    vector(what, value, MAX_LENGTH)
}

pub(crate) fn velocity(what: &str, value: DVec3) -> Result<DVec3> {
    vector(what, value, MAX_SPEED)
}

/// The same direction, of unit length.
#[inline]
pub(crate) fn direction(what: &str, value: DVec3) -> Result<DVec3> {
    let squared = value.length_squared();
    if (squared - 1.0).abs() <= 4.0 * f64::EPSILON {
        Ok(value)
    } else if squared.is_normal() {
        Ok(value / squared.sqrt())
    } else {
        Err(bad_number(what, value.to_array(), "finite and not zero"))
    }
}

/// The shortest turn that takes the unit vector `from` to `axis`.
pub(crate) fn alignment(from: DVec3, axis: DVec3) -> Result<DQuat> {
    let to = direction("the axis", axis)?;
    let (across, cosine) = (from.cross(to), from.dot(to));
    // 1 + cos, in a form that keeps its digits near a half turn.
    let scalar = if cosine < 0.0 { across.length_squared() / (1.0 - cosine) } else { 1.0 + cosine };
    Ok(match scalar.is_normal() {
        true => DQuat::from_vec4(across.extend(scalar)).normalize(),
        false => DQuat::from_vec4(from.any_orthonormal_vector().extend(0.0)),
    })
}

/// The same rotation, of unit length. One that is already keeps its bits.
pub(crate) fn rotation(value: DQuat) -> Result<DQuat> {
    let squared = value.length_squared();
    if (squared - 1.0).abs() <= 4.0 * f64::EPSILON {
        Ok(value)
    } else if squared.is_normal() {
        Ok(value.normalize())
    } else {
        Err(bad_number("the rotation", value.to_array(), "finite and not zero"))
    }
}

pub(crate) fn pose(value: Pose) -> Result<Pose> {
    Ok(Pose::new(position("the position", value.position)?, rotation(value.rotation)?))
}

/// Refuses what no numerical method could use. Inertias that break only the triangle inequality
/// pass, as real robot models have them.
pub(crate) fn mass_properties(value: MassProperties) -> Result<MassProperties> {
    /// What printing a tensor with a few digits can do to its smallest moment, as a share of the
    /// largest.
    const ROUNDING: f64 = 1e-4;
    amount("the mass", value.mass)?;
    position("the centre of mass", value.center)?;
    let inertia = value.inertia;
    for column in [inertia.x_axis, inertia.y_axis, inertia.z_axis] {
        vector("a column of the inertia", column, MAX_MAGNITUDE)?;
    }
    let symmetric = MassProperties { inertia: (inertia + inertia.transpose()) * 0.5, ..value };
    let moments = symmetric.principal_axes().moments;
    let tolerance = ROUNDING * moments.abs().max_element();
    if !inertia.abs_diff_eq(symmetric.inertia, tolerance) {
        return Err(bad_number("the inertia", inertia.to_cols_array_2d(), "symmetric"));
    }
    if moments.min_element() < -tolerance {
        return Err(bad_number("a principal moment", moments.min_element(), "at least 0"));
    }
    Ok(symmetric)
}

pub(crate) fn count(what: &str, count: usize, max: usize) -> Result<()> {
    if count <= max {
        return Ok(());
    }
    let cause = format_args!("there would be {count} {what}, but the limit is {max}");
    Err(Error::new(ErrorKind::TooLarge, cause))
}
