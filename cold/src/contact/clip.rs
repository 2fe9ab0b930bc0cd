//! From a normal to contact points: the features of two pieces are clipped by each other.

use super::closest::on_segment;
use super::epa::Polytope;
use super::feature::{Corner, Feature, OF_B};
use super::pair::{Frame, Pair, SLOP};
use super::separation::{self, Separation};
use super::{ManifoldPoint, PairCache};
use crate::geometry::Convex;
use glam::DVec3;

/// Segments within this angle (as a sine) touch along a line.
pub(super) const PARALLEL: f64 = 0.15;
/// The feature id of the closest points, where no corner of the clipping stands for them.
pub(super) const CLOSEST: u32 = (OF_B as u32 - 1) << 16 | u16::MAX as u32;
/// The feature id of a sphere's one point, which belongs to B alone.
pub(super) const SPHERE: u32 = (OF_B as u32) << 16 | OF_B as u32;

/// Finds the points of a contact, and holds them.
#[derive(Clone, Debug, Default)]
pub(super) struct Clipper {
    /// The result, in A's frame. There may be many, and they may be far from touching.
    pub points: Vec<ManifoldPoint>,
    pub features: [Feature; 2],
    pub spare: Vec<Corner>,
}

impl Clipper {
    pub fn reserve(&mut self) {
        const CORNERS: usize = 64;
        self.points.reserve(4 * CORNERS);
        self.features.iter_mut().for_each(|feature| feature.corners.reserve(CORNERS));
        self.spare.reserve(CORNERS);
    }

    /// Finds the points for a [`separation::separation`] that left its axis in `cache`, and returns
    /// their normal. `None` if a closer look shows the pieces to be farther apart than `reach`.
    #[inline]
    pub fn contact(
        &mut self,
        pair: Pair<'_>,
        slab: &Separation,
        reach: impl FnOnce() -> f64,
        cache: PairCache,
        polytope: &mut Polytope,
    ) -> Option<DVec3> {
        let (&Convex::Cuboid { half_size: a }, &Convex::Cuboid { half_size: b }) = (pair.a, pair.b)
        else {
            self.along(pair, slab, pair.scale());
            return Some(slab.normal);
        };
        if cache.on_face() {
            self.clip_cuboids([a, b], pair.frame, slab.normal, cache);
        } else {
            self.clip_features(pair, slab.normal, slab.distance, DVec3::ZERO, pair.scale());
        }
        if self.least_separation() <= slab.distance + 4.0 * SLOP * pair.scale() {
            return Some(slab.normal);
        }
        // The boxes are nearest at corners or edges for which the axis test has no direction.
        let reach = reach();
        let exact = separation::general(pair, reach, polytope);
        (exact.distance <= reach).then(|| {
            self.along(pair, &exact, pair.scale());
            exact.normal
        })
    }

    /// Finds the points across a slab. There is at least one, as deep as the slab says.
    /// Tolerances are fractions of `scale`.
    #[inline]
    pub fn along(&mut self, pair: Pair<'_>, slab: &Separation, scale: f64) {
        let Separation { normal, distance: separation, on_a } = *slab;
        if let Convex::Sphere { radius } = *pair.b {
            let position = match pair.a {
                // A normal that was snapped to a face would swing a long radius off a small hull.
                Convex::Hull(hull) if hull.thickness < radius => on_a + normal * (0.5 * separation),
                _ => pair.frame.origin - normal * (radius + 0.5 * separation),
            };
            self.points.clear();
            self.points.push(ManifoldPoint { position, separation, feature: SPHERE });
            return;
        }
        self.clip_features(pair, normal, separation, on_a, scale);
        if self.least_separation() > separation + SLOP * scale {
            let position = on_a + normal * (0.5 * separation);
            self.points.push(ManifoldPoint { position, separation, feature: CLOSEST });
        }
    }

