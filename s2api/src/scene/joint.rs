//! Joints inside an Object, and the settings that they share with Constraints.

use super::fields::Fields;
use super::reader::Members;
use super::relation::own_fields;
use super::value::Value;
use crate::{Constraint, Coordinate, ErrorKind, Joint, JointKind, Motor, Pose, Result, Softness};
use glam::DVec3;

/// Those that can be an inner joint come first.
pub(super) const KINDS: [(&str, JointKind); 24] = [
    ("Hinge", JointKind::Hinge),
    ("Slider", JointKind::Slider),
    ("Ball", JointKind::Ball),
    ("Fixed", JointKind::Fixed),
    ("Universal", JointKind::Universal),
    ("Planar", JointKind::Planar),
    ("Cylindrical", JointKind::Cylindrical),
    ("Wheel", JointKind::Wheel),
    ("SteeredWheel", JointKind::SteeredWheel),
    ("Screw", JointKind::Screw),
    ("SixAxis", JointKind::SixAxis),
    ("Distance", JointKind::Distance),
    ("Rope", JointKind::Distance),
    ("PointOnLine", JointKind::PointOnLine),
    ("PointOnPlane", JointKind::PointOnPlane),
    ("PointOnCurve", JointKind::PointOnCurve),
    ("Rail", JointKind::Rail),
    ("PointOnSurface", JointKind::PointOnSurface),
    ("RollingBall", JointKind::Rolling),
    ("RollingWheel", JointKind::Rolling),
    ("Pulley", JointKind::Pulley),
    ("Gear", JointKind::Gear),
    ("RackAndPinion", JointKind::RackAndPinion),
    ("Coupling", JointKind::Coupling),
];
const INNER_KINDS: usize = 11;

const COORDINATE_FIELDS: &[&str] =
    &["limits", "spring", "damper", "rest", "motor", "friction", "armature"];
const WHOLE_FIELDS: &[&str] = &[
    "name",
    "at",
    "axis",
    "second_axis",
    "start",
    "swing_limit",
    "coordinates",
    "collide",
    "user_data",
];
const JOINT_FIELDS: &[&str] =
    &["parent", "rotation", "on_child", "start_velocity", "start_rotation"];
const CONSTRAINT_FIELDS: &[&str] =
    &["between", "enabled", "breaks_at", "breaks_at_torque", "softness", "prescriptions"];
/// Nothing that could push.
const ROPE_FIELDS: &[&str] = &["name", "at", "collide", "user_data"];

pub(super) fn joint_fields(value: Value<'_>) -> Result<Fields<'_>> {
    value.variant(&KINDS[..INNER_KINDS])?;
    value.variant_fields(&[own_fields(value.kind()), JOINT_FIELDS, WHOLE_FIELDS, COORDINATE_FIELDS])
}

pub(super) fn constraint_fields(value: Value<'_>) -> Result<Fields<'_>> {
    value.variant(&KINDS)?;
    if value.kind() == "Rope" {
        return value.variant_fields(&[own_fields(value.kind()), CONSTRAINT_FIELDS, ROPE_FIELDS]);
    }
    value.variant_fields(&[
        own_fields(value.kind()),
        CONSTRAINT_FIELDS,
        WHOLE_FIELDS,
        COORDINATE_FIELDS,
    ])
}

/// The part that a joint hangs from, if it names one.
pub(super) fn parent<'a>(fields: &Fields<'a>, members: &Members) -> Result<Option<&'a str>> {
    fields.read("parent", |name| members.parts.check("part", name))
}

/// All of a joint but its name.
pub(super) fn joint(fields: &Fields, parent: &str) -> Result<Joint> {
    let kind = fields.whole.variant(&KINDS)?;
    if !matches!(
        kind,
        JointKind::Ball
            | JointKind::Fixed
            | JointKind::Wheel
            | JointKind::SteeredWheel
            | JointKind::SixAxis
    ) {
        fields.required("axis")?;
    }
    if kind == JointKind::Universal {
        fields.required("second_axis")?;
    }
    let mut joint = match kind {
        JointKind::Screw => {
            Joint::screw(parent, fields.pose()?, DVec3::X, fields.required("lead")?.number()?)
        }
        _ => Joint::new(kind, parent, fields.pose()?),
    };
    joint = fields.apply(joint, "axis", Value::direction, Joint::axis)?;
    joint = fields.apply(joint, "on_child", place, Joint::on_child)?;
    joint = fields.apply(joint, "start_velocity", Value::number, Joint::start_velocity)?;
    joint = fields.apply(joint, "start_rotation", Value::rotation, Joint::start_rotation)?;
    Ok(Settings::read(fields)?.on_joint(joint))
}

/// A position, or `(at: .., rotation: ..)`.
fn place(value: Value) -> Result<Pose> {
    if value.is_record() {
        value.fields(&[&["at", "rotation"]])?.pose()
    } else {
        value.vector().map(Pose::from_position)
    }
}

/// Each is a call of the builder of the same name, made only if the file gives the field.
#[derive(Clone, Debug)]
pub(super) struct Settings {
    second_axis: Option<DVec3>,
    start: Option<f64>,
    limits: Option<[f64; 2]>,
    swing_limit: Option<f64>,
    spring: Option<f64>,
    damper: Option<f64>,
    rest: Option<f64>,
    motor: Option<Motor>,
    friction: Option<f64>,
    armature: Option<f64>,
    softness: Option<Softness>,
    prescriptions: Vec<(String, crate::Prescription)>,
    coordinates: Vec<(String, Coordinate)>,
    collide: Option<bool>,
    user_data: Option<u64>,
}

