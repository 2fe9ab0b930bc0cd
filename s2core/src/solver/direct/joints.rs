//! Joints as elements, for any Constraint: one for each lock, drive and limit.

use super::Env;
use super::duty::Task;
use super::element::{Elements, Term, firmness};
use super::node::Nodes;
use crate::constraint::MAX_LOCKS;
use crate::sim::joint::Joint;
use crate::sim::link::Class;
use crate::sim::{Axis, Integrator, Settings, Twist};
use crate::solver::duty::{Course, Duty, list_duties};
use crate::solver::sample::{Mount, Purpose, Sample, mount};
use crate::solver::split;
use crate::step::Joints;
use crate::step::plan::root;
use glam::{DVec2, DVec3};
use s2math::Pose;
use std::ops::Range;

/// How a joint acts on one of its ends.
#[derive(Clone, Copy, Debug)]
struct Lever {
    /// From the body's centre to the frame.
    arm: DVec3,
    /// The force on it, and the torque about its frame, per unit of each row's effort, are in
    /// `gradients` from here on.
    gradients: usize,
}

/// One joint. Its ranges are in the [`JointRows`].
#[derive(Clone, Debug)]
pub(super) struct JointGroup {
    id: u32,
    mounts: Range<usize>,
    tasks: Range<usize>,
    memory: Range<usize>,
    /// Of its coordinates, with whole turns.
    positions: [f64; MAX_LOCKS],
    /// The impulse on B, and the moment about its frame, summed over the substeps.
    total: Twist,
}

/// The joints of an island.
#[derive(Debug, Default)]
pub(super) struct JointRows {
    pub groups: Vec<JointGroup>,
    pub tasks: Vec<Task>,
    /// What the Relations remember.
    pub memories: Vec<f64>,
    pub has_loops: bool,
    /// By dynamic node, and then for the world: the sets that joints have joined.
    sets: Vec<u32>,
    mounts: Vec<Mount>,
    /// In step with `mounts`.
    levers: Vec<Lever>,
    gradients: Vec<Twist>,
    sample: Sample,
}

/// Whether a joint has any row to solve, or must be watched for its turns.
#[inline]
pub(super) fn has_rows(joint: &Joint) -> bool {
    !joint.def.absorbed || joint.related.is_some() || !joint.is_idle
}

impl JointRows {
    /// Makes ready to load an island's joints.
    pub fn begin(&mut self, env: &Env<'_>) {
        let world = env.island.bodies.len() as u32;
        self.sets.clear();
        self.sets.extend(0..=world);
        self.has_loops = env
            .island
            .links
            .iter()
            .filter(|link| !matches!(link.class, Class::Contact(_)))
            .any(|link| {
                let node = |end: usize| {
                    if link.dynamic[end] { env.problem.plan.node(link.bodies[end]) } else { world }
                };
                let [a, b] = [0, 1].map(|end| root(&mut self.sets, node(end)));
                self.sets[a as usize] = b;
                a == b
            });
        self.groups.clear();
        self.tasks.clear();
        self.memories.clear();
        self.mounts.clear();
        self.levers.clear();
        self.gradients.clear();
    }

