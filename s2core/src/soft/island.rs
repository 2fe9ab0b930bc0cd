//! An island that has cloths or solids, and their turn in each substep of its Solver.

use super::Softs;
use super::anchor::Anchor;
use super::beads::{self, Beads};
use super::blow::{Blows, Encounter};
use super::meeting::{Meeting, Other, Tally};
use super::member::{Arrays, Member};
use super::obstacle::Obstacle;
use super::search::{Finder, Search};
use super::touch::{Pace, Touch};
use crate::sim::body::{Bodies, Kind};
use crate::sim::collider::Colliders;
use crate::sim::contact::Contacts;
use crate::sim::link::{Class, Link};
use crate::sim::{Settings, Twist};
use crate::solver::{Host, PUSH_SPEED, Problem, Turn};
use glam::DVec3;
use std::sync::Arc;

/// How many times in a step it is checked whether the touches that were found are still enough.
const CHECKS: usize = 4;
/// Two cloths often start nearer than their beads allow, and part at this share of the usual speed.
const GENTLY: f64 = 0.2;

/// Holds nothing between steps but memory.
#[derive(Debug, Default)]
pub(crate) struct Island {
    /// Those of the step, with the substeps that its members need.
    pub settings: Settings,
    origin: DVec3,
    members: Vec<Member>,
    arrays: Arrays,
    anchors: Vec<Anchor>,
    obstacles: Vec<Obstacle>,
    /// Those with what can't move come last, so that nothing is pushed through it.
    meetings: Vec<Meeting>,
    /// For each meeting.
    touches: Vec<Vec<Touch>>,
    beads: Vec<Vec<Beads>>,
    finder: Finder,
    blows: Blows,
    /// How many substeps are done, and how many were at the last search.
    done: usize,
    searched: usize,
}

impl Island {
    /// Takes the state of a bundle's soft bodies out of their store.
    pub fn load(&mut self, problem: &Problem<'_>, colliders: &Colliders, softs: &mut Softs) {
        let (bundle, bodies) = (problem.plan.bundle(problem.bundles.start), problem.bodies);
        let Arrays { places, velocities, inverse_masses, solved, .. } = &mut self.arrays;
        places.clear();
        solved.clear();
        velocities.clear();
        inverse_masses.clear();
        self.anchors.clear();
        self.origin = bodies[bundle.bodies[0]].pose.position;
        for &id in bundle.bodies.iter().filter(|&&id| bodies[id].kind == Kind::Frame) {
            let (body, collider) = (&bodies[id], &colliders[bodies[id].colliders[0]]);
            let (Some(flesh), Some(soft)) = (collider.def.flesh.as_deref(), softs.get_mut(&id))
            else {
                continue;
            };
            let member = (self.members.len(), body.properties.mass);
            self.anchors.extend(soft.patches(&flesh.tissue).map(|(id, patch)| {
                let slot = problem.plan.slot(id) as usize;
                Anchor::new((id, &bodies[id]), slot, member, Arc::clone(patch), self.origin)
            }));
            let soft = std::mem::take(soft);
            self.members.push(Member::load(
                (id, body),
                (collider, flesh),
                soft,
                self.origin,
                &mut self.arrays,
                problem.settings,
            ));
        }
        let Arrays { places, ends, searched, dents, .. } = &mut self.arrays;
        ends.clone_from(places);
        searched.resize(places.len(), Default::default());
        dents.clear();
        dents.resize(places.len(), DVec3::ZERO);
        self.list_meetings(problem, colliders);
        let velocity = |member: usize| problem.bodies[self.members[member].body].twist.linear;
        let blows = self.meetings.iter().map(|meeting| {
            let (other, stride) = match meeting.other {
                Other::Soft(other) | Other::Cloth(other) => (velocity(other), f64::INFINITY),
                Other::Rigid { obstacle, .. } => {
                    (self.obstacles[obstacle].velocity.linear, self.obstacles[obstacle].stride())
                }
            };
            self.members[meeting.member]
                .rate_when_struck(other.distance(velocity(meeting.member)), stride)
        });
        let rate = self.members.iter().map(|it| it.rate()).chain(blows).fold(0.0, f64::max);
        let longest_substep = problem.settings.longest_substep.min(rate.recip());
        (self.settings, self.done) = (Settings { longest_substep, ..*problem.settings }, 0);
        self.members.iter_mut().for_each(|member| member.adapt(&self.arrays, &self.settings));
    }

