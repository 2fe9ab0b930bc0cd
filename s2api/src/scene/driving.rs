//! Prescriptions, drive laws and softness.

use super::detail::model;
use super::fields::Fields;
use super::value::Value;
use crate::{DriveLaw, Keyframes, Object, Prescription, Result, Softness};

/// `(linear: (stiffness, damping), angular: (stiffness, damping))`.
pub(super) fn softness(value: Value) -> Result<Softness> {
    softness_of(&value.fields(&[&["linear", "angular"]])?)
}

pub(super) fn softness_of(fields: &Fields) -> Result<Softness> {
    const RIGID: (f64, f64) = (f64::INFINITY, 0.0);
    let linear = fields.read("linear", gains)?.unwrap_or(RIGID);
    let angular = fields.read("angular", gains)?.unwrap_or(RIGID);
    Ok(Softness::new().linear(linear.0, linear.1).angular(angular.0, angular.1))
}

/// `(stiffness, damping)`.
pub(super) fn gains(value: Value) -> Result<(f64, f64)> {
    let [stiffness, damping] = value.array(Ok)?;
    Ok((stiffness.ceiling()?, damping.not_negative()?))
}

/// The field `prescriptions`.
pub(super) fn prescriptions(fields: &Fields) -> Result<Vec<(String, Prescription)>> {
    let entries = fields.entries("prescriptions")?.into_iter();
    entries.map(|(name, value)| Ok((name.to_owned(), prescription(value)?))).collect()
}

fn prescription(value: Value) -> Result<Prescription> {
    const CURVE: &[&str] = &["keys", "looping", "cap", "ease"];
    let kinds: [(_, &[_]); 5] = [
        ("Position", &["position", "cap", "ease"]),
        ("Velocity", &["velocity", "cap", "ease"]),
        ("Step", CURVE),
        ("Linear", CURVE),
        ("Cubic", CURVE),
    ];
    let fields = value.parameters(value.variant(&kinds)?)?;
    let mut prescription = match value.kind() {
        "Position" => Prescription::position(fields.required("position")?.number()?),
        "Velocity" => Prescription::velocity(fields.required("velocity")?.number()?),
        _ => Prescription::curve(keyframes(&fields)?),
    };
    prescription = fields.apply(prescription, "cap", Value::ceiling, Prescription::cap)?;
    fields.apply(prescription, "ease", Value::not_negative, Prescription::ease)
}

pub(super) fn keyframes(fields: &Fields) -> Result<Keyframes> {
    let list = fields.required("keys")?;
    let keys = list.each(|key| key.array(Value::number).map(|[time, value]| (time, value)))?;
    let curve = match fields.whole.kind() {
        "Step" => Keyframes::step(keys),
        "Linear" => Keyframes::linear(keys),
        _ => Keyframes::cubic(keys),
    };
    curve.lower().map_err(|error| list.blame(error))?;
    Ok(if fields.read("looping", Value::flag)? == Some(true) { curve.looping() } else { curve })
}

/// Gives an Object its `prescriptions` and `drive_laws`.
pub(super) fn drives(mut object: Object, fields: &Fields) -> Result<Object> {
    for (dof, prescription) in prescriptions(fields)? {
        object = object.prescribe(dof, prescription);
    }
    for entry in fields.items("drive_laws")? {
        let [coarse, law] = entry.array(Ok)?;
        law.choice(&[("Wheels", ())])?;
        object = object.drive_law(model(coarse)?, DriveLaw::wheels());
    }
    Ok(object)
}
