//! Finds collision meshes, and turns them into convex hulls.

use super::element::Element;
use crate::Result;
use crate::source::Source;
use crate::source::mesh::{self, MeshReader};
use crate::source::wording::some_of;
use cold::Geometry;
use glam::DVec3;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// How many folders above the URDF are searched for a package.
const SEARCH_DEPTH: usize = 6;

pub(super) struct Hulls<'a> {
    source: &'a Source,
    reader: MeshReader,
    /// By the path as written, and the bits of the scale.
    made: BTreeMap<(&'a str, [u64; 3]), Option<Geometry>>,
    /// For each reason, the first line that it struck and the names of the meshes.
    failures: BTreeMap<String, (usize, Vec<&'a str>)>,
}

impl<'a> Hulls<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self {
            source,
            reader: MeshReader::default(),
            made: BTreeMap::new(),
            failures: BTreeMap::new(),
        }
    }

    /// The hull of a `<mesh>`, or `None` if its file can't be used.
    pub fn get(&mut self, mesh: Element<'a>) -> Result<Option<Geometry>> {
        mesh.warn_of_slips(&["filename", "scale"]);
        let written = mesh.required_text("filename")?.trim();
        let scale = mesh.numbers("scale")?.unwrap_or([1.0; 3]);
        let key = (written, scale.map(f64::to_bits));
        if let Some(hull) = self.made.get(&key) {
            return Ok(hull.clone());
        }
        let hull = self.make(written, scale.into()).map_err(|reason| {
            self.failures.entry(reason).or_insert((mesh.line(), Vec::new())).1.push(written);
        });
        Ok(self.made.entry(key).or_insert(hull.ok()).clone())
    }

    fn make(&mut self, written: &str, scale: DVec3) -> Result<Geometry, String> {
        let candidates = candidates(self.source, written);
        let path = candidates.iter().find_map(|path| mesh::find(path)).ok_or("not found")?;
        let mesh = self.reader.read(&path).map_err(|error| error.cause().to_owned())?;
        let points: Vec<DVec3> = mesh.vertices.iter().map(|&vertex| vertex * scale).collect();
        Geometry::hull(&points).map_err(|error| error.to_string())
    }

    /// Warns once for each reason that meshes were left out.
    pub fn finish(self) {
        for (reason, (line, meshes)) in self.failures {
            let subject =
                if meshes.len() == 1 { "a collision mesh is" } else { "collision meshes are" };
            self.source
                .warn(line, format_args!("{subject} left out ({reason}): {}", some_of(meshes)));
        }
    }
}

/// The places where a mesh may be, most likely first.
///
/// For `package://NAME/REST`, these are `NAME/REST` and then `REST`, each from the URDF's folder
/// and those above it: a package's folder is often renamed when it is copied.
fn candidates(source: &Source, written: &str) -> Vec<PathBuf> {
    let Some((scheme, path)) = written.split_once("://") else {
        return vec![source.resolve(written)];
    };
    let path = path.replace("%20", " ").replace('\\', "/");
    if scheme == "file" {
        // In `file:///C:/robot`, the slash before the drive is not part of the path.
        let has_drive = path.as_bytes().get(2) == Some(&b':');
        return vec![source.resolve(path.strip_prefix('/').filter(|_| has_drive).unwrap_or(&path))];
    }
    let in_package = path.split_once('/').map(|(_, rest)| rest);
    let from_each_folder = |relative: &str| {
        let relative = Path::new(relative).to_owned();
        (0..=SEARCH_DEPTH).map(move |depth| source.resolve(&"../".repeat(depth)).join(&relative))
    };
    [Some(path.as_str()), in_package].into_iter().flatten().flat_map(from_each_folder).collect()
}
