//! Shapes, materials and masses.

use crate::{Combine, Error, ErrorKind, Material, Result, Shape, check};
use cold::Geometry;
use glam::DVec3;
use s2core::sim::{self, ColliderDef, Owner, PieceMaterials};
use s2core::soft::Flesh;
use s2core::universe::{Mass, ShapeDef};
use s2math::Pose;
use s2utils::Key;
use std::sync::Arc;

impl Material {
    pub(crate) fn lower(self) -> Result<sim::Material> {
        Ok(sim::Material {
            friction: check::coefficient("friction", self.friction)?,
            restitution: check::restitution(self.restitution)?,
            rolling: check::coefficient("rolling resistance", self.rolling_resistance)?,
            spinning: check::coefficient("spinning resistance", self.spinning_resistance)?,
            friction_combine: self.friction_combine.lower(),
            restitution_combine: self.restitution_combine.lower(),
        })
    }

    pub(crate) fn lift(core: &sim::Material) -> Self {
        Self {
            friction: core.friction,
            restitution: core.restitution,
            rolling_resistance: core.rolling,
            spinning_resistance: core.spinning,
            friction_combine: Combine::lift(core.friction_combine),
            restitution_combine: Combine::lift(core.restitution_combine),
        }
    }
}

impl Shape {
    /// The geometry, and the pose of its own frame.
    pub(crate) fn placed(&self) -> Result<(&Geometry, Pose)> {
        let geometry = match &self.tissue {
            Some(tissue) => &tissue.as_ref().as_ref().map_err(Error::clone)?.geometry,
            None => self.geometry.as_ref().map_err(Clone::clone)?,
        };
        let mut pose = check::pose(self.pose)?;
        if self.axis != DVec3::Y {
            pose.rotation *= check::alignment(DVec3::Y, self.axis)?;
        }
        Ok((geometry, pose))
    }

    pub(crate) fn lower(&self) -> Result<ShapeDef> {
        let (geometry, pose) = self.placed()?;
        let per_triangle = self.triangle_materials.as_deref();
        let piece_materials = per_triangle.map(|it| triangle_materials(geometry, &it.0, &it.1));
        let (none, user_data) = (Key::NONE, self.user_data);
        let collider = ColliderDef {
            glides: false,
            is_strand: false,
            drag: self.drag.map(|it| it.lower().map(Box::new)).transpose()?,
            tread: self.tyre.map(crate::Tyre::lower).transpose()?,
            flesh: self
                .tissue
                .as_deref()
                .and_then(|it| it.clone().ok())
                .map(|it| Box::new(Flesh::new(it))),
            geometry: geometry.clone(),
            pose,
            material: self.material.lower()?,
            piece_materials: piece_materials.transpose()?,
            filter: self.filter,
            role: self.role.lower(),
            contact_events: self.contact_events,
            hooks: self.hooks,
            owner: Owner { object: none, part: none, shape: none, user_data },
        };
        let density = check::amount("the density", self.density)?;
        Ok(ShapeDef { collider, density, color: self.color })
    }
}

fn triangle_materials(
    geometry: &Geometry,
    palette: &[Material],
    indices: &[u16],
) -> Result<Arc<PieceMaterials>> {
    let (triangles, given) = (geometry.triangle_count(), indices.len());
    if triangles == 0 || triangles != given {
        let kind = geometry.kind_name();
        let cause =
            format_args!("the {kind} has {triangles} triangles, but {given} have materials");
        return Err(Error::new(ErrorKind::BadGeometry, cause));
    }
    if let Some(index) = indices.iter().find(|&&index| usize::from(index) >= palette.len()) {
        let rule = format_args!("less than the palette's length, {}", palette.len());
        return Err(check::bad_number("a triangle's material", index, rule));
    }
    let palette = palette.iter().map(|material| material.lower()).collect::<Result<_>>()?;
    Ok(Arc::new(PieceMaterials { palette, indices: indices.to_vec() }))
}

pub(crate) fn mass(mass: &Mass) -> Result<Mass> {
    Ok(match mass {
        Mass::FromShapes => Mass::FromShapes,
        Mass::Total(mass) => Mass::Total(check::amount("the mass", *mass)?),
        Mass::Given(properties) => Mass::Given(Box::new(check::mass_properties(**properties)?)),
    })
}
