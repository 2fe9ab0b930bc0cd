//! Joints in the position-based Solver, for any Constraint. A joint's rows are written afresh at the
//! poses that each sweep finds, and solved together.

use super::Env;
use super::block::Block;
use super::nodes::Nodes;
use super::task::{Reading, Task};
use crate::constraint::MAX_LOCKS;
use crate::sim::joint::Joint;
use crate::sim::{Axis, Settings, Twist};
use crate::solver::duty::{Course, list_duties};
use crate::solver::sample::{Mount, Purpose, Sample, mount};
use crate::solver::{join, split};
use crate::step::Joints;
use glam::DVec3;
use s2math::sparse::{Vector6, add_scaled, dot};
use s2utils::IdSet;
use std::ops::Range;

/// One joint. Its ranges are in the [`JointRows`].
#[derive(Clone, Debug)]
struct Group {
    id: u32,
    island: u32,
    mounts: Range<usize>,
    tasks: Range<usize>,
    memory: Range<usize>,
    /// Of its coordinates, with whole turns.
    positions: [f64; MAX_LOCKS],
    /// The impulse on B, and the moment about its frame, summed over the substeps.
    total: Twist,
}

/// One body's part of a row.
#[derive(Clone, Copy, Debug, Default)]
struct Term {
    gradient: Vector6,
    /// The body's change in velocity per unit of the row's impulse.
    response: Vector6,
}

