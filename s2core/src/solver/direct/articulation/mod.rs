//! A short way through a step, for a tree of hinges and sliders that hangs from something still and
//! touches nothing: an arm or a pendulum.
//!
//! It takes the same push, drift and relax as any island, in the joints' coordinates alone. Each solve
//! is Featherstone's articulated-body algorithm, with every spatial vector about one point, so that none
//! is transformed. The curve of each path is foreseen to the second order, in place of being tried. Where
//! that is not enough, or a limit is reached, it gives up, and the island is stepped in full.

mod actuator;
mod inertia;
mod link;

use super::Env;
use super::joints::has_rows;
use crate::sim::body::Bodies;
use crate::sim::link::{Class, NONE};
use crate::sim::{Settings, Twist};
use crate::step::Joints;
use crate::step::plan::Edition;
use actuator::Actuators;
use link::{Build, Link};
use s2math::Pose;
use s2math::lanes::widened;
use s2math::spatial::ForceVector;

/// The most that a foreseen path may be off after a substep, in radians or shares of a link's length.
const MOST_MISS: f64 = 1e-4;
/// The most solves in which to find which actuators are at their caps.
const MOST_GUESSES: usize = 4;
/// A pivot under this share of what it is left over from has lost too many digits.
const LEAST_PIVOT: f64 = 1e-9;

/// A link's place in the simulation, and its parent's among the links.
#[derive(Clone, Copy, Debug)]
struct Seat {
    body: u32,
    joint: u32,
    parent: usize,
}

#[derive(Debug, Default)]
pub(super) struct Articulation {
    edition: Edition,
    /// Parents first, after what the tree hangs from. It is empty for any other kind of island.
    seats: Vec<Seat>,
    /// The parent, the child and the id of each joint.
    children: Vec<(u32, u32, u32)>,
    links: Vec<Link>,
    actuators: Actuators,
    /// In the world: the first joint's.
    origin: glam::DVec3,
    is_factored: bool,
    /// Whether the links' places and factors are those of the end of a step. The next may keep them, as
    /// they have the bits that it would find.
    is_current: bool,
    substep: f64,
}

/// A link, and its parent.
#[inline(always)]
fn pair<'a>(links: &'a mut [Link], seats: &[Seat], index: usize) -> (&'a mut Link, &'a mut Link) {
    let (earlier, rest) = links.split_at_mut(index);
    (&mut rest[0], &mut earlier[seats[index].parent])
}

impl Articulation {
    /// Says whether it took the step.
    pub fn try_step(&mut self, env: &Env<'_>) -> bool {
        if std::mem::replace(&mut self.edition, env.island.edition) != env.island.edition {
            self.find_seats(env);
        }
        let is_current = self.is_current;
        self.is_current = !self.seats.is_empty()
            && !env.integrator.is_for_smooth_motion()
            && widened(
                #[inline(always)]
                || {
                    let mut goes_on = self.load(env, is_current);
                    for _ in 0..env.substeps {
                        goes_on = goes_on && self.take_substep(env);
                    }
                    goes_on
                },
            );
        self.is_current
    }

    fn find_seats(&mut self, env: &Env<'_>) {
        let (problem, links) = (env.problem, env.island.links);
        self.seats.clear();
        self.is_current = false;
        let is_plain = |link: &crate::sim::link::Link| {
            let def = (link.class == Class::Exact).then(|| &problem.joints[link.item].def);
            def.is_some_and(|it| it.absorbed && it.law.kind().is_some_and(Build::can_take))
        };
        let Some(first) = links.iter().find(|it| !it.dynamic[0]) else { return };
        if links.len() != env.island.bodies.len() || !links.iter().all(is_plain) {
            return;
        }
        self.seats.push(Seat { body: first.bodies[0], joint: NONE, parent: 0 });
        self.seats.push(Seat { body: first.bodies[1], joint: first.item, parent: 0 });
        // By parent, so that each one's children are found by halving.
        self.children.clear();
        self.children.extend(links.iter().map(|it| (it.bodies[0], it.bodies[1], it.item)));
        self.children.sort_unstable();
        for parent in 1..=links.len() {
            let Some(&Seat { body: own, .. }) = self.seats.get(parent) else {
                return self.seats.clear();
            };
            let from = &self.children[self.children.partition_point(|it| it.0 < own)..];
            let children = from.iter().take_while(|it| it.0 == own);
            self.seats.extend(children.map(|&(_, body, joint)| Seat { body, joint, parent }));
        }
        self.links.resize(self.seats.len(), Link::default());
    }

