//! The depth of an overlap, by van den Bergen's expanding polytope.
//!
//! A polytope inside B − A is pushed outward where it is nearest the origin, until that face lies
//! on the boundary.

use super::closest::{blend, triangle_weights};
use super::gjk::{Probe, TETRAHEDRON, Vertex};
use super::pair::SLOP;
use glam::DVec3;

/// Enough for full accuracy, unless round pieces are so deep that all directions are about equal.
const MAX_VERTICES: usize = 128;
/// The error in depth at which to stop, as a fraction of the pair's scale.
const TOLERANCE: f64 = 1e-9;
/// The error in a vertex's height over a face, as a fraction of its coordinates. On a large hull
/// it outgrows the tolerance, and would split the faces that share a plane.
const ROUNDING: f64 = 1e-13;

/// The buffers of the search.
#[derive(Clone, Debug, Default)]
pub(crate) struct Polytope {
    vertices: Vec<Vertex>,
    faces: Vec<Face>,
    /// The rim of the hole that a new vertex opens.
    horizon: Vec<[u8; 2]>,
}

#[derive(Clone, Copy, Debug)]
struct Face {
    /// Anticlockwise from outside.
    corners: [u8; 3],
    outward: DVec3,
    /// Of the origin, behind the face.
    depth: f64,
}

impl Polytope {
    pub(super) fn reserve(&mut self) {
        self.vertices.reserve(MAX_VERTICES);
        self.faces.reserve(2 * MAX_VERTICES);
        self.horizon.reserve(MAX_VERTICES);
    }

    /// Leaves the direction of least overlap in `probe`, given a simplex that holds or touches
    /// the origin. Returns false if rounding tore the surface before that was found.
    pub(super) fn expand(&mut self, simplex: &[Vertex], probe: &mut Probe<'_>, scale: f64) -> bool {
        let tolerance = TOLERANCE * scale;
        // If B − A is flat, the overlap is zero along a direction that has now been tried.
        if self.start(simplex, probe, tolerance).is_none() {
            return true;
        }
        while let Some(&face) = self.faces.iter().min_by(|a, b| a.depth.total_cmp(&b.depth)) {
            let vertex = probe.lowest(-face.outward);
            let done = -probe.best.distance - face.depth <= tolerance;
            if done || self.vertices.len() == MAX_VERTICES {
                probe.best.on_a = self.witness(-probe.best.normal * face.depth);
                return true;
            }
            let flush = (0.01 * tolerance).max(ROUNDING * vertex.point.abs().max_element());
            if self.insert(vertex, flush).is_none() {
                probe.best.on_a = self.witness(probe.best.normal * probe.best.distance);
                return -probe.best.distance - face.depth <= SLOP * scale;
            }
        }
        probe.best.on_a = self.witness(probe.best.normal * probe.best.distance);
        false
    }

    /// Grows the simplex into a tetrahedron.
    fn start(&mut self, simplex: &[Vertex], probe: &mut Probe<'_>, tolerance: f64) -> Option<()> {
        self.vertices.clear();
        self.faces.clear();
        self.vertices.extend_from_slice(simplex);
        while self.vertices.len() < 4 {
            let origin = self.vertices.first()?.point;
            let edge = |index: usize| self.vertices[index].point - origin;
            let across: &[DVec3] = match self.vertices.len() {
                1 => &DVec3::AXES,
                2 => &<[DVec3; 2]>::from(edge(1).try_normalize()?.any_orthonormal_pair()),
                _ => &[edge(1).cross(edge(2)).try_normalize()?],
            };
            let tries = across.iter().flat_map(|&axis| [axis, -axis]).map(|normal| {
                let vertex = probe.lowest(normal);
                (normal.dot(origin - vertex.point), vertex)
            });
            let (reach, vertex) = tries.max_by(|a, b| a.0.total_cmp(&b.0))?;
            (reach > tolerance).then(|| self.vertices.push(vertex))?;
        }
        let [a, b, c] = [1, 2, 3].map(|index| self.vertices[index].point - self.vertices[0].point);
        if a.dot(b.cross(c)) < 0.0 {
            self.vertices.swap(0, 1);
        }
        TETRAHEDRON.into_iter().try_for_each(|face| self.add_face(face.map(|index| index as u8)))
    }

    /// Replaces the faces that `vertex` is above with a cone to it.
    fn insert(&mut self, vertex: Vertex, tolerance: f64) -> Option<()> {
        let horizon = &mut self.horizon;
        horizon.clear();
        self.faces.retain(|face| {
            // Removing the faces that it merely lies in as well avoids slivers.
            let visible = face.outward.dot(vertex.point) - face.depth > -tolerance;
            if visible {
                let [a, b, c] = face.corners;
                for [from, to] in [[a, b], [b, c], [c, a]] {
                    match horizon.iter().position(|&edge| edge == [to, from]) {
                        Some(inner) => _ = horizon.swap_remove(inner),
                        None => horizon.push([from, to]),
                    }
                }
            }
            !visible
        });
        let apex = self.vertices.len() as u8;
        self.vertices.push(vertex);
        while let Some([from, to]) = self.horizon.pop() {
            self.add_face([from, to, apex])?;
        }
        // More faces than Euler's formula allows mean that rounding has torn the surface.
        (self.faces.len() <= 2 * self.vertices.len()).then_some(())
    }

    fn add_face(&mut self, corners: [u8; 3]) -> Option<()> {
        let [a, b, c] = corners.map(|index| self.vertices[usize::from(index)].point);
        let outward = (b - a).cross(c - a).try_normalize()?;
        self.faces.push(Face { corners, outward, depth: outward.dot(a) });
        Some(())
    }

    /// The point of A behind the place on the surface that is nearest to `target`. Several faces
    /// may share the plane of the last one, so all are searched.
    fn witness(&self, target: DVec3) -> DVec3 {
        let (mut on_a, mut least) = (self.vertices[0].on_a, f64::INFINITY);
        for face in &self.faces {
            let height = face.outward.dot(target) - face.depth;
            if height * height >= least {
                continue;
            }
            let corners = face.corners.map(|index| self.vertices[usize::from(index)]);
            let points = corners.map(|corner| corner.point);
            let weights = triangle_weights(target, &points);
            let distance = blend(&points, weights).distance_squared(target);
            if distance < least {
                (on_a, least) = (blend(&corners.map(|corner| corner.on_a), weights), distance);
            }
        }
        on_a
    }
}
