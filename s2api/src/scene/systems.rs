//! A scene's Systems, and the policies between them.

use super::detail::model;
use super::fields::Fields;
use super::reader::Names;
use super::value::Value;
use super::{Located, on_line};
use crate::{
    Aabb, Detection, Impacts, Integrator, Interaction, Precision, Result, Scheme, Solver, System,
    SystemHandle, Universe,
};
use std::fmt::Debug;

pub(super) const FIELDS: &[&str] = &["system", "systems", "interactions"];

/// What `system` describes goes by this name.
const DEFAULT_NAME: &str = "default";

/// A policy, given the handle of the first of its two Systems.
type Policy = fn(SystemHandle) -> Interaction;

#[derive(Clone, Debug)]
pub(super) struct Systems {
    /// Each with whether it is enabled. The default is first.
    all: Vec<Located<(System, bool)>>,
    interactions: Vec<Located<([usize; 2], Policy)>>,
}

impl Systems {
    /// Reads them, and gives each name its index.
    pub fn read(root: Value, fields: &Fields, names: &mut Names<usize>) -> Result<Self> {
        let default = fields.read("system", |value| system(value, DEFAULT_NAME))?;
        let mut all =
            vec![default.unwrap_or((root.line(), (System::new().name(DEFAULT_NAME), true)))];
        names.define("system", DEFAULT_NAME, fields.get("system").unwrap_or(root), 0)?;
        for (name, value) in fields.entries("systems")? {
            names.define("system", name, value, all.len())?;
            all.push(system(value, name)?);
        }
        let interactions = fields.items("interactions")?.into_iter();
        Ok(Self {
            all,
            interactions: interactions.map(|it| interaction(it, names)).collect::<Result<_>>()?,
        })
    }

    /// An empty Universe that has them, and their handles by index.
    pub fn universe(&self, file: &str) -> Result<(Universe, Vec<SystemHandle>)> {
        let at = |line: usize| on_line(file, line);
        let (line, (default, _)) = &self.all[0];
        let mut universe = Universe::with_system(default.clone()).map_err(at(*line))?;
        let mut handles = vec![universe.default_system()];
        for (line, (system, _)) in &self.all[1..] {
            handles.push(universe.add_system(system.clone()).map_err(at(*line))?);
        }
        for (&handle, &(_, (_, enabled))) in handles.iter().zip(&self.all) {
            universe.get_mut(handle)?.set_enabled(enabled);
        }
        for &(line, (between, policy)) in &self.interactions {
            let [a, b] = between.map(|index| handles[index]);
            universe.set_interaction(a, b, policy(a)).map_err(at(line))?;
        }
        Ok((universe, handles))
    }
}

fn interaction(value: Value, names: &Names<usize>) -> Result<Located<([usize; 2], Policy)>> {
    let policy = value.variant::<Policy>(&[
        ("Adopt", |_| Interaction::Adopt),
        ("Exchange", |_| Interaction::Exchange),
        ("OneWay", Interaction::OneWay),
        ("Ignore", |_| Interaction::Ignore),
    ])?;
    let between = value.variant_fields(&[&["between"]])?.required("between")?;
    Ok((value.line(), (between.array(|name| names.find("system", name).copied())?, policy)))
}

fn system(value: Value, name: &str) -> Result<Located<(System, bool)>> {
    let fields = value.fields(&[METHOD, &["region", "models", "enabled"]])?;
    let mut system = method(&fields)?.name(name);

    system = fields.apply(system, "models", |value: Value| value.each(model), System::models)?;
    system =
        fields.apply(system, "region", region, |it, (bounds, margin)| it.region(bounds, margin))?;
    Ok((value.line(), (system, fields.read("enabled", Value::flag)?.unwrap_or(true))))
}

/// The fields that say how a System is stepped.
const METHOD: &[&str] = &[
    "preset",
    "time_step",
    "substeps",
    "longest_substep",
    "precision",
    "scheme",
    "integrator",
    "solver",
    "constraint_solver",
    "contact_solver",
    "impacts",
    "detection",
];

/// Reads one of some variants by its name.
fn variant<T: Copy + Debug, const N: usize>(all: [T; N]) -> impl Fn(Value) -> Result<T> + Copy {
    move |value| {
        let names = all.map(|it| format!("{it:?}"));
        value.choice(&std::array::from_fn::<_, N, _>(|index| (names[index].as_str(), all[index])))
    }
}

fn method(fields: &Fields) -> Result<System> {
    fields.exclusive("substeps", &["longest_substep"])?;
    fields.exclusive("solver", &["constraint_solver", "contact_solver"])?;
    let presets = [
        ("Game", System::game as fn() -> System),
        ("Robotics", System::robotics),
        ("Precise", System::precise),
    ];
    let mut system =
        fields.read("preset", |value: Value| value.choice(&presets))?.unwrap_or(System::new)();
    let solver = variant([Solver::Auto, Solver::Iterative, Solver::Direct]);
    let integrator =
        variant([Integrator::Euler, Integrator::Verlet, Integrator::Implicit, Integrator::Rk4]);
    system = fields.apply(system, "time_step", Value::positive, System::time_step)?;
    system = fields.apply(system, "substeps", Value::whole, System::substeps)?;
    system = fields.apply(system, "longest_substep", Value::positive, System::longest_substep)?;
    system = fields.apply(
        system,
        "precision",
        variant([Precision::F32, Precision::F64]),
        System::precision,
    )?;
    system = fields.apply(
        system,
        "scheme",
        variant([Scheme::Impulses, Scheme::Forces, Scheme::Positions]),
        System::scheme,
    )?;
    system = fields.apply(system, "integrator", integrator, System::integrator)?;
    system = fields.apply(system, "detection", detection, System::detection)?;
    system = fields.apply(system, "solver", solver, System::solver)?;
    system = fields.apply(system, "constraint_solver", solver, System::constraint_solver)?;
    system = fields.apply(system, "contact_solver", solver, System::contact_solver)?;
    fields.apply(
        system,
        "impacts",
        variant([Impacts::Simultaneous, Impacts::Propagating]),
        System::impacts,
    )
}

fn detection(value: Value) -> Result<Detection> {
    let variants = [
        ("EachSubstep", Some(Detection::EachSubstep)),
        ("EachStep", Some(Detection::EachStep)),
        ("Every", None),
    ];
    match value.variant(&variants)? {
        Some(_) => value.choice(&variants).map(Option::unwrap_or_default),
        None => {
            Ok(Detection::Every(value.variant_fields(&[&["steps"]])?.required("steps")?.whole()?))
        }
    }
}

fn region(value: Value) -> Result<(Aabb, f64)> {
    let fields = value.fields(&[&["min", "max", "margin"]])?;
    let (min, max) = (fields.required("min")?.vector()?, fields.required("max")?.vector()?);
    Ok((Aabb { min, max }, fields.required("margin")?.not_negative()?))
}