    fn list_meetings(&mut self, problem: &Problem<'_>, colliders: &Colliders) {
        let bundle = problem.plan.bundle(problem.bundles.start);
        self.obstacles.clear();
        for (index, member) in self.members.iter().enumerate() {
            if problem.bodies[member.body].properties.self_collision && !member.tissue.is_solid() {
                self.meetings.push(Meeting {
                    member: index,
                    other: Other::Cloth(index),
                    other_collider: member.collider,
                    contact: None,
                    friction: colliders[member.collider].def.material.friction,
                    surface_velocity: DVec3::ZERO,
                    clearance: 2.0 * member.tissue.radius,
                    tally: Tally::default(),
                });
            }
        }
        for link in bundle.links.iter().filter(|link| link.class.is_soft()) {
            self.add_meeting(link, problem, colliders);
        }
        let obstacles = &self.obstacles;
        self.meetings.sort_unstable_by_key(|meeting| {
            let rank = match meeting.other {
                Other::Cloth(_) => 0,
                Other::Soft(_) => 1,
                Other::Rigid { obstacle, .. } => 2 + u8::from(obstacles[obstacle].slot.is_none()),
            };
            (rank, meeting.member, meeting.other_collider)
        });
        self.touches.resize_with(self.touches.len().max(self.meetings.len()), Vec::new);
        self.beads.resize_with(self.touches.len(), Vec::new);

        let guests =
            (bundle.guests[0]..bundle.guests[1]).flat_map(|it| problem.plan.bundle(it).links);
        let rigid = bundle
            .links
            .iter()
            .chain(guests)
            .filter(|it| matches!(it.class, Class::Contact(_)) && !it.class.is_soft());
        for body in rigid.flat_map(Link::dynamic_bodies) {
            self.obstacles
                .iter_mut()
                .filter(|it| it.body == body)
                .for_each(|it| it.is_linked = true);
        }
    }

    fn add_meeting(
        &mut self,
        link: &Link,
        Problem { bodies, contacts, plan, .. }: &Problem<'_>,
        colliders: &Colliders,
    ) {
        let (contact, members) = (
            &contacts[link.item],
            link.bodies.map(|id| self.members.iter().position(|it| it.body == id)),
        );
        let Some((end, member)) = (0..2).find_map(|end| Some((end, members[end]?))) else { return };
        let (id, other_collider) = (link.bodies[1 - end], contact.soft_colliders()[1 - end]);
        let other = members[1 - end].map_or_else(
            || {
                let obstacle = self.obstacles.iter().take_while(|it| it.body != id).count();
                if obstacle == self.obstacles.len() {
                    let slot = link.dynamic[1 - end].then(|| plan.slot(id) as usize);
                    self.obstacles.push(Obstacle::new(id, &bodies[id], slot, self.origin));
                }
                let def = &colliders[other_collider].def;
                Other::Rigid { obstacle, geometry: def.geometry.clone(), pose: def.pose }
            },
            |other| match [member, other].iter().any(|&it| self.members[it].tissue.is_solid()) {
                true => Other::Soft(other),
                false => Other::Cloth(other),
            },
        );
        self.meetings.push(Meeting {
            member,
            other,
            other_collider,
            contact: Some((link.item, end == 1)),
            friction: contact.friction,
            surface_velocity: contact.in_world(contact.extras.surface_velocity)
                * if end == 0 { 1.0 } else { -1.0 },
            clearance: members.iter().flatten().map(|&it| self.members[it].tissue.radius).sum(),
            tally: Tally::default(),
        });
    }

    pub fn take_turn(&mut self, turn: Turn, host: &mut dyn Host) {
        let substep = self.settings.substep();
        match turn {
            Turn::WarmStart => self.warm_start(host, substep),
            Turn::BeforePush => self.push(host, substep),
            Turn::AfterPush => {
                self.hand_over(host, substep);
                self.members.iter().for_each(|member| member.heed_locks(&mut self.arrays));
                let Arrays { places, velocities, .. } = &mut self.arrays;
                places
                    .iter_mut()
                    .zip(&*velocities)
                    .for_each(|(place, velocity)| *place += velocity * substep);
                self.members.iter_mut().for_each(|it| it.follow_dents(&self.arrays, substep));
                self.done += 1;
            }
            Turn::BeforeRelax => {
                for anchor in &mut self.anchors {
                    let range = self.members[anchor.member].range();
                    anchor.follow(
                        host,
                        &self.arrays.places[range.clone()],
                        &self.arrays.velocities[range],
                    );
                }
            }
            Turn::AfterRelax => self.hand_over(host, 0.0),
        }
    }

    /// The host's links start from forces that answered these.
    fn warm_start(&mut self, host: &mut dyn Host, substep: f64) {
        for (body, load) in self.members.iter_mut().flat_map(|member| member.soft.loads.drain(..)) {
            for obstacle in self.obstacles.iter_mut().filter(|it| it.body == body) {
                let Some(slot) = obstacle.slot else { continue };
                obstacle.effect = obstacle.effect.add_scaled(load, substep);
                host.set_velocity(slot, host.velocity(slot).add_scaled(load, substep));
            }
        }
    }

