//! Substeps by the classical Runge-Kutta method, with Munthe-Kaas's correction for rotations.
//!
//! Each stage solves the same rows as a push does, for accelerations in place of velocities. That
//! holds only while the motion is smooth. So a substep in which something touches, strikes a limit
//! or is too stiff to follow is taken again, by impulses.

use super::Env;
use super::branch::Branch;
use super::duty::Task;
use super::element::{Element, Elements};
use super::island::{Rows, drift, push, relax};
use super::joints::{JointGroup, JointRows};
use super::newton::Newton;
use super::node::{Nodes, Place, in_scale};
use crate::solver::duty::Duty;
use crate::solver::split;
use glam::{DVec2, DVec3};
use s2math::rotation;
use s2math::sparse::{Vector6, add_scaled, dot};

/// Each stage's place in the substep, and its weight.
const STAGES: [(f64, f64); 4] =
    [(0.0, 1.0 / 6.0), (0.5, 1.0 / 3.0), (0.5, 1.0 / 3.0), (1.0, 1.0 / 6.0)];
/// A row that is further off, or would be after a substep, needs an impulse. In its own unit.
const SMOOTH_GAP: f64 = 1e-5;
/// The most energy that a substep may gain beyond the work done in it, as a share of its kinetic
/// energy. Where it gains more, something whips round faster than the stages can follow.
const MOST_GAIN: f64 = 1e-5;

/// What a substep changes, to start each stage from and to go back to.
#[derive(Debug, Default)]
struct Start {
    places: Vec<Place>,
    velocities: Vec<Vector6>,
    branches: Vec<Branch>,
    elements: Vec<Element>,
    groups: Vec<JointGroup>,
    memories: Vec<f64>,
}

/// A node's displacement and its gain in speed: of its own coordinates, if it is on a branch.
type Change = [Vector6; 2];

/// What a row is to do through a smooth substep.
#[derive(Clone, Copy, Debug)]
enum Errand {
    /// Change its rate by this much more than its course does.
    Steer(f64),
    /// Nothing: it is a stop that is not reached.
    Wait,
    /// Push as its spring says.
    Yield,
}

#[derive(Debug, Default)]
pub(super) struct Stages {
    start: Start,
    errands: Vec<Errand>,
    /// By node, over a whole substep at the rates of each stage.
    slopes: [Vec<Change>; 4],
    /// By node, from the start to the present stage.
    changes: Vec<Change>,
    /// By dynamic node, at the present stage.
    momenta: Vec<Vector6>,
}

impl Task {
    /// None if the row is so far off that it needs an impulse. `time` is within the step.
    fn errand(&self, rate: f64, time: f64, substep: f64) -> Option<Errand> {
        // Small errors fade by 0.6 a substep. Being fixed through it, this costs no order.
        let steer = |lag: f64, slip: f64| {
            (lag.abs().max(slip.abs() * substep) < SMOOTH_GAP * self.unit)
                .then_some(Errand::Steer(0.75 * slip + 0.25 * lag / substep))
        };
        match self.duty {
            Duty::Hold(at) => steer(at - self.value, -rate),
            Duty::Roll => steer(0.0, -rate),
            Duty::Stop { at, side } => steer(at - self.value, -rate)
                .or((side * (self.value - at) > -SMOOTH_GAP * self.unit).then_some(Errand::Wait)),
            Duty::Follow(course) => steer(course.lag(self.value, time), course.at(time)[1] - rate),
            Duty::Grip { velocity, .. } => Some(Errand::Steer(velocity - rate)),
            Duty::Armature(_) => Some(Errand::Steer(0.0)),
            Duty::Spring { .. } => Some(Errand::Yield),
        }
    }

    /// Aims its element at a change of rate over a substep. Its bend is what coasting adds to that.
    fn aim_stage(&self, element: &mut Element, errand: Errand, rate: f64, time: f64, substep: f64) {
        match (errand, self.duty) {
            (Errand::Steer(_), Duty::Armature(inertia)) => {
                (element.stiffness, element.target.x) = (inertia, -self.bend)
            }
            (Errand::Steer(change), duty) => {
                let planned = if let Duty::Follow(course) = duty {
                    course.at(time)[2] * substep
                } else {
                    0.0
                };
                (element.centre, element.target.x) =
                    (element.impulse, planned + change - self.bend);
            }
            (Errand::Wait, Duty::Stop { side, .. }) => element.slacken(side),
            (_, Duty::Spring { drive, side }) => {
                let effort = drive.feed_forward
                    + drive.stiffness * (drive.position - self.value)
                    + drive.damping * (drive.velocity - rate);
                let acts = side * (self.value - drive.position) <= 0.0;
                (element.stiffness, element.centre) =
                    (0.0, DVec2::X * if acts { effort * substep } else { 0.0 });
            }
            _ => {}
        }
    }
}

/// The rate of a rotation vector `turned`, to third order, under a spin.
fn turning_rate(turned: DVec3, spin: DVec3) -> DVec3 {
    let once = turned.cross(spin);
    spin - once / 2.0 + turned.cross(once) / 12.0
}

