//! Anything against a half-space.

use super::Sweep;
use super::clip::over_plane;
use super::motion::{Approach, Motion};
use super::pair::Frame;
use super::search::{Body, Piece, Search};
use super::separation::Separation;
use glam::DVec3;

impl Search<'_> {
    /// Half-space A, with its outward `normal` and its sweep, against a bounded body.
    pub(super) fn half_space(&mut self, normal: DVec3, plane: &Sweep, b: Body<'_>) -> f64 {
        if b.geometry.triangle_count() > 0 {
            return self.plane_and_vertices(normal, plane, b);
        }
        (0..b.geometry.piece_count() as u32)
            .filter_map(|index| b.piece(index))
            .map(|piece| self.plane_and_piece(normal, plane, &piece))
            .fold(f64::INFINITY, f64::min)
    }

    fn plane_and_piece(&mut self, normal: DVec3, plane: &Sweep, b: &Piece<'_>) -> f64 {
        let Piece { convex, index, motion } = b;
        let plane = Motion::of_plane(*plane, normal, &motion.sweep, convex.outer_radius());
        let approach =
            Approach { a: &plane, b: motion, query: self.query, scale: convex.thickness() };
        let measure = |frame: &Frame| {
            let lowest = frame.point(convex.core_support(frame.local_direction(-normal)));
            slab_under(normal, lowest - normal * convex.rounding())
        };
        let mut moment = approach.at(0.0);
        let mut slab = measure(&moment.frame);
        let distance = slab.distance;
        if approach.meet(&mut moment, &mut slab, measure) {
            self.scratch.clipper.on_plane(normal, convex, &moment.frame);
            self.finish(&approach, &moment, normal, [0, *index]);
        }
        distance
    }

    /// A plane can only touch a mesh at vertices, so they make one manifold between them.
    fn plane_and_vertices(&mut self, normal: DVec3, plane: &Sweep, b: Body<'_>) -> f64 {
        let lowest = |frame: &Frame| {
            let up = frame.local_direction(normal);
            let mut lowest = (f64::INFINITY, DVec3::ZERO, 0);
            b.geometry.for_each_vertex(|_, vertex, triangle| {
                if up.dot(vertex) < lowest.0 {
                    lowest = (up.dot(vertex), vertex, triangle);
                }
            });
            let distance = lowest.0 + normal.dot(frame.origin);
            (Separation { distance, ..slab_under(normal, frame.point(lowest.1)) }, lowest.2)
        };
        let motion = Motion::of_geometry(*b.sweep, b.geometry);
        let plane = Motion::of_plane(*plane, normal, b.sweep, b.geometry.outer_radius());
        let approach =
            Approach { a: &plane, b: &motion, query: self.query, scale: 0.25 * b.radius() };
        let mut moment = approach.at(0.0);
        let (mut slab, mut triangle) = lowest(&moment.frame);
        let distance = slab.distance;
        let measure = |frame: &Frame| {
            let slab;
            (slab, triangle) = lowest(frame);
            slab
        };
        if approach.meet(&mut moment, &mut slab, measure) {
            // The sum leaves room for rounding, should the lowest vertex be at the very limit.
            let reach = approach.reach(&moment, normal) + slab.distance.max(0.0);
            let points = &mut self.scratch.clipper.points;
            points.clear();
            b.geometry.for_each_vertex(|index, vertex, _| {
                let point = over_plane(normal, moment.frame.point(vertex), index);
                points.extend((point.separation <= reach).then_some(point));
            });
            self.finish(&approach, &moment, normal, [0, triangle]);
        }
        distance
    }
}

fn slab_under(normal: DVec3, lowest: DVec3) -> Separation {
    let distance = normal.dot(lowest);
    Separation { normal, distance, on_a: lowest - normal * distance }
}