    #[inline(always)]
    fn load(&mut self, env: &Env<'_>, is_current: bool) -> bool {
        let (problem, Self { seats, links, actuators, .. }) = (env.problem, &mut *self);
        let base = (seats[0].body != NONE).then(|| &problem.bodies[seats[0].body]);
        if base.is_some_and(|it| it.twist != Twist::ZERO) {
            return false;
        }
        let base = base.map_or(Pose::IDENTITY, |it| it.pose);
        let origin =
            base.transform_point(problem.joints[seats[1].joint].def.ends[0].frame.position);
        links[0].stand(base.rotation, base.position - origin, is_current);
        actuators.clear();
        let mut is_factored = true;
        for (index, seat) in seats.iter().enumerate().skip(1) {
            let ((link, parent), joint) = (pair(links, seats, index), &problem.joints[seat.joint]);
            let (body, count) = (&problem.bodies[seat.body], actuators.count());
            let is_plain = link.load(parent, (joint, body), origin, problem.settings, env.substep)
                && joint.def.softness.is_none()
                && (!has_rows(joint) || actuators.load(joint, index, [parent, link], env.substep));
            if !is_plain {
                return false;
            }
            is_factored &= link.is_as_left;
            if actuators.count() == count {
                is_factored &= link.stiffness == 0.0;
                (link.stiffness, link.push) = (0.0, 0.0);
            }
        }
        (self.origin, self.is_factored, self.substep) = (origin, is_factored, env.substep);
        true
    }

    #[inline(always)]
    fn take_substep(&mut self, env: &Env<'_>) -> bool {
        let (substep, count) = (env.substep, self.links.len());
        for index in 1..count {
            let (link, parent) = pair(&mut self.links, &self.seats, index);
            link.kick(parent, substep);
        }
        self.actuators.prepare(&self.links, env);
        for is_push in [true, false] {
            let is_sound = self.solve()
                && self.actuators.are_clear(&self.links, substep)
                && self.accept(is_push, env.problem.settings.length_scale);
            if !is_sound {
                return false;
            }
            if is_push {
                for index in 1..count {
                    let (link, parent) = pair(&mut self.links, &self.seats, index);
                    link.drift(parent, substep);
                }
                self.actuators.hold();
                self.is_factored = false;
            }
        }
        self.actuators.tally();
        true
    }

    /// Finds the speeds whose momenta are nearest to the links'. Says whether it could.
    #[inline(always)]
    fn solve(&mut self) -> bool {
        for _ in 0..MOST_GUESSES {
            let is_stale = self.actuators.act(&mut self.links) || !self.is_factored;
            if is_stale && !self.factor() {
                return false;
            }
            let Self { seats, links, .. } = self;
            for link in &mut links[1..] {
                link.carried = link.momentum + link.bend * -1.0;
            }
            for index in (1..links.len()).rev() {
                let (link, parent) = pair(links, seats, index);
                link.speed = (link.direction.dot(link.carried) + link.push) * link.mobility;
                parent.carried += link.carried + link.response * -link.speed;
            }
            for index in 1..links.len() {
                let (link, parent) = pair(links, seats, index);
                link.speed -= parent.velocity.dot(link.yielded);
                link.velocity = parent.velocity + link.direction * link.speed;
            }
            if self.actuators.react(&self.links) {
                return true;
            }
        }
        false
    }

