//! Adding, changing and removing colliders.

use super::collider::Collider;
use super::link::NONE;
use super::pair::Pair;
use super::{BodyId, ColliderDef, ColliderId, Simulation};
use crate::step::pairing::Pairing;
use s2utils::growth;

impl Simulation {
    /// Puts a collider on a body.
    pub fn add_collider(&mut self, BodyId(body): BodyId, def: ColliderDef) -> ColliderId {
        let id = self.state.colliders.insert(Collider::new(def, body));
        self.state.bodies[body].colliders.push(id);
        growth::extend_to(&mut self.state.bodies.of_colliders, id as usize + 1, NONE);
        self.state.bodies.of_colliders[id as usize] = body;
        self.admit_flesh(id);
        self.state.network().wake(body);
        self.announce(id);
        ColliderId(id)
    }

    /// Removes a collider.
    pub fn remove_collider(&mut self, ColliderId(id): ColliderId) {
        self.drop_pairs(id, |_, _| true);
        self.state.broad_phase.remove(id);
        let body = self.state.colliders.remove(id).body;
        remove_one(&mut self.state.bodies[body].colliders, id);
    }

    /// Changes a collider. Contacts and overlaps that it may still have go on, with no event.
    pub fn set_collider(&mut self, ColliderId(id): ColliderId, def: ColliderDef) {
        let body = self.state.colliders[id].body;
        self.state.colliders[id] = Collider::new(def, body);
        self.pair_collider_again(id);
    }

    /// Drops the pairs that a body may no longer have, and looks for those that it now may.
    pub(super) fn pair_again(&mut self, body: u32) {
        for index in 0..self.state.bodies[body].colliders.len() {
            self.pair_collider_again(self.state.bodies[body].colliders[index]);
        }
    }

    fn pair_collider_again(&mut self, id: u32) {
        self.drop_pairs(id, |pairing, pair| pairing.purpose(pair.colliders) != Some(pair.purpose));
        self.state.broad_phase.remove(id);
        self.announce(id);
    }

    /// Disturbs all of a collider's pairs, and removes some.
    fn drop_pairs(&mut self, id: u32, is_doomed: impl Fn(&Pairing<'_>, &Pair) -> bool) {
        let mut cursor = self.state.pairs.cursor(id);
        while let Some(pair) = cursor.next(&self.state.pairs) {
            if !is_doomed(&self.state.pairing(), &self.state.pairs[pair]) {
                self.state.network().disturb_pair(pair);
                continue;
            }
            let (mut network, colliders, contacts, events) = self.state.network_and_contacts();
            if network.pairs[pair].first_link != NONE {
                network.disturb_pair(pair);
            }
            events.pending.extend(network.remove_pair(pair, colliders, contacts));
        }
    }

    /// Enters a collider in the broad phase, which then reports all its overlaps as new.
    fn announce(&mut self, id: u32) {
        let collider = &self.state.colliders[id];
        let body = &mut self.state.bodies[collider.body];
        let settings = &self.systems.of(body.host).settings;
        collider.extend(&mut body.turn_radius, &mut body.thickness);
        let horizon = body.foresee(settings);
        body.bounded_until = f64::NEG_INFINITY;
        let bounds = collider.loose_bounds(body, settings);
        // The broad phase looks for no pairs among the boxes that it is told are static.
        self.state.broad_phase.insert(id, bounds, body.is_static() || collider.meets_nothing());
        self.state.bodies.horizons[collider.body as usize].set(horizon);
    }
}

/// Searches from the end, where the ids of a body that is being emptied are.
pub(super) fn remove_one(ids: &mut smallvec::SmallVec<[u32; 4]>, id: u32) {
    if let Some(place) = ids.iter().rposition(|&other| other == id) {
        ids.swap_remove(place);
    }
}