    pub fn load(&mut self, id: u32, env: &Env<'_>, nodes: &mut Nodes, elements: &mut Elements) {
        let (joint, first_task, first_memory) =
            (&env.problem.joints[id], self.tasks.len(), self.memories.len());
        if !has_rows(joint) {
            return;
        }
        let mount_range = mount(joint, &mut self.mounts, |body| nodes.seat(body, env.problem));
        self.memories.extend(joint.related.iter().flat_map(|related| &related.memory));
        let of_locks = match (self.has_loops, env.integrator) {
            (false, _) => firmness::LOCK,
            (true, Integrator::Rk4) => firmness::SMOOTH_LOOP,
            (true, _) => firmness::LOOP,
        };
        let Self { tasks, sample, .. } = self;
        let (mounts, memory) =
            (&self.mounts[mount_range.clone()], &mut self.memories[first_memory..]);
        sample.take(joint, mounts, memory, Purpose::Present, |node| nodes.places[node].pose());
        let positions =
            std::array::from_fn(|index| joint.memory.get(index).map_or(0.0, |it| it.angle));

        let course = |row: usize, axis: &Axis| {
            let (prescription, value) = (axis.prescription?, sample.value(joint, row, &positions));
            let ends = mounts.iter().zip(&sample.poses).zip(sample.rows.gradient(row));
            let responses = ends.map(|((mount, pose), gradient)| {
                nodes.least_response(mount.node, pose.position, gradient)
            });
            Some(Course::new(
                prescription,
                value,
                responses.fold(0.0, f64::max),
                env.problem.settings.time_step,
            ))
        };
        list_duties(joint, course, |row, role, duty, effort| {
            let duty = sample.softened(joint, row, duty).unwrap_or(duty);
            let is_first = |&(index, mount): &(usize, &Mount)| {
                mounts[..index].iter().all(|it| it.term != mount.term)
            };
            let terms = mounts
                .iter()
                .enumerate()
                .filter(is_first)
                .map(|(_, mount)| Term { node: mount.node, rows: Default::default() });
            let (element, terms) =
                elements.add(terms, duty.bounds(env.substep), DVec2::X * effort * env.substep);
            sample.write_terms(row, mounts, terms);
            element.stiffen(duty.firmness(of_locks), terms, nodes);
            if let Some(role) = role {
                let mean = joint.memory[row - joint.def.law.locks()].mean_efforts[role];
                element.resume(DVec2::X * mean * env.substep, nodes);
            }
            let response =
                if matches!(duty, Duty::Spring { .. }) { nodes.free_response(terms) } else { 0.0 };
            tasks.push(Task {
                element: elements.list.len() - 1,
                row,
                role,
                duty,
                value: 0.0,
                unit: env.problem.settings.unit(sample.rows.is_angular(row)),
                bend: 0.0,
                wound: [0.0; 2],
                is_taut: joint.def.elasticity.is_some() && row < joint.def.law.locks(),
                response,
            });
        });

        let (tasks, memory) = (first_task..self.tasks.len(), first_memory..self.memories.len());
        for _ in mount_range.clone() {
            self.levers.push(Lever { arm: DVec3::ZERO, gradients: self.gradients.len() });
            self.gradients.resize(self.gradients.len() + tasks.len(), Twist::ZERO);
        }
        self.groups.push(JointGroup {
            id,
            mounts: mount_range,
            tasks,
            memory,
            positions,
            total: Twist::ZERO,
        });
        self.adopt_sample(self.groups.len() - 1, joint, elements);
    }

    /// Takes the sample as a group's present state.
    fn adopt_sample(&mut self, group: usize, joint: &Joint, elements: &mut Elements) {
        let Self { sample, .. } = self;
        let group = &mut self.groups[group];
        let (mounts, levers) =
            (&self.mounts[group.mounts.clone()], &mut self.levers[group.mounts.clone()]);
        levers.iter_mut().zip(&sample.arms).for_each(|(lever, &arm)| lever.arm = arm);
        sample.follow_coordinates(joint, &mut group.positions);
        for (index, task) in self.tasks[group.tasks.clone()].iter_mut().enumerate() {
            (task.value, task.bend) = (sample.value(joint, task.row, &group.positions), 0.0);
            sample.write_terms(task.row, mounts, elements.terms_mut(task.element));
            for (lever, &gradient) in levers.iter().zip(sample.rows.gradient(task.row)) {
                self.gradients[lever.gradients + index] = gradient;
            }
        }
    }

