//! Triangles from STL and OBJ files.

use super::{decode, read_file};
use crate::{Error, ErrorKind, Result};
use glam::DVec3;
use std::io::Cursor;
use std::path::Path;

/// The most bytes in one mesh file.
const MAX_MESH_BYTES: usize = 64 << 20;

/// The most bytes of meshes that one scene file or URDF may bring in.
const MAX_TOTAL_BYTES: usize = 512 << 20;

/// A mesh in the units of its file. Triangles that meet share their vertices.
#[derive(Default)]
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
        let parse = match extension.to_str() {
            Some("stl") => parse_stl,
            Some("obj") => parse_obj,
            _ => return Err(refuse(ErrorKind::Unsupported, "only STL and OBJ are read")),
        };
        if self.bytes_read > MAX_TOTAL_BYTES {
            let cause = format!("the meshes together pass {} MiB", MAX_TOTAL_BYTES >> 20);
            return Err(refuse(ErrorKind::TooLarge, &cause));
        }
        let bytes = read_file(path, MAX_MESH_BYTES)?;
        self.bytes_read += bytes.len();
        let mesh = parse(bytes).map_err(|cause| refuse(ErrorKind::Syntax, &cause))?;
        if mesh.triangles.is_empty() {
            return Err(refuse(ErrorKind::BadGeometry, "the mesh has no triangles"));
        }
        if !mesh.vertices.iter().all(|vertex| vertex.is_finite()) {
            return Err(refuse(ErrorKind::BadGeometry, "a vertex is not finite"));
        }
        Ok(mesh)
    }
}

impl Mesh {
    fn append(
        &mut self,
        vertices: impl Iterator<Item = [f32; 3]>,
        corners: impl Iterator<Item = [u32; 3]>,
    ) {
        let first = self.vertices.len() as u32;
        self.vertices.extend(vertices.map(|vertex| DVec3::from(vertex.map(f64::from))));
        self.triangles.extend(corners.map(|triangle| triangle.map(|corner| first + corner)));
    }
}

fn text_of(bytes: &[u8]) -> Result<String, String> {
    let decoded = decode::decode(bytes, "").map_err(|error| error.cause().to_owned())?;
    Ok(decode::with_unix_line_ends(&decoded.text))
}

fn parse_stl(mut bytes: Vec<u8>) -> Result<Mesh, String> {
    const HEADER: usize = 80;
    const TRIANGLE: u64 = 50;
    // CAD programs begin binary files with "solid" too, so only the length tells the two apart.
    let is_binary =
        bytes.get(HEADER..).and_then(<[u8]>::split_first_chunk).is_some_and(|(count, rest)| {
            (rest.len() as u64) / TRIANGLE == u64::from(u32::from_le_bytes(*count))
        });
    let solids = if is_binary {
        bytes[..HEADER].fill(0);
        vec![bytes]
    } else {
        text_solids(&text_of(&bytes)?)?
    };
    let mut mesh = Mesh::default();
    for solid in solids {
        let read = stl_io::read_stl(&mut Cursor::new(solid)).map_err(|error| {
            format!("not valid STL: {}", super::wording::quoted(&error.to_string()))
        })?;
        let corners = read.faces.iter().map(|face| face.vertices.map(|corner| corner as u32));
        mesh.append(read.vertices.iter().map(|vertex| vertex.0), corners);
    }
    Ok(mesh)
}

/// Each solid of a text STL as `stl_io` wants it: alone, in lower case, and with a name.
fn text_solids(text: &str) -> Result<Vec<Vec<u8>>, String> {
    let mut solids: Vec<Vec<u8>> = Vec::new();
    for line in text.to_ascii_lowercase().lines().map(str::trim).filter(|line| !line.is_empty()) {
        match solids.last_mut() {
            _ if line.starts_with("solid") => solids.push(b"solid mesh\n".to_vec()),
            Some(solid) => solid.extend(line.bytes().chain([b'\n'])),
            None => {
                return Err("not valid STL: neither text, nor as long as its header says".into());
            }
        }
    }
    Ok(solids)
}

fn parse_obj(bytes: Vec<u8>) -> Result<Mesh, String> {
    let options = tobj::LoadOptions {
        triangulate: true,
        ignore_points: true,
        ignore_lines: true,
        ..Default::default()
    };
    let no_materials = |_: &Path| Ok(Default::default());
    let (models, _) = tobj::load_obj_buf(&mut text_of(&bytes)?.as_bytes(), &options, no_materials)
        .map_err(|error| format!("not valid OBJ: {error}"))?;
    let mut mesh = Mesh::default();
    for tobj::Model { mesh: read, .. } in models {
        let (vertices, corners) = (read.positions.as_chunks().0, read.indices.as_chunks().0);
        mesh.append(vertices.iter().copied(), corners.iter().copied());
    }
    Ok(mesh)
}
