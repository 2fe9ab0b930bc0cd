//! What iteration may start from, when it takes bodies over from the direct Solver.
//!
//! A wedged limb can bear a thousand times the weight of its island, in forces that cancel. The
//! direct Solver keeps them in balance. A sweep doesn't, and what is left over would throw the limb.

use super::plan::Plan;
use super::{Env, Joints};
use crate::sim::body::Bodies;
use crate::sim::contact::Contacts;
use crate::sim::link::Class;
use crate::solver::PUSH_SPEED;

/// Drops the forces of each link that would move one of its bodies faster than an overlap is undone.
pub(super) fn hand_over(
    env: &Env<'_>,
    plan: &Plan,
    bodies: &Bodies,
    contacts: &mut Contacts,
    joints: &mut Joints,
) {
    for (link, cuts) in plan.handed_over() {
        let settings = env.settings;
        let acceleration = PUSH_SPEED * settings.length_scale * cuts as f64 / settings.substep();
        let (mut force, mut torque) = (f64::INFINITY, f64::INFINITY);
        for body in link.dynamic_bodies().map(|body| &bodies[body].properties) {
            force = force.min(acceleration * body.mass);
            torque = torque.min(acceleration * (body.mass * body.moments.max_element()).sqrt());
        }
        if let Class::Contact(_) = link.class {
            let contact = &mut contacts[link.item];
            if contact.points().iter().map(|point| point.force).sum::<f64>() > force {
                contact.forget_forces();
            }
        } else {
            // A row may push or turn, so the last substep's are held to the greater bound.
            let joint = &mut joints[link.item];
            let mut rows =
                joint.lock_forces.iter().chain(joint.memory.iter().flat_map(|it| &it.efforts));
            let is_overloaded = joint.load.0.length() > force || joint.load.1.length() > torque;
            if is_overloaded || rows.any(|it| it.abs() > force.max(torque)) {
                joint.forget_forces();
            }
        }
    }
}
