//! The last line of continuous detection.
//!
//! Contacts are looked for along each body's foreseen path. One that is struck or deflected in
//! mid-step leaves that path, and may cross a wall that it has no contact with. It is put back
//! before the wall with its velocity, and meets it in the next step. A wall here is whatever stood
//! still through the step: static, kinematic or asleep.

use super::bounds::{Moves, refit};
use super::pairing::Pairing;
use super::shards::Shards;
use super::whole_tree::shift_with;
use super::{Env, Joints};
use crate::sim::BodyId;
use crate::sim::body::Bodies;
use crate::sim::collider::Colliders;
use crate::sim::event::Movers;
use crate::sim::link::Links;
use crate::sim::pair::{Pairs, Purpose};
use cold::query::cast_ray;
use cold::{BroadPhase, Geometry, GeometryView};
use glam::{DMat3, DQuat, DVec3};
use s2math::Pose;

#[allow(clippy::too_many_arguments, reason = "a block's arguments are its declaration")]
pub(super) fn stop_tunnelling(
    env: &Env<'_>,
    shards: &Shards<Moves>,
    colliders: &Colliders,
    joints: &Joints,
    links: &Links,
    bodies: &mut Bodies,
    broad_phase: &mut BroadPhase,
    pairs: &mut Pairs,
    movers: &mut Movers,
) {
    movers.strays.clear();
    for &id in shards.iter().flat_map(|moves| &moves.strays) {
        let pairing = Pairing { bodies, colliders, joints, links };
        let overshoots =
            bodies[id].colliders.iter().map(|&it| overshoot(it, &pairing, broad_phase));
        let overshoot = overshoots.fold(0.0, f64::max);
        if overshoot == 0.0 {
            continue;
        }
        let wanted = bodies[id].shift.normalize() * overshoot;
        let (tree, back) = shift_with(id, wanted, &pairing);
        if back != wanted && tree.len() != 1 {
            movers.strays.push((BodyId(id), wanted));
            continue;
        }
        for id in tree {
            let body = &mut bodies[id];
            body.pose.position -= back;
            // Another link may be a stray too, and must not go back for the same wall again.
            body.shift -= back;
            for &collider in &body.colliders {
                let mut cursor = pairs.cursor(collider);
                while let Some(pair) = cursor.next(pairs) {
                    pairs.watch(pair);
                }
            }
            refit(id, bodies, colliders, broad_phase, env.settings);
        }
    }
}

/// How far back along its last shift a collider must go, if its middle has crossed a still solid.
fn overshoot(id: u32, pairing: &Pairing<'_>, broad_phase: &BroadPhase) -> f64 {
    let collider = &pairing.colliders[id];
    let body = &pairing.bodies[collider.body];
    let (direction, length) = body.shift.normalize_and_length();
    let of_convex = |pose: Pose, geometry: &Geometry| {
        let middle = geometry.mass_properties(1.0).center;
        let origin = pose.transform_point(middle) - body.shift;
        let free = free_path(id, (origin, direction), length, pairing, broad_phase);
        if free >= length {
            return 0.0;
        }
        // How far it reaches ahead of its middle.
        let (across, up) = direction.any_orthonormal_pair();
        let turn =
            DQuat::from_mat3(&DMat3::from_cols(across, up, direction)).conjugate() * pose.rotation;
        let nose = geometry.aabb(&Pose::new(turn * -middle, turn)).max.z;
        (length - free + nose).min(length)
    };
    // The middle of a ring or a cup may rightly pass what its rim would not.
    let pose = collider.pose(body);
    match collider.def.geometry.view() {
        GeometryView::Mesh { .. } => 0.0,
        GeometryView::Compound { children } => {
            children.iter().map(|(at, child)| of_convex(pose * *at, child)).fold(0.0, f64::max)
        }
        _ => of_convex(pose, &collider.def.geometry),
    }
}

/// How far, up to `length`, a ray goes before it meets a still solid that the collider would.
fn free_path(
    id: u32,
    (origin, direction): (DVec3, DVec3),
    length: f64,
    pairing: &Pairing<'_>,
    broad_phase: &BroadPhase,
) -> f64 {
    let mut free = length;
    broad_phase.cast(origin, direction, DVec3::ZERO, length, |other, _| {
        let wall = &pairing.colliders[other];
        let body = &pairing.bodies[wall.body];
        let is_still =
            !pairing.bodies.is_awake(wall.body) || (!body.is_dynamic() && body.still_time > 0.0);
        let purpose = || pairing.purpose([id, other]);
        if is_still && matches!(purpose(), Some(Purpose::Contact { hooks: false, .. })) {
            let hit = cast_ray(&wall.def.geometry, &wall.pose(body), origin, direction, free);
            // One that starts inside is on its way out.
            free = hit.map(|hit| hit.distance).filter(|&distance| distance > 0.0).unwrap_or(free);
        }
        free
    });
    free
}
