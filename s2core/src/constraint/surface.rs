//! Surfaces that points slide on and wheels roll on, in the frame of their Connector.

use super::{Coordinate, Rows};
use cold::{Geometry, GeometryView, query};
use glam::DVec3;
use s2math::Pose;
use s2utils::Codec;

/// The most triangles crossed in one substep. Past that, the nearest of all is looked for.
const MAX_CROSSINGS: usize = 64;
/// What an edge that isn't on the rim reads, in metres: too far for its stop to act.
const FAR: f64 = 1e6;

/// A surface with two sides.
#[derive(Clone, Debug, Codec)]
pub enum Surface {
    /// Through the origin, with this unit normal.
    Plane(DVec3),
    /// About the origin, with this radius.
    Sphere(f64),
    /// A mesh or a height field. What is on it keeps to the plane of one triangle, its *facet*,
    /// through each substep. So an edge takes the speed across the next facet, and never adds any.
    Facets(Geometry),
}

/// A triangle that has an area.
struct Facet {
    corners: [DVec3; 3],
    normal: DVec3,
}

impl Facet {
    fn of(geometry: &Geometry, index: usize) -> Option<Self> {
        let corners @ [a, b, c] = geometry.triangle(index)?;
        Some(Self { corners, normal: (b - a).cross(c - a).try_normalize()? })
    }

    fn edge(&self, edge: usize) -> DVec3 {
        self.corners[(edge + 1) % 3] - self.corners[edge]
    }

    /// How far a point is inside an edge, and the direction in which that grows.
    fn inside(&self, edge: usize, point: DVec3) -> (f64, DVec3) {
        let inward = self.normal.cross(self.edge(edge)).normalize();
        (inward.dot(point - self.corners[edge]), inward)
    }

    /// The neighbour that a point is furthest towards, if it is past the plane that halves the fold.
    fn exit(&self, geometry: &Geometry, index: usize, point: DVec3) -> Option<usize> {
        let beyond = (0..3).filter_map(|edge| {
            let next = geometry.neighbor(index, edge)?;
            let inward = self.edge(edge).cross(Self::of(geometry, next)?.normal).normalize();
            Some((inward.dot(point - self.corners[edge]) - self.inside(edge, point).0, next))
        });
        let least = 1e-9 * self.edge(0).length();
        beyond.filter(|it| it.0 > least).max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }
}

impl Surface {
    /// That of a half-space, a sphere, a height field, or a mesh that has an area.
    pub fn of(geometry: &Geometry) -> Option<Self> {
        match geometry.view() {
            GeometryView::HalfSpace { normal } => Some(Self::Plane(normal)),
            GeometryView::Sphere { radius } => Some(Self::Sphere(radius)),
            _ => first_facet(geometry).map(|_| Self::Facets(geometry.clone())),
        }
    }

    /// One for each edge of a facet: how far inside it a point is, if the surface ends there.
    pub(super) fn rims(&self) -> &'static [Coordinate] {
        const RIMS: &[Coordinate] = &[Coordinate::length("rim"); 3];
        if matches!(self, Self::Facets(_)) { RIMS } else { &[] }
    }

    /// The facet nearest to a point.
    pub(super) fn nearest(&self, point: DVec3) -> usize {
        let Self::Facets(geometry) = self else { return 0 };
        let nearest = query::nearest_point(geometry, &Pose::IDENTITY, point).piece as usize;
        Facet::of(geometry, nearest).map_or_else(|| first_facet(geometry).unwrap_or(0), |_| nearest)
    }

    /// Brings a facet to a point that has moved, and is meant to be `height` from the surface.
    pub(super) fn follow(&self, point: DVec3, height: f64, mut index: usize) -> usize {
        let Self::Facets(geometry) = self else { return 0 };
        for _ in 0..MAX_CROSSINGS {
            let Some(facet) = Facet::of(geometry, index) else { break };
            let size = (0..3).map(|edge| facet.edge(edge).length()).fold(0.0, f64::max);
            match facet.exit(geometry, index, point) {
                Some(next) => index = next,
                None if point.distance(facet.corners[0]) > height + 2.0 * size => break,
                None => return index,
            }
        }
        self.nearest(point)
    }

    /// How far a point is in front of the surface, and the unit normal there.
    pub(super) fn height(&self, point: DVec3, facet: usize) -> (f64, DVec3) {
        match self {
            Self::Plane(normal) => (normal.dot(point), *normal),
            Self::Sphere(radius) => (point.length() - radius, point.normalize_or(DVec3::X)),
            Self::Facets(geometry) => Facet::of(geometry, facet).map_or((0.0, DVec3::X), |facet| {
                (facet.normal.dot(point - facet.corners[0]), facet.normal)
            }),
        }
    }

    /// Writes the [rims](Self::rims) of B's origin, from the row `first` on.
    pub(super) fn write_rims(&self, ends: &[Pose], index: usize, first: usize, rows: &mut Rows) {
        let Self::Facets(geometry) = self else { return };
        let Some(facet) = Facet::of(geometry, index) else { return };
        let point = ends[0].inverse_transform_point(ends[1].position);
        for edge in 0..3 {
            let (inside, inward) = facet.inside(edge, point);
            let room = if geometry.neighbor(index, edge).is_some() { FAR } else { 0.0 };
            rows.add_value(first + edge, inside + room);
            rows.add_push(first + edge, ends, ends[1].position, ends[0].rotation * inward);
        }
    }
}

fn first_facet(geometry: &Geometry) -> Option<usize> {
    (0..geometry.triangle_count()).find(|&index| Facet::of(geometry, index).is_some())
}