/// `Joint` and `Constraint` have these builders in common, but no trait.
macro_rules! pass_on {
    ($method:ident, $target:ty) => {
        pub fn $method(&self, mut target: $target) -> $target {
            target = self.second_axis.into_iter().fold(target, <$target>::second_axis);
            target = self.start.into_iter().fold(target, <$target>::start);
            target =
                self.limits.into_iter().fold(target, |target, [min, max]| target.limits(min, max));
            target = self.swing_limit.into_iter().fold(target, <$target>::swing_limit);
            target = self.spring.into_iter().fold(target, <$target>::spring);
            target = self.damper.into_iter().fold(target, <$target>::damper);
            target = self.rest.into_iter().fold(target, <$target>::rest);
            target = self.motor.into_iter().fold(target, <$target>::motor);
            target = self.friction.into_iter().fold(target, <$target>::friction);
            target = self.armature.into_iter().fold(target, <$target>::armature);
            target = self.collide.into_iter().fold(target, <$target>::collide);
            target = self.user_data.into_iter().fold(target, <$target>::user_data);
            self.coordinates
                .iter()
                .fold(target, |target, (name, whole)| target.coordinate(name, *whole))
        }
    };
}

impl Settings {
    pub fn read(fields: &Fields) -> Result<Self> {
        let coordinates = fields.read("coordinates", |value| {
            let all = fields.whole.variant(&KINDS)?.coordinates();
            let names: Vec<_> = all.iter().map(|coordinate| coordinate.name).collect();
            value.fields(&[&names]).and(value.named())
        })?;
        let coordinates = coordinates.unwrap_or_default().into_iter();
        Ok(Self {
            second_axis: fields.read("second_axis", Value::direction)?,
            start: fields.read("start", Value::number)?,
            limits: fields.read("limits", limits)?,
            swing_limit: fields.read("swing_limit", Value::not_negative)?,
            spring: fields.read("spring", Value::not_negative)?,
            damper: fields.read("damper", Value::not_negative)?,
            rest: fields.read("rest", Value::number)?,
            motor: fields.read("motor", motor)?,
            friction: fields.read("friction", Value::not_negative)?,
            armature: fields.read("armature", Value::not_negative)?,
            softness: fields.read("softness", super::driving::softness)?,
            prescriptions: super::driving::prescriptions(fields)?,
            coordinates: coordinates
                .map(|(name, value)| Ok((name.to_owned(), coordinate(value)?)))
                .collect::<Result<_>>()?,
            collide: fields.read("collide", Value::flag)?,
            user_data: fields.read("user_data", Value::whole)?,
        })
    }

    pass_on!(on_joint, Joint);
    pass_on!(on_any_constraint, Constraint);

    pub fn on_constraint(&self, constraint: Constraint) -> Constraint {
        let prescribe = |it: Constraint, (name, motion): &(_, crate::Prescription)| {
            it.prescribe(name, motion.clone())
        };
        let constraint = self.prescriptions.iter().fold(constraint, prescribe);
        self.on_any_constraint(self.softness.into_iter().fold(constraint, Constraint::softness))
    }
}

fn coordinate(value: Value) -> Result<Coordinate> {
    let given = Settings::read(&value.fields(&[COORDINATE_FIELDS])?)?;
    Ok(Coordinate {
        limits: given.limits,
        spring: given.spring.unwrap_or_default(),
        damper: given.damper.unwrap_or_default(),
        rest: given.rest.unwrap_or_default(),
        motor: given.motor,
        friction: given.friction.unwrap_or_default(),
        armature: given.armature.unwrap_or_default(),
    })
}

fn limits(value: Value) -> Result<[f64; 2]> {
    let [min, max] = value.array(Value::unbounded)?;
    if min > max {
        return Err(value.error(
            ErrorKind::BadNumber,
            format!("`limits` run from {min} down to {max}: put the lower first"),
        ));
    }
    Ok([min, max])
}

fn motor(value: Value) -> Result<Motor> {
    let kinds: [(_, &[_]); 3] = [
        ("Effort", &["effort"]),
        ("Velocity", &["velocity", "cap", "damping", "feed_forward"]),
        ("Servo", &["position", "stiffness", "damping", "cap", "velocity", "feed_forward"]),
    ];
    let fields = value.parameters(value.variant(&kinds)?)?;
    let number = |name| fields.required(name)?.number();
    let mut motor = match value.kind() {
        "Effort" => Motor::effort(number("effort")?),
        "Velocity" => Motor::velocity(number("velocity")?, f64::INFINITY),
        _ => Motor::servo(number("position")?, fields.required("stiffness")?.not_negative()?, 0.0),
    };
    motor.damping = fields.read("damping", Value::ceiling)?.unwrap_or(motor.damping);
    motor = fields.apply(motor, "velocity", Value::number, Motor::target_velocity)?;
    motor = fields.apply(motor, "feed_forward", Value::number, Motor::feed_forward)?;
    fields.apply(motor, "cap", Value::ceiling, Motor::cap)
}
