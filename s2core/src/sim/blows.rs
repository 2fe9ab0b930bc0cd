//! The mean forces of contacts over a step in which they are found afresh in each [slice](super::slices).

use super::SystemId;
use super::contact::Contact;
use super::link::{Class, NONE};
use super::network::Network;
use super::pair::{Pair, Purpose};
use crate::step::State;

/// A contact as it was when it last pushed, with the mean forces of the whole step.
#[derive(Clone, Debug)]
struct Blow {
    pair: u32,
    colliders: [u32; 2],
    purpose: Purpose,
    contact: Contact,
    /// The one before it that had a pair of the same id.
    earlier: u32,
}

/// The contacts that have pushed in any slice.
#[derive(Clone, Debug, Default)]
pub(super) struct Blows {
    all: Vec<Blow>,
    /// By pair id.
    latest: Vec<u32>,
}

impl Blows {
    pub fn gather(&mut self, State { pairs, links, contacts, .. }: &State, share: f64) {
        self.latest.resize(pairs.slab.id_limit().max(self.latest.len()), NONE);
        for &pair in pairs.watched.pairs.ids() {
            let Pair { colliders, purpose, first_link, .. } = pairs[pair];
            for link in links.chain(first_link) {
                let live = &contacts[links[link].item];
                if live.points.iter().all(|point| point.mean_force == 0.0) {
                    continue;
                }
                let mut contact = *live;
                contact.clear_mean_forces();
                contact.add_mean_forces(live, share);
                let earlier = self.latest[pair as usize];
                match self.most_alike(earlier, colliders, &contact) {
                    Some(place) => {
                        contact.add_mean_forces(&self.all[place].contact, 1.0);
                        self.all[place].contact = contact;
                    }
                    None => {
                        self.latest[pair as usize] = self.all.len() as u32;
                        self.all.push(Blow { pair, colliders, purpose, contact, earlier });
                    }
                }
            }
        }
    }

    fn most_alike(&self, latest: u32, colliders: [u32; 2], contact: &Contact) -> Option<usize> {
        let place = |it: u32| (it != NONE).then_some(it as usize);
        let chain = std::iter::successors(place(latest), |&it| place(self.all[it].earlier));
        let same = chain.filter(|&it| self.all[it].colliders == colliders);
        let alike = same.filter_map(|it| Some((contact.likeness(&self.all[it].contact)?, it)));
        alike.max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
    }

    /// Gives the forces to the contacts that there are now. One that has come and gone within the
    /// step is put back, to be read until the next step drops it. One that has fallen asleep keeps
    /// those of its last slice.
    pub fn report(&mut self, state: &mut State, system: SystemId) {
        let (mut network, colliders, contacts, _) = state.network_and_contacts();
        for link in network.links.awake().iter().map(|&id| &network.links[id]) {
            if let Class::Contact(_) = link.class {
                contacts[link.item].clear_mean_forces();
            }
        }
        for Blow { pair, colliders: ids, purpose, mut contact, .. } in self.all.drain(..) {
            self.latest[pair as usize] = NONE;
            let bodies = ids.map(|id| colliders[id].body);
            let sleeps =
                |&id: &u32| network.bodies[id].is_dynamic() && !network.bodies.is_awake(id);
            if bodies.iter().any(sleeps) {
                continue;
            }
            let pair = match find_pair(&network, pair, ids) {
                Some(pair) => pair,
                None => network.add_pair(ids, purpose, colliders),
            };
            let live = network.links.chain(network.pairs[pair].first_link);
            let alike = live
                .map(|link| network.links[link].item)
                .filter_map(|item| Some((contacts[item].likeness(&contact)?, item)));
            if let Some((_, heir)) = alike.max_by(|a, b| a.0.total_cmp(&b.0)) {
                contacts[heir].add_mean_forces(&contact, 1.0);
                continue;
            }
            if network.pairs[pair].system == system {
                contact.forget_forces();
                network.add_contact(pair, &contact, contacts);
            }
            network.pairs.watch(pair);
        }
    }
}

/// The pair of two colliders, which most likely still has this id.
fn find_pair(Network { pairs, .. }: &Network<'_>, id: u32, colliders: [u32; 2]) -> Option<u32> {
    if pairs.slab.contains(id) && pairs[id].colliders == colliders {
        return Some(id);
    }
    pairs.find(colliders)
}
