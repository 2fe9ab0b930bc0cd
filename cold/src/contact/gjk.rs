//! The distance between two convex cores, by the method of Gilbert, Johnson and Keerthi.
//!
//! It works on the set of differences B − A, whose point nearest the origin is the shortest way
//! from A to B. If that set holds the origin, [`Polytope::expand`] takes over.

use super::closest::{along_segment, blend, triangle_weights};
use super::epa::Polytope;
use super::pair::Pair;
use super::separation::Separation;
use glam::DVec3;

const MAX_ITERATIONS: usize = 64;
/// The error in distance at which to stop, as a fraction of the pair's scale. On a curved surface
/// the error in the normal is about its square root.
const TOLERANCE: f64 = 1e-10;
/// Cores nearer than this fraction of the scale may overlap, for all that rounding lets us know.
const TOUCHING: f64 = 1e-8;

/// A point of B − A.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Vertex {
    pub point: DVec3,
    /// The point of A that it comes from.
    pub on_a: DVec3,
}

/// Samples B − A, and keeps the best direction of all that were tried. So the result is a true
/// slab, however early or badly a search ends.
pub(super) struct Probe<'a> {
    pair: Pair<'a>,
    pub best: Separation,
}

impl Probe<'_> {
    /// The point of B − A that is lowest along a unit `normal`.
    #[inline]
    pub fn lowest(&mut self, normal: DVec3) -> Vertex {
        let on_a = self.pair.a.core_support(normal);
        let point = self.pair.support_b(-normal) - on_a;
        let distance = normal.dot(point);
        if distance >= self.best.distance {
            (self.best.normal, self.best.distance) = (normal, distance);
        }
        Vertex { point, on_a }
    }
}

/// The widest slab between the cores, or any that is wider than `limit`.
pub(super) fn separate_cores(pair: Pair<'_>, limit: f64, polytope: &mut Polytope) -> Separation {
    let normal = (pair.center_b() - pair.a.center()).normalize_or(DVec3::Y);
    let best = Separation { normal, distance: f64::NEG_INFINITY, on_a: pair.a.center() };
    let mut probe = Probe { pair, best };
    // Slivers between a large piece and a small one may wreck a search. Another start has others.
    let mut start = normal;
    for nudge in DVec3::AXES {
        if search(&mut probe, start, limit, polytope) {
            break;
        }
        start = (probe.best.normal + 0.01 * nudge).normalize();
    }
    probe.best
}

/// Improves the probe's best slab. Returns false if it may still be far from the widest.
#[inline]
fn search(probe: &mut Probe<'_>, mut normal: DVec3, limit: f64, polytope: &mut Polytope) -> bool {
    let scale = probe.pair.scale();
    let mut simplex = Simplex::default();
    let mut upper_bound = f64::INFINITY;
    for _ in 0..MAX_ITERATIONS {
        let vertex = probe.lowest(normal);
        if probe.best.distance > limit || upper_bound - probe.best.distance <= TOLERANCE * scale {
            return true;
        }
        let Some(nearest) = simplex.add(vertex) else { break };
        let distance = nearest.point.length();
        if distance >= upper_bound {
            break;
        }
        probe.best.on_a = nearest.on_a;
        if distance <= TOUCHING * scale {
            break;
        }
        (upper_bound, normal) = (distance, nearest.point / distance);
    }
    probe.best.distance > 0.0 || polytope.expand(&simplex.vertices[..simplex.count], probe, scale)
}

/// The corners of each face of a tetrahedron, in the order of the corner that it lacks. They all
/// wind the same way.
pub(super) const TETRAHEDRON: [[usize; 3]; 4] = [[1, 2, 3], [0, 3, 2], [0, 1, 3], [0, 2, 1]];

#[derive(Default)]
struct Simplex {
    vertices: [Vertex; 4],
    count: usize,
}

impl Simplex {
    /// Adds a vertex, keeps those that span the point nearest the origin, and returns that point.
    /// `None` if the simplex encloses the origin.
    fn add(&mut self, vertex: Vertex) -> Option<Vertex> {
        self.vertices[self.count] = vertex;
        self.count += 1;
        let (face, weights) = match self.count {
            1 => return Some(vertex),
            2 => {
                let along = along_segment(DVec3::ZERO, [self.vertices[0].point, vertex.point]);
                ([0, 1, 1], DVec3::new(1.0 - along, along, 0.0))
            }
            3 => ([0, 1, 2], triangle_weights(DVec3::ZERO, &self.points([0, 1, 2]))),
            _ => self.nearest_face()?,
        };
        let corners = face.map(|index| self.vertices[index]);
        self.count = 0;
        for (corner, _) in
            corners.iter().zip(weights.to_array()).filter(|(_, weight)| *weight > 0.0)
        {
            self.vertices[self.count] = *corner;
            self.count += 1;
        }
        let point = self.square_up(blend(&corners.map(|corner| corner.point), weights));
        Some(Vertex { point, on_a: blend(&corners.map(|corner| corner.on_a), weights) })
    }

    /// Takes out what rounding left of `point` along the simplex. When the simplex is far larger
    /// than its distance, that would ruin the direction.
    fn square_up(&self, point: DVec3) -> DVec3 {
        let [a, b, c] = self.points([0, 1, 2]);
        let squared = match self.count {
            2 => point.reject_from(b - a),
            3 => point.project_onto((b - a).cross(c - a)),
            _ => point,
        };
        if squared.is_finite() { squared } else { point }
    }

    fn nearest_face(&self) -> Option<([usize; 3], DVec3)> {
        let volumes = TETRAHEDRON.map(|face| {
            let [a, b, c] = self.points(face);
            a.dot((b - a).cross(c - a))
        });
        let [a, b, c] = self.points([0, 1, 2]).map(|point| point - self.vertices[3].point);
        let total: f64 = volumes.iter().sum();
        let flat =
            total * total <= 1e-26 * a.length_squared() * b.length_squared() * c.length_squared();
        let (mut nearest, mut least) = (None, f64::INFINITY);
        for (face, volume) in TETRAHEDRON.into_iter().zip(volumes) {
            if flat || volume * total < 0.0 {
                let points = self.points(face);
                let weights = triangle_weights(DVec3::ZERO, &points);
                let distance = blend(&points, weights).length_squared();
                if distance < least {
                    (nearest, least) = (Some((face, weights)), distance);
                }
            }
        }
        nearest
    }

    #[inline]
    fn points(&self, face: [usize; 3]) -> [DVec3; 3] {
        face.map(|index| self.vertices[index].point)
    }
}
