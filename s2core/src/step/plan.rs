//! Finding the islands, and dealing them into bundles.
//!
//! A bundle is solved from its first substep to its last on its own. Small islands share a bundle
//! that fits in a core's cache and needs no barrier; large ones share one on which all threads work.
//! An island that is solved directly is a bundle by itself.
//! Islands don't interact, so how they are bundled changes no result.

use super::choice::{Member, Survey, stack};
use super::{Env, Joints};
use crate::sim::body::Bodies;
use crate::sim::link::{Class, Link, Links, NONE};
use crate::sim::{Integrator, Settings, Solver};
use s2utils::Buckets;
use std::ops::Range;

/// An island of more bodies and links than this is worth the barriers of several threads.
const LARGE_ISLAND: usize = 1024;
/// Bounds on the bodies and links at which a bundle of small islands is closed.
const BUNDLE_RANGE: [usize; 2] = [256, 1024];

/// Where an awake dynamic body is solved.
#[derive(Clone, Copy, Debug)]
struct Seat {
    island: u32,
    /// Its index in its bundle.
    slot: u32,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Island {
    survey: Survey,
    pub is_direct: bool,
    bundle: u32,
    /// Whether a kinematic body that moves touches it.
    pub is_driven: bool,
}

/// The awake bodies and links by bundle. Each is in one bundle, once.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    /// What it was made for: the links' version, and the thread count.
    made_for: Option<(u64, usize)>,
    /// Changes when anything else does.
    revision: u64,
    /// By body id; stale for those that were not awake.
    seats: Vec<Seat>,
    /// By body id: a forest in which each island is a tree.
    parents: Vec<u32>,
    /// By body id.
    members: Vec<Member>,
    islands: Vec<Island>,
    /// The bundles of the iterative Solver. Each after them is one island, for the direct Solver.
    iterative: usize,
    /// The links of the islands that are small enough to choose for.
    surveyed: Vec<Link>,
    dynamic: Vec<u32>,
    kinematic: Vec<u32>,
    bodies: Vec<u32>,
    body_buckets: Buckets,
    links: Vec<Link>,
    link_buckets: Buckets,
    unsorted_links: Vec<Link>,
}

/// Whole islands.
#[derive(Clone, Copy)]
pub(crate) struct Bundle<'a> {
    /// The dynamic bodies, by slot.
    pub bodies: &'a [u32],
    pub links: &'a [Link],
    /// Whether several threads should work on it.
    pub is_large: bool,
}

impl Plan {
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn iterative_bundles(&self) -> Range<usize> {
        0..self.iterative
    }

    pub fn direct_bundles(&self) -> Range<usize> {
        self.iterative..self.body_buckets.keys()
    }

