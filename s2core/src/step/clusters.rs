//! The parts of an iterated island that are solved directly.
//!
//! A robot may reach into a pile, and a column may be touched by one. The *core* bodies are those
//! on a joint that only the direct Solver takes, and those that it had before they joined the
//! island and that still need it. A *cluster* is their links, and the links of their neighbours
//! with what can't move. A neighbour that has other links too is *shared*: the iterative Solver
//! moves it, and both give it impulses. Where the settings ask for one Solver for joints and the
//! other for contacts, the clusters follow that, and any body with both is shared.

use super::choice::{Member, Survey, World, judge};
use super::plan::root;
use crate::sim::Solver;
use crate::sim::body::Kind;
use crate::sim::link::{Class, Link, NONE};
use s2utils::{CloneInPlace, Codec};

/// A set of bodies that is no faster than this keeps its Solver, so as not to stir. In length scales/s.
const RESTING_SPEED: f64 = 0.1;

/// What is known of a body.
#[derive(Clone, Copy, Debug, Default, Codec)]
struct Mark {
    is_required: bool,
    has_direct_links: bool,
    has_iterated_links: bool,
    /// Its index in `sets`, or its cluster.
    set: u32,
}

#[derive(CloneInPlace, Debug, Default, Codec)]
pub(super) struct Clusters {
    /// Those of the islands that may have clusters.
    pub bodies: Vec<u32>,
    pub links: Vec<Link>,
    /// By body id, as is `parents`.
    marks: Vec<Mark>,
    parents: Vec<u32>,
    chosen: Vec<Link>,
    /// Of the bodies that were solved directly, and whether each is at rest.
    sets: Vec<Survey>,
    resting: Vec<bool>,
}

impl Clusters {
    /// Numbers the sets that the chosen links make of some bodies, and returns how many there are.
    fn number_sets(&mut self, is_member: impl Fn(u32, &Mark) -> bool) -> usize {
        for &body in &self.bodies {
            (self.parents[body as usize], self.marks[body as usize].set) = (body, NONE);
        }
        for link in self.chosen.iter().filter(|link| link.dynamic == [true; 2]) {
            let [a, b] = link.bodies.map(|body| root(&mut self.parents, body));
            self.parents[a.max(b) as usize] = a.min(b);
        }
        let mut count = 0;
        for &body in &self.bodies {
            if is_member(body, &self.marks[body as usize]) {
                let first = &mut self.marks[root(&mut self.parents, body) as usize].set;
                if *first == NONE {
                    (*first, count) = (count, count + 1);
                }
                self.marks[body as usize].set = *first;
            }
        }
        count as usize
    }

    /// Leaves `is_direct` set on the core bodies alone.
    fn find_cores(&mut self, members: &mut [Member], world: World<'_>) {
        let needs_direct = |link: &&Link| matches!(link.class, Class::Exact | Class::Bond);
        for body in self.links.iter().filter(needs_direct).flat_map(Link::dynamic_bodies) {
            (self.marks[body as usize].is_required, members[body as usize].is_direct) =
                (true, false);
        }
        let is_kept = |body: u32| members[body as usize].is_direct;
        self.chosen.clear();
        self.chosen.extend(self.links.iter().filter(|link| link.dynamic_bodies().all(is_kept)));
        let count = self.number_sets(|body, _| is_kept(body));

        let Self { bodies, marks, chosen, sets, resting, .. } = self;
        sets.clear();
        sets.resize(count, Survey::default());
        resting.clear();
        resting.resize(count, true);
        for &body in bodies.iter().filter(|&&body| is_kept(body)) {
            let (set, speed) = (
                marks[body as usize].set as usize,
                world.bodies[body].travel(&world.bodies[body].twist),
            );
            sets[set].add_body(&members[body as usize]);
            resting[set] &= speed < RESTING_SPEED * world.settings.length_scale;
        }
        let set_of = |link: &Link| marks[link.dynamic_body() as usize].set as usize;
        chosen.iter().for_each(|link| sets[set_of(link)].add_link(link));
        chosen.retain(|link| sets[set_of(link)].is_small());
        judge(chosen, members, world, |link, verdict| sets[set_of(link)].judge(link, verdict));
        for &body in bodies.iter() {
            let Mark { is_required, set, .. } = marks[body as usize];
            let stays =
                |set: usize| sets[set].is_small() && (sets[set].is_demanding || resting[set]);
            members[body as usize].is_direct = is_required || (set != NONE && stays(set as usize));
        }
    }

    /// Finds the clusters among `bodies` and `links`, and returns how many there are.
    pub fn find(
        &mut self,
        members: &mut [Member],
        world: World<'_>,
        solver: impl Fn(&Link) -> Solver,
    ) -> usize {
        if self.bodies.is_empty() {
            return 0;
        }
        self.marks.resize(members.len(), Mark::default());
        self.parents.resize(members.len(), NONE);
        for &body in &self.bodies {
            // Cloths and solids reach their anchors through the iterative Solver.
            let has_iterated_links = world.bodies[body].kind != Kind::Rigid;
            self.marks[body as usize] = Mark { has_iterated_links, ..Mark::default() };
        }
        self.find_cores(members, world);

        // The first pass can't yet know the neighbours' links with what can't move, and needn't.
        let mut chosen = std::mem::take(&mut self.chosen);
        chosen.clear();
        chosen.extend(self.links.iter().filter(|link| self.is_direct(link, solver(link), members)));
        for body in chosen.iter().flat_map(Link::dynamic_bodies) {
            self.marks[body as usize].has_direct_links = true;
        }
        self.chosen = chosen;
        for link in &self.links {
            if !self.is_direct(link, solver(link), members) {
                link.dynamic_bodies()
                    .for_each(|body| self.marks[body as usize].has_iterated_links = true);
            }
        }

        self.number_sets(|_, mark| mark.has_direct_links)
    }

    /// The cluster of one of `bodies`, if it has one.
    #[inline]
    pub fn of_body(&self, body: u32) -> Option<u32> {
        Some(self.marks[body as usize].set).filter(|&set| set != NONE)
    }

    #[inline]
    fn is_direct(&self, link: &Link, asked: Solver, members: &[Member]) -> bool {
        !link.class.is_soft()
            && link.dynamic_bodies().any(|body| {
                let mark = &self.marks[body as usize];
                match asked {
                    Solver::Direct => true,
                    Solver::Iterative => mark.is_required,
                    Solver::Auto => {
                        members[body as usize].is_direct
                            || (mark.has_direct_links && link.dynamic != [true; 2])
                    }
                }
            })
    }

    /// The cluster of one of `links`, if it has one.
    #[inline]
    pub fn of_link(&self, link: &Link, asked: Solver, members: &[Member]) -> Option<u32> {
        self.of_body(link.dynamic_body()).filter(|_| self.is_direct(link, asked, members))
    }

    /// Whether the iterative Solver moves one of `bodies`.
    #[inline]
    pub fn is_iterated(&self, body: u32) -> bool {
        let mark = &self.marks[body as usize];
        mark.has_iterated_links || !mark.has_direct_links
    }
}
