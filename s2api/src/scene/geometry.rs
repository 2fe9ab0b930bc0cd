//! Geometry, written in place or by name.

use super::fields::Fields;
use super::reader::Reader;
use super::value::Value;
use crate::source::mesh::Mesh;
use crate::{ErrorKind, Geometry, GeometryError, GeometryView, Pose, Result, Shape};
use glam::DVec3;

/// The most vertices, triangles and children in all the geometry of a scene. Scales and compounds
/// copy geometry, so the size of the file doesn't bound it.
const MAX_BULK: usize = 20_000_000;

/// A geometry, and for a capsule or cylinder where its axis points.
#[derive(Clone)]
pub(super) struct Form {
    geometry: Geometry,
    axis: DVec3,
}

impl Form {
    pub fn shape(&self) -> Shape {
        match self.geometry.view() {
            GeometryView::Capsule { radius, length, .. } => {
                Shape::capsule(self.axis, radius, length)
            }
            GeometryView::Cylinder { radius, length, .. } => {
                Shape::cylinder(self.axis, radius, length)
            }
            _ => Shape::new(self.geometry.clone()),
        }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Sphere,
    Cube,
    Cuboid,
    Capsule,
    Cylinder,
    HalfSpace,
    Hull,
    Mesh,
    HeightField,
    Compound,
}

const KINDS: &[(&str, (Kind, &[&str]))] = &[
    ("Sphere", (Kind::Sphere, &["radius"])),
    ("Cube", (Kind::Cube, &["side"])),
    ("Cuboid", (Kind::Cuboid, &["x", "y", "z"])),
    ("Capsule", (Kind::Capsule, &["radius", "length", "axis"])),
    ("Cylinder", (Kind::Cylinder, &["radius", "length", "axis"])),
    ("HalfSpace", (Kind::HalfSpace, &["normal"])),
    ("Hull", (Kind::Hull, &["points"])),
    ("Mesh", (Kind::Mesh, &["vertices", "triangles"])),
    ("HeightField", (Kind::HeightField, &["size", "heights"])),
    ("Compound", (Kind::Compound, &["children"])),
];

/// The fields that name a geometry and place it.
pub(super) const PLACED_FIELDS: &[&str] = &["geometry", "at", "rotation", "scale"];

impl Reader<'_> {
    pub fn form(&mut self, value: Value) -> Result<Form> {
        if value.as_text().is_some() {
            return value.look_up("geometry", &self.forms).cloned();
        }
        let (kind, parameters) = value.variant(KINDS)?;
        let fields = value.parameters(parameters)?;
        let size = |name| fields.required(name)?.positive();
        let made = match kind {
            Kind::Sphere => Geometry::sphere(size("radius")?),
            Kind::Cube => Geometry::cuboid(DVec3::splat(size("side")?)),
            Kind::Cuboid => Geometry::cuboid(DVec3::new(size("x")?, size("y")?, size("z")?)),
            Kind::Capsule => {
                Geometry::capsule(size("radius")?, fields.required("length")?.not_negative()?)
            }
            Kind::Cylinder => Geometry::cylinder(size("radius")?, size("length")?),
            Kind::HalfSpace => {
                Geometry::half_space(fields.read("normal", Value::direction)?.unwrap_or(self.up))
            }
            Kind::Hull => Geometry::hull(&self.mesh(fields.required("points")?)?.vertices),
            Kind::Mesh => {
                self.triangles(&fields).map(|mesh| Geometry::mesh(mesh.vertices, mesh.triangles))?
            }
            Kind::HeightField => height_field(&fields)?,
            Kind::Compound => {
                Geometry::compound(fields.required("children")?.each(|child| self.child(child))?)
            }
        };
        let axis = fields.read("axis", Value::direction)?.unwrap_or(DVec3::Y);
        Ok(Form { geometry: self.accept(made, value)?, axis })
    }

    /// The `geometry` of a record, at its `scale`.
    pub fn scaled_form(&mut self, fields: &Fields) -> Result<Form> {
        let form = self.form(fields.required("geometry")?)?;
        let Some(scale) = fields.get("scale") else { return Ok(form) };
        let factors =
            if scale.list().is_ok() { scale.vector()? } else { DVec3::splat(scale.positive()?) };
        Ok(Form { geometry: self.accept(form.geometry.scaled(factors), scale)?, ..form })
    }

    fn accept(&mut self, made: Result<Geometry, GeometryError>, place: Value) -> Result<Geometry> {
        let geometry = made.map_err(|error| place.error(ErrorKind::BadGeometry, error))?;
        self.weigh(bulk(&geometry), place)?;
        Ok(geometry)
    }

    pub fn weigh(&mut self, bulk: usize, place: Value) -> Result<()> {
        self.bulk += bulk;
        if self.bulk > MAX_BULK {
            let cause = format!(
                "the geometry passes the limit of {MAX_BULK} vertices, triangles and children"
            );
            return Err(place.error(ErrorKind::TooLarge, cause));
        }
        Ok(())
    }

    /// A file's mesh, or a list of points.
    fn mesh(&mut self, value: Value) -> Result<Mesh> {
        match value.as_text() {
            Some(path) => {
                self.meshes.read(&value.source.resolve(path)).map_err(|error| value.blame(error))
            }
            None => Ok(Mesh { vertices: value.each(Value::vector)?, triangles: Vec::new() }),
        }
    }

    pub fn triangles(&mut self, fields: &Fields) -> Result<Mesh> {
        let vertices = fields.required("vertices")?;
        let mut mesh = self.mesh(vertices)?;
        if vertices.as_text().is_none() || fields.get("triangles").is_some() {
            mesh.triangles =
                fields.required("triangles")?.each(|corners| corners.array(Value::whole))?;
        }
        Ok(mesh)
    }

    fn child(&mut self, value: Value) -> Result<(Pose, Geometry)> {
        let (pose, form) = if value.is_record() {
            let fields = value.fields(&[PLACED_FIELDS])?;
            (fields.pose()?, self.scaled_form(&fields)?)
        } else {
            (Pose::IDENTITY, self.form(value)?)
        };
        self.weigh(bulk(&form.geometry), value)?;
        let to_axis = crate::check::alignment(DVec3::Y, form.axis).map_err(|it| value.blame(it))?;
        Ok((pose * Pose::from_rotation(to_axis), form.geometry))
    }
}

fn height_field(fields: &Fields) -> Result<Result<Geometry, GeometryError>> {
    let size = fields.required("size")?.array(Value::positive)?;
    let rows = fields.required("heights")?.list()?;
    let (mut heights, mut columns) = (Vec::new(), None);
    for row in &rows {
        let numbers = row.each(Value::number)?;
        let expected = *columns.get_or_insert(numbers.len());
        if numbers.len() != expected {
            return Err(row.expected(&format!("{expected} heights, as in the first row")));
        }
        heights.extend(numbers);
    }
    Ok(Geometry::height_field(heights, columns.unwrap_or(0), rows.len(), size))
}

fn bulk(geometry: &Geometry) -> usize {
    match geometry.view() {
        GeometryView::Hull { vertices, .. } => vertices.len(),
        // A compound's children are never compounds.
        GeometryView::Compound { children, .. } => {
            children.iter().map(|(_, child)| bulk(child)).sum()
        }
        _ => geometry.triangle_count().max(1),
    }
}
