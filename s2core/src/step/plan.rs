//! Finding the islands, and dealing them into bundles.
//!
//! A bundle is solved from its first substep to its last on its own. Small islands share a bundle
//! that fits in a core's cache and needs no barrier; large ones share one on which all threads work.
//! An island that is solved directly is a bundle by itself, and so is each cluster of another.
//! Islands don't interact, so how they are bundled changes no result.

use super::choice::{MOST_HALVINGS, Member, Survey, World, is_crowd, judge, sort_of};
use super::clusters::Clusters;
use super::{Env, Joints};
use crate::sim::Solver;
use crate::sim::body::{Bodies, Body, Kind};
use crate::sim::link::{Class, Link, Links, NONE};
use s2utils::{Buckets, CloneInPlace, Codec};
use std::ops::Range;

/// An island of more bodies and links than this is worth the barriers of several threads.
const LARGE_ISLAND: usize = 1024;
/// Bounds on the bodies and links at which a bundle of small islands is closed.
const BUNDLE_RANGE: [usize; 2] = [256, 1024];

/// Where an awake dynamic body is solved.
#[derive(Clone, Copy, Debug, Codec)]
struct Seat {
    island: u32,
    /// Its index in its bundle of the iterative Solver, and in that of the direct one, or `NONE`.
    slot: u32,
    node: u32,
}

impl Seat {
    const EMPTY: Self = Self { island: NONE, slot: NONE, node: NONE };
}

/// How an island is solved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Codec)]
enum Way {
    #[default]
    Iterated,
    Direct,
    /// Iterated, but for its clusters.
    Mixed,
}

#[derive(Clone, Copy, Debug, Default, Codec)]
pub(crate) struct Island {
    survey: Survey,
    way: Way,
    /// For its joints, and for its contacts.
    solvers: [Solver; 2],
    /// Whether it is solved directly only for a bounce.
    is_passing: bool,
    /// How often its substep is halved, if it is iterated.
    halvings: u8,
    /// Of all that is in no cluster.
    bundle: u32,
    /// Whether a kinematic body that moves touches it.
    pub is_driven: bool,
}

/// Names a plan's content among all in the process, so that any Solver knows whether what it has
/// made is for this one. It changes no result.
#[derive(Clone, Copy, Debug)]
struct Revision(u64);

impl Default for Revision {
    fn default() -> Self {
        Self(crate::stamped::unique())
    }
}

/// The awake bodies and links by bundle. Each is in one bundle, once.
#[derive(CloneInPlace, Debug, Default, Codec)]
pub(crate) struct Plan {
    /// What it was made for: the links' version, and the thread count.
    made_for: Option<(u64, usize)>,
    #[codec(skip)]
    revision: Revision,
    /// By body id; stale for those that were not awake.
    seats: Vec<Seat>,
    /// By body id: a forest in which each island is a tree.
    parents: Vec<u32>,
    /// By body id.
    members: Vec<Member>,
    islands: Vec<Island>,
    /// How many bundles the iterative Solver has. Next come their clusters, and then whole islands.
    iterative: usize,
    /// How many of those, the last, are an island with cloths or solids.
    soft: usize,
    /// Before them: the end of the bundles whose substep is halved no time, once, and so on.
    halving_ends: [usize; MOST_HALVINGS as usize + 1],
    clusters: Clusters,
    /// The bundle of each cluster.
    cluster_bundles: Vec<u32>,
    /// In the order of those bundles: the bundle that hosts it, and the cluster.
    guests: Vec<(u32, u32)>,
    /// After this many more steps it is made again, whatever else has changed.
    steps_left: u32,
    /// The links of the islands that are small enough to choose for.
    surveyed: Vec<Link>,
    /// The bodies that the direct Solver had until this step, in order.
    released: Vec<u32>,
    dynamic: Vec<u32>,
    kinematic: Vec<u32>,
    bodies: Vec<u32>,
    body_buckets: Buckets,
    /// The links of the first bundle, which often has nearly all. Until they are dealt, it has all.
    first_links: Vec<Link>,
    /// Those of the others.
    links: Vec<Link>,
    link_buckets: Buckets,
    /// Those, each with its bundle, until they are sorted.
    #[codec(skip)]
    dealt_links: Vec<(u32, Link)>,
}

/// Names a bundle of one revision of a plan. The default is no bundle's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edition(u64, usize);

/// Whole islands.
#[derive(Clone, Copy)]
pub(crate) struct Bundle<'a> {
    pub edition: Edition,
    /// The dynamic bodies, by slot.
    pub bodies: &'a [u32],
    pub links: &'a [Link],
    /// Whether several threads should work on it.
    pub is_large: bool,
    /// Into how many the iterative Solver cuts each substep.
    pub cuts: usize,
    /// The bundles of its clusters: the first, and the one after the last.
    pub guests: [usize; 2],
}

