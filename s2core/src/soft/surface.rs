//! The triangles and vertices with which a cloth or a solid touches things.

use super::at;
use super::beads::{CLUSTER, GAP};
use super::tree::{Tree, sort_lengthwise};
use glam::DVec3;
use std::collections::{BTreeMap, BTreeSet};

/// An edge of a solid at which the normals' cosine is greater can't be crossed before a vertex is met.
const BLUNT: f64 = 0.95;

#[derive(Debug)]
pub(super) struct Surface {
    pub triangles: Vec<[u32; 3]>,
    /// For each, a bit for each corner that it answers for, and then for each edge from a corner to
    /// the next. So pairs of triangles meet each pair of features once.
    owned: Vec<u8>,
    pub tree: Tree,
    /// For each vertex of a cloth, the gap that it keeps as a [bead](super::beads).
    pub gaps: Vec<f64>,
    /// Those vertices, so that each run of [`CLUSTER`] lies close together at rest.
    pub beads: Vec<u32>,
    /// Over those runs.
    pub bead_tree: Tree,
    /// The mean length of an edge.
    pub spacing: f64,
}

fn cluster(vertices: &mut [(DVec3, u32)]) {
    if vertices.len() > CLUSTER {
        sort_lengthwise(vertices);
        let (first, second) = vertices.split_at_mut((vertices.len() / 2).next_multiple_of(CLUSTER));
        cluster(first);
        cluster(second);
    }
}

impl Surface {
    /// `threads` are a cloth's edges, but for those on the bias.
    pub fn new(rest: &[DVec3], triangles: Vec<[u32; 3]>, threads: Option<Vec<[u32; 2]>>) -> Self {
        let edge = |triangle: &[u32; 3], corner: usize| {
            let [a, b] = [triangle[corner], triangle[(corner + 1) % 3]];
            [a.min(b), a.max(b)]
        };
        let (mut normals, mut claimed, mut length) = (BTreeMap::new(), BTreeSet::new(), 0.0);
        for triangle in &triangles {
            let [a, b, c] = at(rest, *triangle);
            length += a.distance(b) + b.distance(c) + c.distance(a);
            let normal = (b - a).cross(c - a).normalize_or_zero();
            for edge in [0, 1, 2].map(|corner| edge(triangle, corner)) {
                if normals
                    .insert(edge, normal)
                    .is_some_and(|other| threads.is_none() && normal.dot(other) > BLUNT)
                {
                    claimed.insert(edge);
                }
            }
        }
        let claim = |triangle: &[u32; 3]| {
            (0..3).fold(0, |bits, corner| {
                let features = [[triangle[corner]; 2], edge(triangle, corner)];
                let [vertex, edge] = features.map(|it| u8::from(claimed.insert(it)));
                bits | vertex << corner | edge << (3 + corner)
            })
        };
        let owned = triangles.iter().map(claim).collect();
        let spacing = length / (3 * triangles.len()) as f64;
        let tree = Tree::new(triangles.iter().map(|&it| at(rest, it).iter().sum()));

        let count = if threads.is_some() { rest.len() } else { 0 };
        let mut gaps = vec![0.0f64; count];
        for &ends in threads.iter().flatten() {
            let [a, b] = at(rest, ends);
            ends.into_iter()
                .for_each(|it| gaps[it as usize] = gaps[it as usize].max(GAP * a.distance(b)));
        }
        let mut beads = Vec::from_iter(rest[..count].iter().copied().zip(0..));
        cluster(&mut beads);
        let middle =
            |run: &[(DVec3, u32)]| run.iter().map(|it| it.0).sum::<DVec3>() / run.len() as f64;
        let bead_tree = Tree::new(beads.chunks(CLUSTER).map(middle));
        let beads = beads.into_iter().map(|it| it.1).collect();
        Self { triangles, owned, tree, gaps, beads, bead_tree, spacing }
    }

    #[inline]
    pub fn vertices(&self, triangle: u32) -> impl Iterator<Item = u32> {
        let (corners, owned) = (self.triangles[triangle as usize], self.owned[triangle as usize]);
        (0..3).filter(move |corner| owned >> corner & 1 == 1).map(move |corner| corners[corner])
    }

    #[inline]
    pub fn edges(&self, triangle: u32) -> impl Iterator<Item = [u32; 2]> {
        let (corners, owned) = (self.triangles[triangle as usize], self.owned[triangle as usize]);
        let starts = (0..3).filter(move |corner| owned >> (3 + corner) & 1 == 1);
        starts.map(move |corner| [corners[corner], corners[(corner + 1) % 3]])
    }
}
