//! The settings of a shape that it can take from a named material, its part or its Object.

use super::fields::Fields;
use super::reader::Reader;
use super::value::Value;
use crate::{Combine, Filter, Material, Result, Role, Shape};

/// What a named material can hold.
pub(super) const MATERIAL_FIELDS: &[&str] = &[
    "material",
    "density",
    "drag",
    "color",
    "friction",
    "restitution",
    "rolling_resistance",
    "spinning_resistance",
    "friction_combine",
    "restitution_combine",
];
pub(super) const COLLISION_FIELDS: &[&str] = &["layers", "mask", "role", "contact_events", "hooks"];

#[derive(Clone, Copy, Default)]
pub(super) struct Surface {
    pub material: Material,
    pub filter: Filter,
    density: Option<f64>,
    drag: Option<crate::Drag>,
    color: Option<[u8; 3]>,
    role: Role,
    contact_events: bool,
    hooks: bool,
}

impl Surface {
    pub fn dress(&self, shape: Shape) -> Shape {
        let shape = self.density.into_iter().fold(shape, Shape::density);
        let shape = self.drag.into_iter().fold(shape, Shape::drag);
        let shape = self.color.into_iter().fold(shape, Shape::color);
        let shape = shape.material(self.material).filter(self.filter).role(self.role);
        shape.contact_events(self.contact_events).hooks(self.hooks)
    }
}

impl Reader<'_> {
    /// A material's name, or its fields.
    pub fn material(&self, value: Value) -> Result<Surface> {
        match value.as_text() {
            Some(_) => value.look_up("material", &self.materials).copied(),
            None => self.surface(&value.fields(&[MATERIAL_FIELDS])?, Surface::default()),
        }
    }

    /// Fields win over `material`, and that wins over what is `inherited`.
    pub fn surface(&self, fields: &Fields, inherited: Surface) -> Result<Surface> {
        let named = fields.read("material", |value| self.material(value))?.unwrap_or(inherited);
        let layers = fields.read("layers", layer_bits)?.unwrap_or(inherited.filter.layers());
        let mask = fields.read("mask", layer_bits)?.unwrap_or(inherited.filter.mask());
        let roles =
            [("Solid", Role::Solid), ("Sensor", Role::Sensor), ("QueryOnly", Role::QueryOnly)];
        Ok(Surface {
            material: changed(named.material, fields)?,
            filter: Filter::new(layers, mask),
            density: fields
                .read("density", Value::not_negative)?
                .or(named.density)
                .or(inherited.density),
            drag: fields.read("drag", super::forces::drag)?.or(named.drag).or(inherited.drag),
            color: fields.read("color", color)?.or(named.color).or(inherited.color),
            role: fields.read("role", |value| value.choice(&roles))?.unwrap_or(inherited.role),
            contact_events: fields
                .read("contact_events", Value::flag)?
                .unwrap_or(inherited.contact_events),
            hooks: fields.read("hooks", Value::flag)?.unwrap_or(inherited.hooks),
        })
    }
}

fn changed(mut material: Material, fields: &Fields) -> Result<Material> {
    material = fields.apply(material, "friction", Value::not_negative, Material::friction)?;
    material = fields.apply(material, "restitution", Value::fraction, Material::restitution)?;
    material = fields.apply(
        material,
        "rolling_resistance",
        Value::not_negative,
        Material::rolling_resistance,
    )?;
    material = fields.apply(
        material,
        "spinning_resistance",
        Value::not_negative,
        Material::spinning_resistance,
    )?;
    material = fields.apply(material, "friction_combine", combine, Material::friction_combine)?;
    fields.apply(material, "restitution_combine", combine, Material::restitution_combine)
}

fn combine(value: Value) -> Result<Combine> {
    value.choice(&[
        ("Average", Combine::Average),
        ("GeometricMean", Combine::GeometricMean),
        ("Min", Combine::Min),
        ("Multiply", Combine::Multiply),
        ("Max", Combine::Max),
    ])
}

/// Bits, as in `0b101`, or the layers' numbers, as in `[0, 2]`.
fn layer_bits(value: Value) -> Result<u32> {
    let Ok(layers) = value.list() else { return value.whole() };
    layers.into_iter().try_fold(0, |bits, layer| {
        Ok(bits
            | 1_u32
                .checked_shl(layer.whole()?)
                .ok_or_else(|| layer.expected("a layer from 0 to 31"))?)
    })
}

/// `"#rrggbb"`, or three numbers from 0 to 255.
fn color(value: Value) -> Result<[u8; 3]> {
    let Some(text) = value.as_text() else { return value.array(Value::whole) };
    let digits =
        text.strip_prefix('#').filter(|digits| digits.len() == 6 && !digits.starts_with('+'));
    let packed = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    let [_, color @ ..] = packed.ok_or_else(|| value.expected("\"#rrggbb\""))?.to_be_bytes();
    Ok(color)
}