impl Plan {
    pub fn iterative_bundles(&self) -> Range<usize> {
        0..self.iterative - self.soft
    }

    pub fn soft_bundles(&self) -> Range<usize> {
        self.iterative - self.soft..self.iterative
    }

    pub fn direct_bundles(&self) -> Range<usize> {
        self.iterative + self.guests.len()..self.body_buckets.keys()
    }

    /// Only the first can be large.
    pub fn bundle(&self, index: usize) -> Bundle<'_> {
        let links = if index == 0 {
            &self.first_links[..]
        } else {
            &self.links[self.link_buckets.range(index)]
        };
        let bodies = &self.bodies[self.body_buckets.range(index)];
        let guests = [index, index + 1].map(|it| {
            self.iterative + self.guests.partition_point(|&(host, _)| (host as usize) < it)
        });
        Bundle {
            edition: Edition(self.revision.0, index),
            bodies,
            links,
            guests,
            cuts: 1 << self.halving_ends.iter().position(|&end| index < end).unwrap_or(0),
            is_large: index == 0 && self.islands.iter().any(Island::is_large),
        }
    }

    /// A dynamic body's index in its bundle.
    #[inline]
    pub fn slot(&self, body: u32) -> u32 {
        self.seats[body as usize].slot
    }

    /// A dynamic body's index in its island of the direct Solver.
    #[inline]
    pub fn node(&self, body: u32) -> u32 {
        self.seats[body as usize].node
    }

    /// Whether the iterative Solver moves an awake dynamic body.
    #[inline]
    pub fn is_iterated(&self, body: u32) -> bool {
        self.seats[body as usize].slot != NONE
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

    pub fn was_direct(&self, body: u32) -> bool {
        self.members.get(body as usize).is_some_and(|member| member.is_direct)
    }

    /// A body that takes a removed one's id is not to take its Solver too.
    pub fn forget(&mut self, body: u32) {
        if let Some(member) = self.members.get_mut(body as usize) {
            *member = Member::default();
        }
    }

    /// The iterated links of the bodies that have just left the direct Solver, with their bundles' cuts.
    pub fn handed_over(&self) -> impl Iterator<Item = (&Link, usize)> {
        let bundles = 0..if self.released.is_empty() { 0 } else { self.iterative };
        let links = bundles.flat_map(|index| {
            let Bundle { links, cuts, .. } = self.bundle(index);
            links.iter().map(move |link| (link, cuts))
        });
        links.filter(|it| {
            it.0.dynamic_bodies().any(|body| self.released.binary_search(&body).is_ok())
        })
    }

    pub fn kinematic_bodies(&self) -> &[u32] {
        &self.kinematic
    }

    fn list_awake(&mut self, bodies: &Bodies, links: &Links) {
        self.seats.resize(bodies.slab.id_limit(), Seat::EMPTY);
        self.parents.resize(bodies.slab.id_limit(), NONE);
        self.members.resize(bodies.slab.id_limit(), Member::default());
        self.dynamic.clear();
        self.kinematic.clear();
        for (&body, place) in bodies.awake.ids().iter().zip(2 * Bodies::AHEAD..) {
            if let Some(&later) = bodies.awake.ids().get(place) {
                bodies.slab.prefetch(later, size_of::<Body>());
            }
            self.parents[body as usize] = body;
            self.seats[body as usize] = Seat::EMPTY;
            if bodies[body].is_dynamic() { &mut self.dynamic } else { &mut self.kinematic }
                .push(body);
        }
        self.list_links(links);
    }

    fn list_links(&mut self, links: &Links) {
        self.first_links.clear();
        /// Their ids are in no order.
        const AHEAD: usize = 16;
        let ids = links.awake();
        self.first_links.extend(ids.iter().zip(AHEAD..).map(|(&id, place)| {
            links.prefetch(ids.get(place).copied().unwrap_or(id));
            links[id]
        }));
    }

    fn find_islands(&mut self, bodies: &Bodies) {
        for link in self.first_links.iter().filter(|link| link.dynamic == [true; 2]) {
            let (a, b) =
                (root(&mut self.parents, link.bodies[0]), root(&mut self.parents, link.bodies[1]));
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
        for link in &self.first_links {
            let island = &mut self.islands[island_of(&self.seats, link)];
            island.survey.add_link(link);
            if !self.kinematic.is_empty() {
                let drives =
                    |end: usize| !link.dynamic[end] && bodies.awake.contains(link.bodies[end]);
                island.is_driven |= drives(0) || drives(1);
            }
        }
    }

    fn survey_small_islands(&mut self, world: World<'_>) {
        let Self { seats, members, islands, surveyed, .. } = self;
        surveyed.clear();
        if islands.iter().any(|island| island.survey.is_small()) {
            let is_small = |link: &&Link| {
                islands[island_of(seats, link)].survey.is_small() && !link.class.is_soft()
            };
            surveyed.extend(self.first_links.iter().filter(is_small));
            judge(surveyed, members, world, |link, it| {
                islands[island_of(seats, link)].survey.judge(link, it)
            });
        }
    }

    /// The position-based Solver takes every island but those with a joint that it can't.
    fn choose_beside_positions(&mut self, joints: &Joints) {
        for link in self.first_links.iter().filter(|link| link.class == Class::Exact) {
            if joints[link.item].needs_direct_solver() {
                self.islands[island_of(&self.seats, link)].way = Way::Direct;
            }
        }
        for island in self.islands.iter_mut().filter(|island| island.survey.is_soft) {
            island.way = if island.survey.is_exacting { Way::Mixed } else { Way::Iterated };
        }
        for &body in &self.dynamic {
            let island = &self.islands[self.seats[body as usize].island as usize];
            self.members[body as usize].is_direct = island.way == Way::Direct;
        }
    }

    fn choose_solvers(&mut self, world: World<'_>) {
        let settings = world.settings;
        if settings.is_position_based {
            return self.choose_beside_positions(world.joints);
        }
        let chooses = [settings.constraint_solver, settings.contact_solver].contains(&Solver::Auto);
        if chooses {
            self.survey_small_islands(world);
        }
        let is_crowd = is_crowd(self.islands.iter().map(|island| &island.survey), settings);
        for Island { survey, way, solvers, is_passing, halvings, .. } in &mut self.islands {
            *halvings = survey.halvings(settings, is_crowd);
            survey.is_demanding &= *halvings == 0;
            *solvers = survey.solvers(settings);
            *is_passing = solvers[1] == Solver::Auto && survey.has_held_bounce();
            if *is_passing {
                *solvers = solvers.map(|it| if it == Solver::Auto { Solver::Direct } else { it });
            }
            let direct =
                (0..2).filter(|&sort| survey.has[sort]).map(|sort| solvers[sort] == Solver::Direct);
            survey.was_direct &= chooses && !survey.is_small() && survey.links > 0;
            *way = if direct.clone().all(|it| it)
                && !survey.is_soft
                && (survey.links > 0 || settings.integrator.is_for_smooth_motion())
            {
                Way::Direct
            } else if direct.clone().any(|it| it) || survey.is_exacting || survey.was_direct {
                Way::Mixed
            } else {
                Way::Iterated
            };
        }

        for &body in &self.dynamic {
            let Island { way, survey, is_passing, halvings, .. } =
                &self.islands[self.seats[body as usize].island as usize];
            let member = &mut self.members[body as usize];
            member.is_direct = *way == Way::Direct || (member.is_direct && survey.was_direct);
            (member.is_passing, member.halvings) = (*is_passing, *halvings);
        }
    }

    fn find_clusters(&mut self, world: World<'_>) {
        let Self { clusters, islands, seats, .. } = self;
        clusters.bodies.clear();
        clusters.links.clear();
        let is_mixed = |body: u32| islands[seats[body as usize].island as usize].way == Way::Mixed;
        if islands.iter().any(|island| island.way == Way::Mixed) {
            clusters.bodies.extend(self.dynamic.iter().filter(|&&body| is_mixed(body)));
            clusters
                .links
                .extend(self.first_links.iter().filter(|link| is_mixed(link.dynamic_body())));
        }
        let count = clusters.find(&mut self.members, world, |link| {
            islands[island_of(seats, link)].solvers[sort_of(link)]
        });
        self.cluster_bundles.resize(count, NONE);

        // An island that is all one cluster, as a long chain is, needs no host.
        let island = |body: u32| seats[body as usize].island as usize;
        clusters.bodies.iter().for_each(|&body| islands[island(body)].way = Way::Direct);
        for &body in clusters.bodies.iter().filter(|&&body| clusters.is_iterated(body)) {
            islands[island(body)].way = Way::Mixed;
        }
    }

    /// Gives each cluster a bundle, in the order of their hosts, and returns how many there are.
    fn deal_clusters(&mut self) -> usize {
        self.guests.clear();
        for &body in &self.clusters.bodies {
            let island = &self.islands[self.seats[body as usize].island as usize];
            let cluster = self.clusters.of_body(body).filter(|_| island.way == Way::Mixed);
            self.guests.extend(cluster.map(|cluster| (island.bundle, cluster)));
        }
        self.guests.sort_unstable();
        self.guests.dedup();
        for (&(_, cluster), bundle) in self.guests.iter().zip(self.iterative..) {
            self.cluster_bundles[cluster as usize] = bundle as u32;
        }
        self.guests.len()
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
        let mut count = usize::from(self.islands.iter().any(Island::is_large));
        for (halvings, end) in (0..).zip(&mut self.halving_ends) {
            let (mut filled, alike) =
                (full, self.islands.iter_mut().filter(|it| it.halvings == halvings));
            for island in alike.filter(|island| island.shares_a_bundle()) {
                if filled >= full {
                    (count, filled) = (count + 1, 0);
                }
                island.bundle = count as u32 - 1;
                filled += island.size();
            }
            *end = count;
        }
        self.soft = 0;
        for island in self.islands.iter_mut().filter(|island| island.survey.is_soft) {
            (island.bundle, count, self.soft) = (count as u32, count + 1, self.soft + 1);
        }
        self.iterative = count;
        count += self.deal_clusters();
        for island in self.islands.iter_mut().filter(|island| island.way == Way::Direct) {
            (island.bundle, count) = (count as u32, count + 1);
        }
        count
    }

    fn sort_by_bundle(&mut self, count: usize) {
        let Self { clusters, seats, islands, cluster_bundles, .. } = self;
        let island = |body: u32| &islands[seats[body as usize].island as usize];
        let own = self
            .dynamic
            .iter()
            .filter(|&&body| island(body).way != Way::Mixed || clusters.is_iterated(body));
        let own = own.map(|&body| (island(body).bundle as usize, body));
        let clustered = clusters.bodies.iter().filter(|&&body| island(body).way == Way::Mixed);
        let clustered = clustered.filter_map(|&body| {
            Some((cluster_bundles[clusters.of_body(body)? as usize] as usize, body))
        });
        self.body_buckets.sort(count, own.chain(clustered), &mut self.bodies);
        if count > 1 {
            self.first_links.retain(|link| {
                let &Island { way, mut bundle, solvers, .. } = island(link.dynamic_body());
                if way == Way::Mixed
                    && let Some(cluster) =
                        clusters.of_link(link, solvers[sort_of(link)], &self.members)
                {
                    bundle = cluster_bundles[cluster as usize];
                }
                if bundle != 0 {
                    self.dealt_links.push((bundle, *link));
                }
                bundle == 0
            });
        }
        let dealt = self.dealt_links.iter().map(|&(bundle, link)| (bundle as usize, link));
        self.link_buckets.sort(count, dealt, &mut self.links);
        self.dealt_links.clear();
    }

    /// Gives each body its index in each bundle that it is in.
    fn number_seats(&mut self, count: usize) {
        for index in 0..count {
            for (&body, place) in self.bodies[self.body_buckets.range(index)].iter().zip(0..) {
                let seat = &mut self.seats[body as usize];
                *if index < self.iterative { &mut seat.slot } else { &mut seat.node } = place;
            }
        }
    }
}

impl Island {
    fn size(&self) -> usize {
        self.survey.bodies + self.survey.links
    }

    fn is_large(&self) -> bool {
        self.is_iterated_with_others() && !self.shares_a_bundle()
    }

    fn shares_a_bundle(&self) -> bool {
        self.is_iterated_with_others() && (self.size() <= LARGE_ISLAND || self.halvings > 0)
    }

    fn is_iterated_with_others(&self) -> bool {
        self.way != Way::Direct && !self.survey.is_soft
    }
}

#[inline]
fn island_of(seats: &[Seat], link: &Link) -> usize {
    seats[link.dynamic_body() as usize].island as usize
}

/// Halves the path as it goes.
#[inline]
pub(crate) fn root(parents: &mut [u32], mut body: u32) -> u32 {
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
    let (version, threads) = (links.version(), env.pool.threads());
    let made_for = plan.made_for.replace((version, threads));
    plan.steps_left = plan.steps_left.saturating_sub(1);
    plan.released.clear();
    if made_for.is_none_or(|(old, _)| old != version) || plan.steps_left == 0 {
        plan.steps_left = u32::MAX;
        plan.list_awake(bodies, links);
        plan.find_islands(bodies);
        let world = World { bodies, joints, settings: env.settings };
        plan.choose_solvers(world);
        plan.find_clusters(world);
        plan.released.retain(|&body| !plan.members[body as usize].is_direct);
        plan.released.sort_unstable();
    } else if made_for != plan.made_for {
        // The Solvers aren't chosen again, or results would depend on the thread count.
        plan.list_links(links);
    } else {
        return;
    }
    plan.revision = Revision::default();
    let count = plan.deal_islands(threads);
    plan.sort_by_bundle(count);
    plan.number_seats(count);
}
