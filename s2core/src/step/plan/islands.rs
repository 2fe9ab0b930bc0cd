//! Listing what is awake, and finding its islands.

use super::{Island, Plan, Seat, island_of, root};
use crate::sim::body::{Bodies, Body, Kind};
use crate::sim::link::{Links, NONE};
use crate::step::choice::{Member, World};
use s2utils::growth;

impl Plan {
    pub(super) fn list_awake(&mut self, bodies: &Bodies, links: &Links) {
        self.seats.resize(bodies.slab.id_limit(), Seat::EMPTY);
        self.parents.resize(bodies.slab.id_limit(), NONE);
        self.members.resize(bodies.slab.id_limit(), Member::default());
        self.islands.clear();
        self.dynamic.clear();
        self.kinematic.clear();
        for (&body, place) in bodies.awake.ids().iter().zip(2 * Bodies::AHEAD..) {
            if let Some(&later) = bodies.awake.ids().get(place) {
                bodies.slab.prefetch(later, Body::BYTES_TO_PLAN);
            }
            self.parents[body as usize] = body;
            self.seats[body as usize] = Seat::EMPTY;
            if bodies[body].is_dynamic() { &mut self.dynamic } else { &mut self.kinematic }
                .push(body);
        }
        self.list_links(links);
    }

    /// Each island's come in the order that they had, which an amendment may have given them.
    pub(super) fn list_links_again(&mut self, links: &Links) {
        if self.has_large_bundle() {
            self.heaps.forget();
            self.first_links.extend(self.dealt_links.iter().map(|it| it.1));
        } else {
            self.list_links(links);
        }
    }

    fn list_links(&mut self, links: &Links) {
        self.heaps.forget();
        self.first_links.clear();
        /// Their ids are in no order.
        const AHEAD: usize = 16;
        let ids = links.awake();
        ids.clone_into(&mut self.listed);
        self.first_links.extend(ids.iter().zip(AHEAD..).map(|(&id, place)| {
            links.prefetch(ids.get(place).copied().unwrap_or(id));
            links[id]
        }));
    }

    /// Says whether the heaps that were kept are still such. If not, all must be listed again.
    pub(super) fn find_islands(&mut self, World { bodies, settings, .. }: World<'_>) -> bool {
        let kept = self.heaps.kept;
        for link in self.first_links[kept.links..].iter().filter(|link| link.dynamic == [true; 2]) {
            let (a, b) =
                (root(&mut self.parents, link.bodies[0]), root(&mut self.parents, link.bodies[1]));
            self.parents[a.max(b) as usize] = a.min(b);
        }
        if !self.extend_heaps() {
            return false;
        }
        for &body in &self.dynamic[kept.bodies..] {
            let root = root(&mut self.parents, body) as usize;
            if self.seats[root].island == NONE {
                self.seats[root].island = self.islands.len() as u32;
                growth::push(&mut self.islands, Island { root: root as u32, ..Island::default() });
            }
            self.seats[body as usize].island = self.seats[root].island;
            let member = &mut self.members[body as usize];
            self.released.extend(member.is_direct.then_some(body));
            *member = Member {
                mass: bodies[body].properties.mass,
                is_direct: member.is_direct && !member.is_passing,
                halvings: member.halvings,
                ..Member::default()
            };
            let survey = &mut self.islands[self.seats[root].island as usize].survey;
            survey.add_body(member);
            survey.is_soft |= bodies[body].kind != Kind::Rigid;
            if bodies[body].exact_steps > 0 {
                self.steps_left = self.steps_left.min(bodies[body].exact_steps.into());
            }
        }
        for link in &self.first_links[kept.links..] {
            let island = &mut self.islands[island_of(&self.seats, link)];
            island.survey.add_link(link);
            if !self.kinematic.is_empty() {
                let drives =
                    |end: usize| !link.dynamic[end] && bodies.awake.contains(link.bodies[end]);
                island.is_driven |= drives(0) || drives(1);
            }
        }
        self.islands[..kept.islands].iter().all(|heap| heap.survey.is_plain_heap(settings))
    }
}
