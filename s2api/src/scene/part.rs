//! A part's shapes and mass.

use super::fields::Fields;
use super::geometry::PLACED_FIELDS;
use super::reader::Reader;
use super::surface::{COLLISION_FIELDS, MATERIAL_FIELDS, Surface};
use super::value::Value;
use crate::{MassProperties, Part, Result, Shape};
use glam::{DMat3, DVec3};

pub(super) const FIELDS: &[&str] =
    &["shape", "shapes", "mass", "center_of_mass", "inertia", "deformable"];

impl Reader<'_> {
    pub fn part(&mut self, fields: &Fields, surface: Surface) -> Result<Part> {
        self.count(1, fields.whole)?;
        let mut part = super::rope::deformable(Part::empty(), fields)?;
        for value in fields.get("shape").into_iter().chain(fields.items("shapes")?) {
            self.count(1, value)?;
            part = part.shape(self.shape(value, surface)?);
        }
        if fields.get("inertia").or(fields.get("center_of_mass")).is_none() {
            return fields.apply(part, "mass", Value::not_negative, Part::mass);
        }
        Ok(part.mass_properties(MassProperties {
            mass: fields.required("mass")?.not_negative()?,
            center: fields.read("center_of_mass", Value::vector)?.unwrap_or_default(),
            inertia: inertia(fields.required("inertia")?)?,
        }))
    }

    /// A bare geometry, or a record of one with its settings.
    fn shape(&mut self, value: Value, inherited: Surface) -> Result<Shape> {
        if !value.is_record() {
            let soft = self.soft_shape(value)?;
            return Ok(
                inherited.dress(soft.map_or_else(|| self.form(value).map(|it| it.shape()), Ok)?)
            );
        }
        let own = ["triangle_materials", "tyre", "user_data"];
        let fields = value.fields(&[PLACED_FIELDS, MATERIAL_FIELDS, COLLISION_FIELDS, &own])?;
        let shape = match self.soft_shape(fields.required("geometry")?)? {
            Some(soft) => fields.exclusive("geometry", &["scale"]).map(|()| soft)?,
            None => self.scaled_form(&fields)?.shape(),
        };
        let mut shape = shape.pose(fields.pose()?);
        if let Some(materials) =
            fields.read("triangle_materials", |value| value.fields(&[&["palette", "indices"]]))?
        {
            let palette =
                materials.required("palette")?.each(|value| Ok(self.material(value)?.material))?;
            shape = shape
                .triangle_materials(palette, materials.required("indices")?.each(Value::whole)?);
        }
        shape = self.surface(&fields, inherited)?.dress(shape);
        shape.tyre = fields.read("tyre", super::movers::tyre)?.flatten();
        fields.apply(shape, "user_data", Value::whole, Shape::user_data)
    }
}

/// Three moments about the part's axes, or the three rows of the tensor.
fn inertia(value: Value) -> Result<DMat3> {
    if value.list()?.first().is_some_and(|row| row.list().is_ok()) {
        let [x, y, z] = value.array(Value::vector)?;
        let tensor = DMat3::from_cols(x, y, z);
        return if tensor == tensor.transpose() {
            Ok(tensor)
        } else {
            Err(value.expected("a symmetric tensor"))
        };
    }
    Ok(DMat3::from_diagonal(DVec3::from_array(value.array(Value::not_negative)?)))
}
