//! The field `rope` of an Object, and the field `deformable` of a part.

use super::driving::{gains, softness_of};
use super::fields::Fields;
use super::object::Draft;
use super::reader::{Members, Reader};
use super::surface::Surface;
use super::value::Value;
use crate::limits::MAX_ROPE_SEGMENTS;
use crate::lower::rope::segment_name;
use crate::{Object, Part, Result, Rope, check};
use s2core::universe::ROPE_ENDS;

const FIELDS: &[&str] = &[
    "between",
    "along",
    "length",
    "sag",
    "radius",
    "segments",
    "stretch",
    "bending",
    "twist",
    "connectors",
];

impl Reader<'_> {
    /// `outer` are the fields of its Object.
    pub fn rope(&mut self, value: Value, outer: &Fields, surface: Surface) -> Result<Draft> {
        let others = [
            "root",
            "root_user_data",
            "shape",
            "shapes",
            "center_of_mass",
            "inertia",
            "deformable",
        ];
        outer.exclusive("rope", &others)?;
        let (fields, mut members) = (value.fields(&[FIELDS])?, Members::default());
        let mut rope = outer.apply(rope(&fields)?, "mass", Value::positive, Rope::mass)?;
        ROPE_ENDS
            .iter()
            .try_for_each(|name| members.connectors.define("connector", name, value, ()))?;
        for (name, distance) in fields.entries("connectors")? {
            self.count(1, distance)?;
            members.connectors.define("connector", name, distance, ())?;
            rope = rope.connector(name, distance.not_negative()?);
        }
        let count = rope.segment_count();
        check::count("segments", count, MAX_ROPE_SEGMENTS).map_err(|error| value.blame(error))?;
        self.count(2 * count, value)?;
        for index in 0..count {
            members.parts.define("part", &segment_name(index), value, ())?;
            if index > 0 {
                members.joints.define("joint", &segment_name(index), value, ())?;
            }
        }
        let mut object = Object::rope(rope);
        object.root.each_shape(|shape| *shape = surface.dress(shape.clone()));
        Ok(Draft { object, root: segment_name(0), members, upright: None })
    }
}

fn rope(fields: &Fields) -> Result<Rope> {
    fields.exclusive("along", &["between", "length", "sag"])?;
    let mut rope = match fields.read("along", super::relation::curve)? {
        Some(curve) => Rope::along(&curve),
        None => {
            fields.required("between")?.array(Value::vector).map(|[a, b]| Rope::between(a, b))?
        }
    };
    rope = fields.apply(rope, "length", Value::positive, Rope::length)?;
    rope = fields.apply(rope, "sag", Value::direction, Rope::sag)?;
    rope = fields.apply(rope, "radius", Value::positive, Rope::radius)?;
    rope = fields.apply(rope, "segments", |it| it.positive().and(it.whole()), Rope::segments)?;
    rope = fields.apply(rope, "stretch", gains, |rope, it| rope.stretch(it.0, it.1))?;
    rope = fields.apply(rope, "bending", gains, |rope, it| rope.bending(it.0, it.1))?;
    fields.apply(rope, "twist", gains, |rope, it| rope.twist(it.0, it.1))
}

/// `(linear: (stiffness, damping), angular: (stiffness, damping), share: 0.5)`.
pub(super) fn deformable(part: Part, fields: &Fields) -> Result<Part> {
    let Some(value) = fields.get("deformable") else { return Ok(part) };
    let fields = value.fields(&[&["linear", "angular", "share"]])?;
    Ok(part.deformable(softness_of(&fields)?, fields.required("share")?.fraction()?))
}
