//! Two boxes: the separating axis test, and clipping one face by the other.

use super::clip::{Clipper, clip_polygon};
use super::closest::between_segments;
use super::feature::{OF_B, cuboid_face, cuboid_side};
use super::pair::{Frame, SLOP};
use super::separation::Separation;
use super::{ManifoldPoint, PairCache};
use glam::DVec3;

/// Axes 0 to 2 are A's faces, 3 to 5 are B's, and the next nine cross an edge of each.
const FACES_OF_B: u8 = 3;
const EDGES: u8 = 6;
/// The next two axes after each one, in right-handed order.
const OTHERS: [(usize, usize); 3] = [(1, 2), (2, 0), (0, 1)];

/// The best of the 15 axes, or the first that is found with a gap over `limit`. It goes in `cache`.
pub(super) fn separation(
    half_sizes: [DVec3; 2],
    frame: &Frame,
    limit: f64,
    cache: &mut PairCache,
) -> Separation {
    let boxes = Boxes::new(half_sizes, frame);
    let (axis, distance) = boxes.best_axis(limit, cache.0);
    cache.0 = axis;
    boxes.slab(axis, distance)
}

struct Boxes<'a> {
    half_a: DVec3,
    half_b: DVec3,
    frame: &'a Frame,
    /// The absolute values of B's axes.
    spans: [DVec3; 3],
}

impl<'a> Boxes<'a> {
    #[inline]
    fn new([half_a, half_b]: [DVec3; 2], frame: &'a Frame) -> Self {
        let spans = [frame.axes.x_axis.abs(), frame.axes.y_axis.abs(), frame.axes.z_axis.abs()];
        Self { half_a, half_b, frame, spans }
    }

    #[inline]
    fn best_axis(&self, limit: f64, last: u8) -> (u8, f64) {
        let Self { half_a, half_b, frame, spans } = self;
        if last >= EDGES {
            let gap = self.edge_gaps(usize::from(last - EDGES) / 3)[usize::from(last) % 3];
            if gap > limit {
                return (last, gap);
            }
        }
        // All six faces cost little more than the one that was best last time.
        let extent_b = spans[0] * half_b.x + spans[1] * half_b.y + spans[2] * half_b.z;
        let extent_a =
            DVec3::new(spans[0].dot(*half_a), spans[1].dot(*half_a), spans[2].dot(*half_a));
        let of_a = best_of(0, frame.origin.abs() - half_a - extent_b);
        let of_b =
            best_of(FACES_OF_B, frame.local_direction(frame.origin).abs() - half_b - extent_a);

        // A later kind of axis must win clearly, and by less if it is the one in use.
        let slop = SLOP * half_a.min(*half_b).min_element();
        let choose = |preferred: (u8, f64), rival: (u8, f64)| {
            let lead = if rival.0 == last { 0.25 * slop } else { slop };
            if rival.1 > preferred.1 + lead { rival } else { preferred }
        };
        let face = choose(of_a, of_b);
        if face.1 > limit {
            return face;
        }
        let mut edge = (EDGES, f64::NEG_INFINITY);
        for of_b in 0..3 {
            let rival = best_of(EDGES + 3 * of_b, self.edge_gaps(usize::from(of_b)));
            if rival.1 > edge.1 {
                edge = rival;
            }
        }
        choose(face, edge)
    }

    /// The gaps across one edge of B and each of A's three, or minus infinity where parallel.
    #[inline]
    fn edge_gaps(&self, of_b: usize) -> DVec3 {
        const LEAST_SINE: f64 = 1e-6;
        let next = |v: DVec3| DVec3::new(v.y, v.z, v.x);
        let last = |v: DVec3| DVec3::new(v.z, v.x, v.y);
        let (edge, span, (u, v)) = (self.frame.axes.col(of_b), self.spans[of_b], OTHERS[of_b]);
        let extent_a = next(self.half_a) * last(span) + last(self.half_a) * next(span);
        let extent_b = self.spans[v] * self.half_b[u] + self.spans[u] * self.half_b[v];
        let gaps = edge.cross(self.frame.origin).abs() - extent_a - extent_b;
        let sines = (next(span * span) + last(span * span)).map(f64::sqrt);
        DVec3::select(sines.cmpgt(DVec3::splat(LEAST_SINE)), gaps / sines, DVec3::NEG_INFINITY)
    }

