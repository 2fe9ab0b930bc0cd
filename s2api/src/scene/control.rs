//! An Object's controls.

use super::reader::Members;
use super::value::Value;
use crate::{Control, Result};

const FIELDS: &[&str] = &["joints", "value", "damping", "feed_forward", "cap", "user_data"];

pub(super) fn control(value: Value, members: &Members) -> Result<Control> {
    let own: &[&str] = value.variant(&[
        ("Effort", &[][..]),
        ("Position", &["stiffness"]),
        ("Velocity", &[]),
        ("Brake", &[]),
    ])?;
    let fields = value.variant_fields(&[FIELDS, own])?;
    let names = fields.required("joints")?.each(|name| coordinate_name(name, members))?;
    let mut control = match value.kind() {
        "Effort" => Control::effort(names),
        "Velocity" => Control::velocity(names),
        "Brake" => Control::brake(names),
        _ => Control::position(names, fields.required("stiffness")?.not_negative()?, 0.0),
    };
    control = fields.apply(control, "value", Value::number, Control::value)?;
    control = fields.apply(control, "damping", Value::ceiling, Control::damping)?;
    control = fields.apply(control, "feed_forward", Value::number, Control::feed_forward)?;
    control = fields.apply(control, "cap", Value::ceiling, Control::cap)?;
    fields.apply(control, "user_data", Value::whole, Control::user_data)
}

/// `joint`, or `joint.coordinate`.
pub(super) fn coordinate_name<'a>(name: Value<'a>, members: &Members) -> Result<&'a str> {
    match name.text()?.rsplit_once('.') {
        Some((joint, _)) if members.joints.contains(joint) => name.text(),
        _ => members.joints.check("joint", name),
    }
}
