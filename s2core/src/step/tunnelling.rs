//! The last line of continuous detection.
//!
//! Contacts are looked for along each body's foreseen path. One that is struck or deflected in
//! mid-step leaves that path, and may cross a wall that it has no contact with. It is put back
//! before the wall with its velocity, and meets it in the next step.

use super::bounds::{Moves, refit};
use super::pairing::Pairing;
use super::shards::Shards;
use super::{Env, Joints};
use crate::sim::body::Bodies;
use crate::sim::collider::Colliders;
use crate::sim::link::Links;
use crate::sim::pair::{Pairs, Purpose};
use cold::{BroadPhase, GeometryView};
use glam::DVec3;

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
) {
    for &id in shards.iter().flat_map(|moves| &moves.strays) {
        let pairing = Pairing { bodies, colliders, joints, links };
        let overshoots =
            bodies[id].colliders.iter().map(|&it| overshoot(it, &pairing, broad_phase));
        let overshoot = overshoots.fold(0.0, f64::max);
        if overshoot > 0.0 {
            let body = &mut bodies[id];
            body.pose.position -= body.shift.normalize() * overshoot;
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

/// How far back along its last shift a collider must go for its middle to be clear of static solids.
fn overshoot(id: u32, pairing: &Pairing<'_>, broad_phase: &BroadPhase) -> f64 {
    let collider = &pairing.colliders[id];
    let (body, geometry) = (&pairing.bodies[collider.body], &collider.def.geometry);
    // The middle of a ring or a cup may rightly pass what its rim would not.
    if matches!(geometry.view(), GeometryView::Mesh { .. } | GeometryView::Compound { .. }) {
        return 0.0;
    }
    let (direction, length) = body.shift.normalize_and_length();
    let middle = collider.pose(body).transform_point(geometry.mass_properties(1.0).center);
    let (origin, mut free) = (middle - body.shift, length);
    broad_phase.cast(origin, direction, DVec3::ZERO, length, |other, _| {
        let (wall, purpose) = (&pairing.colliders[other], pairing.purpose([id, other]));
        let wall_body = &pairing.bodies[wall.body];
        if wall_body.is_static() && matches!(purpose, Some(Purpose::Contact { hooks: false, .. })) {
            let hit = cold::query::cast_ray(
                &wall.def.geometry,
                &wall.pose(wall_body),
                origin,
                direction,
                free,
            );
            // One that starts inside is on its way out.
            free = hit.map(|hit| hit.distance).filter(|&distance| distance > 0.0).unwrap_or(free);
        }
        free
    });
    if free < length { (length - free + collider.thickness).min(length) } else { 0.0 }
}
