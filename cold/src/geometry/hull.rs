//! Convex hulls: their triangles, with the coplanar ones joined into faces.

use super::convex::farthest;
use super::fans::Fans;
use super::mass::enclosed;
use super::quickhull::triangulate;
use super::triangle_normal;
use crate::GeometryError;
use glam::{DVec2, DVec3};
use s2math::MassProperties;
use std::ops::Range;

/// Triangles join a face if they leave its plane by less than this fraction of the hull's
/// thickness, which takes in vertices that were rounded to f32 or to a few decimals.
const COPLANAR: f64 = 1e-4;
/// Up to this many vertices, trying them all is faster than walking the surface.
const SCAN_LIMIT: usize = 32;

pub(crate) struct Hull {
    pub vertices: Vec<DVec3>,
    pub triangles: Vec<[u32; 3]>,
    pub faces: Vec<Face>,
    /// The vertices around each face, one face after another.
    pub outlines: Vec<u32>,
    /// At unit density.
    pub mass: MassProperties,
    pub outer_radius: f64,
    /// About the centre of mass.
    pub bounding_radius: f64,
    pub thickness: f64,
    fans: Fans,
    /// For each triangle that has an area.
    face_of: Vec<Option<u32>>,
    /// The vertices farthest along each axis, both ways, from which walks start.
    extremes: [usize; 6],
}

/// A flat convex polygon on a hull.
pub(crate) struct Face {
    /// Outward, of unit length.
    pub normal: DVec3,
    /// Its run of [`Hull::outlines`], anticlockwise from outside.
    pub outline: Range<usize>,
}

impl Hull {
    pub(super) fn new(points: &[DVec3]) -> Result<Self, GeometryError> {
        let (vertices, triangles) = triangulate(points).ok_or(GeometryError::FlatHull)?;
        Self::of_surface(vertices, triangles)
    }

    pub(super) fn of_surface(
        vertices: Vec<DVec3>,
        triangles: Vec<[u32; 3]>,
    ) -> Result<Self, GeometryError> {
        let corners = |triangle: &[u32; 3]| triangle.map(|vertex| vertices[vertex as usize]);
        let (mass, _) = enclosed(vertices[0], triangles.iter().map(corners));
        let depth = |corners: [DVec3; 3]| {
            triangle_normal(&corners).map(|normal| normal.dot(corners[0] - mass.center).abs())
        };
        let thickness = triangles.iter().map(corners).filter_map(depth).reduce(f64::min);
        let thickness = thickness.filter(|_| mass.mass > 0.0).ok_or(GeometryError::FlatHull)?;
        let axes = [DVec3::X, DVec3::Y, DVec3::Z, DVec3::NEG_X, DVec3::NEG_Y, DVec3::NEG_Z];
        let mut hull = Self {
            faces: Vec::new(),
            outlines: Vec::new(),
            outer_radius: farthest(DVec3::ZERO, vertices.iter().copied()),
            bounding_radius: farthest(mass.center, vertices.iter().copied()),
            fans: Fans::new(vertices.len(), (0..).zip(triangles.iter().copied())),
            face_of: vec![None; triangles.len()],
            extremes: axes.map(|axis| highest(&vertices, 0..vertices.len(), axis)),
            mass,
            thickness,
            vertices,
            triangles,
        };
        hull.join_faces();
        Ok(hull)
    }

    /// The index of a vertex that is farthest along `direction`.
    pub fn support(&self, direction: DVec3) -> usize {
        if self.vertices.len() <= SCAN_LIMIT {
            return highest(&self.vertices, 0..self.vertices.len(), direction);
        }
        let mut best = highest(&self.vertices, self.extremes, direction);
        loop {
            let (from, mut next, mut most) = (self.vertices[best], best, 0.0);
            for vertex in self.fans.around(best).iter().flat_map(|&it| self.triangles[it as usize])
            {
                // Heights would round away the gain along a tiny edge, and end the walk there.
                let parts = (self.vertices[vertex as usize] - from) * direction;
                let gain = parts.element_sum();
                if gain > most && gain > 4.0 * f64::EPSILON * parts.abs().element_sum() {
                    (next, most) = (vertex as usize, gain);
                }
            }
            if next == best {
                return best;
            }
            best = next;
        }
    }

