//! `s2 info`.

use crate::failure::Failure;
use crate::text::{self, counted, rounded};
use s2api::{Bounds, ObjectRef, SystemRef, Universe};
use serde::Serialize;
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
        objects: universe.objects().map(|object| ObjectInfo::of(object, universe)).collect(),
        constraints: universe.constraints().count(),
    };
    text::print(|out| if json { text::write_json(out, &info) } else { info.write(out) })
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
        let precision = format!("{:?}", system.precision()).to_lowercase();
        Self {
            name: system.name().to_owned(),
            enabled: system.is_enabled(),
            objects: system.objects().count(),
            time_step: system.time_step(),
            substeps: system.substeps(),
            precision,
        }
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
        for (index, SystemInfo { name, enabled, objects, time_step, substeps, precision }) in
            self.systems.iter().enumerate()
        {
            let (time_step, substeps) =
                (rounded(*time_step), counted((*substeps).into(), "substep"));
            let name = if name.is_empty() {
                String::new()
            } else {
                format!(" ({})", text::printable(name))
            };
            let (objects, standing) =
                (counted(*objects as u64, "Object"), if *enabled { "" } else { ", disabled" });
            writeln!(
                out,
                "System {index}{name}: steps of {time_step} s in {substeps}, {precision}, {objects}{standing}"
            )?;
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
