//! An Object that comes from a URDF.

use super::fields::Fields;
use super::object::Draft;
use super::reader::{Members, Reader};
use super::surface::Surface;
use super::value::Value;
use crate::urdf::{Base, Urdf};
use crate::{ErrorKind, Filter, Result};
use glam::DVec3;

pub(super) const FIELDS: &[&str] = &["urdf", "base", "hold", "bones", "start"];

/// The most URDF files in one scene. Each is read once, however often it is used.
const MAX_FILES: usize = 100;

impl Reader<'_> {
    pub fn robot(&mut self, fields: &Fields, surface: Surface) -> Result<Draft> {
        let path = fields.required("urdf")?;
        let mut urdf = self.urdf(path)?;
        let base = |value: Value| value.choice(&[("Fixed", Base::Fixed), ("Free", Base::Free)]);
        urdf = fields.apply(urdf, "base", base, Urdf::base)?;
        urdf = fields.apply(urdf, "hold", Value::flag, Urdf::hold)?;
        urdf = fields.apply(urdf, "bones", Value::flag, Urdf::bones)?;
        for (joint, position) in fields.entries("start")? {
            urdf = urdf.start(joint, position.number()?).map_err(|error| position.blame(error))?;
        }

        let mut members = Members::default();
        for (link, joint, shapes) in urdf.outline() {
            self.count(1 + shapes, path)?;
            members.parts.define("part", link, path, ())?;
            joint.map_or(Ok(()), |joint| members.joints.define("joint", joint, path, ()))?;
        }
        let root = urdf.outline().take(1).map(|(link, ..)| link).collect();
        let mut object =
            urdf.object().map_err(|error| path.blame(error))?.material(surface.material);
        if surface.filter != Filter::ALL {
            object = object.filter(surface.filter);
        }
        Ok(Draft {
            object,
            root,
            members,
            upright: Some(crate::check::alignment(DVec3::Z, self.up)?),
        })
    }

    fn urdf(&mut self, value: Value) -> Result<Urdf> {
        let path = value.source.resolve(value.text()?);
        if let Some(urdf) = self.robots.get(&path) {
            return Ok(urdf.clone());
        }
        if self.robots.len() == MAX_FILES {
            return Err(value.error(
                ErrorKind::TooLarge,
                format!("the scene passes the limit of {MAX_FILES} URDF files"),
            ));
        }
        let urdf = Urdf::load(&path).map_err(|error| value.blame(error))?;
        Ok(self.robots.entry(path).or_insert(urdf).clone())
    }
}