    fn push(&mut self, host: &mut dyn Host, substep: f64) {
        let is_due = self.done * CHECKS % self.settings.substeps() < CHECKS;
        let must_search = self.done == 0 || (is_due && self.has_strayed(substep));
        if must_search && self.done > 0 {
            self.remember();
        }
        let time = self.done as f64 * substep;
        self.obstacles.iter_mut().for_each(|obstacle| obstacle.begin_substep(host, time, substep));
        if must_search {
            self.search(self.settings.time_step - time);
        }
        let Self { members, arrays, anchors, obstacles, finder, blows, settings, .. } = self;
        members.iter_mut().for_each(|member| member.predict(arrays, self.done, substep));
        let pace = Pace { substep, most_push: PUSH_SPEED * settings.length_scale * substep };
        // A cloth's threads have their say after its own beads, so that it pulls free where it is caught.
        let mut solve_beads = |arrays: &mut Arrays, are_own: bool| {
            let pace =
                Pace { most_push: pace.most_push * if are_own { 1.0 } else { GENTLY }, ..pace };
            for (meeting, beads) in self
                .meetings
                .iter_mut()
                .zip(&self.beads)
                .filter(|it| it.0.contact.is_none() == are_own)
            {
                beads::solve(
                    beads,
                    &mut arrays.vertices(),
                    meeting.friction,
                    pace,
                    &mut meeting.tally,
                );
            }
        };
        solve_beads(arrays, true);
        members.iter_mut().for_each(|member| member.deform(arrays, self.done, substep, settings));
        for anchor in anchors.iter().filter(|it| !members[it.member].tissue.is_solid()) {
            let range = members[anchor.member].range();
            anchor.stiffen(host, &mut arrays.ends[range.clone()], &arrays.inverse_masses[range]);
        }
        solve_beads(arrays, false);
        add_ends_to_dents(members, arrays, -1.0);
        for (meeting, touches) in self.meetings.iter_mut().zip(&mut self.touches) {
            let obstacle = match meeting.other {
                Other::Cloth(_) => continue,
                Other::Soft(_) => None,
                Other::Rigid { obstacle, .. } => Some(&mut obstacles[obstacle]),
            };
            blows.absorb(members, Encounter { meeting, touches, arrays, obstacle }, |it| {
                let (vertices, prober) = (&mut it.arrays.vertices(), &mut finder.prober);
                for touch in &mut *it.touches {
                    touch.solve(it.meeting, vertices, it.obstacle.as_deref_mut(), pace, prober);
                }
            });
        }
        add_ends_to_dents(members, arrays, 1.0);
        let (moves, rate) = (arrays.ends.iter().zip(&arrays.places), substep.recip());
        arrays
            .velocities
            .iter_mut()
            .zip(moves)
            .for_each(|(velocity, (end, place))| *velocity = (end - place) * rate);
        obstacles.iter_mut().for_each(|obstacle| obstacle.end_substep(host, substep));
        anchors
            .iter_mut()
            .for_each(|it| it.lead(host, &arrays.ends[members[it.member].range()], substep));
    }

    /// Gives the vertices what the joints have done to the anchors, which moves them for so long.
    fn hand_over(&mut self, host: &dyn Host, time: f64) {
        let Arrays { places, velocities, inverse_masses, dents, .. } = &mut self.arrays;
        for anchor in &mut self.anchors {
            let range = self.members[anchor.member].range();
            anchor.hand_over(host, &places[range.clone()], |vertex, change| {
                if inverse_masses[range.start + vertex] > 0.0 {
                    velocities[range.start + vertex] += change;
                    dents[range.start + vertex] += change * time;
                }
            });
        }
    }

    fn has_strayed(&mut self, substep: f64) -> bool {
        let time = (self.done - self.searched) as f64 * substep;
        let is_delicate =
            self.meetings.iter().any(|meeting| matches!(meeting.other, Other::Soft(_)));
        let allowed =
            |member: &Member| if is_delicate { member.margin } else { member.leeway / 2.0 };
        let margin = self.members.iter().map(|it| it.margin).fold(f64::INFINITY, f64::min);
        let strays = self
            .members
            .iter_mut()
            .map(|it| it.note_stray(&self.arrays, time) > allowed(it))
            .filter(|&it| it)
            .count();
        let is_off = |obstacle: &Obstacle| {
            let [moved, velocity] = obstacle.searched;
            let off = obstacle.reached.add_scaled(moved.add_scaled(velocity, time), -1.0);
            off.linear.length() + off.angular.length() * obstacle.turn_radius > margin / 2.0
        };
        !self.meetings.is_empty() && (strays > 0 || self.obstacles.iter().any(is_off))
    }

