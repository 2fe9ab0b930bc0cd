//! Softness.

use super::value::Value;
use crate::{Result, Softness};

/// `(linear: (stiffness, damping), angular: (stiffness, damping))`.
pub(super) fn softness(value: Value) -> Result<Softness> {
    let fields = value.fields(&[&["linear", "angular"]])?;
    let gains = |name| match fields.read(name, |pair| pair.array(Ok))? {
        Some([stiffness, damping]) => Ok((stiffness.ceiling()?, damping.not_negative()?)),
        None => Ok((f64::INFINITY, 0.0)),
    };
    let (linear, angular) = (gains("linear")?, gains("angular")?);
    Ok(Softness::new().linear(linear.0, linear.1).angular(angular.0, angular.1))
}
