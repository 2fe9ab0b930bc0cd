//! Changes that span bodies, pairs and links: waking, sleeping, and contacts coming and going.
//!
//! They keep two invariants. A link is awake exactly when its dynamic bodies are, so an island
//! wakes and sleeps whole. A pair is watched exactly when one of its bodies is awake. At the border
//! between Systems, a link is awake when either body is, and wakes nothing.

use super::body::Bodies;
use super::collider::Colliders;
use super::contact::{Contact, Contacts};
use super::event::Event;
use super::link::{Link, Links, NONE};
use super::pair::{Pair, Pairs, Purpose};
use super::per_system::SystemId;

pub(crate) struct Network<'a> {
    pub bodies: &'a mut Bodies,
    pub pairs: &'a mut Pairs,
    pub links: &'a mut Links,
}

impl Network<'_> {
    /// Wakes a body and its island; for a kinematic body, each island that it touches.
    pub fn wake(&mut self, body: u32) {
        if self.bodies[body].is_static() {
            return;
        }
        self.bodies[body].still_time = 0.0;
        // The end of the awake set serves as the queue of a breadth-first search.
        let system = self.bodies[body].host;
        let mut visited = self.bodies.awake.of(system).ids().len();
        self.bodies.awake.of_mut(system).insert(body);
        while let Some(&body) = self.bodies.awake.of(system).ids().get(visited) {
            visited += 1;
            self.links.note_change_in(system);
            self.bodies[body].still_time = 0.0;
            self.for_each_pair(body, |network, pair| network.pairs.watch(pair));
            self.for_each_link(body, |network, link| {
                for body in network.links[link].dynamic_bodies() {
                    if network.links[link].system == system {
                        network.bodies.awake.of_mut(system).insert(body);
                    }
                    network.links.set_awake(link, true);
                }
            });
        }
    }

    /// Wakes whatever could notice a change to the body, and has its pairs looked at again.
    pub fn disturb(&mut self, body: u32) {
        self.wake(body);
        self.for_each_pair(body, Self::disturb_pair);
        self.for_each_link(body, Self::wake_link);
    }

    /// Has a pair looked at in the next step, waking no more than that takes.
    pub fn disturb_pair(&mut self, pair: u32) {
        let Pair { bodies, first_link, system, .. } = self.pairs[pair];
        if system == SystemId::BORDER {
            // One may be asleep again before the other's System steps.
            for body in bodies {
                if !self.bodies.is_awake(body) {
                    self.wake(body);
                }
            }
        } else if first_link != NONE {
            self.wake_link(first_link);
        } else if !self.has_awake(bodies) {
            let [a, b] = bodies.map(|body| &self.bodies[body]);
            self.wake(if a.is_dynamic() || b.is_static() { bodies[0] } else { bodies[1] });
        }
        self.pairs.watch(pair);
    }

    pub fn wake_link(&mut self, link: u32) {
        for body in self.links[link].dynamic_bodies() {
            self.wake(body);
            self.links.set_awake(link, true);
        }
    }

    /// Puts one body to sleep. The caller does so to the rest of its island.
    pub fn rest(&mut self, body: u32) {
        let system = self.bodies[body].host;
        self.bodies.awake.of_mut(system).remove(body);
        self.links.note_change_in(system);
        self.bodies[body].stop();
        self.bodies.horizons[body as usize].set(self.bodies[body].odometer);
        self.for_each_pair(body, |network, pair| {
            if !network.has_awake(network.pairs[pair].bodies) {
                network.pairs.unwatch(pair);
            }
        });
        if self.bodies[body].is_dynamic() {
            self.for_each_link(body, |network, link| {
                let Link { bodies, system, .. } = network.links[link];
                network
                    .links
                    .set_awake(link, system == SystemId::BORDER && network.has_awake(bodies));
            });
        }
    }

    #[inline]
    fn has_awake(&self, bodies: [u32; 2]) -> bool {
        bodies.iter().any(|&body| body != NONE && self.bodies.is_awake(body))
    }

    /// Adds a pair, unwatched.
    pub fn add_pair(&mut self, ids: [u32; 2], purpose: Purpose, colliders: &Colliders) -> u32 {
        let bodies = ids.map(|id| colliders[id].body);
        self.pairs.insert(ids, bodies, purpose, self.bodies.common_host(bodies))
    }

    /// Moves a pair and its contacts to a System, which looks at it again. It wakes no body.
    pub fn seat_pair(&mut self, pair: u32, system: SystemId) {
        let Pair { bodies, first_link, system: old, .. } = self.pairs[pair];
        if old != system {
            self.pairs.unwatch(pair);
            self.pairs[pair].system = system;
            self.seat_chain(first_link, system);
        }
        if self.has_awake(bodies) {
            self.pairs.watch(pair);
        }
    }

    /// The same for the links of a pair or a joint.
    pub fn seat_chain(&mut self, mut id: u32, system: SystemId) {
        while id != NONE {
            let link = self.links[id];
            if system == SystemId::BORDER {
                self.links.seat(id, system, link.dynamic);
                self.links.set_awake(id, self.has_awake(link.bodies));
            } else {
                self.links.seat(id, system, self.dynamic(link.bodies));
                let is_awake =
                    self.links[id].dynamic_bodies().any(|body| self.bodies.is_awake(body));
                self.links.set_awake(id, is_awake);
            }
            id = link.next;
        }
    }

    #[inline]
    fn dynamic(&self, bodies: [u32; 2]) -> [bool; 2] {
        bodies.map(|body| body != NONE && self.bodies[body].is_dynamic())
    }

    /// `visit` may remove the pair that it is given.
    pub fn for_each_pair(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        for index in 0..self.bodies[body].colliders.len() {
            let mut cursor = self.pairs.cursor(self.bodies[body].colliders[index]);
            while let Some(pair) = cursor.next(self.pairs) {
                visit(self, pair);
            }
        }
    }

    pub fn for_each_link(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        self.for_each_pair(body, |network, pair| {
            let mut link = network.pairs[pair].first_link;
            while link != NONE {
                visit(network, link);
                link = network.links[link].next;
            }
        });
        for index in 0..self.bodies[body].joints.len() {
            visit(self, self.bodies[body].joints[index]);
        }
    }

    /// Adds a link, and wakes its bodies if they sleep.
    pub fn link(&mut self, link: Link) -> u32 {
        self.link_in(link, self.bodies.common_host(link.bodies))
    }

    fn link_in(&mut self, link: Link, system: SystemId) -> u32 {
        let id = self.links.insert(Link { dynamic: self.dynamic(link.bodies), system, ..link });
        for body in self.links[id].dynamic_bodies() {
            if !self.bodies.is_awake(body) {
                self.wake(body);
            }
            self.links.enlist(id);
        }
        id
    }

    /// Adds a contact at the end of a pair's chain.
    pub fn add_contact(&mut self, pair: u32, contact: &Contact, contacts: &mut Contacts) {
        self.link_contact(pair, contacts.insert(*contact), contacts);
    }

    /// The same for one that is stored already.
    pub fn link_contact(&mut self, pair: u32, item: u32, contacts: &Contacts) {
        let (bodies, class) = (self.pairs[pair].bodies, contacts[item].class());
        let link = Link { bodies, item, next: NONE, class, ..Link::default() };
        let link = self.link_in(link, self.pairs[pair].system);
        match self.links.chain(self.pairs[pair].first_link).last() {
            Some(last) => self.links.set_next(last, link),
            None => self.pairs[pair].first_link = link,
        }
    }

    /// Removes a pair's contacts but for the first `kept`.
    pub fn truncate_contacts(&mut self, pair: u32, kept: usize, contacts: &mut Contacts) {
        let mut doomed = self.pairs[pair].first_link;
        match self.links.chain(doomed).take(kept).last() {
            Some(last) => {
                doomed = self.links[last].next;
                self.links.set_next(last, NONE);
            }
            None => self.pairs[pair].first_link = NONE,
        }
        while doomed != NONE {
            let link = self.links.remove(doomed);
            contacts.remove(link.item);
            doomed = link.next;
        }
    }

    /// Removes a pair, and returns the event that closes its last one, if that is open.
    pub fn remove_pair(
        &mut self,
        pair: u32,
        colliders: &Colliders,
        contacts: &mut Contacts,
    ) -> Option<Event> {
        self.truncate_contacts(pair, 0, contacts);
        let pair = self.pairs.remove(pair);
        pair.is_announced.then(|| Event::toggling(&pair, colliders))
    }
}