    /// For a face, `on_a` is left at the centre: the clipping finds the points.
    #[inline]
    fn slab(&self, axis: u8, distance: f64) -> Separation {
        let Self { half_a, half_b, frame, .. } = *self;
        let toward_b = |line: DVec3| line * 1.0_f64.copysign(line.dot(frame.origin));
        let index = usize::from(axis) % 3;
        if axis < EDGES {
            let line = if axis < FACES_OF_B { DVec3::AXES[index] } else { frame.axes.col(index) };
            return Separation { normal: toward_b(line), distance, on_a: DVec3::ZERO };
        }
        let of_b = usize::from(axis - EDGES) / 3;
        let normal = toward_b(DVec3::AXES[index].cross(frame.axes.col(of_b)).normalize());
        let edge = |half_size: DVec3, toward: DVec3, along: usize| {
            let mut ends = [half_size.copysign(toward); 2];
            ends[0][along] = -ends[1][along];
            ends
        };
        let edge_b = edge(half_b, frame.local_direction(-normal), of_b).map(|end| frame.point(end));
        let [on_a, _] = between_segments(edge(half_a, normal, index), edge_b);
        Separation { normal, distance, on_a }
    }
}

#[inline]
fn best_of(first: u8, gaps: DVec3) -> (u8, f64) {
    let index = gaps.max_position();
    (first + index as u8, gaps[index])
}

impl PairCache {
    /// Whether the last test of two boxes chose a face.
    pub(super) fn on_face(self) -> bool {
        self.0 < EDGES
    }
}

impl Clipper {
    /// Finds the points on the face that [`separation`] chose, and left in `cache`.
    pub(super) fn clip_cuboids(
        &mut self,
        [half_a, half_b]: [DVec3; 2],
        frame: &Frame,
        normal: DVec3,
        cache: PairCache,
    ) {
        let axis = usize::from(cache.0) % 3;
        if cache.0 < FACES_OF_B {
            self.clip_by_face([half_a, half_b], frame, axis, normal[axis], 0);
        } else {
            let side = -frame.axes.col(axis).dot(normal).signum();
            self.clip_by_face([half_b, half_a], &frame.inverse(), axis, side, OF_B);
            self.points.iter_mut().for_each(|point| point.position = frame.point(point.position));
        }
    }

    /// Works in the frame of the reference box, whose face is then a rectangle along the axes.
    #[inline]
    fn clip_by_face(
        &mut self,
        [reference, incident]: [DVec3; 2],
        frame: &Frame,
        axis: usize,
        side: f64,
        owner: u16,
    ) {
        let normal = DVec3::AXES[axis] * side;
        let (mut corners, _) = cuboid_face(incident, frame.local_direction(-normal), owner ^ OF_B);
        let mut extent = DVec3::ZERO;
        for corner in &mut corners {
            corner.point = frame.point(corner.point);
            extent = extent.max(corner.point.abs());
        }
        // With some slack, the corners of boxes that are stacked flush keep their names.
        let rim = reference + SLOP * reference.min(incident).min_element();
        let polygon = &mut self.features[1].corners;
        polygon.clear();
        polygon.extend_from_slice(&corners);
        let (u, v) = OTHERS[axis];
        for across in [u, v].into_iter().filter(|&across| extent[across] > rim[across]) {
            for sign in [1.0, -1.0] {
                let label = owner | cuboid_side(axis, side, across, sign);
                let outward = DVec3::AXES[across] * sign;
                clip_polygon(polygon, &mut self.spare, label, |at| outward.dot(at) - rim[across]);
            }
        }
        self.points.clear();
        for corner in polygon {
            let separation = normal.dot(corner.point) - reference[axis];
            let position = corner.point - normal * (0.5 * separation);
            self.points.push(ManifoldPoint { position, separation, feature: corner.id() });
        }
    }
}
