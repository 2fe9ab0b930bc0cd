//! Triangles from STL and OBJ files.

mod faces;
mod obj;
mod stl;

use super::wording::DECIMAL_COMMA;
use super::{decode, read_file};
use crate::{Error, ErrorKind, Result};
use glam::DVec3;
use std::fmt::Display;
use std::path::{Path, PathBuf};

/// The most bytes in one mesh file.
const MAX_MESH_BYTES: usize = 64 << 20;

/// The most bytes of meshes that one scene file or URDF may bring in.
const MAX_TOTAL_BYTES: usize = 512 << 20;

/// A mesh in the units of its file. Triangles that meet share their vertices.
pub(crate) struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
}

/// Reads the meshes of one file, and keeps count of their size.
#[derive(Default)]
pub(crate) struct MeshReader {
    bytes_read: usize,
}

impl MeshReader {
    /// Reads a mesh in the format that its extension names.
    pub fn read(&mut self, path: &Path) -> Result<Mesh> {
        let name = path.display().to_string();
        let refuse = |kind, cause: &str| Error::new(kind, cause).within(&name);
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let parse: fn(Vec<u8>) -> Result<Mesh> = match extension.to_str() {
            Some("stl") => |bytes| stl::parse(bytes).map_err(malformed),
            Some("obj") => obj::parse,
            _ => return Err(refuse(ErrorKind::Unsupported, "only STL and OBJ are read")),
        };
        if self.bytes_read > MAX_TOTAL_BYTES {
            let cause = format!("the meshes together pass {} MiB", MAX_TOTAL_BYTES >> 20);
            return Err(refuse(ErrorKind::TooLarge, &cause));
        }
        let bytes = read_file(&find(path).unwrap_or(path.into()), MAX_MESH_BYTES)?;
        self.bytes_read += bytes.len();
        let mesh = parse(bytes).map_err(|error| error.within(&name))?;
        if mesh.triangles.is_empty() {
            return Err(refuse(ErrorKind::BadGeometry, "the mesh has no triangles"));
        }
        if !mesh.vertices.iter().all(|vertex| vertex.is_finite()) {
            return Err(refuse(ErrorKind::BadGeometry, "a vertex is not finite"));
        }
        Ok(mesh)
    }
}

/// The file at `path`, or else the one whose extension differs only in case: on Windows, where
/// most CAD runs, they are the same.
pub(crate) fn find(path: &Path) -> Option<PathBuf> {
    let extension = path.extension().unwrap_or_default();
    let others = [extension.to_ascii_lowercase(), extension.to_ascii_uppercase()];
    let others = others.into_iter().map(|extension| path.with_extension(extension));
    std::iter::once(path.to_owned()).chain(others).find(|path| path.exists())
}

impl Mesh {
    fn new(
        vertices: impl Iterator<Item = [f32; 3]>,
        triangles: impl Iterator<Item = [u32; 3]>,
    ) -> Self {
        let vertices = vertices.map(|vertex| DVec3::from(vertex.map(f64::from)));
        Self { vertices: vertices.collect(), triangles: triangles.collect() }
    }
}

fn malformed(cause: String) -> Error {
    Error::new(ErrorKind::Syntax, cause)
}

fn text_of(bytes: &[u8]) -> Result<String, String> {
    let decoded = decode::decode(bytes, "").map_err(|error| error.cause().to_owned())?;
    Ok(decode::tidy(&decoded.text))
}

/// The line is in the cause, since a robot's warning has the place of its `<mesh>`.
fn invalid(format: &str, line: usize, cause: impl Display) -> String {
    format!("not valid {format} on line {line}: {cause}")
}

fn check_decimals(format: &str, line: usize, numbers: &str) -> Result<(), String> {
    if numbers.contains(',') { Err(invalid(format, line, DECIMAL_COMMA)) } else { Ok(()) }
}
