//! Finding the islands, and dealing them into bundles.
//!
//! A bundle is solved from its first substep to its last on its own. Small islands share a bundle
//! that fits in a core's cache and needs no barrier; large ones share one on which all threads work.
//! An island that is solved directly is a bundle by itself, and so is each cluster of another.
//! Islands don't interact, so how they are bundled changes no result. Where only contacts have
//! changed, the large islands are [kept](heaps).

mod bundles;
mod heaps;
mod islands;
mod solvers;

use super::choice::{MOST_HALVINGS, Member, Survey, World};
use super::clusters::Clusters;
use super::{Env, Joints};
use crate::sim::Solver;
use crate::sim::body::Bodies;
use crate::sim::link::{Link, Links, NONE};
use heaps::Heaps;
use s2utils::{Buckets, CloneInPlace, Codec};
use std::ops::Range;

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
    /// Of its tree in the plan's forest.
    root: u32,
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
    /// The ids of the links that were not kept from the last plan.
    listed: Vec<u32>,
    /// The links of the first bundle, which often has nearly all. Until they are dealt, it has all.
    first_links: Vec<Link>,
    /// Those of the others.
    links: Vec<Link>,
    link_buckets: Buckets,
    /// Those, each with its bundle, in the order that they had. Once sorted, they are only kept
    /// beside a large bundle.
    dealt_links: Vec<(u32, Link)>,
    #[codec(skip)]
    heaps: Heaps,
}

/// Names a bundle of one revision of a plan. The default is no bundle's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Edition(u64, usize);

/// How a bundle differs from an earlier one. The bodies of that keep their slots.
#[derive(Clone, Copy)]
pub(crate) struct Amendment<'a> {
    pub base: Edition,
    /// Contacts. One that has only changed is among the added too.
    pub removed: &'a [Link],
    pub added: &'a [Link],
}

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
            is_large: index == 0 && self.has_large_bundle(),
        }
    }

    fn has_large_bundle(&self) -> bool {
        self.islands.iter().any(Island::is_large)
    }

    /// That of the first bundle, if it has one.
    pub fn amendment(&self) -> Option<Amendment<'_>> {
        let Heaps { base, removed, kept, .. } = &self.heaps;
        let base = Edition((*base)?.0, 0);
        Some(Amendment { base, removed, added: &self.first_links[kept.links..] })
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
    joints: &Joints,
    links: &mut Links,
    plan: &mut Plan,
) {
    let (version, threads) = (links.version(), env.pool.threads());
    let made_for = plan.made_for.replace((version, threads));
    plan.steps_left = plan.steps_left.saturating_sub(1);
    plan.released.clear();
    let is_outdated = made_for.is_none_or(|(old, _)| old != version) || plan.steps_left == 0;
    if is_outdated || !links.contact_changes().is_empty() {
        let world = World { bodies, joints, settings: env.settings };
        let is_amended = !is_outdated && {
            plan.list_round_heaps(links);
            plan.find_islands(world)
        };
        if !is_amended {
            plan.steps_left = u32::MAX;
            plan.list_awake(bodies, links);
            plan.find_islands(world);
        }
        debug_assert_eq!(plan.first_links.len(), links.awake().len());
        plan.choose_solvers(world);
        plan.find_clusters(world);
        plan.released.retain(|&body| !plan.members[body as usize].is_direct);
        plan.released.sort_unstable();
        links.note_plan(plan.has_heaps(env.settings));
    } else if made_for != plan.made_for {
        // The Solvers aren't chosen again, or results would depend on the thread count.
        plan.list_links_again(links);
    } else {
        return;
    }
    plan.revision = Revision::default();
    let count = plan.deal_islands(threads);
    plan.sort_by_bundle(count);
    plan.number_seats(count);
}
