//! The time of impact of two geometries that move and turn, by conservative advancement.

use super::cast::skin;
use super::gap::Gap;
use super::pieces::{Piece, Search, Solid, search, search_pairs};
use super::slab::Slab;
use super::{NearestPoints, STOP};
use crate::geometry::Convex;
use crate::{Aabb, Geometry, Sweep};
use glam::DVec3;

/// An approach takes about ten. Shapes that stay very near as they turn may take thousands for
/// each radian.
const MAX_STEPS: usize = 1 << 15;

/// Pieces whose gap takes this many times as long to close as that of an impact have no part in it.
const BYSTANDER: f64 = 100.0;

/// The fraction of the sweeps, up to `max`, at which two geometries are about to touch, and the
/// points that do. It is never later than the true one. The sweeps must be valid.
pub(crate) fn time_of_impact(
    (a, sweep_a): (&Geometry, &Sweep),
    (b, sweep_b): (&Geometry, &Sweep),
    max: f64,
) -> Option<(f64, NearestPoints)> {
    // Measured from one of the pair, no sum loses digits to its distance from the world's origin.
    let origin = sweep_b.pose.position;
    let (sweep_a, sweep_b) = (&sweep_a.measured_from(origin), &sweep_b.measured_from(origin));
    let mut first = None;
    let bounds_of_b = || b.aabb(&sweep_a.pose.inverse_mul(&sweep_b.pose));
    pieces_in_the_way((a, sweep_a), (bounds_of_b, sweep_b), max, |of_a, max| {
        let seen = Piece { pose: sweep_b.pose.inverse_mul(&of_a.pose), ..*of_a };
        pieces_in_the_way((b, sweep_b), (|| seen.aabb(), sweep_a), max, |of_b, max| {
            let approach = Approach::new([*of_a, *of_b], [sweep_a, sweep_b]);
            let Some(time) = approach.impact(max) else { return max };
            first = Some((time, [of_a.index, of_b.index]));
            if time == 0.0 { STOP } else { time }
        })
    });
    let (time, mut pieces) = first?;
    let measure = |[of_a, of_b]: [u32; 2]| {
        let pieces = [Piece::of(a, &sweep_a.pose, of_a)?, Piece::of(b, &sweep_b.pose, of_b)?];
        Some(Approach::new(pieces, [sweep_a, sweep_b]).gap_and_delay(time))
    };
    let (mut gap, delay) = measure(pieces)?;
    // Of pieces that are met at about one time, only the nearest has the whole surface's normal.
    // A floor that is being slid along may be nearer still, but is not met.
    let pose = sweep_b.pose_at(time).inverse_mul(&sweep_a.pose_at(time));
    search_pairs(a, &pose, b, Search::Around, gap.distance, |of_a, of_b, _| {
        let others = [of_a.index, of_b.index];
        if others != pieces
            && let Some((other, later)) = measure(others)
            && other.distance < gap.distance
            && later <= BYSTANDER * delay
        {
            (gap, pieces) = (other, others);
        }
        if gap.distance == 0.0 { STOP } else { gap.distance }
    });
    let Gap { on_a, on_b, distance, normal, .. } = gap;
    Some((
        time,
        NearestPoints { on_a: origin + on_a, on_b: origin + on_b, distance, normal, pieces },
    ))
}