    /// Finds the points where the features overlap when seen along `normal`: perhaps none. None
    /// is deeper than `gap`. A cylinder's cap is most accurate toward `focus`, if the other piece
    /// is too small to cover it.
    pub fn clip_features(
        &mut self,
        pair: Pair<'_>,
        normal: DVec3,
        gap: f64,
        focus: DVec3,
        scale: f64,
    ) {
        let Pair { a, b, frame } = pair;
        let focused = |cap: &Convex<'_>, other: &Convex<'_>| match (*cap, other) {
            (_, Convex::Triangle(_)) => false,
            (Convex::Cylinder { radius, .. }, _) => other.bounding_radius() < radius,
            _ => false,
        };
        let focus_a = if focused(a, b) { focus } else { DVec3::ZERO };
        let focus_b = if focused(b, a) { frame.inverse().point(focus) } else { DVec3::ZERO };
        let [of_a, of_b] = &mut self.features;
        of_a.set(a, normal, focus_a, 0);
        of_b.set(b, frame.local_direction(-normal), focus_b, OF_B);
        of_b.transform(frame);

        let squareness = |feature: &Feature| match feature.corners.len() {
            ..=2 => feature.corners.len() as f64 - 2.0,
            _ => feature.normal.dot(normal).abs(),
        };
        // A line that is cut square to a tilted one slips by the tilt times its radius.
        let dwarfs_a = matches!(a, Convex::Cylinder { .. } | Convex::Capsule { .. })
            && !of_a.is_polygon()
            && b.rounding() > a.outer_radius();
        let is_on_b = dwarfs_a || squareness(of_b) > squareness(of_a) + SLOP;
        let (reference, incident, up, rounding) = if is_on_b {
            (of_b, of_a, -normal, a.rounding())
        } else {
            (of_a, of_b, normal, b.rounding())
        };
        // Slack keeps the ids of flush faces steady, but would stretch a triangle's tip too far.
        let is_triangle = reference.corners.len() == 3 || matches!(a, Convex::Triangle(_));
        let slack = SLOP * scale * if is_triangle { 1e-4 } else { 1.0 };
        let point = |corner: &Corner, height: f64| {
            let separation = (height - pair.rounding()).max(gap);
            let position = corner.point - up * (rounding + 0.5 * separation);
            ManifoldPoint { position, separation, feature: corner.id() }
        };
        self.points.clear();
        if reference.is_polygon() {
            clip_by_prism(&mut incident.corners, &mut self.spare, &reference.corners, up, slack);
            let (base, slope) =
                (reference.corners[0].point, reference.normal / reference.normal.dot(up));
            let corners = incident.corners.iter();
            self.points.extend(corners.map(|corner| point(corner, slope.dot(corner.point - base))));
        } else if let Some(line) =
            clip_by_parallel(&mut incident.corners, &reference.corners, slack)
        {
            // Where the lines drift apart sideways, the surfaces curve away from each other.
            let radius = (reference.curvature_radius + incident.curvature_radius).max(slack);
            // A cylinder's line moves by its radius times the normal's error. The touch does not.
            let share = (incident.curvature_radius - rounding) / radius;
            self.points.extend(incident.corners.iter().map(|corner| {
                let offset = corner.point - on_segment(corner.point, line);
                let sideways = offset.reject_from_normalized(up);
                let sag = sideways.length_squared() / (2.0 * radius);
                let moved = corner.point + (up * sag - sideways) * share;
                point(&Corner { point: moved, ..*corner }, up.dot(offset) + sag)
            }));
        }
    }

    /// Finds the points of B's lowest feature, over a plane through A's origin.
    pub fn on_plane(&mut self, normal: DVec3, convex: &Convex<'_>, frame: &Frame) {
        let feature = &mut self.features[1];
        feature.set(convex, frame.local_direction(-normal), DVec3::ZERO, OF_B);
        self.points.clear();
        self.points.extend(feature.corners.iter().map(|corner| {
            let lowest = frame.point(corner.point) - normal * convex.rounding();
            over_plane(normal, lowest, corner.id())
        }));
    }

