//! The order of an articulation's links, and the two ways of walking along them.
//!
//! Links are listed depth first, so most follow their parent, and a walk keeps what it carries in
//! registers. It sets that down only at a *fork*: a link with more than one child.

use crate::sim::JointKind;
use crate::sim::link::{Class, Link, NONE};
use crate::solver::direct::Env;
use s2math::lanes::Lanes;
use std::ops::Add;

/// A link's place in the simulation, and in its tree.
#[derive(Clone, Copy, Debug)]
pub(super) struct Seat {
    /// Its parent's, which is `NONE` for the world, and its own.
    pub bodies: [u32; 2],
    pub joint: u32,
    /// Radians and metres for a unit of the coordinate: both zero for a fixed joint.
    pub turn: f64,
    pub slide: f64,
    /// Its index among the forks, or `NONE`.
    fork: u32,
    /// Its parent's, unless that is the link before it.
    parent_fork: u32,
}

#[derive(Debug, Default)]
pub(super) struct Tree {
    /// It is empty for any other kind of island.
    pub seats: Vec<Seat>,
    forks: usize,
    /// By parent, so that each one's children are found by halving.
    children: Vec<Seat>,
    unvisited: Vec<Seat>,
}

impl Seat {
    fn new(link: &Link, env: &Env<'_>) -> Option<Self> {
        let def = (link.class == Class::Exact).then(|| &env.problem.joints[link.item].def)?;
        let (turn, slide) = match def.law.kind().filter(|_| def.absorbed)? {
            JointKind::Hinge => (1.0, 0.0),
            JointKind::Slider => (0.0, 1.0),
            JointKind::Fixed => (0.0, 0.0),
            _ => return None,
        };
        let &Link { bodies, item: joint, .. } = link;
        Some(Self { bodies, joint, turn, slide, fork: NONE, parent_fork: NONE })
    }
}

impl Tree {
    pub fn find(&mut self, env: &Env<'_>) {
        let (Self { seats, forks, children, unvisited }, links) = (self, env.island.links);
        seats.clear();
        children.clear();
        *forks = 0;
        if links.len() != env.island.bodies.len() {
            return;
        }
        children.extend(links.iter().map_while(|link| Seat::new(link, env)));
        let root = links.iter().position(|link| !link.dynamic[0]);
        let Some(root) = root.filter(|_| children.len() == links.len()) else { return };
        unvisited.push(children[root]);
        children.sort_unstable_by_key(|it| it.bodies);
        while let Some(mut seat) = unvisited.pop() {
            let from = &children[children.partition_point(|it| it.bodies[0] < seat.bodies[1])..];
            let own = &from[..from.partition_point(|it| it.bodies[0] == seat.bodies[1])];
            if let [first, others @ ..] = own {
                if !others.is_empty() {
                    (seat.fork, *forks) = (*forks as u32, *forks + 1);
                }
                unvisited.extend(others.iter().map(|&it| Seat { parent_fork: seat.fork, ..it }));
                unvisited.push(*first);
            }
            seats.push(seat);
        }
        if seats.len() != links.len() {
            seats.clear();
        }
    }

    /// Hands each link, as a pack and a lane, what `visit` returned for its parent.
    #[inline(always)]
    pub fn outwards<V: Lanes, P, T: Copy>(
        &self,
        (packs, forks): (&mut [P], &mut Vec<T>),
        base: T,
        mut visit: impl FnMut(&mut P, usize, T) -> T,
    ) {
        forks.resize(self.forks, base);
        let mut carried = base;
        for (pack, seats) in packs.iter_mut().zip(self.seats.chunks(V::COUNT)) {
            for (lane, seat) in seats.iter().enumerate() {
                if seat.parent_fork != NONE {
                    carried = forks[seat.parent_fork as usize];
                }
                carried = visit(pack, lane, carried);
                if seat.fork != NONE {
                    forks[seat.fork as usize] = carried;
                }
            }
        }
    }

    /// Hands each the sum of what `visit` returned for its children.
    #[inline(always)]
    pub fn inwards<V: Lanes, P, T: Copy + Default + Add<Output = T>>(
        &self,
        (packs, forks): (&mut [P], &mut Vec<T>),
        mut visit: impl FnMut(&mut P, usize, T) -> T,
    ) {
        forks.clear();
        forks.resize(self.forks, T::default());
        let mut carried = T::default();
        for (pack, seats) in packs.iter_mut().zip(self.seats.chunks(V::COUNT)).rev() {
            for (lane, seat) in seats.iter().enumerate().rev() {
                if seat.fork != NONE {
                    carried = carried + forks[seat.fork as usize];
                }
                carried = visit(pack, lane, carried);
                if seat.parent_fork != NONE {
                    let fork = &mut forks[seat.parent_fork as usize];
                    *fork = *fork + std::mem::take(&mut carried);
                }
            }
        }
    }
}
