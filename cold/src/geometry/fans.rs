//! Which triangles meet at each vertex.

/// The triangles around every vertex, in one array.
#[derive(Clone)]
pub(super) struct Fans {
    /// Where each vertex's run of `triangles` starts, and last where they all end.
    starts: Vec<u32>,
    triangles: Vec<u32>,
}

impl Fans {
    /// Takes each triangle's index and corners.
    pub fn new(vertex_count: usize, surface: impl Iterator<Item = (u32, [u32; 3])>) -> Self {
        let mut uses: Vec<(u32, u32)> = surface
            .flat_map(|(triangle, corners)| corners.map(|vertex| (vertex, triangle)))
            .collect();
        uses.sort_unstable();
        let mut starts = vec![0; vertex_count + 1];
        for &(vertex, _) in &uses {
            starts[vertex as usize + 1] += 1;
        }
        for vertex in 0..vertex_count {
            starts[vertex + 1] += starts[vertex];
        }
        Self { starts, triangles: uses.iter().map(|&(_, triangle)| triangle).collect() }
    }

    #[inline]
    pub fn around(&self, vertex: usize) -> &[u32] {
        &self.triangles[self.starts[vertex] as usize..self.starts[vertex + 1] as usize]
    }
}

/// The corners in the same winding, starting at the one for which `ids` has `vertex`, if any.
#[inline]
pub(super) fn starting_at<I: PartialEq, T>(
    vertex: I,
    ids: [I; 3],
    [a, b, c]: [T; 3],
) -> Option<[T; 3]> {
    Some(match ids.iter().position(|id| *id == vertex)? {
        0 => [a, b, c],
        1 => [b, c, a],
        _ => [c, a, b],
    })
}

/// Whether a triangle has the edge between two vertices, and runs along it the other way.
pub(super) fn runs_back<I: Copy + PartialEq>(ids: [I; 3], from: I, to: I) -> bool {
    starting_at(to, ids, ids).is_some_and(|[_, next, _]| next == from)
}
