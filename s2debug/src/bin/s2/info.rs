//! `s2 info`.

use crate::failure::Failure;
use crate::text::{self, counted, rounded};
use s2api::{Bounds, Detection, Interaction, ObjectRef, SystemRef, Universe};
use serde::Serialize;
use std::fmt::Debug;
use std::io::{self, Write};

#[derive(Serialize)]
struct Info {
    gravity: [f64; 3],
    up: [f64; 3],
    length_scale: f64,
    time_scale: f64,
    plane: Option<String>,
    bounds: Option<BoundsInfo>,
    systems: Vec<SystemInfo>,
    interactions: Vec<InteractionInfo>,
    objects: Vec<ObjectInfo>,
    constraints: usize,
}

/// JSON has `null` for an infinite number.
#[derive(Serialize)]
struct BoundsInfo {
    min: [f64; 3],
    max: [f64; 3],
    fate: String,
}

#[derive(Serialize)]
struct SystemInfo {
    name: String,
    enabled: bool,
    objects: usize,
    time_step: f64,
    substeps: u32,
    precision: String,
    scheme: String,
    integrator: String,
    constraint_solver: String,
    contact_solver: String,
    impacts: String,
    detection: String,
    region: Option<RegionInfo>,
}

#[derive(Serialize)]
struct RegionInfo {
    min: [f64; 3],
    max: [f64; 3],
    margin: f64,
}

/// Of two Systems that don't adopt.
#[derive(Serialize)]
struct InteractionInfo {
    /// Their indices in `systems`, the driver first if there is one.
    between: [usize; 2],
    kind: String,
}

#[derive(Serialize)]
struct ObjectInfo {
    name: String,
    /// Its index in `systems`; none if it is disabled.
    system: Option<usize>,
    model: String,
    motion: String,
    parts: usize,
    dof: usize,
    mass: f64,
}

pub fn info(universe: &Universe, json: bool) -> Result<(), Failure> {
    let info = Info {
        gravity: universe.gravity().into(),
        up: universe.up().into(),
        length_scale: universe.length_scale(),
        time_scale: universe.time_scale(),
        plane: universe.plane().map(|plane| format!("{plane:?}")),
        bounds: universe.bounds().map(BoundsInfo::of),
        systems: universe.systems().map(SystemInfo::of).collect(),
        interactions: interactions(universe),
        objects: universe.objects().map(|object| ObjectInfo::of(object, universe)).collect(),
        constraints: universe.constraints().count(),
    };
    text::print(|out| if json { text::write_json(out, &info) } else { info.write(out) })
}

fn interactions(universe: &Universe) -> Vec<InteractionInfo> {
    let systems: Vec<_> = universe.systems().map(|system| system.handle()).collect();
    let pairs = (0..systems.len()).flat_map(|a| (a + 1..systems.len()).map(move |b| (a, b)));
    let describe = |(a, b): (usize, usize)| {
        let (between, kind) = match universe.interaction(systems[a], systems[b]).ok()? {
            Interaction::Adopt => return None,
            Interaction::OneWay(driver) => {
                (if driver == systems[a] { [a, b] } else { [b, a] }, "one way".to_owned())
            }
            other => ([a, b], format!("{other:?}").to_lowercase()),
        };
        Some(InteractionInfo { between, kind })
    };
    pairs.filter_map(describe).collect()
}

impl BoundsInfo {
    fn of(Bounds { region, fate, .. }: Bounds) -> Self {
        Self {
            min: region.min.into(),
            max: region.max.into(),
            fate: format!("{fate:?}").to_lowercase(),
        }
    }
}

impl SystemInfo {
    fn of(system: SystemRef) -> Self {
        let word = |choice: &dyn Debug| format!("{choice:?}").to_lowercase();
        Self {
            name: system.name().to_owned(),
            enabled: system.is_enabled(),
            objects: system.objects().count(),
            time_step: system.time_step(),
            substeps: system.substeps(),
            precision: word(&system.precision()),
            scheme: word(&system.scheme()),
            integrator: word(&system.integrator()),
            constraint_solver: word(&system.constraint_solver()),
            contact_solver: word(&system.contact_solver()),
            impacts: word(&system.impacts()),
            detection: match system.detection() {
                Detection::EachStep => "each step".to_owned(),
                Detection::EachSubstep => "each substep".to_owned(),
                Detection::Every(steps) => format!("every {}", counted(steps.into(), "step")),
                other => word(&other),
            },
            region: system.region().map(|(bounds, margin)| RegionInfo {
                min: bounds.min.into(),
                max: bounds.max.into(),
                margin,
            }),
        }
    }

