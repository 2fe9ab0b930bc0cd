//! Scenes from files written in RON.
//!
//! ```
//! let text = r#"(
//!     version: 1,
//!     objects: [
//!         (motion: Fixed, shape: HalfSpace(Y)),
//!         (name: "crate", shape: Cube(1), mass: 10, at: (0, 5, 0)),
//!     ],
//! )"#;
//! let mut universe = s2api::scene::Scene::parse(text, "crate.ron")?.build()?;
//! universe.step_n(120)?;
//! assert!(universe.get(universe.object("crate")?)?.position().y < 0.51);
//! # Ok::<(), s2api::Error>(())
//! ```

mod animation;
mod constraint;
mod control;
mod detail;
mod driving;
mod fields;
mod forces;
mod geometry;
mod joint;
mod movers;
mod object;
mod part;
mod reader;
mod relation;
mod repeat;
mod robot;
mod rope;
mod settings;
mod soft;
mod surface;
mod syntax;
mod systems;
mod value;

use crate::source::{Source, place};
use crate::{Error, Result, Universe, Warning};
use constraint::{ConstraintEntry, EndEntry, Handles, Site};
use object::ObjectEntry;
use settings::Settings;
use std::path::Path;

/// The version of the format that this release reads.
pub const VERSION: u64 = 1;

/// A scene file that has been read, from which any number of Universes can be built.
#[derive(Clone, Debug)]
#[must_use]
pub struct Scene {
    file: String,
    settings: Settings,
    systems: systems::Systems,
    objects: Vec<Located<ObjectEntry>>,
    connectors: Vec<Located<Site>>,
    constraints: Vec<Located<ConstraintEntry>>,
    observers: Vec<Located<EndEntry>>,
    forces: Vec<Located<forces::ForceEntry>>,
    animations: Vec<Located<animation::AnimationEntry>>,
    warnings: Vec<Warning>,
}

/// Something with its line, for the faults that only a Universe can find.
type Located<T> = (usize, T);

/// Names a line of a file as the place of an error.
fn on_line(file: &str, line: usize) -> impl Fn(Error) -> Error {
    move |error| error.within(place(file, line))
}

impl Scene {
    /// Reads a file, and the meshes and robots that it names.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        reader::read(&Source::load(path.as_ref())?)
    }

    /// Reads `text` as if it were the file `name`: errors use that name, and paths start from its
    /// folder.
    pub fn parse(text: &str, name: impl AsRef<Path>) -> Result<Self> {
        reader::read(&Source::new(text, name.as_ref())?)
    }

    /// What the author of the file, or of a robot in it, should know.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Makes a Universe of the scene, adding the entries of each section in the order of the file.
    /// What the Universe refuses, such as a half-space on a dynamic Object, is reported with the
    /// line of its entry.
    pub fn build(&self) -> Result<Universe> {
        let at = |line: usize| on_line(&self.file, line);
        let (mut universe, systems) = self.systems.universe(&self.file)?;
        self.settings.apply(&mut universe, &self.file)?;
        let mut handles = Handles::default();
        for (line, entry) in &self.objects {
            for object in entry.copies().map(|object| object.system(systems[entry.system])) {
                handles.objects.push(universe.add(object).map_err(at(*line))?);
            }
        }
        for (line, site) in &self.connectors {
            let connector = site.connector(&universe, &handles).map_err(at(*line))?;
            handles.connectors.push(universe.add(connector).map_err(at(*line))?);
        }
        for (line, entry) in &self.constraints {
            let constraint = entry.constraint(&universe, &handles).map_err(at(*line))?;
            universe.add(constraint).map_err(at(*line))?;
        }
        for (line, place) in &self.observers {
            let connector = place.connector(&mut universe, &handles).map_err(at(*line))?;
            universe.add_observer(connector).map_err(at(*line))?;
        }
        for (line, force) in &self.forces {
            force.add_to(&mut universe, &handles).map_err(at(*line))?;
        }
        for (line, entry) in &self.animations {
            entry.add_to(&mut universe, &handles).map_err(at(*line))?;
        }
        Ok(universe)
    }
}