/// Visits the pieces of a host that a guest may meet by the time `max`, given its bounds in the
/// host's frame at the start. `visit` gets the current `max` and returns the next, as this does.
fn pieces_in_the_way(
    (geometry, host): (&Geometry, &Sweep),
    (bounds, guest): (impl FnOnce() -> Aabb, &Sweep),
    mut max: f64,
    mut visit: impl FnMut(&Piece<'_>, f64) -> f64,
) -> f64 {
    let travel = host.pose.rotation.conjugate() * (guest.translation - host.translation);
    let (direction, length) = travel.normalize_and_length();
    let with_turns = || {
        let turned = |bounds: Aabb, sweep: &Sweep, extra: f64| {
            bounds.turned_about(
                host.pose.inverse_transform_point(sweep.pivot),
                sweep.rotation,
                extra,
            )
        };
        turned(turned(bounds(), guest, 0.0), host, length)
    };
    search(geometry, with_turns, Search::Along(direction), max * length, |index, _| {
        if let Some(piece) = Piece::of(geometry, &host.pose, index) {
            max = visit(&piece, max);
        }
        if max < 0.0 { STOP } else { max * length }
    });
    max
}

/// Two pieces at their starting poses. The larger is first: a slab that turns with it stays open
/// longer.
struct Approach<'a> {
    pieces: [Piece<'a>; 2],
    sweeps: [Sweep; 2],
    /// See [`wobble`].
    wobbles: [f64; 2],
    is_swapped: bool,
}

impl<'a> Approach<'a> {
    fn new(mut pieces: [Piece<'a>; 2], mut sweeps: [&Sweep; 2]) -> Self {
        let size = |piece: &Piece<'_>| match piece.solid {
            Solid::Bounded(convex) => convex.bounding_radius(),
            Solid::HalfSpace { .. } => f64::INFINITY,
        };
        let is_swapped = size(&pieces[0]) < size(&pieces[1]);
        if is_swapped {
            pieces.reverse();
            sweeps.reverse();
        }
        let sweeps = [0, 1].map(|side| Sweep { pose: pieces[side].pose, ..*sweeps[side] });
        let wobbles = [0, 1].map(|side| wobble(&pieces[side], &sweeps[side]));
        Self { pieces, sweeps, wobbles, is_swapped }
    }

    /// The time at which they come within a skin or two of each other, if they go on to touch.
    /// The gap is then no less than a skin, or than it was at the start, so repeating a sweep
    /// never wears it away.
    fn impact(&self, max: f64) -> Option<f64> {
        let skin = skin(&self.pieces[0], &self.pieces[1]);
        // The time and the clearance at which they came near. The steps go on from there only to
        // tell an impact from a pass.
        let mut arrival: Option<(f64, f64)> = None;
        let mut time = 0.0;
        for _ in 0..MAX_STEPS {
            let (gap, b) = self.at(time);
            let are_planes = matches!(b.solid, Solid::HalfSpace { .. });
            if gap.clearance <= arrival.map_or(0.0, |(_, clearance)| clearance / 8.0)
                || are_planes && tilts(gap.normal, &self.sweeps)
            {
                break;
            }
            let is_near = gap.clearance <= 2.0 * skin;
            let slab = self.slab(&gap, &b, time);
            let least = if is_near { gap.clearance / 16.0 } else { skin };
            let mut step = slab.safe_step(least, 1.0 - time)?;
            if !is_near {
                arrival = None;
            } else if slab.is_wider_after(step / 2.0) {
                (arrival, step) = (None, step / 2.0);
            } else {
                arrival.get_or_insert((time, gap.clearance));
            }
            let has_stalled = time + step == time;
            time += step;
            if arrival.is_none() && time > max {
                return None;
            } else if has_stalled {
                break;
            }
        }
        // If the steps ran out, an impact that is too early is safer than none.
        Some(arrival.map_or(time, |(time, _)| time))
    }

    /// The gap, in the order that the pieces were given in, and how long it is sure to stay open.
    fn gap_and_delay(&self, time: f64) -> (Gap, f64) {
        let (gap, b) = self.at(time);
        let delay = match gap.clearance {
            0.0 => 0.0,
            _ => self.slab(&gap, &b, time).safe_step(0.0, 1.0).unwrap_or(f64::INFINITY),
        };
        (if self.is_swapped { gap.swapped() } else { gap }, delay)
    }

    /// The gap, and the second piece.
    fn at(&self, time: f64) -> (Gap, Piece<'a>) {
        let [a, b] =
            [0, 1].map(|side| Piece { pose: self.sweeps[side].pose_at(time), ..self.pieces[side] });
        (Gap::between(&a, &b, f64::INFINITY), b)
    }

    /// A spin that barely moves an outline is left out, and paid for with some of the width.
    fn slab<'b>(&self, gap: &Gap, b: &'b Piece<'b>, time: f64) -> Slab<'b> {
        let (mut sweeps, mut narrowed) = (self.sweeps, *gap);
        for (sweep, wobble) in sweeps.iter_mut().zip(self.wobbles) {
            if wobble <= gap.clearance / 8.0 {
                sweep.rotation = DVec3::ZERO;
                narrowed.clearance -= wobble;
            }
        }
        Slab::new(&narrowed, b, sweeps.each_ref(), time)
    }
}

/// How far any amount of the sweep's turn can move the outline of a round piece: twice as far as
/// it is from being centred on the turn's axis. Infinite for other pieces.
fn wobble(piece: &Piece<'_>, sweep: &Sweep) -> f64 {
    let (Solid::Bounded(convex), Some(axis)) = (piece.solid, sweep.rotation.try_normalize()) else {
        return f64::INFINITY;
    };
    if !matches!(convex, Convex::Sphere { .. } | Convex::Capsule { .. } | Convex::Cylinder { .. }) {
        return f64::INFINITY;
    }
    let own_axis = piece.pose.rotation * DVec3::Y;
    let tilt = own_axis.distance(axis).min(own_axis.distance(-axis));
    let offset = axis.cross(piece.pose.position - sweep.pivot).length();
    2.0 * (offset + tilt * (convex.bounding_radius() - convex.rounding()))
}

/// Whether two parallel planes cease to be, and so cross at once.
fn tilts(normal: DVec3, [a, b]: &[Sweep; 2]) -> bool {
    a.rotation != b.rotation && [a, b].iter().any(|it| it.rotation.cross(normal) != DVec3::ZERO)
}
