//! The forces of contacts, carried over to colliders that are made anew.

use super::contact::{Contact, MAX_POINTS};
use super::pair::Purpose;
use super::{ColliderId, Owner, Simulation};
use glam::DVec3;

/// The contacts of two colliders, with the forces that their next step starts from.
#[derive(Clone, Debug)]
pub struct ContactForces {
    /// A and B.
    pub owners: [Owner; 2],
    /// Of their bodies, in the world.
    centres: [DVec3; 2],
    contacts: Vec<Contact>,
}

impl Simulation {
    /// What [`seed_contacts`](Self::seed_contacts) takes, for each collider that this one meets.
    pub fn contact_forces(&self, id: ColliderId) -> impl Iterator<Item = ContactForces> {
        let state = &self.state;
        let all = state.pairs.of(id.0).map(|pair| ContactForces {
            owners: pair.colliders.map(|collider| state.colliders[collider].def.owner),
            centres: pair.bodies.map(|body| state.bodies[body].pose.position),
            contacts: (state.links.chain(pair.first_link))
                .map(|link| state.contacts[state.links[link].item])
                .filter(|contact| !contact.is_soft)
                .collect(),
        });
        all.filter(|forces| !forces.contacts.is_empty())
    }

    /// Gives two colliders, A and B, the contacts of two that were where they are, unless they have
    /// a pair or may have none. The next step looks at them again, and keeps only the forces.
    pub fn seed_contacts(&mut self, [a, b]: [ColliderId; 2], forces: ContactForces) {
        let ids = [a.0.min(b.0), a.0.max(b.0)];
        let purpose = self.state.pairing().purpose(ids).filter(|_| !self.state.pairs.contains(ids));
        let Some(purpose @ Purpose::Contact { .. }) = purpose else { return };
        let (mut network, colliders, contacts, _) = self.state.network_and_contacts();
        let centres = [a, b].map(|id| network.bodies[colliders[id.0].body].pose.position);
        let pair = network.add_pair(ids, purpose, colliders);
        for mut contact in forces.contacts {
            contact.arm_a += forces.centres[0] - centres[0];
            contact.arm_b += forces.centres[1] - centres[1];
            if b.0 < a.0 {
                turn_round(&mut contact);
            }
            network.add_contact(pair, &contact, contacts);
        }
        network.disturb_pair(pair);
    }
}

/// Swaps A and B. The first tangent stays, so the second is reversed with the normal.
fn turn_round(contact: &mut Contact) {
    contact.normal = -contact.normal;
    (contact.arm_a, contact.arm_b) = (contact.arm_b, contact.arm_a);
    contact.pieces.reverse();
    // Features are named from A's side, so none is known again, and the points share the load.
    contact.features = [u32::MAX; MAX_POINTS];
    let Contact { points, friction_forces, mean_friction_forces, extras, .. } = contact;
    let levers = points.iter_mut().map(|point| &mut point.levers);
    for pair in levers.chain([friction_forces, mean_friction_forces, &mut extras.rolling_torques]) {
        pair[0] = -pair[0];
    }
}
