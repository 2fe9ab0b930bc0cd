//! What a scene says of its Universe and its System.

use super::Located;
use super::fields::Fields;
use super::value::Value;
use crate::source::place;
use crate::{Bounds, Error, Fate, Integrator, Plane, Precision, Result, Solver, System, Universe};
use glam::DVec3;

pub(super) const FIELDS: &[&str] = &[
    "up",
    "gravity",
    "length_scale",
    "allow_sleep",
    "bounce_threshold",
    "bounds",
    "plane",
    "system",
];

/// In m/s², against `up`, unless the scene gives its gravity.
const GRAVITY: f64 = 9.81;

#[derive(Clone, Debug)]
pub(super) struct Settings {
    system: Option<Located<System>>,
    up: Option<Located<DVec3>>,
    gravity: Option<Located<DVec3>>,
    bounce_threshold: Option<Located<f64>>,
    length_scale: Option<Located<f64>>,
    allow_sleep: Option<bool>,
    bounds: Option<Located<Bounds>>,
    plane: Option<Plane>,
}

impl Settings {
    pub fn read<'a>(fields: &Fields<'a>) -> Result<Self> {
        let up = fields.read("up", located(Value::direction))?;
        let downward = up.map(|(line, up)| (line, DVec3::ZERO - GRAVITY * up.normalize()));
        Ok(Self {
            system: fields.read("system", located(system))?,
            up,
            gravity: fields.read("gravity", located(Value::vector))?.or(downward),
            bounce_threshold: fields.read("bounce_threshold", located(Value::not_negative))?,
            length_scale: fields.read("length_scale", located(Value::positive))?,
            allow_sleep: fields.read("allow_sleep", Value::flag)?,
            bounds: fields.read("bounds", located(bounds))?,
            plane: fields.read("plane", plane)?,
        })
    }

    /// Of unit length.
    pub fn up(&self) -> DVec3 {
        self.up.map_or(DVec3::Y, |(_, up)| up.normalize())
    }

    pub fn universe(&self, file: &str) -> Result<Universe> {
        let at = |line: usize| move |error: Error| error.within(place(file, line));
        let mut universe = match &self.system {
            Some((line, system)) => Universe::with_system(system.clone()).map_err(at(*line))?,
            None => Universe::new(),
        };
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
        if let Some(allowed) = self.allow_sleep {
            universe.allow_sleep(allowed);
        }
        if let Some((line, bounds)) = self.bounds {
            universe.set_bounds(bounds).map_err(at(line))?;
        }
        universe.set_plane(self.plane);
        Ok(universe)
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

fn system(value: Value) -> Result<System> {
    let fields = value.fields(&[&[
        "time_step",
        "substeps",
        "longest_substep",
        "precision",
        "solver",
        "integrator",
    ]])?;
    fields.exclusive("substeps", &["longest_substep"])?;
    let precision =
        |value: Value| value.choice(&[("F32", Precision::F32), ("F64", Precision::F64)]);
    let mut system =
        fields.apply(System::new(), "time_step", Value::positive, System::time_step)?;
    system = fields.apply(system, "substeps", Value::whole, System::substeps)?;
    system = fields.apply(system, "longest_substep", Value::positive, System::longest_substep)?;
    let solvers =
        [("Auto", Solver::Auto), ("Iterative", Solver::Iterative), ("Direct", Solver::Direct)];
    system =
        fields.apply(system, "solver", |value: Value| value.choice(&solvers), System::solver)?;
    let integrator =
        |value: Value| value.choice(&[("Euler", Integrator::Euler), ("Rk4", Integrator::Rk4)]);
    system = fields.apply(system, "integrator", integrator, System::integrator)?;
    fields.apply(system, "precision", precision, System::precision)
}