    fn search(&mut self, time: f64) {
        let Self { members, arrays, obstacles, finder, settings, .. } = self;
        self.searched = self.done;
        members.iter_mut().for_each(|member| member.prepare_search(arrays, time, settings));
        obstacles
            .iter_mut()
            .for_each(|obstacle| obstacle.searched = [obstacle.moved, obstacle.velocity]);
        for ((meeting, found), beads) in
            self.meetings.iter().zip(&mut self.touches).zip(&mut self.beads)
        {
            found.clear();
            beads.clear();
            let (places, velocities, member) =
                (&arrays.places, &arrays.velocities, &members[meeting.member]);
            Search { places, velocities, member, meeting, time, found }
                .run(finder, members, obstacles);
            match meeting.other {
                Other::Cloth(other) => {
                    beads::find([member, &members[other]], [places, velocities], time, beads)
                }
                Other::Rigid { obstacle, .. } if self.done == 0 => {
                    obstacles[obstacle].pushes[0] +=
                        found.iter().filter(|touch| touch.holds).count() as f64;
                }
                _ => {}
            }
        }
    }

    /// Notes the touches that hold, at the end of a substep.
    fn remember(&mut self) {
        self.members.iter_mut().for_each(|member| member.soft.grips.clear());
        for (meeting, touches) in self.meetings.iter().zip(&self.touches) {
            let obstacle = match meeting.other {
                Other::Rigid { obstacle, .. } => Some(&self.obstacles[obstacle]),
                _ => None,
            };
            let holding = touches.iter().filter(|touch| touch.holds);
            self.members[meeting.member]
                .soft
                .grips
                .extend(holding.map(|it| it.memory(&self.arrays.places, obstacle)));
        }
        self.members
            .iter_mut()
            .for_each(|member| member.soft.grips.sort_unstable_by_key(|it| it.name));
    }

    /// After the Solver has stored its own results.
    pub fn store(
        &mut self,
        bodies: &mut Bodies,
        colliders: &mut Colliders,
        contacts: &mut Contacts,
        softs: &mut Softs,
    ) {
        let (settings, substep) = (self.settings, self.settings.substep());
        let time = (self.done - self.searched) as f64 * substep;
        for member in &mut self.members {
            member.note_stray(&self.arrays, time);
        }
        self.remember();
        self.close_meetings(bodies, colliders, contacts);
        for member in &mut self.members {
            member.is_loaded |= !member.soft.anchors.is_empty();
            member.store(
                &mut self.arrays,
                &mut bodies[member.body],
                &mut colliders[member.collider],
                &settings,
            );
        }
        for anchor in &self.anchors {
            let Member { body, collider, .. } = self.members[anchor.member];
            crate::sim::place_anchor(
                bodies,
                anchor.body,
                &anchor.patch,
                (body, &colliders[collider]),
            );
        }
        for member in self.members.drain(..) {
            softs.insert(member.body, member.soft);
        }
    }

    /// Tells the members and the contacts what each meeting did in the step.
    fn close_meetings(&mut self, bodies: &Bodies, colliders: &Colliders, contacts: &mut Contacts) {
        let (settings, substep) = (self.settings, self.settings.substep());
        self.members.iter_mut().for_each(|member| member.soft.is_grounded = false);
        for meeting in self.meetings.drain(..) {
            let member = &mut self.members[meeting.member];
            if let Other::Rigid { obstacle, .. } = meeting.other {
                let Obstacle { body, effect, slot, .. } = &mut self.obstacles[obstacle];
                member.soft.is_grounded |= slot.is_none() && meeting.tally.push > 0.0;
                let load = Twist::ZERO.add_scaled(std::mem::take(effect), substep.recip());
                member.soft.loads.extend((load != Twist::ZERO).then_some((*body, load)));
            }
            member.is_loaded |= meeting.tally.push > 0.0;
            if let Other::Soft(other) = meeting.other {
                self.members[other].is_loaded |= meeting.tally.push > 0.0;
            }
            if let Some((id, is_second)) = meeting.contact {
                let centres = contacts[id]
                    .soft_colliders()
                    .map(|it| bodies[colliders[it].body].pose.position - self.origin);
                meeting.tally.report(
                    &mut contacts[id],
                    is_second,
                    centres,
                    substep * settings.time_step,
                );
            }
        }
    }
}

fn add_ends_to_dents(members: &[Member], Arrays { dents, ends, .. }: &mut Arrays, sign: f64) {
    for range in members.iter().filter(|it| it.tissue.is_solid()).map(Member::range) {
        dents[range.clone()]
            .iter_mut()
            .zip(&ends[range])
            .for_each(|(dent, end)| *dent += end * sign);
    }
}
