//! Taking bodies out of the step: those at rest, and those that have diverged.

use super::plan::Plan;
use super::{Env, Joints};
use crate::sim::body::Bodies;
use crate::sim::contact::Contacts;
use crate::sim::event::Movers;
use crate::sim::link::Links;
use crate::sim::network::Network;
use crate::sim::pair::Pairs;
use crate::sim::settings::TIME_TO_SLEEP;

/// Drops the forces that a diverged body would start the next step from.
pub(super) fn set_aside_faults(
    _: &Env<'_>,
    movers: &Movers,
    bodies: &mut Bodies,
    pairs: &mut Pairs,
    links: &mut Links,
    contacts: &mut Contacts,
    joints: &mut Joints,
) {
    let mut network = Network { bodies, pairs, links };
    for body in movers.faults.iter().map(|body| body.0) {
        network.bodies[body].diverged = false;
        network.for_each_pair(body, |network, pair| {
            network.truncate_contacts(pair, 0, contacts);
            network.pairs.watch(pair);
        });
        for &link in &network.bodies[body].joints {
            joints[network.links[link].item].forget_forces();
        }
    }
}

pub(super) fn sleep(
    env: &Env<'_>,
    plan: &Plan,
    joints: &Joints,
    bodies: &mut Bodies,
    pairs: &mut Pairs,
    links: &mut Links,
    restless: &mut Vec<bool>,
) {
    let mut network = Network { bodies, pairs, links };
    for &body in plan.kinematic_bodies() {
        if network.bodies[body].still_time > 0.0 {
            network.rest(body);
        }
    }
    if !env.settings.sleeping {
        return;
    }
    restless.clear();
    restless.extend(plan.islands().iter().map(|island| island.is_driven));
    let members =
        || plan.dynamic_bodies().iter().filter_map(|&id| Some((id, plan.island(id)? as usize)));
    for (id, island) in members() {
        restless[island] = restless[island] || network.bodies[id].still_time < TIME_TO_SLEEP;
    }
    if !restless.contains(&false) {
        return;
    }
    for (id, island) in members() {
        let is_running =
            |&link: &u32| joints[network.links[link].item].is_running(network.bodies, env.settings);
        restless[island] = restless[island] || network.bodies[id].joints.iter().any(is_running);
    }
    members().filter(|&(_, island)| !restless[island]).for_each(|(id, _)| network.rest(id));
}
