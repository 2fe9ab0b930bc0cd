//! The top level of a scene file, and what its entries share while they are read.

use super::geometry::Form;
use super::settings::{self, Settings};
use super::surface::Surface;
use super::systems::{self, Systems};
use super::value::Value;
use super::{Scene, VERSION, syntax};
use crate::source::Source;
use crate::source::mesh::MeshReader;
use crate::source::wording::quoted;
use crate::{ErrorKind, Result};
use glam::DVec3;
use std::collections::BTreeMap;

/// The most parts, shapes, Connectors and controls in a scene, counting each copy.
pub(super) const MAX_PIECES: usize = 2_000_000;

/// The longest name in bytes. Repeats copy names, so this bounds their memory too.
const MAX_NAME_BYTES: usize = 256;

const SECTIONS: &[&str] = &[
    "version",
    "materials",
    "geometry",
    "objects",
    "connectors",
    "constraints",
    "observers",
    "forces",
    "animations",
];

#[derive(Default)]
pub(super) struct Reader<'a> {
    pub up: DVec3,
    pub materials: BTreeMap<&'a str, Surface>,
    pub forms: BTreeMap<&'a str, Form>,
    pub meshes: MeshReader,
    /// Vertices, triangles and children of all the geometry made so far.
    pub bulk: usize,
    pub pieces: usize,
    pub robots: BTreeMap<std::path::PathBuf, crate::urdf::Urdf>,
    /// For each name, the index of its entry and its index among all Objects.
    pub objects: Names<(usize, usize)>,
    /// For each entry of `objects`.
    pub members: Vec<Members>,
    pub connectors: Names<usize>,
    pub systems: Names<usize>,
}

/// The names inside one Object.
#[derive(Default)]
pub(super) struct Members {
    pub parts: Names<()>,
    pub joints: Names<()>,
    pub connectors: Names<()>,
}

/// Names that must be unique, each with the line that gave it.
pub(super) struct Names<T>(BTreeMap<String, (usize, T)>);

impl<T> Default for Names<T> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<T> Names<T> {
    pub fn define(&mut self, what: &str, name: &str, place: Value, meaning: T) -> Result<()> {
        if name.len() > MAX_NAME_BYTES {
            let cause = format!(
                "the name {} is longer than the limit of {MAX_NAME_BYTES} bytes",
                quoted(name)
            );
            return Err(place.error(ErrorKind::TooLarge, cause));
        }
        match self.0.insert(name.to_owned(), (place.line(), meaning)) {
            Some((line, _)) => {
                let cause =
                    format!("the {what} name {} is used already, on line {line}", quoted(name));
                Err(place.error(ErrorKind::DuplicateName, cause))
            }
            None => Ok(()),
        }
    }

    pub fn find(&self, what: &str, name: Value) -> Result<&T> {
        Ok(&name.look_up(what, &self.0)?.1)
    }

    /// The text of `name`, if it is one of these.
    pub fn check<'a>(&self, what: &str, name: Value<'a>) -> Result<&'a str> {
        self.find(what, name).and(name.text())
    }

    pub fn contains(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }
}

impl Reader<'_> {
    /// Counts pieces before they are made, so that a huge repeat is refused at once.
    pub fn count(&mut self, pieces: usize, place: Value) -> Result<()> {
        self.pieces = self.pieces.saturating_add(pieces);
        if self.pieces > MAX_PIECES {
            let cause = format!(
                "the scene passes the limit of {MAX_PIECES} parts, shapes, connectors and controls"
            );
            return Err(place.error(ErrorKind::TooLarge, cause));
        }
        Ok(())
    }
}

pub(super) fn read(source: &Source) -> Result<Scene> {
    // A later version may have syntax that this one lacks.
    let tree = syntax::parse(source).or_else(|error| {
        syntax::leading_version(source)
            .map_or(Ok(()), |node| check_version(Value::root(source, &node)))?;
        Err(error)
    })?;
    let root = Value::root(source, &tree);
    let Some((_, version)) = root.named()?.into_iter().find(|(name, _)| *name == "version") else {
        return Err(root.error(
            ErrorKind::Syntax,
            format!("the scene has no version: begin it with `version: {VERSION},`"),
        ));
    };
    check_version(version)?;

    let fields = root.variant_fields(&[SECTIONS, settings::FIELDS, systems::FIELDS])?;
    let settings = Settings::read(&fields)?;
    let mut reader = Reader { up: settings.up(), ..Reader::default() };
    let systems = Systems::read(root, &fields, &mut reader.systems)?;
    for (name, value) in fields.entries("materials")? {
        let material = reader.material(value)?;
        reader.materials.insert(name, material);
    }
    for (name, value) in fields.entries("geometry")? {
        let form = reader.form(value)?;
        reader.forms.insert(name, form);
    }
    let (mut objects, mut connectors, mut constraints) = (Vec::new(), Vec::new(), Vec::new());
    let mut object_count = 0;
    for value in fields.items("objects")? {
        let entry = reader.object(value, object_count)?;
        object_count += entry.count();
        objects.push((value.line(), entry));
    }
    for (name, value) in fields.entries("connectors")? {
        reader.connectors.define("connector", name, value, connectors.len())?;
        connectors.push((value.line(), reader.shared_site(value)?));
    }
    let mut constraint_names = Names::default();
    for value in fields.items("constraints")? {
        constraints.push((value.line(), reader.constraint(value, &mut constraint_names)?));
    }
    let observer = |value: Value| Ok((value.line(), reader.end(value)?));
    let observers = fields.items("observers")?.into_iter().map(observer).collect::<Result<_>>()?;

    let force = |value: Value| Ok((value.line(), reader.force(value)?));
    let forces = fields.items("forces")?.into_iter().map(force).collect::<Result<_>>()?;

    let animation = |value: Value| Ok((value.line(), reader.animation(value)?));
    let animations =
        fields.items("animations")?.into_iter().map(animation).collect::<Result<_>>()?;

    let warnings = source
        .warnings()
        .into_iter()
        .chain(reader.robots.values().flat_map(|robot| robot.warnings().to_vec()));
    let (file, warnings) = (source.name().to_owned(), warnings.collect());
    Ok(Scene {
        file,
        settings,
        systems,
        objects,
        connectors,
        constraints,
        observers,
        forces,
        animations,
        warnings,
    })
}

fn check_version(value: Value) -> Result<()> {
    let version = value.positive()?;
    if version == VERSION as f64 {
        return Ok(());
    }
    let age = if version > VERSION as f64 { "newer than" } else { "not" };
    let cause = format!(
        "the scene is of version {version}, which is {age} the version {VERSION} that this release reads"
    );
    Err(value.error(ErrorKind::Unsupported, cause))
}
