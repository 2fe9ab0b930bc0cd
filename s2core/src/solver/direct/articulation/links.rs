//! An articulation's step, in lanes of one width.
//!
//! It alternates between work on whole packs and walks along the tree, which take one lane at a time.

use super::actuator::Actuators;
use super::inertia::Inertia;
use super::pack::Pack;
use super::tree::Tree;
use crate::sim::body::Bodies;
use crate::sim::joint::AxisMemory;
use crate::sim::link::NONE;
use crate::sim::{Settings, Twist};
use crate::solver::direct::Env;
use crate::step::Joints;
use glam::{DQuat, DVec3};
use s2math::lanes::{Kernel, Lanes, Quaternion, Spatial, Vector3, widened};
use s2math::{Pose, wide};
use std::ops::Add;

/// The most solves in which to find which actuators are at their caps.
const MOST_GUESSES: usize = 4;
/// A pivot under this share of what it is left over from has lost too many digits.
const LEAST_PIVOT: f64 = 1e-9;

pub(super) trait AnyLinks: Send + Sync {
    /// Says whether it took the step. `is_current` is whether it took the last, on the same tree.
    fn step(&mut self, tree: &Tree, env: &Env<'_>, is_current: bool) -> bool;

    fn store_bodies(&self, tree: &Tree, bodies: &mut Bodies, settings: &Settings);

    fn store_joints(&self, tree: &Tree, joints: &mut Joints, settings: &Settings);
}

pub(super) struct NewLinks;

impl Kernel for NewLinks {
    type Output = Box<dyn AnyLinks>;

    fn run<V: Lanes>(self) -> Self::Output {
        Box::<Links<V>>::default()
    }
}

/// What a link hands to its parent.
#[derive(Clone, Copy, Default)]
struct Branch {
    inertia: Inertia,
    momentum: Spatial<f64>,
}

impl Add for Branch {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self { inertia: self.inertia + other.inertia, momentum: self.momentum + other.momentum }
    }
}

/// What the walks set down at forks.
#[derive(Default)]
struct Forks {
    rotations: Vec<Quaternion<f64>>,
    points: Vec<Vector3<f64>>,
    vectors: Vec<Spatial<f64>>,
    branches: Vec<Branch>,
}

#[derive(Default)]
struct Links<V> {
    packs: Vec<Pack<V>>,
    forks: Forks,
    actuators: Actuators,
    /// Of what the tree hangs from, about the origin, which is the first joint's.
    base: Pose,
    substep: f64,
    is_factored: bool,
}

/// Not in the packs' own instructions: given those of AVX-512, the compiler reads a lane with gathers,
/// which take twice as long.
macro_rules! walk {
    ($body:block) => {
        widened(
            #[inline(always)]
            || $body,
        )
    };
}

macro_rules! for_each_pack {
    ($links:ident, $($method:ident($($argument:expr),*)),*) => {
        wide!(V, {
            for pack in &mut $links.packs {
                $(pack.$method($($argument),*);)*
            }
        })
    };
}

impl<V: Lanes> Links<V> {
    fn is_unopposed(&self, tree: &Tree) -> bool {
        let mut packs = self.packs.iter().zip(tree.seats.chunks(V::COUNT));
        packs.all(|(pack, seats)| (0..seats.len()).all(|lane| pack.objection.lane(lane) == 0.0))
    }

    /// Says whether the island is plain enough. Builds, places and factors that the last step left are kept
    /// if nothing has changed, as they have the bits that would be found.
    fn load(&mut self, tree: &Tree, env: &Env<'_>, is_current: bool) -> bool {
        let (problem, root) = (env.problem, &tree.seats[0]);
        let base = (root.bodies[0] != NONE).then(|| &problem.bodies[root.bodies[0]]);
        if base.is_some_and(|it| it.twist != Twist::ZERO) || !self.actuators.load(tree, env) {
            return false;
        }
        let base = base.map_or(Pose::IDENTITY, |it| it.pose);
        let origin = base.transform_point(problem.joints[root.joint].def.ends[0].frame.position);
        let base = Pose::new(base.position - origin, base.rotation);
        let footing = (base, env.substep);
        let mut is_as_left = (self.base, self.substep) == footing && is_current;
        (self.base, self.substep) = footing;
        self.packs.resize_with(tree.seats.len().div_ceil(V::COUNT), Pack::default);
        wide!(V, {
            for (pack, seats) in self.packs.iter_mut().zip(tree.seats.chunks(V::COUNT)) {
                is_as_left &= pack.load(seats, origin, env);
            }
        });
        if !(is_as_left && self.actuators.are_on_the_same_links()) {
            wide!(V, {
                for (pack, seats) in self.packs.iter_mut().zip(tree.seats.chunks(V::COUNT)) {
                    pack.load_builds(seats, env);
                }
            });
            self.place(tree);
        }
        for_each_pack!(self, set_out(problem.settings.length_scale));
        self.is_unopposed(tree)
    }

