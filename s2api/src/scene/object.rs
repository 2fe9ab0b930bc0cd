//! An entry of `objects`: one Object, or many copies of one.

use super::control::control;
use super::fields::Fields;
use super::reader::{Members, Reader};
use super::surface::{COLLISION_FIELDS, MATERIAL_FIELDS, Surface};
use super::value::Value;
use super::{detail, joint, part, repeat, robot};
use crate::limits::MAX_PARTS;
use crate::{ErrorKind, Motion, Object, Pose, Result};
use glam::DQuat;

const FIELDS: &[&str] = &[
    "name",
    "at",
    "rotation",
    "repeat",
    "rope",
    "parts",
    "connectors",
    "controls",
    "ties",
    "prescriptions",
    "drive_laws",
    "character",
    "vehicle",
    "system",
    "motion",
    "model",
    "level_of_detail",
    "velocity",
    "angular_velocity",
    "linear_damping",
    "angular_damping",
    "gravity_scale",
    "lock_translation",
    "lock_rotation",
    "fixed_base",
    "self_collision",
    "can_sleep",
    "continuous",
    "enabled",
    "user_data",
];
const ROOT_FIELDS: &[&str] = &["root", "root_user_data"];
const CHILD_FIELDS: &[&str] = &["name", "joint", "chain", "user_data"];

#[derive(Clone, Debug)]
pub(super) struct ObjectEntry {
    object: Object,
    name: Option<String>,
    is_repeated: bool,
    /// The index of its System.
    pub system: usize,
    poses: Vec<Pose>,
}

/// An Object whose parts are still being added.
pub(super) struct Draft {
    pub object: Object,
    pub root: String,
    pub members: Members,
    /// Turns the Object upright before its own rotation.
    pub upright: Option<DQuat>,
}

impl ObjectEntry {
    pub fn count(&self) -> usize {
        self.poses.len()
    }

    fn name_of(&self, copy: usize) -> Option<String> {
        self.name.as_ref().map(|name| numbered(name, self.is_repeated.then_some(copy)))
    }

    pub fn copies(&self) -> impl Iterator<Item = Object> {
        self.poses.iter().enumerate().map(|(copy, &pose)| {
            self.name_of(copy).into_iter().fold(self.object.clone().pose(pose), Object::name)
        })
    }
}

fn numbered(name: &str, copy: Option<usize>) -> String {
    copy.map_or_else(|| name.to_owned(), |copy| format!("{name}[{copy}]"))
}

