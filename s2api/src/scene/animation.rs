//! Clips, stances and goals.

use super::constraint::Handles;
use super::driving::keyframes;
use super::fields::Fields;
use super::reader::Reader;
use super::value::Value;
use crate::{Clip, Goal, PoseKeyframes, Result, Stance, Universe};

const CURVES: [(&str, &[&str]); 3] = [
    ("Step", &["keys", "looping"]),
    ("Linear", &["keys", "looping"]),
    ("Cubic", &["keys", "looping"]),
];

/// An entry of `animations`.
#[derive(Clone, Debug)]
pub(super) struct AnimationEntry {
    object: usize,
    clip: Option<Clip>,
    /// Each with its joints and its time to blend.
    stances: Vec<(String, Stance, f64)>,
    /// Each with its part, and the Object that it is relative to.
    goals: Vec<(String, Goal, Option<usize>)>,
}

impl AnimationEntry {
    pub fn add_to(&self, universe: &mut Universe, handles: &Handles) -> Result<()> {
        let mut object = universe.get_mut(handles.objects[self.object])?;
        self.clip.iter().try_for_each(|clip| object.play(clip))?;
        for (part, goal, frame) in &self.goals {
            object.reach(
                part,
                frame.iter().fold(goal.clone(), |it, &on| it.relative_to(handles.objects[on])),
            )?;
        }
        self.stances
            .iter()
            .try_for_each(|(joints, stance, time)| object.set_stance(joints, *stance, *time))
    }
}

impl Reader<'_> {
    pub fn animation(&self, value: Value) -> Result<AnimationEntry> {
        let fields = value.fields(&[&["object", "clip", "stances", "goals"]])?;
        let stances = fields.entries("stances")?.into_iter().map(|(joints, it)| stance(joints, it));
        let goals = fields.entries("goals")?.into_iter().map(|(part, it)| self.goal(part, it));
        Ok(AnimationEntry {
            object: self.objects.find("object", fields.required("object")?)?.1,
            clip: fields.read("clip", clip)?,
            stances: stances.collect::<Result<_>>()?,
            goals: goals.collect::<Result<_>>()?,
        })
    }

    fn goal(&self, part: &str, value: Value) -> Result<(String, Goal, Option<usize>)> {
        let names =
            ["at", "rotation", "path", "any_rotation", "point", "relative_to", "up_to", "fade"];
        let fields = value.fields(&[&names])?;
        fields.exclusive("path", &["at", "rotation"])?;
        let mut goal = match ["path", "at", "rotation"].map(|name| fields.get(name)) {
            [Some(path), ..] => Goal::path(pose_keyframes(path)?),
            [_, Some(_), Some(_)] => Goal::pose(fields.pose()?),
            [_, _, Some(rotation)] => Goal::rotation(rotation.rotation()?),
            _ => Goal::position(fields.required("at")?.vector()?),
        };
        goal = fields.apply(goal, "any_rotation", Value::flag, |it, is| {
            if is { it.any_rotation() } else { it }
        })?;
        goal = fields.apply(goal, "point", Value::vector, Goal::point)?;
        goal = fields.apply(goal, "up_to", Value::text, Goal::up_to)?;
        goal = fields.apply(goal, "fade", Value::not_negative, Goal::fade)?;
        let frame = fields.read("relative_to", |name| Ok(self.objects.find("object", name)?.1))?;
        Ok((part.to_owned(), goal, frame))
    }
}

fn curve(value: Value) -> Result<Fields> {
    value.parameters(value.variant(&CURVES)?)
}

fn clip(value: Value) -> Result<Clip> {
    let fields =
        value.fields(&[&["dofs", "poses", "rotations", "origin", "start", "speed", "fade"]])?;
    let mut clip = Clip::new();
    for (name, keys) in fields.entries("dofs")? {
        clip = clip.dof(name, keyframes(&curve(keys)?)?);
    }
    for (name, keys) in fields.entries("poses")? {
        clip = clip.pose(name, pose_keyframes(keys)?);
    }
    for (name, keys) in fields.entries("rotations")? {
        clip = clip.rotation(name, pose_keyframes(keys)?);
    }
    clip = fields.apply(
        clip,
        "origin",
        |it| it.fields(&[&["at", "rotation"]])?.pose(),
        Clip::origin,
    )?;
    clip = fields.apply(clip, "start", Value::number, Clip::start)?;
    clip = fields.apply(clip, "speed", Value::number, Clip::speed)?;
    fields.apply(clip, "fade", Value::not_negative, Clip::fade)
}

/// Each key is `(time: .., at: .., rotation: ..)`.
fn pose_keyframes(value: Value) -> Result<PoseKeyframes> {
    let fields = curve(value)?;
    let list = fields.required("keys")?;
    let keys = list.each(|key| {
        let key = key.fields(&[&["time", "at", "rotation"]])?;
        Ok((key.required("time")?.number()?, key.pose()?))
    })?;
    let path = match value.kind() {
        "Step" => PoseKeyframes::step(keys),
        "Linear" => PoseKeyframes::linear(keys),
        _ => PoseKeyframes::cubic(keys),
    };
    path.lower().map_err(|error| list.blame(error))?;
    Ok(if fields.read("looping", Value::flag)? == Some(true) { path.looping() } else { path })
}

fn stance(joints: &str, value: Value) -> Result<(String, Stance, f64)> {
    let kinds: [(_, &[_]); 3] = [
        ("Kinematic", &["blend"]),
        ("Servo", &["stiffness", "damping", "cap", "blend"]),
        ("Limp", &["blend"]),
    ];
    let fields = value.parameters(value.variant(&kinds)?)?;
    let gain = |name| fields.required(name)?.not_negative();
    let stance = match value.kind() {
        "Kinematic" => Stance::kinematic(),
        "Servo" => Stance::servo(gain("stiffness")?, gain("damping")?),
        _ => Stance::limp(),
    };
    let stance = fields.apply(stance, "cap", Value::ceiling, Stance::cap)?;
    Ok((joints.to_owned(), stance, fields.read("blend", Value::not_negative)?.unwrap_or(0.0)))
}
