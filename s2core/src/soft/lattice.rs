//! Meshes of ten-node tetrahedra.

use super::at;
use glam::DVec3;
use std::collections::BTreeMap;

/// The corners that each of an element's last six nodes lies between.
pub const EDGES: [[usize; 2]; 6] = [[0, 1], [1, 2], [0, 2], [0, 3], [1, 3], [2, 3]];

/// Vertices, and the elements over them.
pub type Mesh = (Vec<DVec3>, Vec<[u32; 10]>);

/// Adds a vertex in the middle of each edge of some tetrahedra, whose indices must be valid.
pub fn with_middles(mut vertices: Vec<DVec3>, tetrahedra: &[[u32; 4]]) -> Mesh {
    let mut middles = BTreeMap::new();
    let element = |corners: &[u32; 4]| {
        std::array::from_fn(|node| {
            let Some(edge) = node.checked_sub(4) else { return corners[node] };
            let [a, b] = EDGES[edge].map(|corner| corners[corner]);
            *middles.entry([a.min(b), a.max(b)]).or_insert_with(|| {
                vertices.push(vertices[a as usize].midpoint(vertices[b as usize]));
                vertices.len() as u32 - 1
            })
        })
    };
    let elements = tetrahedra.iter().map(element).collect();
    (vertices, elements)
}

/// Cuts a unit cube into cells of five tetrahedra, and puts each vertex where `place` says. If it
/// is a ring, its two ends along X are one, and it needs an even count of cells that way.
pub fn block(cells: [u32; 3], is_ring: bool, place: impl Fn(DVec3) -> DVec3) -> Mesh {
    /// A bit for each axis. The one in the middle comes first.
    const TETRAHEDRA: [[u32; 4]; 5] =
        [[1, 2, 4, 7], [0, 1, 2, 4], [3, 1, 2, 7], [5, 1, 4, 7], [6, 2, 4, 7]];
    let (mut vertices, mut elements, mut ids) = (Vec::new(), Vec::new(), BTreeMap::new());
    // Points are counted in half cells.
    let mut id = |mut point: [u32; 3]| {
        point[0] = if is_ring { point[0] % (2 * cells[0]) } else { point[0] };
        *ids.entry(point).or_insert_with(|| {
            vertices.push(place(
                [0, 1, 2].map(|axis| f64::from(point[axis]) / f64::from(2 * cells[axis])).into(),
            ));
            vertices.len() as u32 - 1
        })
    };
    for index in 0..cells.iter().product() {
        let cell = [index % cells[0], index / cells[0] % cells[1], index / (cells[0] * cells[1])];
        // Every other cell is a mirror image, so that the diagonals of their faces agree.
        let corner =
            |bits: u32| [0, 1, 2].map(|axis| cell[axis] + ((bits >> axis ^ cell[axis]) & 1));
        for corners in TETRAHEDRA.map(|it| it.map(corner)) {
            elements.push(std::array::from_fn(|node| {
                let [a, b] = node.checked_sub(4).map_or([node; 2], |edge| EDGES[edge]);
                id([0, 1, 2].map(|axis| corners[a][axis] + corners[b][axis]))
            }));
        }
    }
    (vertices, elements)
}

/// Four triangles for each face that only one element has, anticlockwise from outside.
pub(super) fn skin(rest: &[DVec3], elements: &[[u32; 10]]) -> Vec<[u32; 3]> {
    let middle =
        |a: usize, b: usize| 4 + EDGES.iter().take_while(|&&it| it != [a.min(b), a.max(b)]).count();
    let mut faces = BTreeMap::new();
    for element in elements {
        let [origin, x, y, z] = at(rest, [0, 1, 2, 3].map(|corner| element[corner]));
        let is_mirrored = (x - origin).cross(y - origin).dot(z - origin) < 0.0;
        for [a, b, c] in [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]] {
            let [b, c] = if is_mirrored { [c, b] } else { [b, c] };
            let face =
                [a, b, c, middle(a, b), middle(b, c), middle(c, a)].map(|node| element[node]);
            let mut key = [face[0], face[1], face[2]];
            key.sort_unstable();
            if faces.remove(&key).is_none() {
                faces.insert(key, face);
            }
        }
    }
    let quarters =
        |[a, b, c, ab, bc, ca]: [u32; 6]| [[a, ab, ca], [b, bc, ab], [c, ca, bc], [ab, bc, ca]];
    faces.into_values().flat_map(quarters).collect()
}
