//! What a scene says of its Universe.

use super::fields::Fields;
use super::value::Value;
use super::{Located, on_line};
use crate::{Bounds, Fate, Plane, Result, Universe};
use glam::DVec3;

pub(super) const FIELDS: &[&str] = &[
    "up",
    "gravity",
    "length_scale",
    "time_scale",
    "allow_sleep",
    "bounce_threshold",
    "bounds",
    "plane",
];

/// In m/s², against `up`, unless the scene gives its gravity.
const GRAVITY: f64 = 9.81;

#[derive(Clone, Debug)]
pub(super) struct Settings {
    up: Option<Located<DVec3>>,
    gravity: Option<Located<DVec3>>,
    bounce_threshold: Option<Located<f64>>,
    length_scale: Option<Located<f64>>,
    time_scale: Option<Located<f64>>,
    allow_sleep: Option<bool>,
    bounds: Option<Located<Bounds>>,
    plane: Option<Plane>,
}

impl Settings {
    pub fn read<'a>(fields: &Fields<'a>) -> Result<Self> {
        let up = fields.read("up", located(Value::direction))?;
        let downward = up.map(|(line, up)| (line, DVec3::ZERO - GRAVITY * up.normalize()));
        Ok(Self {
            up,
            gravity: fields.read("gravity", located(Value::vector))?.or(downward),
            bounce_threshold: fields.read("bounce_threshold", located(Value::not_negative))?,
            length_scale: fields.read("length_scale", located(Value::positive))?,
            time_scale: fields.read("time_scale", located(Value::not_negative))?,
            allow_sleep: fields.read("allow_sleep", Value::flag)?,
            bounds: fields.read("bounds", located(bounds))?,
            plane: fields.read("plane", plane)?,
        })
    }

    /// Of unit length.
    pub fn up(&self) -> DVec3 {
        self.up.map_or(DVec3::Y, |(_, up)| up.normalize())
    }

    pub fn apply(&self, universe: &mut Universe, file: &str) -> Result<()> {
        let at = |line: usize| on_line(file, line);
        if let Some((line, up)) = self.up {
            universe.set_up(up).map_err(at(line))?;
        }
        if let Some((line, gravity)) = self.gravity {
            universe.set_gravity(gravity).map_err(at(line))?;
        }
        if let Some((line, speed)) = self.bounce_threshold {
            universe.set_bounce_threshold(speed).map_err(at(line))?;
        }
        if let Some((line, metres)) = self.length_scale {
            universe.set_length_scale(metres).map_err(at(line))?;
        }
        if let Some((line, scale)) = self.time_scale {
            universe.set_time_scale(scale).map_err(at(line))?;
        }
        if let Some(allowed) = self.allow_sleep {
            universe.allow_sleep(allowed);
        }
        if let Some((line, bounds)) = self.bounds {
            universe.set_bounds(bounds).map_err(at(line))?;
        }
        universe.set_plane(self.plane);
        Ok(())
    }
}

fn located<'a, T>(
    read: impl FnOnce(Value<'a>) -> Result<T>,
) -> impl FnOnce(Value<'a>) -> Result<Located<T>> {
    |value| Ok((value.line(), read(value)?))
}

fn bounds(value: Value) -> Result<Bounds> {
    let fields = value.fields(&[&["min", "max", "fate"]])?;
    let corner = |name| fields.read(name, |value| value.array(Value::unbounded).map(DVec3::from));
    let min = corner("min")?.unwrap_or(DVec3::NEG_INFINITY);
    let bounds = Bounds::new(min, corner("max")?.unwrap_or(DVec3::INFINITY));
    let fates = [
        ("Report", Fate::Report),
        ("Disable", Fate::Disable),
        ("Remove", Fate::Remove),
        ("Wrap", Fate::Wrap),
    ];
    fields.apply(bounds, "fate", |value: Value| value.choice(&fates), Bounds::fate)
}

fn plane(value: Value) -> Result<Plane> {
    value.choice(&[("XY", Plane::XY), ("XZ", Plane::XZ), ("YZ", Plane::YZ)])
}
