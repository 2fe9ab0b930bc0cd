//! Short cuts that need no frame: for a sphere beside a sphere, a capsule or a box, and for two
//! capsules that cross.

use super::clip::{CLOSEST, PARALLEL, SPHERE};
use super::closest::between_segments;
use super::{ContactQuery, Manifold, ManifoldPoint, Sweep};
use crate::Geometry;
use crate::geometry::Kind;
use glam::DVec3;
use s2math::Pose;

/// Where the cores of a pair are nearest. B is the rounder.
struct Cores {
    /// From A's to B's, in world axes.
    offset: DVec3,
    /// From B's origin.
    on_b: DVec3,
    roundings: [f64; 2],
    /// Bounds on the cores' radii.
    reaches: [f64; 2],
    /// That of the one point at which they would touch; none if that may be a line.
    feature: Option<u32>,
}

impl Cores {
    #[inline(always)]
    fn new([a, b]: [&Kind; 2], [pose_a, pose_b]: [&Pose; 2]) -> Option<Self> {
        let between = pose_b.position - pose_a.position;
        let of_sphere = |offset, roundings, reach| {
            let (on_b, reaches, feature) = (DVec3::ZERO, [reach, 0.0], Some(SPHERE));
            Self { offset, on_b, roundings, reaches, feature }
        };
        Some(match (a, b) {
            (&Kind::Sphere { radius: of_a }, &Kind::Sphere { radius }) => {
                of_sphere(between, [of_a, radius], 0.0)
            }
            (&Kind::Capsule { radius: of_a, half_length }, &Kind::Sphere { radius }) => {
                let axis = pose_a.rotation * DVec3::Y;
                let along = axis.dot(between).min(half_length).max(-half_length);
                of_sphere(between - axis * along, [of_a, radius], half_length)
            }
            (&Kind::Cuboid { half_size }, &Kind::Sphere { radius }) => {
                let local = pose_a.rotation.conjugate() * between;
                let beyond = local - local.min(half_size).max(-half_size);
                of_sphere(pose_a.rotation * beyond, [0.0, radius], half_size.element_sum())
            }
            (
                &Kind::Capsule { radius: of_a, half_length: half_a },
                &Kind::Capsule { radius, half_length },
            ) => {
                let (axis_a, axis_b) = (pose_a.rotation * DVec3::Y, pose_b.rotation * DVec3::Y);
                let (end_a, end_b) = (axis_a * half_a, axis_b * half_length);
                let [on_a, on_b] =
                    between_segments([-end_a - between, end_a - between], [-end_b, end_b]);
                let cross = axis_a.cross(axis_b).length_squared() > PARALLEL * PARALLEL;
                let (roundings, reaches) = ([of_a, radius], [half_a, half_length]);
                Self {
                    offset: on_b - on_a,
                    on_b,
                    roundings,
                    reaches,
                    feature: cross.then_some(CLOSEST),
                }
            }
            _ => return None,
        })
    }
}

/// Settles such a pair and returns its distance, unless they may meet later in the sweeps, or their
/// cores touch.
#[inline]
pub(super) fn collide(
    geometries: [&Geometry; 2],
    sweeps: [&Sweep; 2],
    query: ContactQuery,
    out: &mut Vec<Manifold>,
) -> Option<f64> {
    let is_swapped = matches!(geometries[0].0, Kind::Sphere { .. });
    let order = [is_swapped, !is_swapped].map(usize::from);
    let [a, b] = order.map(|side| sweeps[side]);
    let Cores { offset, on_b, roundings, reaches, feature } =
        Cores::new(order.map(|side| &geometries[side].0), [&a.pose, &b.pose])?;
    let rounding = roundings[0] + roundings[1];
    let length = Some(offset.length()).filter(|&it| it > 1e-4 * rounding)?;
    let (normal, separation) = (offset * length.recip(), length - rounding);
    if separation < query.margin {
        let position = b.pose.position + (on_b - normal * (roundings[1] + 0.5 * separation));
        let mut points = [ManifoldPoint::default(); Manifold::MAX_POINTS];
        points[0] = ManifoldPoint { position, separation, feature: feature? };
        let normal = if is_swapped { -normal } else { normal };
        out.push(Manifold { normal, pieces: [0; 2], time: 0.0, points, count: 1 });
        return Some(separation);
    }
    let swing = |sweep: &Sweep, reach: f64| {
        let lever = reach + (sweep.pose.position - sweep.pivot).abs().element_sum();
        sweep.rotation.abs().element_sum() * lever
    };
    let closing =
        || normal.dot(a.translation - b.translation) + swing(a, reaches[0]) + swing(b, reaches[1]);
    (!query.continuous || closing() < separation).then_some(separation)
}
