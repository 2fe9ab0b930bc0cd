//! Triangle meshes.

use super::convex::farthest;
use super::fans::{Fans, runs_back, starting_at};
use super::mass::enclosed;
use crate::Aabb;
use crate::bvh::StaticBvh;
use glam::DVec3;
use s2math::MassProperties;

/// Vertices are welded on a grid of this fraction of the mesh's reach.
const WELD_GRID: f64 = 1e-10;

#[derive(Clone)]
pub(crate) struct Mesh {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    pub bvh: StaticBvh,
    pub bounds: Aabb,
    pub outer_radius: f64,
    /// At unit density.
    pub mass: MassProperties,
    /// See [`Geometry::winding`](super::Geometry::winding).
    pub winding: Option<f64>,
    /// For each vertex, the first one at its place.
    welded: Vec<u32>,
    /// Over welded vertices and the triangles that have an area.
    fans: Fans,
}

impl Mesh {
    pub(super) fn new(vertices: Vec<DVec3>, triangles: Vec<[u32; 3]>) -> Self {
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| vertices[vertex as usize]);
        let boxes: Vec<Aabb> = triangles.iter().map(corners).map(Aabb::from_points).collect();
        let bounds = Aabb::from_boxes(&boxes);
        let outer_radius = farthest(DVec3::ZERO, triangles.iter().flat_map(corners));

        let welded = weld(&vertices, WELD_GRID * outer_radius);
        let ids = |triangle: &[u32; 3]| triangle.map(|vertex| welded[vertex as usize]);
        let with_area = (0..)
            .zip(&triangles)
            .filter(|(_, triangle)| triangle_normal(&corners(triangle)).is_some());
        let fans = Fans::new(vertices.len(), with_area.map(|(index, one)| (index, ids(one))));
        let (mass, sign) = if is_closed(triangles.iter().map(ids)) {
            enclosed(bounds.center(), triangles.iter().map(corners))
        } else {
            (MassProperties::ZERO, 0.0)
        };
        let winding = (sign != 0.0).then_some(sign);
        let bvh = StaticBvh::build(&boxes);
        Self { vertices, triangles, bvh, bounds, outer_radius, mass, winding, welded, fans }
    }

    /// See [`Geometry::deform`](super::Geometry::deform).
    pub fn deform(&mut self, vertices: &[DVec3]) {
        self.vertices.copy_from_slice(vertices);
        self.bounds = Aabb::from_points(vertices.iter().copied());
        self.outer_radius = farthest(DVec3::ZERO, vertices.iter().copied());
        let triangles = &self.triangles;
        self.bvh.refit(self.outer_radius, |index| {
            let [a, b, c] = triangles[index as usize];
            [vertices[a as usize], vertices[b as usize], vertices[c as usize]]
        });
    }

    #[inline]
    pub fn triangle(&self, index: u32) -> [DVec3; 3] {
        let [a, b, c] = self.triangles[index as usize];
        [self.vertices[a as usize], self.vertices[b as usize], self.vertices[c as usize]]
    }

    /// See [`Geometry::for_each_vertex`](super::Geometry::for_each_vertex).
    pub fn for_each_vertex(&self, mut visit: impl FnMut(u32, DVec3, u32)) {
        for (index, &vertex) in self.vertices.iter().enumerate() {
            if let Some(&triangle) = self.fans.around(index).first() {
                visit(index as u32, vertex, triangle);
            }
        }
    }

    /// See [`Geometry::neighbor`](super::Geometry::neighbor).
    pub fn neighbor(&self, triangle: u32, corner: usize) -> Option<u32> {
        let (from, to) = (self.ids(triangle)[corner], self.ids(triangle)[(corner + 1) % 3]);
        let mut around = self.fans.around(from as usize).iter().copied();
        around.find(|&other| runs_back(self.ids(other), from, to))
    }

    /// See [`Geometry::any_neighbor`](super::Geometry::any_neighbor).
    pub fn any_neighbor(
        &self,
        triangle: u32,
        corner: usize,
        mut test: impl FnMut([DVec3; 3]) -> bool,
    ) -> bool {
        let vertex = self.ids(triangle)[corner];
        self.fans.around(vertex as usize).iter().any(|&other| {
            other != triangle
                && starting_at(vertex, self.ids(other), self.triangle(other)).is_some_and(&mut test)
        })
    }

    /// The welded vertex at each corner of a triangle.
    #[inline]
    fn ids(&self, triangle: u32) -> [u32; 3] {
        self.triangles[triangle as usize].map(|id| self.welded[id as usize])
    }
}

/// The unit normal from which the corners run anticlockwise, unless rounding would decide it.
#[inline]
pub(crate) fn triangle_normal([a, b, c]: &[DVec3; 3]) -> Option<DVec3> {
    const LEAST_SINE: f64 = 1e-9;
    let (ab, ac) = (b - a, c - a);
    let normal = ab.cross(ac);
    let least = LEAST_SINE * ab.length_squared().max(ac.length_squared());
    let length = normal.length();
    (length > least).then(|| normal / length)
}

fn weld(vertices: &[DVec3], grid: f64) -> Vec<u32> {
    let cell = |vertex: &DVec3| (vertex / grid).round().to_array().map(|along| along as i64);
    let mut sorted: Vec<([i64; 3], u32)> = vertices.iter().map(cell).zip(0..).collect();
    sorted.sort_unstable();
    let mut welded = vec![0; vertices.len()];
    for run in sorted.chunk_by(|a, b| a.0 == b.0) {
        for &(_, vertex) in run {
            welded[vertex as usize] = run[0].1;
        }
    }
    welded
}

/// Whether each edge is run through as often one way as the other.
fn is_closed(triangles: impl Iterator<Item = [u32; 3]>) -> bool {
    let (mut upward, mut downward) = (Vec::new(), Vec::new());
    for (from, to) in triangles.flat_map(|[a, b, c]| [(a, b), (b, c), (c, a)]) {
        if from < to {
            upward.push((from, to));
        } else if to < from {
            downward.push((to, from));
        }
    }
    upward.sort_unstable();
    downward.sort_unstable();
    upward == downward
}