    #[inline(always)]
    fn factor(&mut self) -> bool {
        let (Self { seats, links, .. }, mut is_sound) = (&mut *self, true);
        links.iter_mut().for_each(Link::start_inertia);
        for index in (1..links.len()).rev() {
            let (link, parent) = pair(links, seats, index);
            let response = link.inertia.times(link.direction);
            let pivot = link.direction.dot(response) + link.stiffness;
            let moves = link.build.turn + link.build.slide > 0.0;
            is_sound &= !moves || pivot > LEAST_PIVOT * link.inertia.scale(link.direction);
            link.mobility = if moves { pivot.recip() } else { 0.0 };
            (link.response, link.yielded) = (response, response * link.mobility);
            parent.inertia.take_on(&link.inertia, response, link.yielded);
        }
        self.is_factored = true;
        is_sound
    }

    /// Gives the links the momenta of the last solve, and their joints the loads. Says whether the
    /// substep is gentle enough.
    #[inline(always)]
    fn accept(&mut self, is_push: bool, length_scale: f64) -> bool {
        let (Self { seats, links, substep, .. }, mut is_gentle) = (self, true);
        for link in &mut links[1..] {
            let (before, momentum) = (link.twist, link.accept());
            link.carried = momentum + link.momentum * -1.0;
            (link.momentum, link.bend) = (momentum, ForceVector::default());
            if is_push {
                // The path was foreseen at the old velocity, and without its third derivative.
                let Twist { linear, angular } = link.twist.add_scaled(before, -1.0);
                let slid =
                    link.build.slide * linear.length_squared() / (length_scale * length_scale);
                let area = *substep * *substep;
                let turn =
                    link.twist.angular.length_squared().max(before.angular.length_squared()) * area;
                let miss = turn * ((angular.length_squared() + slid) * area + turn * turn / 36.0);
                is_gentle &= miss < MOST_MISS * MOST_MISS;
            }
        }
        for index in (1..links.len()).rev() {
            let (link, parent) = pair(links, seats, index);
            let ForceVector { angular, linear } = link.carried;
            parent.carried += link.carried;
            link.load.0 += linear;
            link.load.1 += angular - link.pivot.cross(linear);
            if is_push {
                let ([on_parent, own], pull) = (&link.build.frames, linear.length_squared());
                is_gentle &= !link.would_buzz(own.position, pull, *substep)
                    && (index == 1 || !parent.would_buzz(on_parent.position, pull, *substep));
            }
        }
        is_gentle
    }

    fn solved(&self) -> impl Iterator<Item = (&Seat, &Link)> {
        self.seats.iter().zip(&self.links).skip(1)
    }

    pub fn store_bodies(&self, bodies: &mut Bodies, settings: &Settings) {
        for (seat, link) in self.solved() {
            let body = &mut bodies[seat.body];
            body.exact_steps = body.exact_steps.saturating_sub(1);
            let moved = Twist {
                linear: link.centre - (body.pose.position - self.origin),
                angular: link.turned,
            };
            body.finish_step(
                link.twist,
                moved,
                link.rotation * body.pose.rotation.conjugate(),
                settings,
            );
        }
    }

    pub fn store_joints(&self, joints: &mut Joints, settings: &Settings) {
        let (per_substep, per_step) = (self.substep.recip(), settings.time_step.recip());
        for (seat, link) in self.solved() {
            let joint = &mut joints[seat.joint];
            joint.forget_forces();
            joint.load = (link.load.0 * per_step, link.load.1 * per_step);
            joint.memory.iter_mut().for_each(|it| it.angle = link.position);
        }
        for (link, role, [last, total]) in self.actuators.results() {
            let joint = &mut joints[self.seats[link].joint];
            joint.add_efforts(joint.def.law.locks(), role, [last * per_substep, total * per_step]);
        }
    }
}
