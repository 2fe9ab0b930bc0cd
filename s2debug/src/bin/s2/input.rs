//! Builds the Universe that the arguments describe.

use crate::arguments::{self, Input};
use crate::{failure::Failure, text};
use s2api::scene::Scene;
use s2api::urdf::{Base, Urdf};
use s2api::{Integrator, Model, Precision, Snapshot, ThreadPool, Universe, UserCode};
use s2debug::Recording;
use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::Path;

pub fn load(input: &Input) -> Result<Universe, Failure> {
    let pool = input.threads.map(ThreadPool::new).transpose().map_err(blame("--threads"))?;

    if input.path.is_file() && Recording::open(&input.path).is_ok() {
        let path = input.path.display();
        return Err(Failure::refused(format!(
            "{path} is a recording: `s2 view` makes a page of it"
        )));
    }
    let is_snapshot = is_snapshot(&input.path);
    let mut universe = if is_urdf(&input.path) && !is_snapshot {
        load_robot(input).map_err(Failure::refused)?
    } else if input.base.is_some() || input.hold {
        let kind = if is_snapshot { "snapshot" } else { "scene" };
        return Err(Failure::refused(format!(
            "--base and --hold are for a URDF, but the input is a {kind}"
        )));
    } else if is_snapshot {
        load_snapshot(&input.path).map_err(Failure::refused)?
    } else {
        load_scene(&input.path).map_err(Failure::refused)?
    };

    if let Some(pool) = pool {
        universe.set_thread_pool(pool);
    }
    if let Some(model) = input.model.map(model) {
        switch_jointed_objects(&mut universe, model).map_err(blame("--model"))?;
    }
    override_systems(&mut universe, input)?;
    Ok(universe)
}

fn is_urdf(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["urdf", "xml", "xacro"].iter().any(|known| extension.eq_ignore_ascii_case(known))
}

/// By its extension, or else by the letters of its signature, which most damage leaves.
pub fn is_snapshot(path: &Path) -> bool {
    let (letters, mut start) = (&Snapshot::MAGIC[1..5], Vec::new());
    // Reading from a pipe would use up its start.
    let is_read = path.is_file()
        && File::open(path).and_then(|file| file.take(8).read_to_end(&mut start)).is_ok();
    path.extension().is_some_and(|it| it.eq_ignore_ascii_case("s2snap"))
        || (is_read && start.windows(letters.len()).any(|it| it == letters))
}

fn load_snapshot(path: &Path) -> s2api::Result<Universe> {
    let snapshot = Snapshot::read(path, &UserCode::new())?;
    if !snapshot.is_exact() {
        let path = path.display();
        warn(&[format!(
            "{path}: it has no solver caches of this release, so it won't go on bit for bit"
        )]);
    }
    let mut universe = Universe::new();
    universe.restore(&snapshot).map(|()| universe)
}

fn model(argument: arguments::Model) -> Model {
    match argument {
        arguments::Model::Maximal => Model::Maximal,
        arguments::Model::Reduced => Model::Reduced,
        arguments::Model::Rigid => Model::Rigid,
    }
}

fn load_scene(path: &Path) -> s2api::Result<Universe> {
    let scene = Scene::load(path)?;
    warn(scene.warnings());
    scene.build()
}

fn load_robot(input: &Input) -> s2api::Result<Universe> {
    let robot = Urdf::load(&input.path)?.hold(input.hold);
    let robot = match input.base {
        Some(arguments::Base::Fixed) => robot.base(Base::Fixed),
        Some(arguments::Base::Free) => robot.base(Base::Free),
        None => robot,
    };
    warn(robot.warnings());
    robot.build()
}

fn warn(warnings: &[impl Display]) {
    warnings.iter().for_each(|warning| text::notify("warning", warning));
}

fn switch_jointed_objects(universe: &mut Universe, model: Model) -> s2api::Result<()> {
    let jointed = universe.objects().filter(|object| object.joints().next().is_some());
    let handles: Vec<_> = jointed.map(|object| object.handle()).collect();
    handles.into_iter().try_for_each(|object| universe.switch(object, model))
}

fn override_systems(universe: &mut Universe, input: &Input) -> Result<(), Failure> {
    let handles: Vec<_> = universe.systems().map(|system| system.handle()).collect();
    for handle in handles {
        let mut system = universe.get_mut(handle).map_err(Failure::refused)?;
        if let Some(time_step) = input.dt {
            system.set_time_step(time_step).map_err(blame("--dt"))?;
        }
        if let Some(integrator) = input.integrator {
            let integrator = match integrator {
                arguments::Integrator::Euler => Integrator::Euler,
                arguments::Integrator::Rk4 => Integrator::Rk4,
                arguments::Integrator::Verlet => Integrator::Verlet,
                arguments::Integrator::Implicit => Integrator::Implicit,
            };
            system.set_integrator(integrator).map_err(blame("--integrator"))?;
        }
        if let Some(precision) = input.precision {
            let precision = match precision {
                arguments::Precision::F32 => Precision::F32,
                arguments::Precision::F64 => Precision::F64,
            };
            system.set_precision(precision).map_err(blame("--precision"))?;
        }
    }
    Ok(())
}

fn blame(option: &str) -> impl Fn(s2api::Error) -> Failure {
    move |error| Failure::refused(format!("{option}: {error}"))
}
