//! The triangles of a convex hull, by the Quickhull of Barber, Dobkin and Huhdanpaa.
//!
//! Which side of a triangle a point is on is decided exactly. So the surface is closed and convex
//! however nearly the points coincide or share a plane, as those of real meshes do.

use super::Geometry;
use crate::Aabb;
use glam::DVec3;
use robust::{Coord3D, orient3d};

/// Points that are thinner than this fraction of their width are flat.
const LEAST_ASPECT: f64 = 1e-6;

/// The vertices, and the triangles anticlockwise from outside. `None` if the points are flat.
pub(super) fn triangulate(points: &[DVec3]) -> Option<(Vec<DVec3>, Vec<[u32; 3]>)> {
    // Sorting makes the result independent of the order of the points, and lets ties go to corners.
    // Adding zero mends a -0.
    let mut points: Vec<DVec3> = points.iter().map(|point| point + DVec3::ZERO).collect();
    points.sort_unstable_by(|a, b| {
        a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)).then(a.z.total_cmp(&b.z))
    });
    points.dedup();

    let mut surface = Surface::of_tetrahedron(&points)?;
    let mut next = 0;
    while let Some(facet) = surface.facets.get(next) {
        let by_height = |a: &&(f64, u32), b: &&(f64, u32)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1));
        if let Some(&(_, apex)) = facet.above.iter().max_by(by_height) {
            surface.raise(next, apex);
        }
        next += 1;
    }

    let (mut vertices, mut numbers) = (Vec::new(), vec![None; points.len()]);
    let mut number = |point: u32| {
        *numbers[point as usize].get_or_insert_with(|| {
            vertices.push(points[point as usize]);
            vertices.len() as u32 - 1
        })
    };
    let kept = surface.facets.iter().filter(|facet| !facet.is_removed);
    let triangles = kept.map(|facet| facet.corners.map(&mut number)).collect();
    Some((vertices, triangles))
}

struct Facet {
    corners: [u32; 3],
    /// Across the edge from each corner to the next.
    neighbors: [usize; 3],
    /// Points that are outside it, each with a multiple of its height. No point is in two lists.
    above: Vec<(f64, u32)>,
    is_removed: bool,
}

impl Facet {
    fn new(corners: [u32; 3], neighbors: [usize; 3]) -> Self {
        Self { corners, neighbors, above: Vec::new(), is_removed: false }
    }
}

/// The hull of some of the points.
struct Surface<'a> {
    points: &'a [DVec3],
    facets: Vec<Facet>,
    /// Points that are no higher than this are off a facet only by the rounding of coordinates.
    rounding: f64,
    /// For each point, the latest facet whose first corner it is.
    facet_from: Vec<usize>,
}

impl<'a> Surface<'a> {
    fn of_tetrahedron(points: &'a [DVec3]) -> Option<Self> {
        let bounds = Aabb::from_points(points.iter().copied());
        let size = 2.0 * bounds.half_extents().length();
        let least = (LEAST_ASPECT * size).max(0.5 * Geometry::MIN_LENGTH);
        // Each span is the longest offset that is left when those before it are taken out.
        let (mut spans, mut corners) = (Vec::with_capacity(3), [0; 4]);
        for corner in &mut corners[1..] {
            let rest = |point: &DVec3| {
                spans.iter().fold(point - points[0], |rest, &span| rest.reject_from(span))
            };
            let offsets = points.iter().map(rest).zip(0..);
            let longest =
                offsets.max_by(|a, b| a.0.length_squared().total_cmp(&b.0.length_squared()));
            let (span, index) = longest.filter(|(span, _)| span.length() >= least)?;
            spans.push(span);
            *corner = index;
        }
        let rounding = 8.0 * f64::EPSILON * bounds.min.abs().max(bounds.max.abs()).max_element();
        let facet_from = vec![0; points.len()];
        let mut surface = Self { points, facets: Vec::new(), rounding, facet_from };
        let [a, mut b, mut c, d] = corners;
        if surface.lift([a, b, c], d) > 0.0 {
            (b, c) = (c, b);
        }
        surface.facets = vec![
            Facet::new([a, b, c], [1, 2, 3]),
            Facet::new([b, a, d], [0, 3, 2]),
            Facet::new([c, b, d], [0, 1, 3]),
            Facet::new([a, c, d], [0, 2, 1]),
        ];
        surface.deal((0..points.len() as u32).collect(), 0);
        Some(surface)
    }

    /// The height of a point over a triangle, times twice its area. The sign is exact.
    fn lift(&self, [a, b, c]: [u32; 3], point: u32) -> f64 {
        let [a, b, c, point] = [a, b, c, point].map(|index| {
            let DVec3 { x, y, z } = self.points[index as usize];
            Coord3D { x, y, z }
        });
        -orient3d(a, b, c, point)
    }

    /// Replaces the facets that `apex` is above, of which `first` is one, with a cone to it.
    fn raise(&mut self, first: usize, apex: u32) {
        let (cone, mut pending, mut loose) = (self.facets.len(), vec![first], Vec::new());
        self.facets[first].is_removed = true;
        while let Some(index) = pending.pop() {
            let Facet { corners, neighbors, ref mut above, .. } = self.facets[index];
            loose.extend(std::mem::take(above).iter().map(|it| it.1).filter(|&it| it != apex));
            for (edge, neighbor) in neighbors.into_iter().enumerate() {
                if self.facets[neighbor].is_removed {
                    continue;
                } else if self.lift(self.facets[neighbor].corners, apex) > 0.0 {
                    self.facets[neighbor].is_removed = true;
                    pending.push(neighbor);
                } else {
                    self.add_on_edge([corners[edge], corners[(edge + 1) % 3], apex], neighbor);
                }
            }
        }
        for index in cone..self.facets.len() {
            let next = self.facet_from[self.facets[index].corners[1] as usize];
            self.facets[index].neighbors[1] = next;
            self.facets[next].neighbors[2] = index;
        }
        self.deal(loose, cone);
    }

    /// Adds a facet whose first edge is one of `neighbor`'s.
    fn add_on_edge(&mut self, corners: [u32; 3], neighbor: usize) {
        let index = self.facets.len();
        let Facet { corners: theirs, neighbors, .. } = &mut self.facets[neighbor];
        for (_, link) in theirs.iter().zip(neighbors).filter(|(from, _)| **from == corners[1]) {
            *link = index;
        }
        self.facet_from[corners[0] as usize] = index;
        self.facets.push(Facet::new(corners, [neighbor; 3]));
    }

    /// Gives each point to a facet, from `first` on, that it is above. The rest are inside.
    fn deal(&mut self, mut loose: Vec<u32>, first: usize) {
        for index in first..self.facets.len() {
            let (corners, mut above) = (self.facets[index].corners, Vec::new());
            let [a, b, c] = corners.map(|corner| self.points[corner as usize]);
            let least = self.rounding * (b - a).cross(c - a).length();
            loose.retain(|&point| {
                let lift = self.lift(corners, point);
                above.extend((lift > least).then_some((lift, point)));
                lift <= least
            });
            self.facets[index].above = above;
        }
    }
}