impl AsMut<Vector6> for Term {
    fn as_mut(&mut self) -> &mut Vector6 {
        &mut self.gradient
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sweep {
    Positions,
    Velocities,
    /// A further one in the same substep.
    VelocitiesAgain,
}

/// The joints of a bundle.
#[derive(Debug, Default)]
pub(super) struct JointRows {
    groups: Vec<Group>,
    tasks: Vec<Task>,
    mounts: Vec<Mount>,
    /// What the Relations remember.
    memories: Vec<f64>,
    /// Of the substep's start, within the step, in seconds.
    time: f64,
    /// Of the joint in hand: its rows, its different nodes, and for each task a term of each of them.
    sample: Sample,
    nodes: Vec<usize>,
    terms: Vec<Term>,
    block: Block,
}

/// About the least rate that a unit of effort gives a row: as if it moved the whole island, round a point.
fn least_response(island: u32, point: DVec3, gradient: &Twist, env: &Env<'_>) -> f64 {
    let (mut mass, mut inertia) = (0.0, 0.0);
    for &id in env.bundle.bodies.iter().filter(|&&id| env.problem.plan.island(id) == Some(island)) {
        let body = &env.problem.bodies[id];
        let reach = body.pose.position.distance_squared(point);
        mass += body.properties.mass;
        inertia += body.properties.moments.max_element() + body.properties.mass * reach;
    }
    let turning = if inertia > 0.0 { gradient.angular.length_squared() / inertia } else { 0.0 };
    gradient.linear.length_squared() / mass + turning
}

impl JointRows {
    pub fn clear(&mut self) {
        self.groups.clear();
        self.tasks.clear();
        self.mounts.clear();
        self.memories.clear();
        self.time = 0.0;
    }

    pub fn load(&mut self, id: u32, island: u32, env: &Env<'_>, nodes: &mut Nodes) {
        let (joint, settings) = (&env.problem.joints[id], env.problem.settings);
        let Self { groups, tasks, mounts, memories, sample, .. } = self;
        let (first_task, first_memory) = (tasks.len(), memories.len());
        let mounted = mount(joint, mounts, |body| nodes.seat(body, env));
        memories.extend(joint.related.iter().flat_map(|related| &related.memory));
        let (own, memory) = (&mounts[mounted.clone()], &mut memories[first_memory..]);
        sample.take(joint, own, memory, Purpose::Present, |node| nodes.all[node].pose());
        let mut positions =
            std::array::from_fn(|index| joint.memory.get(index).map_or(0.0, |it| it.angle));
        sample.follow_coordinates(joint, &mut positions);

        let course = |row: usize, axis: &Axis| {
            let prescription = axis.prescription?;
            let ends = own.iter().zip(&sample.poses).zip(sample.rows.gradient(row));
            let responses = ends
                .filter(|it| {
                    prescription.cap.is_finite() && nodes.all[it.0.0.node as usize].ease[0] > 0.0
                })
                .map(|((_, pose), gradient)| least_response(island, pose.position, gradient, env));
            let value = sample.value(joint, row, &positions);
            Some(Course::new(
                prescription,
                value,
                responses.fold(0.0, f64::max),
                settings.time_step,
            ))
        };
        list_duties(joint, course, |row, role, duty, effort| {
            let lag =
                role.and_then(|role| joint.memory[row - joint.def.law.locks()].lags.get(role));
            tasks.push(Task {
                row,
                role,
                duty: sample.softened(joint, row, duty).unwrap_or(duty),
                unit: settings.unit(sample.rows.is_angular(row)),
                value: sample.value(joint, row, &positions),
                lag: lag.map_or(0.0, |&lag| lag.into()),
                impulse: effort * env.substep,
                is_pinned: false,
                total: 0.0,
            });
        });
        let (tasks, memory) = (first_task..tasks.len(), first_memory..memories.len());
        let total = Twist::ZERO;
        groups.push(Group { id, island, mounts: mounted, tasks, memory, positions, total });
    }

    /// Moves the bodies until each joint in turn holds.
    pub fn project(&mut self, env: &Env<'_>, nodes: &mut Nodes) {
        (0..self.groups.len()).for_each(|group| self.solve(group, Sweep::Positions, env, nodes));
    }

    /// Gives them velocities that each joint in turn allows.
    pub fn match_velocities(&mut self, env: &Env<'_>, nodes: &mut Nodes) {
        (0..self.groups.len()).for_each(|group| self.solve(group, Sweep::Velocities, env, nodes));
    }

    /// Does so once more, for some islands.
    pub fn match_again(&mut self, env: &Env<'_>, nodes: &mut Nodes, islands: &IdSet) {
        for group in 0..self.groups.len() {
            if islands.contains(self.groups[group].island) {
                self.solve(group, Sweep::VelocitiesAgain, env, nodes);
            }
        }
    }

    pub fn end_substep(&mut self, env: &Env<'_>) {
        self.tasks.iter_mut().for_each(|task| task.total += task.impulse);
        self.time += env.substep;
    }

    fn solve(&mut self, group: usize, sweep: Sweep, env: &Env<'_>, nodes: &mut Nodes) {
        let joint = &env.problem.joints[self.groups[group].id];
        self.write_rows(group, joint, sweep != Sweep::Velocities, nodes);
        self.pose_problem(group, joint, sweep, env, nodes);
        self.block.solve();
        self.apply(group, sweep, env, nodes);
    }

    fn write_rows(&mut self, group: usize, joint: &Joint, is_trial: bool, nodes: &mut Nodes) {
        let group = &mut self.groups[group];
        let (mounts, tasks) =
            (&self.mounts[group.mounts.clone()], &self.tasks[group.tasks.clone()]);
        self.nodes.clear();
        for mount in mounts {
            if mount.term == self.nodes.len() {
                self.nodes.push(mount.node as usize);
                nodes.all[mount.node as usize].pay_turn();
            }
        }
        let memory = &mut self.memories[group.memory.clone()];
        let purpose = if is_trial { Purpose::Trial } else { Purpose::Present };
        self.sample.take(joint, mounts, memory, purpose, |node| nodes.all[node].pose());
        if !is_trial {
            self.sample.follow_coordinates(joint, &mut group.positions);
        }
        self.terms.resize(tasks.len() * self.nodes.len(), Term::default());
        for (task, terms) in tasks.iter().zip(self.terms.chunks_mut(self.nodes.len())) {
            self.sample.write_terms(task.row, mounts, terms);
            for (term, &node) in terms.iter_mut().zip(&self.nodes) {
                let Twist { linear, angular } = nodes.all[node].response(split(&term.gradient));
                term.response = join(linear, angular);
            }
        }
    }

    fn pose_problem(
        &mut self,
        group: usize,
        joint: &Joint,
        sweep: Sweep,
        env: &Env<'_>,
        nodes: &Nodes,
    ) {
        let Self { groups, tasks, sample, terms, block, time, .. } = self;
        let (group, width) = (&groups[group], self.nodes.len());
        let tasks = &mut tasks[group.tasks.clone()];
        let terms_of = |task: usize| &terms[task * width..][..width];
        block.begin(tasks.len(), |a, b| {
            terms_of(a).iter().zip(terms_of(b)).map(|(a, b)| dot(&a.gradient, &b.response)).sum()
        });
        for index in 0..tasks.len() {
            let each = || {
                terms_of(index).iter().zip(&self.nodes).map(|(term, &it)| (term, &nodes.all[it]))
            };
            let along = |term: &Term, it: Twist| dot(&term.gradient, &join(it.linear, it.angular));
            let rate = each().map(|(term, node)| along(term, node.twist)).sum();
            let value = sample.value(joint, tasks[index].row, &group.positions);
            if sweep == Sweep::Velocities {
                let mean_rate = || each().map(|(term, node)| along(term, node.mean_twist)).sum();
                tasks[index].arrive(value, mean_rate, *time, env.substep);
            }
            let row = if sweep == Sweep::Positions {
                let strains = block.responses(index).iter().zip(&*tasks);
                let strain = strains.map(|(by, task)| (by * task.impulse).abs()).sum();
                tasks[index].in_position(Reading { value, rate, strain }, *time, env.substep)
            } else {
                tasks[index].in_velocity(rate, *time, env.substep)
            };
            let free = each().map(|(term, node)| {
                let Twist { linear, angular } = split(&term.gradient);
                linear.length_squared() * node.ease[0] + angular.length_squared() * node.ease[1]
            });
            block.add(row, free.sum());
        }
    }

    fn apply(&mut self, group: usize, sweep: Sweep, env: &Env<'_>, nodes: &mut Nodes) {
        let (group, is_first) = (&mut self.groups[group], sweep == Sweep::Positions);
        for (index, task) in self.tasks[group.tasks.clone()].iter_mut().enumerate() {
            let (added, is_pinned) = self.block.result(index);
            task.impulse = if is_first { added } else { task.impulse + added };
            task.is_pinned = is_pinned;
            group.total = group.total.add_scaled(self.sample.rows.gradient(task.row)[1], added);
        }
        for (place, &node) in self.nodes.iter().enumerate() {
            let mut change = Vector6::default();
            for (index, terms) in self.terms.chunks(self.nodes.len()).enumerate() {
                add_scaled(&mut change, &terms[place].response, self.block.result(index).0);
            }
            if nodes.all[node].ease[0] > 0.0 {
                nodes.all[node].correct(split(&change), if is_first { env.substep } else { 0.0 });
            }
        }
    }

    pub fn store(&self, joints: &mut Joints, settings: &Settings) {
        let (per_substep, per_step) = (settings.substep().recip(), settings.time_step.recip());
        for group in &self.groups {
            let (joint, memory) = (&mut joints[group.id], &self.memories[group.memory.clone()]);
            joint.finish_step(
                Twist::ZERO.add_scaled(group.total, per_step),
                group.positions,
                memory,
            );
            for task in &self.tasks[group.tasks.clone()] {
                let efforts = [task.impulse * per_substep, task.total * per_step];
                joint.add_efforts(task.row, task.role, efforts);
                let coordinate = task.row.saturating_sub(joint.def.law.locks());
                if let Some(lag) =
                    task.role.and_then(|it| joint.memory[coordinate].lags.get_mut(it))
                {
                    *lag = task.lag as f32;
                }
            }
        }
    }
}
