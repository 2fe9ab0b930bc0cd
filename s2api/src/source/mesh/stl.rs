//! STL, binary or text.

use super::{Mesh, check_decimals, invalid, text_of};
use crate::source::wording::quoted;
use std::io::{self, Cursor};

const HEADER: usize = 80;
const TRIANGLE: u64 = 50;
const LINES_OF_A_FACET: usize = 7;

pub(super) fn parse(mut bytes: Vec<u8>) -> Result<Mesh, String> {
    // CAD programs begin binary files with "solid" too, so only the length tells the two apart.
    let is_binary =
        bytes.get(HEADER..).and_then(<[u8]>::split_first_chunk).is_some_and(|(count, rest)| {
            (rest.len() as u64) / TRIANGLE == u64::from(u32::from_le_bytes(*count))
        });
    if is_binary {
        bytes[..HEADER].fill(0);
        return read(&bytes).map_err(|error| format!("not valid STL: {error}"));
    }
    let (solid, lines) = one_solid(&text_of(&bytes)?)?;
    read(solid.as_bytes()).map_err(|error| {
        // The reader's error has no place, but the facets before it can be counted.
        let sound = stl_io::create_stl_reader(&mut Cursor::new(&solid))
            .map_or(0, |facets| facets.take_while(Result::is_ok).count());
        let line = lines.get(sound * LINES_OF_A_FACET).copied().unwrap_or(1);
        invalid("STL", line, format_args!("in this facet, {}", quoted(&error.to_string())))
    })
}

fn read(bytes: &[u8]) -> io::Result<Mesh> {
    let stl_io::IndexedMesh { vertices, faces } = stl_io::read_stl(&mut Cursor::new(bytes))?;
    let triangles = faces.iter().map(|face| face.vertices.map(|corner| corner as u32));
    Ok(Mesh::new(vertices.iter().map(|vertex| vertex.0), triangles))
}

/// The facets of all the solids as `stl_io` wants them, and the line in the file of each of their
/// lines. Normals are blanked, since exporters write NaN for that of a sliver.
fn one_solid(text: &str) -> Result<(String, Vec<usize>), String> {
    let (mut solid, mut numbers, mut is_open) = (String::from("solid mesh\n"), Vec::new(), false);
    let text = text.to_ascii_lowercase();
    if text.contains('\0') {
        return Err("not valid STL: neither text, nor as long as its header says".into());
    }
    for (line, number) in text.lines().map(str::trim).zip(1..) {
        if line.starts_with("solid") || line.starts_with("endsolid") {
            is_open = line.starts_with("solid");
        } else if !line.is_empty() && !line.starts_with('#') {
            if !is_open {
                return Err(invalid("STL", number, "expected `solid`"));
            }
            let line = if line.starts_with("facet") { "facet normal 0 0 0" } else { line };
            check_decimals("STL", number, line)?;
            solid.extend([line, "\n"]);
            numbers.push(number);
        }
    }
    if is_open {
        return Err(invalid("STL", text.lines().count(), "the file ends before `endsolid`"));
    }
    Ok((solid + "endsolid\n", numbers))
}
