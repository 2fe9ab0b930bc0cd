//! Wavefront OBJ.

use super::{Mesh, check_decimals, faces, invalid, malformed, text_of};
use std::path::Path;

pub(super) fn parse(bytes: Vec<u8>) -> crate::Result<Mesh> {
    let read = read(&bytes).map_err(malformed)?;
    let vertices = read.positions.as_chunks().0.iter().copied();
    let mut mesh = Mesh::new(vertices, std::iter::empty());
    // It lists no counts if all are 3.
    let counts = read.face_arities.iter().copied().chain(std::iter::repeat(3));
    let mut corners = &read.indices[..];
    let faces = counts.map_while(|count| corners.split_off(..count as usize));
    mesh.triangles = faces::triangulate(&mesh.vertices, faces)?;
    Ok(mesh)
}

fn read(bytes: &[u8]) -> Result<tobj::Mesh, String> {
    let kept = vertices_and_faces(&text_of(bytes)?)?;
    let options =
        tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (mut unread, no_materials) = (kept.as_bytes(), |_: &Path| Ok(Default::default()));
    let (models, _) =
        tobj::load_obj_buf(&mut unread, &options, no_materials).map_err(|error| match error {
            tobj::LoadError::FaceVertexOutOfBounds => stray_corner(&kept),
            _ => invalid("OBJ", kept[..kept.len() - unread.len()].lines().count(), error),
        })?;
    // With no groups there is one model.
    Ok(models.into_iter().next().map(|model| model.mesh).unwrap_or_default())
}

/// The positions and the faces' corners, each on the line on which it ends. `tobj` would refuse a
/// file for its colours, its textures or a comment after a face.
fn vertices_and_faces(text: &str) -> Result<String, String> {
    let (mut kept, mut words) = (String::new(), Vec::new());
    for (line, number) in text.lines().zip(1..) {
        let line = line.split('#').next().unwrap_or_default().trim_end();
        words.extend(line.trim_end_matches('\\').split_whitespace());
        // A path may end with a backslash too.
        if !(line.ends_with('\\') && matches!(words.first(), Some(&("v" | "f")))) {
            let count = match words.first() {
                Some(&"v") => 4,
                // A face has a corner at least, so that each has a count.
                Some(&"f") if words.len() > 1 => words.len(),
                _ => 0,
            };
            for word in words.drain(..).take(count) {
                check_decimals("OBJ", number, word)?;
                if word.starts_with('/') {
                    return Err(invalid("OBJ", number, "a corner names no vertex"));
                }
                kept.extend([word.split('/').next().unwrap_or_default(), " "]);
            }
        }
        kept.push('\n');
    }
    Ok(kept)
}

/// Finds the corner that has no vertex, of which `tobj` knows only at the end of the file.
fn stray_corner(kept: &str) -> String {
    let is_vertex = |line: &&str| line.starts_with('v');
    let (all, mut so_far) = (kept.lines().filter(is_vertex).count() as i64, 0);
    for (line, number) in kept.lines().zip(1..) {
        so_far += i64::from(is_vertex(&line));
        let corners = line.strip_prefix('f').unwrap_or_default().split_whitespace();
        let mut corners = corners.filter_map(|corner| corner.parse().ok());
        if let Some(stray) = corners.find(|&it: &i64| it == 0 || !(-so_far..=all).contains(&it)) {
            return invalid("OBJ", number, format_args!("there is no vertex {stray}"));
        }
    }
    "not valid OBJ: a face names a vertex that isn't there".into()
}
