//! Foreseeing the next step's motion, and keeping the broad phase's boxes round it.

use super::Env;
use super::shards::Shards;
use crate::sim::body::{Bodies, Body};
use crate::sim::collider::Colliders;
use crate::sim::event::Movers;
use crate::sim::{BodyId, Motion, Settings, Twist};
use cold::{Aabb, BroadPhase};
use s2utils::Key;

#[derive(Debug, Default)]
pub(super) struct Moves {
    boxes: Vec<(u32, Aabb)>,
    /// Bodies that went far from the path on which their contacts were looked for.
    pub strays: Vec<u32>,
    faults: Vec<BodyId>,
    /// All that are awake, each with its Object.
    moved: Vec<(BodyId, Key)>,
}

pub(super) fn tune_tree(_: &Env<'_>, broad_phase: &mut BroadPhase) {
    broad_phase.optimize();
}

pub(super) fn foresee(
    env: &Env<'_>,
    broad_phase: &BroadPhase,
    colliders: &Colliders,
    Bodies { slab, awake, horizons, .. }: &mut Bodies,
    shards: &mut Shards<Moves>,
) {
    let shards = shards.split(awake.ids().len(), 256, env.pool);
    for Moves { boxes, strays, faults, moved } in shards.iter_mut() {
        boxes.clear();
        strays.clear();
        faults.clear();
        moved.clear();
    }
    let share = env.settings.time_step / env.settings.foresight();
    env.pool.for_each_member(awake, (slab, Body::BYTES_TO_FORESEE), shards, |id, body, moves| {
        moves.moved.push((BodyId(id), body.properties.owner));
        if body.diverged {
            body.stop();
            moves.faults.push(BodyId(id));
        } else if body.properties.motion == Motion::Kinematic {
            advance_kinematic(body, env.settings.time_step);
        } else if has_strayed(body, share) {
            moves.strays.push(id);
        }
        let horizon = body.foresee(env.settings);
        horizons[id as usize].set(horizon);
        if horizon >= body.bounded_until {
            check_boxes(body, colliders, env.settings, |id, body| {
                let outgrown = colliders[id].outgrown_bounds(id, body, broad_phase, env.settings);
                moves.boxes.extend(outgrown.map(|bounds| (id, bounds)));
            });
        }
    });
}

/// In f64 whatever the precision, so that it arrives where it was sent.
fn advance_kinematic(body: &mut Body, time_step: f64) {
    body.pose = body.twist.advance(body.pose, time_step);
    if body.twist != Twist::ZERO {
        // Rounded up: once a half-space has turned, the reading is so large that a step is lost in it.
        body.odometer = (body.odometer + body.travel(&body.twist) * time_step).next_up();
    }
    // It stays awake through one still step, in case a new target comes.
    body.still_time = if body.twist == Twist::ZERO { body.still_time + time_step } else { 0.0 };
    body.acceleration = Twist::ZERO;
    if std::mem::take(&mut body.has_target) {
        body.acceleration =
            Twist::ZERO.add_scaled(std::mem::take(&mut body.twist), -time_step.recip());
    }
}

/// `share` is the part of its foreseen path that a step covers.
#[inline]
fn has_strayed(body: &Body, share: f64) -> bool {
    let foreseen = body.foreseen.linear * share;
    let least = body.shift.length_squared().min(body.shift.distance_squared(foreseen));
    body.properties.continuous && least > body.thickness * body.thickness
}

/// Calls `check` on each collider, and notes how long their boxes then last.
#[inline]
fn check_boxes(
    body: &mut Body,
    colliders: &Colliders,
    settings: &Settings,
    mut check: impl FnMut(u32, &Body),
) {
    let (mut leeway, mut turn_radius, mut thickness) = (f64::INFINITY, 0.0, f64::INFINITY);
    for &id in &body.colliders {
        check(id, body);
        leeway = leeway.min(colliders[id].leeway(settings));
        colliders[id].extend(&mut turn_radius, &mut thickness);
    }
    (body.turn_radius, body.thickness) = (turn_radius, thickness);
    body.bounded_until = body.odometer + leeway;
}

pub(super) fn move_boxes(
    _: &Env<'_>,
    shards: &Shards<Moves>,
    broad_phase: &mut BroadPhase,
    movers: &mut Movers,
) {
    for &(id, bounds) in shards.iter().flat_map(|moves| &moves.boxes) {
        broad_phase.set_bounds(id, bounds);
    }
    movers.moved.clear();
    shards.iter().for_each(|moves| movers.moved.extend_from_slice(&moves.moved));
    movers.faults.clear();
    movers.faults.extend(shards.iter().flat_map(|moves| &moves.faults));
}

/// Does for one body what `foresee` and `move_boxes` do for all.
pub(crate) fn refit(
    id: u32,
    bodies: &mut Bodies,
    colliders: &Colliders,
    broad_phase: &mut BroadPhase,
    settings: &Settings,
) {
    let body = &mut bodies.slab[id];
    bodies.horizons[id as usize].set(body.foresee(settings));
    check_boxes(body, colliders, settings, |id, body| {
        if let Some(bounds) = colliders[id].outgrown_bounds(id, body, broad_phase, settings) {
            broad_phase.set_bounds(id, bounds);
        }
    });
}
