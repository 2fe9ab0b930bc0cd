//! What the triangles around one triangle say about its contacts.
//!
//! Alone, a triangle has sharp edges that face every way. In a mesh most of those directions
//! point into a neighbour, and a contact along one would be a bump that the surface does not have.

use super::closest::pierces;
use super::pair::Pair;
use crate::Geometry;
use crate::geometry::triangle_normal;
use glam::DVec3;

/// Edges that leave a plane by less than this (as a sine) lie in it.
pub(crate) const FLAT: f64 = 1e-4;

/// A triangle of a mesh or a height field.
#[derive(Clone, Copy)]
pub(crate) struct Facet<'a> {
    pub surface: &'a Geometry,
    pub index: u32,
    pub corners: &'a [DVec3; 3],
    /// The unit normal from which the corners run anticlockwise.
    pub front: DVec3,
}

impl Facet<'_> {
    /// Whether the edge or corner that is foremost along `normal` really faces that way: no
    /// neighbour there rises from it more steeply than the sine `tolerance`. On a flat or concave
    /// edge no normal but the face's does, and on a ridge those between its two faces do.
    pub fn faces(&self, normal: DVec3, tolerance: f64) -> bool {
        let (top, _, ridge) = self.foremost(normal);
        !self.surface.any_neighbor(self.index, top, |[apex, p, q]| {
            let (p, q) = (p - apex, q - apex);
            let blocks = |offset| rises(offset, normal, tolerance);
            match ridge {
                None => blocks(p) || blocks(q),
                // Comparing directions also finds a neighbour that shares only part of the edge.
                Some(edge) => [(p, q), (q, p)]
                    .into_iter()
                    .any(|(side, wing)| runs_along(side, edge) && blocks(wing.reject_from(edge))),
            }
        })
    }

    /// Whether the surface ends at the edge or corner that is foremost along `normal`, and B, on
    /// the side that looks `up`, passes over that along `travel` and at most `lip` below it.
    ///
    /// Such a solid comes from the next tile of a terrain. That is another geometry, so its way
    /// stands in for the neighbour that would have hidden the edge.
    pub fn is_skimmed(&self, pair: Pair<'_>, [normal, up, travel]: [DVec3; 3], lip: f64) -> bool {
        /// A neighbour that leaves the corner towards B by less than this sine runs along the rim.
        const ALONG: f64 = 0.25;
        /// The cosine between the face and the steepest way that leads on to it.
        const STEEPEST: f64 = 0.7;
        let Some(outward) = normal.reject_from_normalized(up).try_normalize() else { return false };
        let (top, edges, ridge) = self.foremost(normal);
        let any_spoke = |test: &dyn Fn(DVec3) -> bool| {
            self.surface
                .any_neighbor(self.index, top, |[apex, p, q]| test(p - apex) || test(q - apex))
        };
        let clears = |edge: DVec3| {
            let over = edge.cross(travel).normalize_or_zero();
            let over = over * over.dot(up).signum();
            over.dot(up) > STEEPEST && depth_behind(pair, self.corners[top], over) <= lip
        };
        !any_spoke(&|spoke| rises(spoke, outward, ALONG))
            && ridge.map_or_else(|| edges.into_iter().any(clears) || any_spoke(&clears), clears)
    }

    /// The corner that is foremost along `normal`, the two edges from it, and the one of those
    /// that is as far forward, if either is.
    #[inline]
    fn foremost(&self, normal: DVec3) -> (usize, [DVec3; 2], Option<DVec3>) {
        let height = |corner: usize| normal.dot(self.corners[corner]);
        let top = (0..3).max_by(|&a, &b| height(a).total_cmp(&height(b))).unwrap_or(0);
        let edges = [(top + 1) % 3, (top + 2) % 3].map(|end| self.corners[end] - self.corners[top]);
        (top, edges, edges.into_iter().find(|&edge| !rises(edge, -normal, FLAT)))
    }

    /// Whether B reaches `point` on this triangle only by being slightly sunk into a neighbour
    /// that stands across the way. So a box that slides off a table meets no wall inside its rim.
    pub fn is_hidden(&self, pair: Pair<'_>, normal: DVec3, point: DVec3) -> bool {
        const STEEP_COSINE: f64 = 0.87;
        let point = point.lerp(pair.a.center(), 1e-3);
        let center = pair.center_b();
        self.any_neighbor(|[apex, p, q]| {
            let (p, q) = (p - apex, q - apex);
            if !rises(p, normal, FLAT) && !rises(q, normal, FLAT) {
                return false;
            }
            let front = p.cross(q).normalize();
            let (from, to) = (front.dot(point - apex), front.dot(center - apex));
            if from * to >= 0.0 || front.dot(normal).abs() > STEEP_COSINE {
                return false;
            }
            // The test is against the whole wedge at the apex, as neighbours may be tiny.
            let crossing = point.lerp(center, from / (from - to)) - apex;
            p.cross(crossing).dot(front) >= 0.0
                && crossing.cross(q).dot(front) >= 0.0
                && depth_behind(pair, apex, front * to.signum()) < 0.5 * pair.scale()
        })
    }

    /// Whether this triangle lies behind the plane of a neighbour that B overlaps by less than
    /// `depth`. Leaving through that neighbour is then the shorter way out.
    pub fn is_sheltered(&self, pair: Pair<'_>, depth: f64) -> bool {
        self.any_neighbor(|neighbor| {
            let (apex, Some(front)) = (neighbor[0], triangle_normal(&neighbor)) else {
                return false;
            };
            let outward = front * front.dot(pair.center_b() - apex).signum();
            let any_along = |up| self.corners.iter().any(|corner| rises(corner - apex, up, FLAT));
            !any_along(outward) && any_along(-outward) && depth_behind(pair, apex, outward) < depth
        })
    }

    /// Whether B is a solid, and the line from its centre to its lowest point along `up` passes
    /// through this triangle or a neighbour. If not, it hangs past a rim, however far that is.
    pub fn is_pierced(&self, pair: Pair<'_>, up: DVec3) -> bool {
        let line = [pair.center_b(), pair.support_b(-up)];
        pair.b.thickness() > 0.0
            && (pierces(line, self.corners)
                || self.any_neighbor(|neighbor| pierces(line, &neighbor)))
    }

    fn any_neighbor(&self, test: impl Fn([DVec3; 3]) -> bool) -> bool {
        (0..3).any(|corner| self.surface.any_neighbor(self.index, corner, &test))
    }
}

/// Whether `offset` climbs along the unit vector `up`, more steeply than `sine`.
#[inline]
pub(crate) fn rises(offset: DVec3, up: DVec3, sine: f64) -> bool {
    let height = up.dot(offset);
    height > 0.0 && height * height > sine * sine * offset.length_squared()
}

#[inline]
fn runs_along(a: DVec3, b: DVec3) -> bool {
    let along = a.dot(b);
    along > 0.0 && a.cross(b).length_squared() <= FLAT * FLAT * along * along
}

/// How far B reaches behind a plane.
fn depth_behind(pair: Pair<'_>, point: DVec3, outward: DVec3) -> f64 {
    outward.dot(point - pair.support_b(-outward)) + pair.b.rounding()
}
