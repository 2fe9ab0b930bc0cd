//! Fluids, point gravity, and the drag of shapes.

use super::constraint::Handles;
use super::reader::Reader;
use super::value::Value;
use crate::{Aabb, Drag, Fluid, PointGravity, Result, Universe};

#[derive(Clone, Debug)]
pub(super) enum ForceEntry {
    Fluid(Fluid),
    /// With the index of the Object that it rides on.
    Gravity(PointGravity, Option<usize>),
}

impl ForceEntry {
    pub fn add_to(&self, universe: &mut Universe, handles: &Handles) -> Result<()> {
        let added = match self {
            Self::Fluid(fluid) => universe.add(fluid),
            Self::Gravity(gravity, None) => universe.add(gravity),
            Self::Gravity(gravity, Some(on)) => {
                universe.add(gravity.clone().on(handles.objects[*on]))
            }
        };
        added.map(drop)
    }
}

impl Reader<'_> {
    pub fn force(&self, value: Value) -> Result<ForceEntry> {
        match value.variant(&[
            ("Air", true),
            ("Water", true),
            ("Fluid", true),
            ("PointGravity", false),
        ])? {
            true => fluid(value).map(ForceEntry::Fluid),
            false => self.point_gravity(value),
        }
    }

    fn point_gravity(&self, value: Value) -> Result<ForceEntry> {
        let fields = value.parameters(&["strength", "radius", "at", "on", "name"])?;
        fields.exclusive("on", &["at"])?;
        let strength = fields.required("strength")?.number()?;
        let mut gravity = PointGravity::new(strength, fields.required("radius")?.positive()?);
        gravity = fields.apply(gravity, "at", Value::vector, PointGravity::at)?;
        gravity = fields.apply(gravity, "name", Value::text, PointGravity::name)?;
        let source = fields.read("on", |name| Ok(self.objects.find("object", name)?.1))?;
        Ok(ForceEntry::Gravity(gravity, source))
    }
}

fn fluid(value: Value) -> Result<Fluid> {
    let names = ["name", "density", "surface", "region", "flow", "gusts", "seed", "settling"];
    let fields = value.variant_fields(&[&names])?;
    let mut fluid = match value.kind() {
        "Air" => Fluid::air(),
        "Water" => Fluid::water(0.0),
        _ => Fluid::new(fields.required("density")?.not_negative()?),
    };
    fluid = fields.apply(fluid, "name", Value::text, Fluid::name)?;
    fluid = fields.apply(fluid, "density", Value::not_negative, Fluid::density)?;
    fluid = fields.apply(fluid, "surface", Value::number, Fluid::surface)?;
    fluid = fields.apply(fluid, "region", region, Fluid::region)?;
    fluid = fields.apply(fluid, "flow", Value::vector, Fluid::flow)?;
    fluid = fields.apply(fluid, "gusts", gusts, |it, (speed, period)| it.gusts(speed, period))?;
    fluid = fields.apply(fluid, "seed", Value::whole, Fluid::seed)?;
    fields.apply(fluid, "settling", Value::not_negative, Fluid::settling)
}

fn region(value: Value) -> Result<Aabb> {
    let fields = value.fields(&[&["min", "max"]])?;
    Ok(Aabb::new(fields.required("min")?.vector()?, fields.required("max")?.vector()?))
}

fn gusts(value: Value) -> Result<(f64, f64)> {
    let fields = value.fields(&[&["speed", "period"]])?;
    Ok((fields.required("speed")?.not_negative()?, fields.required("period")?.positive()?))
}

/// A coefficient, `None`, `Bluff(..)`, `Plate(..)` or `Wing(..)`.
pub(super) fn drag(value: Value) -> Result<Drag> {
    if value.kind().is_empty() {
        return value.not_negative().map(Drag::new);
    }
    let kinds: [(_, &[_]); 4] = [
        ("None", &[]),
        ("Bluff", &["coefficient", "skin"]),
        ("Plate", &["skin", "stall"]),
        ("Wing", &["aspect_ratio", "skin", "stall"]),
    ];
    let fields = value.parameters(value.variant(&kinds)?)?;
    let mut drag = match value.kind() {
        "Bluff" => Drag::new(fields.required("coefficient")?.not_negative()?),
        "Plate" => Drag::plate(),
        "Wing" => Drag::wing(fields.required("aspect_ratio")?.positive()?),
        _ => Drag::NONE,
    };
    drag = fields.apply(drag, "skin", Value::not_negative, Drag::skin)?;
    drag = fields.apply(drag, "stall", Value::positive, Drag::stall)?;
    drag.lower().map(|_| drag).map_err(|error| value.blame(error))
}