    fn take_sample<'a>(
        &mut self,
        group: usize,
        env: &Env<'a>,
        purpose: Purpose,
        pose_of: impl Fn(usize) -> Pose,
    ) -> &'a Joint {
        let JointGroup { id, mounts, memory, .. } = self.groups[group].clone();
        let joint = &env.problem.joints[id];
        self.sample.take(joint, &self.mounts[mounts], &mut self.memories[memory], purpose, pose_of);
        joint
    }

    /// Brings the rows to the bodies' present poses.
    pub fn write_rows(&mut self, env: &Env<'_>, nodes: &Nodes, elements: &mut Elements) {
        for group in 0..self.groups.len() {
            let joint =
                self.take_sample(group, env, Purpose::Present, |node| nodes.places[node].pose());
            self.adopt_sample(group, joint, elements);
        }
    }

    /// Learns from the nodes' trial of a substep how the rows curve along it. Returns how far the
    /// last such trial was off, in length scales or radians.
    pub fn try_substep(&mut self, env: &Env<'_>, nodes: &Nodes, elements: &Elements) -> f64 {
        let mut miss = 0.0f64;
        let is_aimed = |task: &Task| task.is_aimed_in_position(&elements.list[task.element]);
        for index in 0..self.groups.len() {
            if !self.tasks[self.groups[index].tasks.clone()].iter().any(is_aimed) {
                continue;
            }
            let joint =
                self.take_sample(index, env, Purpose::Aim, |node| nodes.trials[node].place.pose());
            let (group, sample) = (&self.groups[index], &self.sample);
            for task in self.tasks[group.tasks.clone()].iter_mut().filter(|task| is_aimed(task)) {
                let rate =
                    |velocities| elements.list[task.element].rate(&elements.terms, velocities).x;
                let bend = match task.duty.ignores_value() {
                    // It has no value to end at, so its rate is held in mid-substep.
                    true => {
                        let last =
                            sample.rate(task.row, &self.mounts[group.mounts.clone()], |node| {
                                nodes.trials[node].velocity
                            });
                        (last - rate(&nodes.velocities)) / 2.0
                    }
                    false => {
                        (sample.value(joint, task.row, &group.positions) - task.value) / env.substep
                            - rate(&nodes.aimed)
                    }
                };
                let old = std::mem::replace(&mut task.bend, bend);
                miss = miss.max((bend - old).abs() * env.substep / task.unit);
            }
        }
        miss
    }

    /// Sets each bend to J̇·v times the substep: what the rate gains in one if no body accelerates.
    /// It differences the rates a `moment` before and after.
    pub fn find_coasting(&mut self, env: &Env<'_>, nodes: &Nodes, moment: f64) {
        self.tasks.iter_mut().for_each(|task| task.bend = 0.0);
        for (index, time) in
            (0..self.groups.len()).flat_map(|index| [(index, -moment), (index, moment)])
        {
            self.take_sample(index, env, Purpose::Trial, |node| {
                split(&nodes.velocities[node]).advance(nodes.places[node].pose(), time)
            });
            let group = &self.groups[index];
            for task in &mut self.tasks[group.tasks.clone()] {
                let rate = self.sample.rate(task.row, &self.mounts[group.mounts.clone()], |node| {
                    nodes.velocities[node]
                });
                task.bend += rate * env.substep / (2.0 * time);
            }
        }
    }

    /// The force on one end of a group, and the torque about its frame, for these efforts.
    fn wrench(&self, group: &JointGroup, end: usize, effort: impl Fn(&Task) -> f64) -> Twist {
        let gradients = &self.gradients[self.levers[group.mounts.start + end].gradients..];
        let each = self.tasks[group.tasks.clone()].iter().zip(gradients);
        each.fold(Twist::ZERO, |sum, (task, &gradient)| sum.add_scaled(gradient, effort(task)))
    }

    /// See [`Nodes::tauten`].
    pub fn tauten(&self, elements: &Elements, nodes: &mut Nodes, substep: f64) {
        for group in &self.groups {
            for (end, mount) in self.mounts[group.mounts.clone()].iter().enumerate() {
                let Lever { arm, gradients } = self.levers[group.mounts.start + end];
                let mut pull = DVec3::ZERO;
                for (task, by) in
                    self.tasks[group.tasks.clone()].iter().zip(&self.gradients[gradients..])
                {
                    pull += by.linear * elements.list[task.element].impulse.x;
                }
                nodes.tauten(mount.node as usize, arm, pull.length() / substep);
            }
        }
    }

    /// Adds a share of what the last solve gave to each joint's load.
    pub fn tally(&mut self, elements: &Elements, weight: f64) {
        for index in 0..self.groups.len() {
            let added = self.wrench(&self.groups[index], 1, |task| {
                let element = &elements.list[task.element];
                element.impulse.x - element.held.x
            });
            self.groups[index].total = self.groups[index].total.add_scaled(added, weight);
        }
    }

    pub fn store(
        &self,
        elements: &Elements,
        joints: &mut Joints,
        substep: f64,
        settings: &Settings,
    ) {
        let (per_substep, per_step) = (substep.recip(), settings.time_step.recip());
        for group in &self.groups {
            let (joint, memory) = (&mut joints[group.id], &self.memories[group.memory.clone()]);
            joint.finish_step(
                Twist::ZERO.add_scaled(group.total, per_step),
                group.positions,
                memory,
            );
            for task in &self.tasks[group.tasks.clone()] {
                let element = &elements.list[task.element];
                joint.add_efforts(
                    task.row,
                    task.role,
                    [element.kept().x * per_substep, element.total.x * per_step],
                );
            }
        }
    }
}