    /// Of the faces at the vertex farthest along `direction`, the one that looks most that way.
    pub fn support_face(&self, direction: DVec3) -> &Face {
        let fan = self.fans.around(self.support(direction));
        let faces = fan.iter().filter_map(|&triangle| self.face_of[triangle as usize]);
        let faces = faces.map(|face| &self.faces[face as usize]);
        faces
            .max_by(|a, b| a.normal.dot(direction).total_cmp(&b.normal.dot(direction)))
            .unwrap_or(&self.faces[0])
    }

    fn corners(&self, triangle: usize) -> [DVec3; 3] {
        self.triangles[triangle].map(|vertex| self.vertices[vertex as usize])
    }

    /// Grows each face from its largest triangle, whose normal is the most accurate.
    fn join_faces(&mut self) {
        let area = |[a, b, c]: [DVec3; 3]| (b - a).cross(c - a).length_squared();
        let mut seeds: Vec<usize> = (0..self.triangles.len()).collect();
        seeds.sort_by(|&a, &b| area(self.corners(b)).total_cmp(&area(self.corners(a))));
        let mut last_face_at = vec![u32::MAX; self.vertices.len()];
        for seed in seeds {
            let corners = self.corners(seed);
            if let (None, Some(normal)) = (self.face_of[seed], triangle_normal(&corners)) {
                let normal = normal * normal.dot(corners[0] - self.mass.center).signum();
                let members = self.flood(seed, normal, &mut last_face_at);
                let start = self.outlines.len();
                self.outlines.extend(outline(&self.vertices, members, normal));
                self.faces.push(Face { normal, outline: start..self.outlines.len() });
            }
        }
    }

    /// Gives the free triangles in the plane of `seed` to the next face, and returns its vertices.
    fn flood(&mut self, seed: usize, normal: DVec3, last_face_at: &mut [u32]) -> Vec<u32> {
        let (face, origin) = (self.faces.len() as u32, self.corners(seed)[0]);
        let tolerance = COPLANAR * self.thickness;
        let in_plane = |corner: &DVec3| normal.dot(corner - origin).abs() <= tolerance;
        let (mut pending, mut members) = (self.triangles[seed].to_vec(), Vec::new());
        self.face_of[seed] = Some(face);
        while let Some(vertex) = pending.pop() {
            if std::mem::replace(&mut last_face_at[vertex as usize], face) == face {
                continue;
            }
            members.push(vertex);
            for &triangle in self.fans.around(vertex as usize) {
                let triangle = triangle as usize;
                if self.face_of[triangle].is_none() && self.corners(triangle).iter().all(in_plane) {
                    self.face_of[triangle] = Some(face);
                    pending.extend(self.triangles[triangle]);
                }
            }
        }
        members
    }
}

/// The first of the candidates that is farthest along `direction`.
#[inline]
pub(super) fn highest(
    points: &[DVec3],
    among: impl IntoIterator<Item = usize>,
    direction: DVec3,
) -> usize {
    let mut among = among.into_iter();
    let mut best = among.next().unwrap_or(0);
    let mut best_height = points[best].dot(direction);
    for index in among {
        let height = points[index].dot(direction);
        if height > best_height {
            (best, best_height) = (index, height);
        }
    }
    best
}

/// The convex outline of coplanar vertices, anticlockwise about `normal`, by Andrew's monotone chain.
fn outline(vertices: &[DVec3], members: Vec<u32>, normal: DVec3) -> Vec<u32> {
    const LEAST_SINE: f64 = 1e-12;
    // A skewed axis, so that no edge of a regular solid is left for rounding to put in order.
    let (u, v) = normal.any_orthonormal_pair();
    let right = 0.8317 * u + 0.5552 * v;
    let (up, origin) = (normal.cross(right), vertices[members[0] as usize]);
    let flatten = |vertex: u32| {
        let offset = vertices[vertex as usize] - origin;
        (DVec2::new(right.dot(offset), up.dot(offset)), vertex)
    };
    let mut points: Vec<(DVec2, u32)> = members.into_iter().map(flatten).collect();
    points.sort_by(|(a, _), (b, _)| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    let mut outline = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<(DVec2, u32)> = Vec::new();
        for &(point, vertex) in &points {
            while let [.., (a, _), (b, _)] = chain[..]
                && (b - a).perp_dot(point - b)
                    <= LEAST_SINE * (b - a).length() * (point - b).length()
            {
                chain.pop();
            }
            chain.push((point, vertex));
        }
        chain.pop();
        outline.extend(chain.iter().map(|&(_, vertex)| vertex));
        points.reverse();
    }
    outline
}