impl Reader<'_> {
    /// Reads an entry whose first copy comes after `earlier` Objects.
    pub fn object(&mut self, value: Value, earlier: usize) -> Result<ObjectEntry> {
        let fields = value.fields(&[
            FIELDS,
            ROOT_FIELDS,
            part::FIELDS,
            MATERIAL_FIELDS,
            COLLISION_FIELDS,
            robot::FIELDS,
        ])?;
        let (surface, pieces_before) = (self.surface(&fields, Surface::default())?, self.pieces);
        let mut draft = if robot::FIELDS.iter().any(|name| fields.get(name).is_some()) {
            let shape_fields = ["density", "drag", "color", "role", "contact_events", "hooks"];
            fields.exclusive(
                "urdf",
                &[ROOT_FIELDS, part::FIELDS, &shape_fields, &["fixed_base", "rope"]].concat(),
            )?;
            self.robot(&fields, surface)?
        } else if let Some(rope) = fields.get("rope") {
            self.rope(rope, &fields, surface)?
        } else {
            self.root(&fields, surface)?
        };
        if let Some(vehicle) = fields.get("vehicle") {
            draft = self.vehicle(draft, vehicle, surface)?;
        }
        draft.object =
            fields.apply(draft.object, "character", super::movers::character, Object::walking)?;
        let mut previous = draft.root.clone();
        for child in fields.items("parts")? {
            draft = self.hang(draft, child, surface, &mut previous)?;
        }
        draft = self.equip(draft, &fields)?;
        draft.object = super::driving::drives(draft.object, &fields)?;

        let mut pose = fields.pose()?;
        pose.rotation = draft.upright.map_or(pose.rotation, |upright| pose.rotation * upright);
        let repeated = fields.read("repeat", |value| repeat::poses(value, pose))?;
        let entry = ObjectEntry {
            object: flags(dynamics(draft.object, &fields)?, &fields)?,
            name: fields.read("name", Value::text)?.map(str::to_owned),
            is_repeated: repeated.is_some(),
            system: fields
                .read("system", |name| self.systems.find("system", name).copied())?
                .unwrap_or(0),
            poses: repeated.unwrap_or_else(|| vec![pose]),
        };
        let copied = (self.pieces - pieces_before).saturating_mul(entry.count() - 1);
        self.count(copied, fields.get("repeat").unwrap_or(value))?;
        for (copy, name) in (0..entry.count()).filter_map(|copy| Some((copy, entry.name_of(copy)?)))
        {
            self.objects.define(
                "object",
                &name,
                fields.required("name")?,
                (self.members.len(), earlier + copy),
            )?;
        }
        self.members.push(draft.members);
        Ok(entry)
    }

    fn root(&mut self, fields: &Fields, surface: Surface) -> Result<Draft> {
        let name = fields.read("root", Value::text)?.unwrap_or("root");
        let part = fields.apply(
            self.part(fields, surface)?,
            "root_user_data",
            Value::whole,
            crate::Part::user_data,
        )?;
        let mut members = Members::default();
        members.parts.define("part", name, fields.get("root").unwrap_or(fields.whole), ())?;
        Ok(Draft { object: Object::new(name, part), root: name.to_owned(), members, upright: None })
    }

    /// Adds a part, or a chain of them. Unless it says otherwise, it hangs from the `previous`.
    fn hang(
        &mut self,
        mut draft: Draft,
        value: Value,
        inherited: Surface,
        previous: &mut String,
    ) -> Result<Draft> {
        let fields =
            value.fields(&[CHILD_FIELDS, part::FIELDS, MATERIAL_FIELDS, COLLISION_FIELDS])?;
        let (name, joint) =
            (fields.required("name")?, joint::joint_fields(fields.required("joint")?)?);
        let joint_name = joint.get("name").unwrap_or(name);
        let pieces_before = self.pieces;
        let part = self.part(&fields, self.surface(&fields, inherited)?)?;
        let part = fields.apply(part, "user_data", Value::whole, crate::Part::user_data)?;
        let chain = fields.read("chain", chain_length)?;
        let length = chain.unwrap_or(1);
        self.count((self.pieces - pieces_before).saturating_mul(length - 1), value)?;

        if let Some(parent) = joint::parent(&joint, &draft.members)? {
            parent.clone_into(previous);
        }
        for copy in (0..length).map(|copy| chain.and(Some(copy))) {
            let (own_name, own_joint) =
                (numbered(name.text()?, copy), numbered(joint_name.text()?, copy));
            draft.members.parts.define("part", &own_name, name, ())?;
            draft.members.joints.define("joint", &own_joint, joint_name, ())?;
            draft.object = draft.object.part(
                &own_name,
                &part,
                joint::joint(&joint, previous)?.name(own_joint),
            );
            *previous = own_name;
        }
        Ok(draft)
    }

    /// Adds the Connectors, ties and controls.
    fn equip(&mut self, mut draft: Draft, fields: &Fields) -> Result<Draft> {
        for (name, value) in fields.entries("connectors")? {
            self.count(1, value)?;
            draft.members.connectors.define("connector", name, value, ())?;
            draft.object = draft
                .object
                .connector(name, self.inner_connector(value, &draft.members, &draft.root)?);
        }
        for value in fields.items("ties")? {
            self.count(1, value)?;
            draft.object = super::relation::tie(draft.object, value, &draft.members)?;
        }
        for (name, value) in fields.entries("controls")? {
            self.count(1, value)?;
            draft.object = draft.object.control(name, control(value, &draft.members)?);
        }
        Ok(draft)
    }
}

fn chain_length(value: Value) -> Result<usize> {
    if value.positive()? >= MAX_PARTS as f64 {
        return Err(value.error(
            ErrorKind::TooLarge,
            format!("the chain passes the limit of {MAX_PARTS} parts in an object"),
        ));
    }
    value.whole()
}

fn dynamics(mut object: Object, fields: &Fields) -> Result<Object> {
    let motions =
        [("Dynamic", Motion::Dynamic), ("Kinematic", Motion::Kinematic), ("Fixed", Motion::Fixed)];
    object = fields.apply(object, "motion", |value| value.choice(&motions), Object::motion)?;
    object = fields.apply(object, "model", detail::model, Object::model)?;
    object = fields.apply(
        object,
        "level_of_detail",
        detail::level_of_detail,
        Object::level_of_detail,
    )?;
    object = fields.apply(object, "velocity", Value::vector, Object::velocity)?;
    object = fields.apply(object, "angular_velocity", Value::vector, Object::angular_velocity)?;
    object = fields.apply(object, "gravity_scale", Value::number, Object::gravity_scale)?;
    let damping = |name| fields.read(name, Value::not_negative).map(Option::unwrap_or_default);
    Ok(object.damping(damping("linear_damping")?, damping("angular_damping")?))
}

fn flags(mut object: Object, fields: &Fields) -> Result<Object> {
    object = fields.apply(object, "lock_translation", axes, Object::lock_translation)?;
    object = fields.apply(object, "lock_rotation", axes, Object::lock_rotation)?;
    object = fields.apply(object, "fixed_base", Value::flag, Object::fixed_base)?;
    object = fields.apply(object, "self_collision", Value::flag, Object::self_collision)?;
    object = fields.apply(object, "can_sleep", Value::flag, Object::can_sleep)?;
    object = fields.apply(object, "continuous", Value::flag, Object::continuous)?;
    object = fields.apply(object, "enabled", Value::flag, Object::enabled)?;
    fields.apply(object, "user_data", Value::whole, Object::user_data)
}

/// Some of `[X, Y, Z]`.
fn axes(value: Value) -> Result<[bool; 3]> {
    let named = value.each(|axis| axis.choice(&[("X", 0), ("Y", 1), ("Z", 2)]))?;
    Ok([0, 1, 2].map(|axis| named.contains(&axis)))
}
