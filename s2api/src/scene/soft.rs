//! Cloths and solids.

use super::fields::Fields;
use super::reader::Reader;
use super::value::Value;
use crate::{Cloth, Result, Shape, Solid};
use glam::DVec3;

#[derive(Clone, Copy)]
enum Kind {
    Cloth,
    ClothMesh,
    Cuboid,
    Cylinder,
    Ring,
    Tetrahedra,
}

const KINDS: &[(&str, Kind)] = &[
    ("Cloth", Kind::Cloth),
    ("ClothMesh", Kind::ClothMesh),
    ("SolidCuboid", Kind::Cuboid),
    ("SolidCylinder", Kind::Cylinder),
    ("SolidRing", Kind::Ring),
    ("SolidMesh", Kind::Tetrahedra),
];
const COMMON: &[&str] = &["pin", "pin_within", "damping", "tolerance"];
const CLOTH: &[&str] = &["thickness", "stretch_stiffness", "shear_stiffness", "bending_stiffness"];
const SOLID: &[&str] = &["young_modulus", "poisson_ratio"];

/// Applies the fields that both kinds have.
macro_rules! finish {
    ($type:ident, $it:expr, $fields:expr) => {{
        let mut it = $fields.apply($it, "pin", |value| value.each(Value::whole), $type::pin)?;
        if let Some([min, max]) = $fields.read("pin_within", |value| value.array(Value::vector))? {
            it = it.pin_where(|vertex: DVec3| vertex.cmpge(min).all() && vertex.cmple(max).all());
        }
        it = $fields.apply(it, "damping", Value::not_negative, $type::damping)?;
        $fields.apply(it, "tolerance", Value::positive, $type::tolerance)?.into()
    }};
}

impl Reader<'_> {
    /// The shape that a value describes, if that is a cloth or a solid.
    pub fn soft_shape(&mut self, value: Value) -> Result<Option<Shape>> {
        let Some(&(_, kind)) = KINDS.iter().find(|(name, _)| *name == value.kind()) else {
            return Ok(None);
        };
        let (own, material): (&[&str], _) = match kind {
            Kind::Cloth => (&["size", "cells"], CLOTH),
            Kind::ClothMesh => (&["vertices", "triangles"], CLOTH),
            Kind::Cuboid => (&["size", "cells"], SOLID),
            Kind::Cylinder => (&["radius", "length", "cells"], SOLID),
            Kind::Ring => (&["inner", "outer", "width", "cells"], SOLID),
            Kind::Tetrahedra => (&["vertices", "tetrahedra"], SOLID),
        };
        let fields = &value.variant_fields(&[own, material, COMMON])?;
        let (get, size) = (|name| fields.required(name), |name| fields.required(name)?.positive());
        let shape = match kind {
            Kind::Cloth => cloth(
                Cloth::grid(
                    get("size")?.array(Value::positive)?,
                    get("cells")?.array(Value::whole)?,
                ),
                fields,
            ),
            Kind::ClothMesh => self
                .triangles(fields)
                .and_then(|it| cloth(Cloth::mesh(it.vertices, it.triangles), fields)),
            Kind::Cuboid => solid(
                Solid::cuboid(get("size")?.vector()?, get("cells")?.array(Value::whole)?),
                fields,
            ),
            Kind::Cylinder => solid(
                Solid::cylinder(
                    size("radius")?,
                    size("length")?,
                    get("cells")?.array(Value::whole)?,
                ),
                fields,
            ),
            Kind::Ring => solid(
                Solid::ring(
                    size("inner")?,
                    size("outer")?,
                    size("width")?,
                    get("cells")?.array(Value::whole)?,
                ),
                fields,
            ),
            Kind::Tetrahedra => {
                let tetrahedra = get("tetrahedra")?.each(|corners| corners.array(Value::whole))?;
                solid(Solid::tetrahedra(get("vertices")?.each(Value::vector)?, tetrahedra), fields)
            }
        }?;
        /// A triangle of these takes as much memory as this many of a rigid mesh.
        const WEIGHT: usize = 10;
        let triangles = shape.placed().map_err(|error| value.blame(error))?.0.triangle_count();
        self.weigh(WEIGHT * triangles, value)?;
        Ok(Some(shape))
    }
}

fn cloth(mut cloth: Cloth, fields: &Fields) -> Result<Shape> {
    cloth = fields.apply(cloth, "thickness", Value::positive, Cloth::thickness)?;
    cloth = fields.apply(cloth, "stretch_stiffness", Value::ceiling, Cloth::stretch_stiffness)?;
    cloth = fields.apply(cloth, "shear_stiffness", Value::ceiling, Cloth::shear_stiffness)?;
    cloth =
        fields.apply(cloth, "bending_stiffness", Value::not_negative, Cloth::bending_stiffness)?;
    Ok(finish!(Cloth, cloth, fields))
}

fn solid(mut solid: Solid, fields: &Fields) -> Result<Shape> {
    solid = fields.apply(solid, "young_modulus", Value::positive, Solid::young_modulus)?;
    solid = fields.apply(solid, "poisson_ratio", Value::not_negative, Solid::poisson_ratio)?;
    Ok(finish!(Solid, solid, fields))
}
