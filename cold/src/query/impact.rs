//! The time of impact of two geometries that move and turn, by conservative advancement.

use super::cast::skin;
use super::gap::Gap;
use super::pieces::{Piece, Search, Solid, search};
use super::slab::Slab;
use super::{NearestPoints, STOP, nearest_points};
use crate::{Aabb, Geometry, Sweep};
use glam::DVec3;

/// An approach takes about ten. A round shape that spins with a millionth of its size to spare
/// takes about a thousand for each radian.
const MAX_STEPS: usize = 1 << 15;

/// The fraction of the sweeps, up to `max`, at which two geometries are about to touch, and their
/// nearest points then. It is never later than the true one. The sweeps must be valid.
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
            let Some(time) = advance([of_a, of_b], [sweep_a, sweep_b], max) else { return max };
            first = Some(time);
            if time == 0.0 { STOP } else { time }
        })
    });
    // Of pieces that are met at about one time, only the nearest has the whole surface's normal.
    let time = first?;
    let nearest = nearest_points(a, &sweep_a.pose_at(time), b, &sweep_b.pose_at(time), f64::MAX)?;
    Some((
        time,
        NearestPoints { on_a: origin + nearest.on_a, on_b: origin + nearest.on_b, ..nearest },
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

/// The time at which two pieces are within a skin or two of each other, if they may go on to touch.
fn advance(mut pieces: [&Piece<'_>; 2], mut sweeps: [&Sweep; 2], max: f64) -> Option<f64> {
    let size = |piece: &Piece<'_>| match piece.solid {
        Solid::Bounded(convex) => convex.bounding_radius(),
        Solid::HalfSpace { .. } => f64::INFINITY,
    };
    // A slab that turns with the larger piece stays open longer.
    if size(pieces[0]) < size(pieces[1]) {
        pieces.reverse();
        sweeps.reverse();
    }
    let (mut time, mut skin) = (0.0, skin(pieces[0], pieces[1]));
    for _ in 0..MAX_STEPS {
        let [a, b] = [0, 1].map(|side| {
            let sweep = Sweep { pose: pieces[side].pose, ..*sweeps[side] };
            Piece { pose: sweep.pose_at(time), ..*pieces[side] }
        });
        let gap = Gap::between(&a, &b, f64::INFINITY);
        if time == 0.0 {
            // What an earlier impact left this close must be free to move away.
            skin = skin.min(0.25 * gap.clearance);
        }
        if gap.clearance <= 2.0 * skin || size(&b).is_infinite() && tilts(gap.normal, sweeps) {
            break;
        }
        let step = Slab::new(&gap, &b, sweeps, time).safe_step(skin, 1.0 - time)?;
        let has_stalled = time + step == time;
        time += step;
        if time > max {
            return None;
        } else if has_stalled {
            break;
        }
    }
    // If the steps ran out, an impact that is too early is safer than none.
    Some(time)
}

/// Whether two parallel planes cease to be, and so cross at once.
fn tilts(normal: DVec3, [a, b]: [&Sweep; 2]) -> bool {
    a.rotation != b.rotation && [a, b].iter().any(|it| it.rotation.cross(normal) != DVec3::ZERO)
}
