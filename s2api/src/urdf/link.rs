//! Reads a `<link>`: its mass, its collision shapes and its colour.

use super::element::Element;
use super::hulls::Hulls;
use super::robot::Link;
use crate::source::Source;
use crate::source::wording::{quoted, some_of};
use crate::{ErrorKind, Result};
use cold::Geometry;
use glam::{DMat3, DQuat, DVec3};
use s2math::{MassProperties, Pose};
use std::collections::BTreeMap;
use std::f64::consts::FRAC_1_SQRT_2;

/// How far, as a share of the largest moment, printing a tensor to six digits can move another.
const ROUNDING: f64 = 1e-5;

/// A URDF's cylinders lie along Z, and the engine's along Y.
const Y_TO_Z: Pose = Pose::from_rotation(DQuat::from_xyzw(FRAC_1_SQRT_2, 0.0, 0.0, FRAC_1_SQRT_2));

pub(super) struct LinkReader<'a> {
    source: &'a Source,
    colors: BTreeMap<&'a str, [f64; 3]>,
    hulls: Hulls<'a>,
    /// The links whose inertia no real body has, each with its line.
    impossible: Vec<(&'a str, usize)>,
}

impl<'a> LinkReader<'a> {
    pub fn new(root: Element<'a>, source: &'a Source) -> Self {
        // A material may be defined at the top or in any visual, and used by name in others.
        let visuals = root.children("link").flat_map(|link| link.children("visual"));
        let materials =
            root.children("material").chain(visuals.flat_map(|visual| visual.children("material")));
        let mut colors = BTreeMap::new();
        for material in materials {
            match (material.text("name"), own_color(material)) {
                (Some(name), Ok(Some(color))) => _ = colors.entry(name).or_insert(color),
                (_, Err(error)) => source.warn(
                    material.line(),
                    format_args!("{}; the colour is ignored", error.cause()),
                ),
                _ => {}
            }
        }
        Self { source, colors, hulls: Hulls::new(source), impossible: Vec::new() }
    }

    pub fn read(&mut self, element: Element<'a>) -> Result<Link> {
        element.warn_of_slips(&["name", "inertial", "visual", "collision"]);
        let name = element.required_text("name")?;
        let inertial = element.child("inertial");
        let mut link = Link {
            name: name.to_owned(),
            line: element.line(),
            mass: inertial
                .map_or(Ok(MassProperties::ZERO), |inertial| self.mass(inertial, name))?,
            shapes: Vec::new(),
            lacks_mesh: false,
            color: self.color(element),
            joint: None,
        };
        for collision in element.children("collision") {
            self.add_shape(collision, &mut link)?;
        }
        Ok(link)
    }

    /// Raises the warnings that sum up all the links.
    pub fn finish(self) {
        if let Some(&(_, line)) = self.impossible.first() {
            let names = some_of(self.impossible.iter().map(|&(name, _)| name));
            self.source.warn(
                line,
                format_args!("no real body has the inertia of {names}; it is used as written"),
            );
        }
        self.hulls.finish();
    }

    fn color(&self, link: Element) -> Option<[f64; 3]> {
        let mut materials = link.children("visual").flat_map(|visual| visual.children("material"));
        materials.find_map(|material| {
            own_color(material)
                .ok()
                .flatten()
                .or_else(|| self.colors.get(material.text("name")?).copied())
        })
    }

    fn mass(&mut self, inertial: Element, link: &'a str) -> Result<MassProperties> {
        inertial.warn_of_slips(&["origin", "mass", "inertia"]);
        let [mass] = inertial.required_child("mass")?.amounts("value")?;
        let origin = inertial.origin()?;
        if mass == 0.0 && inertial.children("inertia").next().is_none() {
            return Ok(MassProperties::ZERO);
        }
        let tensor = inertial.required_child("inertia")?;
        tensor.warn_of_slips(&["ixx", "iyy", "izz", "ixy", "ixz", "iyz"]);
        let moment = |name| tensor.required_numbers(name).map(|[moment]| moment);
        let product =
            |name| tensor.numbers(name).map(|product| product.map_or(0.0, |[product]| product));
        let (xx, yy, zz) = (moment("ixx")?, moment("iyy")?, moment("izz")?);
        let (xy, xz, yz) = (product("ixy")?, product("ixz")?, product("iyz")?);
        let inertia = DMat3::from_cols_array(&[xx, xy, xz, xy, yy, yz, xz, yz, zz]);
        let mut properties = MassProperties { mass, center: DVec3::ZERO, inertia };

        let moments = properties.principal_axes().moments;
        let (least, greatest) = (moments.min_element(), moments.max_element());
        if least < -ROUNDING * greatest {
            let cause = format!("its inertia has a negative principal moment, {least:.3e} kg·m²");
            return Err(tensor.error(ErrorKind::BadNumber, cause));
        }
        properties.inertia -= DMat3::IDENTITY * least.min(0.0);
        let exceeds_the_others = (2.0 - ROUNDING) * greatest > moments.element_sum();
        if exceeds_the_others || (mass == 0.0 && greatest > 0.0) {
            self.impossible.push((link, tensor.line()));
        }
        Ok(properties.transformed(&origin))
    }

    fn add_shape(&mut self, collision: Element<'a>, link: &mut Link) -> Result<()> {
        collision.warn_of_slips(&["name", "origin", "geometry"]);
        let origin = collision.origin()?;
        let holder = collision.required_child("geometry")?;
        let Some(shape) = holder.elements().next() else {
            return Err(holder.error(ErrorKind::Syntax, "<geometry> is empty"));
        };
        shape.warn_of_slips(&["size", "radius", "length"]);
        let length = |name| shape.amounts(name).map(|[length]| length);
        let (pose, geometry) = match shape.tag() {
            "box" => (origin, Geometry::cuboid(shape.amounts::<3>("size")?)),
            "sphere" => (origin, Geometry::sphere(length("radius")?)),
            "cylinder" => {
                (origin * Y_TO_Z, Geometry::cylinder(length("radius")?, length("length")?))
            }
            "capsule" => (origin * Y_TO_Z, Geometry::capsule(length("radius")?, length("length")?)),
            "mesh" => {
                let hull = self.hulls.get(shape)?;
                link.lacks_mesh |= hull.is_none();
                link.shapes.extend(hull.map(|hull| (origin, hull)));
                return Ok(());
            }
            other => {
                let cause =
                    format!("{} is not one of box, sphere, cylinder, capsule, mesh", quoted(other));
                return Err(shape.error(ErrorKind::UnknownName, cause));
            }
        };
        // Shapes of no size are common as placeholders.
        match geometry {
            Ok(geometry) => link.shapes.push((pose, geometry)),
            Err(error) => shape.warn(format_args!("this <{}> is left out: {error}", shape.tag())),
        }
        Ok(())
    }
}

fn own_color(material: Element) -> Result<Option<[f64; 3]>> {
    let Some(color) = material.children("color").next() else { return Ok(None) };
    Ok(color
        .numbers("rgba")?
        .map(|[red, green, blue, _]| [red, green, blue].map(|part| part.clamp(0.0, 1.0))))
}
