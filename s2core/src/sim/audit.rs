//! What bodies, colliders, pairs and links promise each other between steps.

use super::body::{Body, Kind};
use super::link::NONE;
use super::{Simulation, SystemId};
use crate::audit::Audit;
use std::collections::BTreeSet;

impl Simulation {
    /// Returns how many bodies, colliders and joints there are, but for anchors and their tethers.
    pub(crate) fn audit(&self, audit: &mut Audit) -> [usize; 3] {
        let state = &self.state;
        state.bodies.slab.iter().for_each(|(id, body)| self.audit_body(audit, id, body));
        for (id, collider) in state.colliders.iter() {
            let is_listed = state.bodies.slab.contains(collider.body)
                && state.bodies[collider.body].colliders.contains(&id);
            audit.that("a collider's body lists it", is_listed);
            audit.that("a collider has a box", state.broad_phase.bounds(id).is_some());
        }
        for &system in &self.order {
            let is_hosted = |&id| state.bodies.slab.contains(id) && state.bodies.host(id) == system;
            let awake = state.bodies.awake.of(system).ids();
            audit.that("a System's awake bodies are in it", awake.iter().all(is_hosted));
        }
        let away = self.visitors.ids.ids().iter().chain(self.loans.ids.ids());
        let mut noted = away.chain(state.softs.keys());
        audit.that("only live bodies are noted", noted.all(|&id| state.bodies.slab.contains(id)));

        let mut links = self.audit_pairs(audit);
        audit.that("each contact has one link", links.len() == state.contacts.iter().count());
        for (id, joint) in state.joints.iter() {
            for link in state.links.chain(joint.link) {
                let lists = |body| body == NONE || state.bodies[body].joints.contains(&link);
                audit.that("a joint's links name it", state.links[link].item == id);
                audit.that(
                    "a joint's bodies list it",
                    state.links[link].bodies.into_iter().all(lists),
                );
                links.push(link);
            }
        }
        self.audit_links(audit, &links);

        let anchors: usize = state.softs.values().map(|soft| soft.anchors.len()).sum();
        let [bodies, joints] = [state.bodies.slab.iter().count(), state.joints.iter().count()];
        [bodies.wrapping_sub(anchors), state.colliders.iter().count(), joints.wrapping_sub(anchors)]
    }

    fn audit_body(&self, audit: &mut Audit, id: u32, body: &Body) {
        let state = &self.state;
        audit.that("a pose is finite", body.pose.is_finite());
        audit.that("a rotation has unit length", (body.pose.rotation.length() - 1.0).abs() < 1e-6);
        audit.that("a velocity is within bounds", body.twist.is_sane());
        audit.that("an odometer is finite", body.odometer.is_finite());
        let systems = [body.host, body.properties.home];
        audit.that("a body's Systems exist", systems.iter().all(|it| self.order.contains(it)));
        audit.that("a fixed body is never awake", !(body.is_static() && state.bodies.is_awake(id)));
        let is_own = |&it| state.colliders.contains(it) && state.colliders[it].body == id;
        audit.that("a body's colliders are its own", body.colliders.iter().all(is_own));
        let is_known = match body.kind {
            Kind::Rigid => !state.softs.contains_key(&id),
            Kind::Frame => state.softs.contains_key(&id),
            Kind::Anchor(frame) => self.anchors(frame).any(|anchor| anchor == id),
        };
        audit.that("frames and anchors are known as such", is_known);
        let whole = state.bodies.whole(id);
        audit.that("an anchor is in its frame's System", state.bodies[whole].host == body.host);
    }

    /// Returns the links of all contacts.
    fn audit_pairs(&self, audit: &mut Audit) -> Vec<u32> {
        let (state, mut links) = (&self.state, Vec::new());
        for (id, pair) in state.pairs.slab.iter() {
            let is_live = pair.colliders.iter().all(|&it| state.colliders.contains(it));
            if !audit.that("a pair's colliders are live", is_live) {
                continue;
            }
            let bodies = pair.colliders.map(|it| state.colliders[it].body);
            audit.that("a pair has its colliders' bodies", pair.bodies == bodies);
            audit.that("a pair can be found", state.pairs.find(pair.colliders) == Some(id));
            let purpose = state.pairing().purpose(pair.colliders);
            audit.that("a pair has the purpose of a new one", purpose == Some(pair.purpose));
            let system = state.bodies.common_host(bodies);
            audit.that("a pair is in its bodies' System", pair.system == system);
            let is_watched = state.pairs.watched.of(pair.system).pairs.contains(id);
            let has_awake = bodies.iter().any(|&body| state.bodies.is_awake(body));
            audit.that("a pair with a body that is awake is watched", is_watched || !has_awake);
            audit.that("no other pair is watched", has_awake || !is_watched);
            for link in state.links.chain(pair.first_link) {
                let it = &state.links[link];
                let is_alike = it.bodies == bodies && it.system == pair.system;
                audit.that("a contact's link is as its pair", is_alike);
                audit.that("a link's contact is live", state.contacts.contains(it.item));
                links.push(link);
            }
        }
        links
    }

    fn audit_links(&self, audit: &mut Audit, links: &[u32]) {
        let state = &self.state;
        let awake: BTreeSet<_> =
            self.order.iter().flat_map(|&it| state.links.awake_in(it)).copied().collect();
        let (mut colours, mut awake_count) = (BTreeSet::new(), 0);
        for &id in links.iter().filter(|&&id| state.links[id].system != SystemId::BORDER) {
            let (link, is_awake) = (&state.links[id], awake.contains(&id));
            let dynamic = link.bodies.map(|body| body != NONE && state.bodies[body].is_dynamic());
            audit.that("a link knows which bodies are dynamic", link.dynamic == dynamic);
            for body in link.dynamic_bodies() {
                audit.that("an island wakes whole", state.bodies.is_awake(body) == is_awake);
                audit.that(
                    "a link is in its bodies' System",
                    state.bodies.host(body) == link.system,
                );
                let is_alone = colours.insert((body, link.colour));
                let is_exempt = link.colour == super::link::OVERFLOW;
                audit.that("links of one colour share no dynamic body", is_alone || is_exempt);
            }
            awake_count += usize::from(is_awake);
        }
        audit.that("only live links are awake", awake_count == awake.len());
    }
}