    /// Forward kinematics.
    fn place(&mut self, tree: &Tree) {
        for_each_pack!(self, turn_joints());
        walk!({
            tree.outwards::<V, _, _>(
                (&mut self.packs, &mut self.forks.rotations),
                Quaternion::from_array(self.base.rotation.to_array()),
                #[inline(always)]
                |pack, lane, parent| {
                    let rotation = parent * pack.rotation.lane(lane);
                    pack.rotation.set_lane(lane, rotation);
                    rotation
                },
            );
        });
        for_each_pack!(self, reach_out());
        walk!({
            tree.outwards::<V, _, _>(
                (&mut self.packs, &mut self.forks.points),
                self.base.position.into(),
                #[inline(always)]
                |pack, lane, parent| {
                    let centre = parent + pack.centre.lane(lane);
                    pack.centre.set_lane(lane, centre);
                    centre
                },
            );
        });
        for_each_pack!(self, settle());
        self.is_factored = false;
    }

    fn take_substep(&mut self, tree: &Tree, env: &Env<'_>) -> bool {
        let substep = env.substep;
        for_each_pack!(self, coast());
        walk!({
            tree.outwards::<V, _, _>(
                (&mut self.packs, &mut self.forks.vectors),
                Spatial::default(),
                #[inline(always)]
                |pack, lane, parent| pack.add_to_sum(lane, parent),
            );
        });
        for_each_pack!(self, kick(substep));
        self.actuators.prepare(&self.packs, tree, env);
        if !self.solve(tree, substep) {
            return false;
        }
        for_each_pack!(self, check_path(substep, env.problem.settings.length_scale), accept());
        self.sum_impulses(tree);
        for_each_pack!(self, bear(substep, true), drift(substep));
        if !self.is_unopposed(tree) {
            return false;
        }
        self.place(tree);
        self.actuators.hold();
        if !self.solve(tree, substep) {
            return false;
        }
        for_each_pack!(self, accept());
        self.sum_impulses(tree);
        for_each_pack!(self, bear(substep, false));
        self.actuators.tally();
        true
    }

    fn sum_impulses(&mut self, tree: &Tree) {
        walk!({
            tree.inwards::<V, _, _>(
                (&mut self.packs, &mut self.forks.vectors),
                #[inline(always)]
                |pack, lane, children| pack.add_to_sum(lane, children),
            );
        });
    }

    /// Finds the speeds whose momenta are nearest to those in `summed`. Says whether it could, with
    /// every limit clear.
    fn solve(&mut self, tree: &Tree, substep: f64) -> bool {
        for _ in 0..MOST_GUESSES {
            let is_stale = self.actuators.act(&mut self.packs) || !self.is_factored;
            for_each_pack!(self, find_own_effort());
            if !is_stale {
                self.gather_efforts(tree);
            } else if !self.factor(tree) {
                return false;
            }
            self.find_speeds(tree);
            if self.actuators.react(&self.packs) {
                return self.actuators.are_clear(&self.packs, substep);
            }
        }
        false
    }

    /// Gathers the efforts too, which takes no longer: each link waits on the last one's inertia.
    fn factor(&mut self, tree: &Tree) -> bool {
        self.is_factored = true;
        walk!({
            let mut is_sound = true;
            tree.inwards::<V, _, Branch>(
                (&mut self.packs, &mut self.forks.branches),
                #[inline(always)]
                |pack, lane, children| {
                    let (build, (moment, angular)) = (&pack.build, &pack.inertia);
                    let (mass, direction) = (build.mass.lane(lane), pack.direction.lane(lane));
                    let inertia =
                        children.inertia.with_body(mass, moment.lane(lane), angular.lane(lane));
                    let response = inertia.times(direction);
                    let pivot = direction.dot(response) + pack.stiffness.lane(lane);
                    let mut mobility = 0.0;
                    if build.turn.lane(lane) + build.slide.lane(lane) > 0.0 {
                        is_sound &= pivot > LEAST_PIVOT * inertia.scale(direction);
                        mobility = pivot.recip();
                    }
                    pack.mobility.set_lane(lane, mobility);
                    pack.yielded.set_lane(lane, response * mobility);
                    let momentum =
                        pack.pass_on(lane, children.momentum, response * mobility, mobility);
                    Branch { inertia: inertia.loosened(response, response * mobility), momentum }
                },
            );
            is_sound
        })
    }