fn kinetic_energy(nodes: &Nodes) -> f64 {
    nodes.momenta().zip(&nodes.velocities).map(|(momentum, it)| dot(&momentum, it) / 2.0).sum()
}

impl Stages {
    /// Says whether the rows allow a smooth substep from here.
    fn find_errands(&mut self, env: &Env<'_>, nodes: &Nodes, rows: &Rows, time: f64) -> bool {
        let Elements { list, terms } = &rows.elements;
        self.errands.clear();
        self.errands.extend(rows.joints.tasks.iter().map_while(|task| {
            task.errand(list[task.element].rate(terms, &nodes.velocities).x, time, env.substep)
        }));
        self.errands.len() == rows.joints.tasks.len()
            && rows
                .contacts
                .iter()
                .all(|group| group.is_open(&env.problem.contacts[group.id], &rows.elements, nodes))
    }

    fn save(&mut self, nodes: &Nodes, rows: &Rows) {
        let start = &mut self.start;
        start.places.clone_from(&nodes.places);
        start.velocities.clone_from(&nodes.velocities);
        start.branches.clone_from(&nodes.forest.branches);
        start.elements.clone_from(&rows.elements.list);
        start.groups.clone_from(&rows.joints.groups);
        start.memories.clone_from(&rows.joints.memories);
    }

    fn restore(&self, nodes: &mut Nodes, rows: &mut Rows) {
        let start = &self.start;
        nodes.forest.branches.clone_from(&start.branches);
        nodes.places.clone_from(&start.places);
        nodes.place_forest();
        nodes.velocities.clone_from(&start.velocities);
        rows.elements.list.clone_from(&start.elements);
        rows.joints.groups.clone_from(&start.groups);
        rows.joints.memories.clone_from(&start.memories);
    }

    /// Puts the nodes at the start plus a weighted sum of the slopes.
    fn go(&mut self, nodes: &mut Nodes, weights: [f64; 4]) {
        self.changes.clear();
        self.changes.resize(nodes.places.len(), Change::default());
        for (slopes, weight) in self.slopes.iter().zip(weights).filter(|it| it.1 != 0.0) {
            for (change, slope) in self.changes.iter_mut().zip(slopes) {
                (0..2).for_each(|half| add_scaled(&mut change[half], &slope[half], weight));
            }
        }
        for (node, [moved, gained]) in self.changes.iter().enumerate() {
            let (place, velocity) = (&mut nodes.places[node], &mut nodes.velocities[node]);
            (*place, *velocity) = (self.start.places[node], self.start.velocities[node]);
            place.moved = place.moved.add_scaled(split(moved), 1.0);
            place.turn = rotation::from_vector(split(moved).angular) * place.turn;
            add_scaled(velocity, gained, 1.0);
        }
        for (branch, start) in nodes.forest.branches.iter_mut().zip(&self.start.branches) {
            let [moved, gained] = &self.changes[branch.node];
            (branch.coordinates, branch.speeds) = (start.advanced(moved, 1.0), start.speeds);
            add_scaled(&mut branch.speeds, gained, 1.0);
        }
        nodes.place_forest();
        nodes.follow_speeds();
        for node in self.start.branches.iter().map(|branch| branch.node) {
            let (place, start) = (&mut nodes.places[node], &self.start.places[node]);
            place.moved.angular =
                start.moved.angular + rotation::to_vector(place.turn * start.turn.conjugate());
        }
    }

    /// Starts a stage's slopes with the displacements at the present velocities.
    fn note_speeds(&mut self, stage: usize, nodes: &Nodes, substep: f64) {
        let slope = |node: usize, mut speeds: Vector6, ball: Option<usize>| {
            if let Some(first) = ball.filter(|_| stage > 0) {
                let [turned, spin] =
                    [&self.changes[node][0], &speeds].map(|it| DVec3::from_slice(&it[first..]));
                turning_rate(turned, spin).write_to_slice(&mut speeds[first..]);
            }
            [speeds.map(|it| it * substep), [0.0; 6]]
        };
        let slopes = &mut self.slopes[stage];
        slopes.clear();
        slopes.extend(
            nodes.velocities.iter().enumerate().map(|(node, &it)| slope(node, it, Some(3))),
        );
        for branch in &nodes.forest.branches {
            slopes[branch.node] = slope(branch.node, branch.speeds, branch.ball());
        }
    }