    /// Only the first can be large.
    pub fn bundle(&self, index: usize) -> Bundle<'_> {
        let links = &self.links[self.link_buckets.range(index)];
        let bodies = &self.bodies[self.body_buckets.range(index)];
        Bundle { bodies, links, is_large: index == 0 && self.islands.iter().any(Island::is_large) }
    }

    /// A dynamic body's index in its bundle.
    #[inline]
    pub fn slot(&self, body: u32) -> u32 {
        self.seats[body as usize].slot
    }

    /// A dynamic body's index in its island of the direct Solver.
    #[inline]
    pub fn node(&self, body: u32) -> u32 {
        self.seats[body as usize].slot
    }

    #[inline]
    pub fn island(&self, body: u32) -> Option<u32> {
        self.seats.get(body as usize).map(|seat| seat.island).filter(|&island| island != NONE)
    }

    pub fn islands(&self) -> &[Island] {
        &self.islands
    }

    pub fn dynamic_bodies(&self) -> &[u32] {
        &self.dynamic
    }

    pub fn kinematic_bodies(&self) -> &[u32] {
        &self.kinematic
    }

    fn list_awake(&mut self, bodies: &Bodies, links: &Links) {
        self.seats.resize(bodies.slab.id_limit(), Seat { island: NONE, slot: NONE });
        self.parents.resize(bodies.slab.id_limit(), NONE);
        self.members.resize(bodies.slab.id_limit(), Member::default());
        self.dynamic.clear();
        self.kinematic.clear();
        for &body in bodies.awake.ids() {
            self.parents[body as usize] = body;
            self.seats[body as usize].island = NONE;
            if bodies[body].is_dynamic() { &mut self.dynamic } else { &mut self.kinematic }
                .push(body);
        }
        self.unsorted_links.clear();
        self.unsorted_links.extend(links.awake().iter().map(|&id| links[id]));
    }

    fn find_islands(&mut self, bodies: &Bodies) {
        for link in self.unsorted_links.iter().filter(|link| link.dynamic == [true; 2]) {
            let [a, b] = link.bodies.map(|body| root(&mut self.parents, body));
            self.parents[a.max(b) as usize] = a.min(b);
        }
        self.islands.clear();
        for &body in &self.dynamic {
            let root = root(&mut self.parents, body) as usize;
            if self.seats[root].island == NONE {
                self.seats[root].island = self.islands.len() as u32;
                self.islands.push(Island::default());
            }
            self.seats[body as usize].island = self.seats[root].island;
            let member = &mut self.members[body as usize];
            *member = Member {
                mass: bodies[body].properties.mass,
                was_direct: member.was_direct,
                ..Member::default()
            };
            self.islands[self.seats[root].island as usize].survey.add_body(member);
        }
        for link in &self.unsorted_links {
            let island = &mut self.islands[island_of(&self.seats, link)];
            island.survey.links += 1;
            island.survey.is_demanding |= link.class == Class::Exact;
            island.survey.inner_links += usize::from(link.dynamic == [true; 2]);
            if !self.kinematic.is_empty() {
                let drives =
                    |end: usize| !link.dynamic[end] && bodies.awake.contains(link.bodies[end]);
                island.is_driven |= drives(0) || drives(1);
            }
        }
    }

    fn survey_small_islands(&mut self, bodies: &Bodies, joints: &Joints, settings: &Settings) {
        let Self { seats, members, islands, surveyed, .. } = self;
        surveyed.clear();
        if !islands.iter().any(|island| island.survey.is_small()) {
            return;
        }
        surveyed.extend(
            self.unsorted_links
                .iter()
                .filter(|link| islands[island_of(seats, link)].survey.is_small()),
        );
        surveyed
            .iter()
            .flat_map(Link::dynamic_bodies)
            .for_each(|body| members[body as usize].links += 1);
        while surveyed.iter().filter(|link| stack(link, members)).count() > 0 {}
        for link in surveyed.iter() {
            let ends =
                [0, 1].map(|end| link.dynamic[end].then(|| &members[link.bodies[end] as usize]));
            let survey = &mut islands[island_of(seats, link)].survey;
            ends.iter().flatten().for_each(|member| survey.judge_body(member));
            survey.judge_link(link, ends, (bodies, joints, settings));
        }
    }

    fn choose_solvers(&mut self, bodies: &Bodies, joints: &Joints, settings: &Settings) {
        if settings.solver == Solver::Auto {
            self.survey_small_islands(bodies, joints, settings);
        }
        for Island { survey, is_direct, .. } in &mut self.islands {
            *is_direct = survey.is_demanding
                || (settings.solver == Solver::Direct && survey.links > 0)
                || (settings.integrator == Integrator::Rk4
                    && (survey.links == 0 || survey.is_small()));
        }
        for &body in &self.dynamic {
            self.members[body as usize].was_direct =
                self.islands[self.seats[body as usize].island as usize].is_direct;
        }
    }

    /// Returns the number of bundles.
    fn deal_islands(&mut self, threads: usize) -> usize {
        let small = self.islands.iter().filter(|island| island.shares_a_bundle());
        let share = small.map(Island::size).sum::<usize>() / (4 * threads);
        let full = if threads == 1 {
            BUNDLE_RANGE[1]
        } else {
            share.clamp(BUNDLE_RANGE[0], BUNDLE_RANGE[1])
        };
        let (mut count, mut filled) =
            (usize::from(self.islands.iter().any(Island::is_large)), full);
        for island in self.islands.iter_mut().filter(|island| island.shares_a_bundle()) {
            if filled >= full {
                (count, filled) = (count + 1, 0);
            }
            island.bundle = count as u32 - 1;
            filled += island.size();
        }
        self.iterative = count;
        for island in self.islands.iter_mut().filter(|island| island.is_direct) {
            (island.bundle, count) = (count as u32, count + 1);
        }
        count
    }

    fn sort_by_bundle(&mut self, count: usize) {
        let bundle = |island: usize| self.islands[island].bundle as usize;
        let bodies =
            self.dynamic.iter().map(|&id| (bundle(self.seats[id as usize].island as usize), id));
        self.body_buckets.sort(count, bodies, &mut self.bodies);
        if count == 1 {
            std::mem::swap(&mut self.links, &mut self.unsorted_links);
            self.link_buckets.keep_whole(self.links.len());
        } else {
            let links = self
                .unsorted_links
                .iter()
                .map(|link| (bundle(island_of(&self.seats, link)), *link));
            self.link_buckets.sort(count, links, &mut self.links);
        }
        for index in 0..count {
            for (&body, slot) in self.bodies[self.body_buckets.range(index)].iter().zip(0..) {
                self.seats[body as usize].slot = slot;
            }
        }
    }
}

impl Island {
    fn size(&self) -> usize {
        self.survey.bodies + self.survey.links
    }

    fn is_large(&self) -> bool {
        !self.is_direct && self.size() > LARGE_ISLAND
    }

    fn shares_a_bundle(&self) -> bool {
        !self.is_direct && self.size() <= LARGE_ISLAND
    }
}

#[inline]
fn island_of(seats: &[Seat], link: &Link) -> usize {
    seats[link.bodies[usize::from(!link.dynamic[0])] as usize].island as usize
}

/// Halves the path as it goes.
#[inline]
fn root(parents: &mut [u32], mut body: u32) -> u32 {
    while parents[body as usize] != body {
        parents[body as usize] = parents[parents[body as usize] as usize];
        body = parents[body as usize];
    }
    body
}

pub(super) fn plan(
    env: &Env<'_>,
    bodies: &Bodies,
    links: &Links,
    joints: &Joints,
    plan: &mut Plan,
) {
    let wanted = Some((links.version(), env.pool.threads()));
    if std::mem::replace(&mut plan.made_for, wanted) != wanted {
        plan.revision += 1;
        plan.list_awake(bodies, links);
        plan.find_islands(bodies);
        plan.choose_solvers(bodies, joints, env.settings);
        let count = plan.deal_islands(env.pool.threads());
        plan.sort_by_bundle(count);
    }
}