    fn gather_efforts(&mut self, tree: &Tree) {
        walk!({
            tree.inwards::<V, _, _>(
                (&mut self.packs, &mut self.forks.vectors),
                #[inline(always)]
                |pack, lane, children| {
                    pack.pass_on(lane, children, pack.yielded.lane(lane), pack.mobility.lane(lane))
                },
            );
        });
    }

    fn find_speeds(&mut self, tree: &Tree) {
        walk!({
            tree.outwards::<V, _, _>(
                (&mut self.packs, &mut self.forks.vectors),
                Spatial::<f64>::default(),
                #[inline(always)]
                |pack, lane, parent| {
                    let speed = pack.speed.lane(lane) - parent.dot(pack.yielded.lane(lane));
                    let velocity = parent + pack.direction.lane(lane) * speed;
                    pack.speed.set_lane(lane, speed);
                    pack.velocity.set_lane(lane, velocity);
                    velocity
                },
            );
        });
    }
}

impl<V: Lanes> Pack<V> {
    /// Leaves in `speed` the part of its joint's effort that needn't wait for its children's.
    #[inline(always)]
    fn find_own_effort(&mut self) {
        self.speed = self.direction.dot(self.summed) + self.push;
    }

    /// Leaves the speed that it would have on a still parent, and returns the momentum which that bears.
    #[inline(always)]
    fn pass_on(
        &mut self,
        lane: usize,
        children: Spatial<f64>,
        yielded: Spatial<f64>,
        mobility: f64,
    ) -> Spatial<f64> {
        let effort = self.direction.lane(lane).dot(children) + self.speed.lane(lane);
        self.speed.set_lane(lane, effort * mobility);
        (children + self.summed.lane(lane)) - yielded * effort
    }

    #[inline(always)]
    fn add_to_sum(&mut self, lane: usize, others: Spatial<f64>) -> Spatial<f64> {
        let sum = others + self.summed.lane(lane);
        self.summed.set_lane(lane, sum);
        sum
    }
}

impl<V: Lanes> AnyLinks for Links<V> {
    fn step(&mut self, tree: &Tree, env: &Env<'_>, is_current: bool) -> bool {
        self.load(tree, env, is_current) && (0..env.substeps).all(|_| self.take_substep(tree, env))
    }

    fn store_bodies(&self, tree: &Tree, bodies: &mut Bodies, settings: &Settings) {
        walk!({
            for (pack, seats) in self.packs.iter().zip(tree.seats.chunks(V::COUNT)) {
                for (lane, seat) in seats.iter().enumerate() {
                    let (body, twist) = (&mut bodies[seat.bodies[1]], pack.twist.lane(lane));
                    let twist =
                        Twist { linear: twist.linear.into(), angular: twist.angular.into() };
                    let linear = pack.centre.lane(lane) - pack.start.0.lane(lane);
                    let moved =
                        Twist { linear: linear.into(), angular: pack.turned.lane(lane).into() };
                    let rotation = DQuat::from_array(pack.rotation.lane(lane).to_array());
                    body.arrive(twist, moved, rotation, settings);
                }
            }
        });
    }

    fn store_joints(&self, tree: &Tree, joints: &mut Joints, settings: &Settings) {
        let (per_substep, per_step) = (settings.substep().recip(), settings.time_step.recip());
        for (pack, seats) in self.packs.iter().zip(tree.seats.chunks(V::COUNT)) {
            for (lane, seat) in seats.iter().enumerate() {
                let (joint, load) = (&mut joints[seat.joint], pack.load.lane(lane) * per_step);
                joint.lock_forces = Default::default();
                joint.load = (DVec3::from(load.linear), DVec3::from(load.angular));
                if let Some(memory) = joint.memory.first_mut() {
                    *memory = AxisMemory { angle: pack.position.lane(lane), ..Default::default() };
                }
            }
        }
        for (link, role, [last, total]) in self.actuators.results() {
            let joint = &mut joints[tree.seats[link].joint];
            joint.add_efforts(joint.def.law.locks(), role, [last * per_substep, total * per_step]);
        }
    }
}
