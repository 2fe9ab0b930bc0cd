//! Characters, vehicles and tyres.

use super::fields::Fields;
use super::object::Draft;
use super::part;
use super::reader::Reader;
use super::surface::{COLLISION_FIELDS, MATERIAL_FIELDS, Surface};
use super::value::Value;
use crate::{Character, ErrorKind, Part, Result, Steering, Tyre, Vehicle, Wheel};

const CONTROLS: &[&str] = &["steer", "drive", "brake", "handbrake"];
const WHEEL_FIELDS: &[&str] = &[
    "name",
    "at",
    "user_data",
    "tyre",
    "spring",
    "damper",
    "preload",
    "travel",
    "steered",
    "drive",
    "brake",
    "handbrake",
];

pub(super) fn character(value: Value) -> Result<Character> {
    let fields = value.fields(&[
        &["velocity", "up", "slope_limit", "step_height"],
        &["push_force", "acceleration", "air_acceleration"],
    ])?;
    let mut it = fields.apply(Character::new(), "velocity", Value::vector, Character::velocity)?;
    it = fields.apply(it, "up", Value::direction, Character::up)?;
    it = fields.apply(it, "slope_limit", Value::not_negative, Character::slope_limit)?;
    it = fields.apply(it, "step_height", Value::not_negative, Character::step_height)?;
    it = fields.apply(it, "push_force", Value::not_negative, Character::push_force)?;
    it = fields.apply(it, "acceleration", Value::not_negative, Character::acceleration)?;
    it = fields.apply(it, "air_acceleration", Value::not_negative, Character::air_acceleration)?;
    it.lower().map(|_| it).map_err(|error| value.blame(error))
}

/// `Road`, a record, or `Plain` for none.
pub(super) fn tyre(value: Value) -> Result<Option<Tyre>> {
    if value.is_word() {
        return value.choice(&[("Road", Some(Tyre::new())), ("Plain", None)]);
    }
    let fields = value.fields(&[&["slip_stiffness", "cornering_stiffness", "side_grip"]])?;
    let mut it =
        fields.apply(Tyre::new(), "slip_stiffness", Value::positive, Tyre::slip_stiffness)?;
    it = fields.apply(it, "cornering_stiffness", Value::positive, Tyre::cornering_stiffness)?;
    fields.apply(it, "side_grip", Value::positive, Tyre::side_grip).map(Some)
}

impl Reader<'_> {
    /// Puts the root of a draft on wheels.
    pub fn vehicle(&mut self, mut draft: Draft, value: Value, surface: Surface) -> Result<Draft> {
        let fields = value.fields(&[&["wheels", "axles", "steering", "cruise"], CONTROLS])?;
        let mut vehicle = Vehicle::on(draft.object);
        for (list, is_pair) in [("axles", true), ("wheels", false)] {
            for entry in fields.items(list)? {
                let own = entry.fields(&[
                    WHEEL_FIELDS,
                    part::FIELDS,
                    MATERIAL_FIELDS,
                    COLLISION_FIELDS,
                ])?;
                let (name, at) = (own.required("name")?, own.required("at")?.vector()?);
                let (before, pieces) = (vehicle.wheels.len(), self.pieces);
                let wheel = self.wheel(&own, surface)?;
                vehicle = match is_pair {
                    true => vehicle.axle(name.text()?, at, wheel),
                    false => vehicle.wheel(name.text()?, at, wheel),
                };
                self.count((self.pieces - pieces) * usize::from(is_pair), entry)?;
                for (added, ..) in &vehicle.wheels[before..] {
                    draft.members.parts.define("part", added, name, ())?;
                    draft.members.joints.define("joint", added, name, ())?;
                }
            }
        }
        let kinds = [("Ackermann", Steering::Ackermann), ("Parallel", Steering::Parallel)];
        vehicle = fields.apply(vehicle, "steering", |it| it.choice(&kinds), Vehicle::steering)?;
        vehicle = fields.apply(vehicle, "cruise", Value::ceiling, Vehicle::cruise)?;
        draft.object = vehicle.build().map_err(|error| value.blame(error))?;
        for (name, given) in CONTROLS.iter().filter_map(|&name| Some((name, fields.get(name)?))) {
            let control = draft.object.controls.iter_mut().find(|(own, _)| &**own == name);
            let missing = || given.error(ErrorKind::Mismatch, format!("no wheel takes `{name}`"));
            control.ok_or_else(missing)?.1.value = Some(given.number()?);
        }
        Ok(draft)
    }

    fn wheel(&mut self, fields: &Fields, inherited: Surface) -> Result<Wheel> {
        let part = self.part(fields, self.surface(fields, inherited)?)?;
        let mut it = Wheel::new(fields.apply(part, "user_data", Value::whole, Part::user_data)?);
        it = fields.apply(it, "tyre", tyre, Wheel::tyre)?;
        it = fields.apply(it, "spring", Value::not_negative, Wheel::spring)?;
        it = fields.apply(it, "damper", Value::not_negative, Wheel::damper)?;
        it = fields.apply(it, "preload", Value::not_negative, Wheel::preload)?;
        it = fields.apply(it, "drive", Value::not_negative, Wheel::drive)?;
        it = fields.apply(it, "brake", Value::not_negative, Wheel::brake)?;
        it.travel = fields.read("travel", |pair| pair.array(Value::not_negative))?;
        it.is_steered = fields.read("steered", Value::flag)?.unwrap_or(false);
        it.has_handbrake = fields.read("handbrake", Value::flag)?.unwrap_or(false);
        Ok(it)
    }
}
