//! Keeping resting contacts at their depth when their System changes.
//!
//! The iterative Solver's contacts are springs whose stiffness follows the substep, so a stack would
//! rise in a finer System and sink in a coarser one. Each contact takes up the difference.

use super::body::Body;
use super::contact::Contact;
use super::settings::STILL_SPEED;
use super::{BodyId, Simulation, Solver, SystemId};
use crate::solver::CONTACT_PHASE;
use glam::DVec3;

/// The most that a contact takes up, in metres.
const MOST_ALLOWANCE: f64 = 0.004;

/// The acceleration that a contact's load would give its points, as a mean weighted by that load.
fn strain(contact: &Contact, bodies: [&Body; 2]) -> f64 {
    let (mut sum, mut load) = (0.0, 0.0);
    for point in contact.points() {
        for (body, arm) in bodies.into_iter().zip([contact.arm_a, contact.arm_b]) {
            let arm = arm + contact.offset(point);
            let response = body.response(contact.normal, arm.cross(contact.normal));
            sum += point.force * point.force * response.at(arm).dot(contact.normal);
        }
        load += point.force;
    }
    if load > 0.0 { sum / load } else { 0.0 }
}

impl Simulation {
    /// For the bodies of a group that is about to change host.
    pub(super) fn keep_depths(&mut self, group: &s2utils::IdSet, [old, new]: [SystemId; 2]) {
        let [old, new] = [old, new].map(|system| *self.system_settings(system));
        let was_direct = self.was_solved_directly(BodyId(group.ids()[0]));
        let is_direct = new.contact_solver == Solver::Direct
            || (new.contact_solver == Solver::Auto
                && old.contact_solver == Solver::Auto
                && was_direct);
        let give = |substep: f64, is_direct| {
            if is_direct { 0.0 } else { (substep / CONTACT_PHASE).powi(2) }
        };
        let change = give(old.substep(), was_direct) - give(new.substep(), is_direct);
        let most = MOST_ALLOWANCE * new.length_scale;
        let (mut network, _, contacts, _) = self.state.network_and_contacts();
        for &id in group.ids() {
            network.for_each_pair(id, |network, pair| {
                let pair = &network.pairs[pair];
                let is_outside =
                    |&body: &u32| network.bodies[body].is_dynamic() && !group.contains(body);
                if pair.bodies.iter().any(is_outside)
                    || pair.bodies.iter().find(|&&body| group.contains(body)) != Some(&id)
                {
                    return;
                }
                let bodies = pair.bodies.map(|body| &network.bodies[body]);
                for link in network.links.chain(pair.first_link) {
                    let contact = &mut contacts[network.links[link].item];
                    let velocity =
                        contact.relative_velocity(bodies.map(|it| it.twist), DVec3::ZERO);
                    if velocity.dot(contact.normal).abs() < STILL_SPEED * new.length_scale {
                        let allowance =
                            f64::from(contact.allowance) + change * strain(contact, bodies);
                        contact.set_allowance(allowance.clamp(-most, most) as f32);
                    }
                }
            });
        }
    }

    /// Makes the contacts of proxies, with each other and with what is fixed, as soft as they are in
    /// their lender. A stiffer borrower would undo their give in every step, and so pump them along.
    pub(super) fn lend_softness(&mut self, group: &[u32], [lender, borrower]: [SystemId; 2]) {
        let [old, new] = [lender, borrower].map(|it| self.system_settings(it).substep());
        let yielding = (1.0 - (new / old).powi(2)).max(0.0);
        let (mut network, _, contacts, _) = self.state.network_and_contacts();
        for &id in group {
            network.for_each_pair(id, |network, pair| {
                let pair = &network.pairs[pair];
                let is_lent = |&body: &u32| {
                    network.bodies[body].is_static() || self.loans.lender(body) == Some(lender)
                };
                for link in
                    network.links.chain(pair.first_link).filter(|_| pair.bodies.iter().all(is_lent))
                {
                    contacts[network.links[link].item].extras.yielding = yielding;
                }
            });
        }
    }

    /// Undoes that, for a body that is no longer a proxy.
    pub(super) fn return_softness(&mut self, body: u32) {
        let (mut network, _, contacts, _) = self.state.network_and_contacts();
        network.for_each_pair(body, |network, pair| {
            for link in network.links.chain(network.pairs[pair].first_link) {
                contacts[network.links[link].item].extras.yielding = 0.0;
            }
        });
    }

    /// In the last step in which it was awake.
    pub fn was_solved_directly(&self, BodyId(id): BodyId) -> bool {
        self.state.plan.of(self.state.bodies[id].host).was_direct(id)
    }
}