    fn write(&self, index: usize, out: &mut dyn Write) -> io::Result<()> {
        let Self { name, precision, scheme, integrator, impacts, detection, .. } = self;
        let Self { constraint_solver, contact_solver, .. } = self;
        let name =
            if name.is_empty() { String::new() } else { format!(" ({})", text::printable(name)) };
        let (step, substeps) = (rounded(self.time_step), counted(self.substeps.into(), "substep"));
        let objects = counted(self.objects as u64, "Object");
        let standing = if self.enabled { "" } else { ", disabled" };
        writeln!(
            out,
            "System {index}{name}: steps of {step} s in {substeps}, {precision}, {objects}{standing}"
        )?;
        writeln!(out, "  scheme {scheme}, integrator {integrator}, detection {detection}")?;
        writeln!(
            out,
            "  constraint solver {constraint_solver}, contact solver {contact_solver}, impacts {impacts}"
        )?;
        if let Some(RegionInfo { min: [x0, y0, z0], max: [x1, y1, z1], margin }) = &self.region {
            writeln!(
                out,
                "  region ({x0}, {y0}, {z0}) to ({x1}, {y1}, {z1}) m, margin {margin} m"
            )?;
        }
        Ok(())
    }
}

impl ObjectInfo {
    fn of(object: ObjectRef, universe: &Universe) -> Self {
        let index = |own: SystemRef| universe.systems().position(|it| it.handle() == own.handle());
        Self {
            system: object.system().and_then(index),
            name: object.name().to_owned(),
            model: object.model().to_string(),
            motion: format!("{:?}", object.motion()).to_lowercase(),
            parts: object.parts().count(),
            dof: object.dof(),
            mass: object.mass(),
        }
    }

    fn row(&self, index: usize) -> [String; 7] {
        let name = if self.name.is_empty() { format!("#{index}") } else { self.name.clone() };
        let [parts, dof] = [self.parts, self.dof].map(|count| count.to_string());
        let system = self.system.map_or("none".to_owned(), |index| index.to_string());
        [
            name,
            self.model.clone(),
            self.motion.clone(),
            system,
            parts,
            dof,
            rounded(self.mass).to_string(),
        ]
    }
}

impl Info {
    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        for (index, system) in self.systems.iter().enumerate() {
            system.write(index, out)?;
        }
        for InteractionInfo { between: [first, second], kind } in &self.interactions {
            writeln!(out, "Systems {first} and {second}: {kind}")?;
        }
        let [x, y, z] = self.gravity.map(rounded);
        writeln!(out, "Gravity: ({x}, {y}, {z}) m/s²")?;
        if self.length_scale != 1.0 {
            writeln!(out, "Length scale: {} m", self.length_scale)?;
        }
        if self.time_scale != 1.0 {
            writeln!(out, "Time scale: {}", self.time_scale)?;
        }
        if let Some(plane) = &self.plane {
            writeln!(out, "Plane: {plane}")?;
        }
        if let Some(BoundsInfo { min: [x0, y0, z0], max: [x1, y1, z1], fate }) = &self.bounds {
            writeln!(out, "Bounds: ({x0}, {y0}, {z0}) to ({x1}, {y1}, {z1}) m, {fate}")?;
        }
        let objects = counted(self.objects.len() as u64, "Object");
        writeln!(out, "{objects}, {}\n", counted(self.constraints as u64, "Constraint"))?;
        let rows = self.objects.iter().enumerate().map(|(index, object)| object.row(index));
        text::write_table(
            out,
            ["Object", "Model", "Motion", "System", "Parts", "DOF", "Mass, kg"],
            3,
            rows,
        )
    }
}