    /// Completes them with the gains in speed. It leaves those in place of the nodes' velocities.
    fn accelerate(
        &mut self,
        (stage, time): (usize, f64),
        env: &Env<'_>,
        nodes: &mut Nodes,
        rows: &mut Rows,
        newton: &mut Newton,
    ) {
        /// How far the fastest body moves in the moment over which rates are differenced.
        const NUDGE: f64 = 1e-5;
        let speeds = nodes.velocities.iter().flat_map(|it| in_scale(it, nodes.length_scale));
        let fastest = speeds.fold(0.0f64, |most, it| most.max(it.abs()));
        rows.joints.find_coasting(env, nodes, (NUDGE / fastest).min(env.substep));
        let Elements { list, terms } = &mut rows.elements;
        for (task, &errand) in rows.joints.tasks.iter().zip(&self.errands) {
            let rate = list[task.element].rate(terms, &nodes.velocities).x;
            task.aim_stage(&mut list[task.element], errand, rate, time, env.substep);
        }
        rows.contacts.iter().for_each(|group| group.ignore(&env.problem.contacts[group.id], list));
        for branch in &mut nodes.forest.branches {
            let (rotation, spin) = (
                nodes.places[branch.parent].pose().rotation,
                split(&nodes.velocities[branch.parent]).angular,
            );
            branch.bend = branch.coasting_acceleration(rotation, spin).map(|it| it * env.substep);
            branch.speeds = [0.0; 6];
        }

        let slopes = &mut self.slopes[stage];
        slopes
            .iter_mut()
            .zip(nodes.free_gains(env.substep))
            .for_each(|(slope, gain)| slope[1] = gain);
        nodes
            .velocities
            .iter_mut()
            .zip(&*slopes)
            .for_each(|(velocity, slope)| *velocity = slope[1]);
        rows.begin(nodes, false);
        newton.solve(nodes, &mut rows.elements);
        if rows.joints.has_loops {
            // Those locks are softer, so they lean on their impulses once more.
            for task in rows
                .joints
                .tasks
                .iter()
                .filter(|task| matches!(task.duty, Duty::Hold(_) | Duty::Roll))
            {
                let element = &mut rows.elements.list[task.element];
                element.centre = element.impulse;
            }
            newton.solve(nodes, &mut rows.elements);
        }
        slopes.iter_mut().zip(&nodes.velocities).for_each(|(slope, &gain)| slope[1] = gain);
        nodes.forest.branches.iter().for_each(|branch| slopes[branch.node][1] = branch.speeds);
    }

    /// The two middle stages differ by (λ·h)²/4 of the acceleration, for a mode of rate λ. So this
    /// is false once one with λ·h over about 1.4 is what the acceleration is made of.
    fn is_resolved(&self, joints: &JointRows, length_scale: f64) -> bool {
        /// In length scales or radians, per second.
        const ROUNDING: f64 = 1e-10;
        // They also differ where a loop passes a singular pose. With no spring, only its tension
        // could make it stiff, and that would show in its locks.
        let has_springs = joints.tasks.iter().any(|task| matches!(task.duty, Duty::Spring { .. }));
        let share = if joints.has_loops && !has_springs { 20.0 } else { 0.5 };
        let gains = |stage: usize| {
            self.slopes[stage].iter().flat_map(move |slope| in_scale(&slope[1], length_scale))
        };
        let largest = gains(0).chain(gains(1)).fold(0.0f64, |most, it| most.max(it.abs()));
        gains(1)
            .zip(gains(2))
            .all(|(first, second)| (second - first).abs() <= largest * share + ROUNDING)
    }

    /// Says whether it took the substep. If not, all is as it was.
    fn try_substep(
        &mut self,
        env: &Env<'_>,
        nodes: &mut Nodes,
        rows: &mut Rows,
        newton: &mut Newton,
    ) -> bool {
        if !self.find_errands(env, nodes, rows, rows.time) {
            return false;
        }
        nodes.begin();
        if nodes.steady(env.substep, true) {
            newton.forget_factors();
        }
        self.save(nodes, rows);
        let (energy, mut work) = (kinetic_energy(nodes), 0.0);
        for (stage, (place, weight)) in STAGES.into_iter().enumerate() {
            if stage > 0 {
                self.go(
                    nodes,
                    std::array::from_fn(|earlier| if earlier + 1 == stage { place } else { 0.0 }),
                );
                rows.catch_up(env, nodes, newton);
            }
            self.note_speeds(stage, nodes, env.substep);
            self.momenta.clear();
            self.momenta.extend(nodes.momenta());
            self.accelerate((stage, rows.time + place * env.substep), env, nodes, rows, newton);
            work += weight
                * self.momenta.iter().zip(&nodes.velocities).map(|(a, b)| dot(a, b)).sum::<f64>();
            rows.tally_joints(nodes, weight);
            for element in &mut rows.elements.list {
                (element.last, element.total) =
                    (element.impulse, element.total + element.impulse * weight);
            }
        }
        self.go(nodes, STAGES.map(|(_, weight)| weight));
        rows.catch_up(env, nodes, newton);
        let reached = kinetic_energy(nodes);

        let is_smooth = reached - energy - work <= MOST_GAIN * (energy + reached)
            && self.is_resolved(&rows.joints, nodes.length_scale)
            && self.find_errands(env, nodes, rows, rows.time + env.substep);
        if is_smooth {
            rows.time += env.substep;
        } else {
            self.restore(nodes, rows);
            rows.catch_up(env, nodes, newton);
        }
        is_smooth
    }
}

pub(super) fn integrate(
    env: &Env<'_>,
    nodes: &mut Nodes,
    rows: &mut Rows,
    newton: &mut Newton,
    stages: &mut Stages,
) {
    if !stages.try_substep(env, nodes, rows, newton) {
        push(env, nodes, rows, newton);
        drift(env, nodes);
        relax(env, nodes, rows, newton);
    }
}