    /// Infinite if there is no point.
    #[inline]
    pub fn least_separation(&self) -> f64 {
        least_separation(&self.points)
    }
}

#[inline]
pub(super) fn least_separation(points: &[ManifoldPoint]) -> f64 {
    points.iter().fold(f64::INFINITY, |least, point| least.min(point.separation))
}

/// The contact between a point and a plane through the origin.
#[inline]
pub(super) fn over_plane(normal: DVec3, point: DVec3, feature: u32) -> ManifoldPoint {
    let separation = normal.dot(point);
    ManifoldPoint { position: point - normal * (0.5 * separation), separation, feature }
}

/// Keeps what lies over `outline`, which is anticlockwise about `up`, or within `slack` of that.
fn clip_by_prism(
    corners: &mut Vec<Corner>,
    spare: &mut Vec<Corner>,
    outline: &[Corner],
    up: DVec3,
    slack: f64,
) {
    let is_polygon = corners.len() > 2;
    for (index, from) in outline.iter().enumerate() {
        let to = outline.get(index + 1).unwrap_or(&outline[0]);
        let outward = (to.point - from.point).cross(up);
        let allowance = slack * outward.length();
        let beyond = |point: DVec3| outward.dot(point - from.point) - allowance;
        if !is_polygon {
            clip_segment(corners, from.leaving, beyond);
        } else if corners.iter().any(|corner| beyond(corner.point) > 0.0) {
            clip_polygon(corners, spare, from.leaving, beyond);
        }
    }
}

/// If both are segments, and nearly parallel, keeps what lies beside `reference` and returns it.
fn clip_by_parallel(
    corners: &mut Vec<Corner>,
    reference: &[Corner],
    slack: f64,
) -> Option<[DVec3; 2]> {
    let (&[start, end], &[from, to]) = (reference, &corners[..]) else { return None };
    let (axis, other) = ((end.point - start.point).try_normalize()?, to.point - from.point);
    if axis.cross(other).length_squared() >= PARALLEL * PARALLEL * other.length_squared() {
        return None;
    }
    clip_segment(corners, start.arriving, |point| axis.dot(start.point - point) - slack);
    clip_segment(corners, end.leaving, |point| axis.dot(point - end.point) - slack);
    Some([start.point, end.point])
}

/// Cuts off the part of a polygon where `beyond` is positive. The new edge gets `label`.
#[inline]
pub(super) fn clip_polygon(
    corners: &mut Vec<Corner>,
    spare: &mut Vec<Corner>,
    label: u16,
    beyond: impl Fn(DVec3) -> f64,
) {
    let Some(&last) = corners.last() else { return };
    spare.clear();
    let (mut from, mut was) = (last, beyond(last.point));
    for &to in corners.iter() {
        let is = beyond(to.point);
        if (was > 0.0) != (is > 0.0) {
            let point = from.point.lerp(to.point, was / (was - is));
            let (arriving, leaving) =
                if is > 0.0 { (from.leaving, label) } else { (label, from.leaving) };
            spare.push(Corner { point, arriving, leaving });
        }
        if is <= 0.0 {
            spare.push(to);
        }
        (from, was) = (to, is);
    }
    std::mem::swap(corners, spare);
}

/// As [`clip_polygon`], for a segment or a point.
#[inline]
fn clip_segment(corners: &mut Vec<Corner>, label: u16, beyond: impl Fn(DVec3) -> f64) {
    let (Some(&from), Some(&to)) = (corners.first(), corners.last()) else { return };
    let (was, is) = (beyond(from.point), beyond(to.point));
    let point = || from.point.lerp(to.point, was / (was - is));
    match (was > 0.0, is > 0.0) {
        (true, true) => corners.clear(),
        (true, false) => corners[0] = Corner { point: point(), arriving: label, ..from },
        (false, true) => corners[1] = Corner { point: point(), leaving: label, ..to },
        (false, false) => {}
    }
}
