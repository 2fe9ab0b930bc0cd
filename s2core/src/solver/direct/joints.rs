//! Joints as elements, for any Constraint: one for each lock, drive and limit.

use super::element::{Bounds, Element, Jacobian, Recovery, Span, firmness, jacobian, least_rate};
use super::node::{Nodes, split};
use crate::constraint::{Constraint, ConstraintVisitor, Ends, MAX_COORDINATES, MAX_LOCKS, Row};
use crate::sim::joint::{DRIVES, Joint};
use crate::sim::{Drive, Settings};
use glam::{DVec2, DVec3};
use s2math::Pose;
use s2math::sparse::add_scaled;
use smallvec::SmallVec;
use std::f64::consts::TAU;
use std::ops::Range;

/// A joint's locks, and from `MAX_LOCKS` on its coordinates.
type JointRows = [Row<f64>; MAX_LOCKS + MAX_COORDINATES];

struct WriteRows {
    ends: Ends<f64>,
    coordinates: usize,
}

impl ConstraintVisitor for WriteRows {
    type Output = JointRows;

    fn visit<C: Constraint>(self) -> JointRows {
        let (mut locks, mut rows) = ([Row::default(); MAX_LOCKS], JointRows::default());
        C::locks(&self.ends, &mut locks);
        rows[..MAX_LOCKS].copy_from_slice(&locks);
        for index in 0..self.coordinates.min(C::COORDINATES.len()) {
            rows[MAX_LOCKS + index] = C::coordinate(&self.ends, index);
        }
        rows
    }
}

#[derive(Clone, Copy, Debug)]
enum Duty {
    Lock,
    /// Its role, and the coordinate's inverse mass were the bodies free.
    Drive(u8, f64),
    /// Which of the two limits.
    Limit(u8),
}

#[derive(Debug)]
pub(super) struct JointGroup {
    pub id: u32,
    span: Span,
    /// Among the island's elements.
    elements: Range<usize>,
    /// For each of them, its index in `JointRows`, and what it does there.
    duties: SmallVec<[(usize, Duty); 24]>,
    /// Of each row, with whole turns.
    values: [f64; MAX_LOCKS + MAX_COORDINATES],
    /// How much faster each row's value moves through the substep than its rate says.
    bends: [f64; MAX_LOCKS + MAX_COORDINATES],
    /// From each body's centre to its frame.
    arms: [DVec3; 2],
    /// The impulse on B, and the moment about its frame, summed over the substeps.
    total: (DVec3, DVec3),
}

impl JointGroup {
    pub fn load(
        id: u32,
        span: Span,
        env: &super::Env<'_>,
        nodes: &Nodes,
        elements: &mut Vec<Element>,
    ) -> Self {
        let (joint, first) = (&env.problem.joints[id], elements.len());
        let (duties, values, bends, arms, total) = Default::default();
        let mut group =
            Self { id, span, elements: first..first, duties, values, bends, arms, total };
        for (value, memory) in group.values[MAX_LOCKS..].iter_mut().zip(&joint.memory) {
            *value = memory.angle;
        }
        let rows = group.rows_at(joint, group.poses(nodes)).0;
        let mut add = |row: usize, duty, low: f64, high: f64, force: f64| {
            let rows = [jacobian(&rows[row]), Jacobian::default()];
            let mut element =
                Element::new(span, rows, Bounds::Range(low, high), DVec2::X * force * env.substep);
            element.stiffen(duty_firmness(duty), nodes);
            elements.push(element);
            group.duties.push((row, duty));
        };
        for lock in 0..joint.def.law.locks() {
            add(lock, Duty::Lock, f64::NEG_INFINITY, f64::INFINITY, joint.lock_forces[lock]);
        }
        for ((axis, memory), row) in joint.def.axes.iter().zip(&joint.memory).zip(MAX_LOCKS..) {
            for (role, drive) in (0..DRIVES).filter_map(|role| Some((role, axis.drive(role)?))) {
                let (cap, response) =
                    (drive.cap * env.substep, free_response(joint, &rows[row], env));
                add(row, Duty::Drive(role as u8, response), -cap, cap, memory.efforts[role]);
            }
            let ([low, high], force) =
                (axis.limits.unwrap_or([f64::NEG_INFINITY, f64::INFINITY]), memory.efforts[DRIVES]);
            if low.is_finite() {
                add(row, Duty::Limit(0), 0.0, f64::INFINITY, force.max(0.0));
            }
            if high.is_finite() {
                add(row, Duty::Limit(1), f64::NEG_INFINITY, 0.0, force.min(0.0));
            }
        }
        group.elements.end = elements.len();
        group.write_rows(joint, elements, nodes);
        group
    }

    fn poses(&self, nodes: &Nodes) -> [Pose; 2] {
        self.span.nodes.map(|node| nodes.places[node as usize].pose())
    }

    /// The rows and the arms at some poses, with each angle that winds kept near its last value.
    fn rows_at(&self, joint: &Joint, poses: [Pose; 2]) -> (JointRows, [DVec3; 2]) {
        let ends = Ends::from_poses(poses, joint.def.ends.map(|end| end.frame));
        let mut rows = joint
            .def
            .law
            .kind()
            .unwrap_or(crate::sim::JointKind::Distance)
            .visit(WriteRows { ends, coordinates: joint.def.axes.len() });
        for (_, row) in
            joint.def.law.coordinates().iter().zip(MAX_LOCKS..).filter(|(it, _)| it.winds)
        {
            rows[row].value += ((self.values[row] - rows[row].value) / TAU).round() * TAU;
        }
        (rows, ends.arms.map(DVec3::from))
    }

    fn zip<'a>(
        &'a self,
        elements: &'a mut [Element],
    ) -> impl Iterator<Item = (&'a mut Element, usize, Duty)> {
        elements[self.elements.clone()]
            .iter_mut()
            .zip(&self.duties)
            .map(|(element, &(row, duty))| (element, row, duty))
    }

    /// Brings the rows to the bodies' present poses.
    pub fn write_rows(&mut self, joint: &Joint, elements: &mut [Element], nodes: &Nodes) {
        let rows;
        (rows, self.arms) = self.rows_at(joint, self.poses(nodes));
        (self.values, self.bends) = (rows.map(|row| row.value), Default::default());
        self.zip(elements).for_each(|(element, row, _)| element.rows[0] = jacobian(&rows[row]));
    }

    /// Tries a substep at the present velocities, to learn how the rows curve along it. Returns how
    /// far the last such trial was off, in metres or radians.
    pub fn try_substep(
        &mut self,
        joint: &Joint,
        elements: &[Element],
        nodes: &Nodes,
        substep: f64,
    ) -> f64 {
        let poses = self.span.nodes.map(|node| {
            let (mut place, mut velocity) =
                (nodes.places[node as usize], nodes.velocities[node as usize]);
            place.drift(&mut velocity, substep);
            place.pose()
        });
        let (rows, mut miss) = (self.rows_at(joint, poses).0, 0.0f64);
        for (element, &(row, duty)) in elements[self.elements.clone()].iter().zip(&self.duties) {
            if matches!(duty, Duty::Lock) || (matches!(duty, Duty::Limit(_)) && element.is_free) {
                let bend = (rows[row].value - self.values[row]) / substep
                    - element.rate(&nodes.velocities).x;
                miss = miss
                    .max((bend - std::mem::replace(&mut self.bends[row], bend)).abs() * substep);
            }
        }
        miss
    }

    pub fn straighten(&mut self) {
        self.bends = Default::default();
    }

    /// Aims the locks and limits.
    pub fn aim(&self, joint: &Joint, elements: &mut [Element], recovery: Recovery, substep: f64) {
        for (element, row, duty) in self.zip(elements) {
            let (value, limit) = (self.values[row], |side: u8| {
                joint.def.axes[row - MAX_LOCKS].limits.unwrap_or_default()[usize::from(side)]
            });
            let rate = match duty {
                Duty::Lock => recovery.rate(-value, substep),
                Duty::Limit(0) => least_rate(value - limit(0), recovery, substep),
                Duty::Limit(side) => -least_rate(limit(side) - value, recovery, substep),
                Duty::Drive(..) => continue,
            };
            element.target.x = rate - self.bends[row];
            if matches!(duty, Duty::Lock) {
                element.centre = element.held;
            }
        }
    }

    /// Aims the drives, once for both solves of a substep.
    pub fn aim_drives(&self, joint: &Joint, elements: &mut [Element], substep: f64) {
        for (element, row, duty) in self.zip(elements) {
            let Duty::Drive(role, response) = duty else { continue };
            let Some(drive) = joint.def.axes[row - MAX_LOCKS].drive(role.into()) else { continue };
            let Drive { stiffness, damping, position, velocity, feed_forward, .. } = drive;
            if damping.is_infinite() {
                (element.centre, element.target.x) = (element.impulse, velocity);
                continue;
            }
            // The spring acts at q + θ·h·q̇, with θ as in the iterative Solver.
            let phase_squared = stiffness * substep * substep * response;
            let theta = phase_squared / (1.0 + phase_squared);
            let damper = substep * (damping + theta * substep * stiffness);
            // Gains so high that the masses would be lost in rounding are scaled down together.
            let scale = (firmness::MOST / (damper * response)).min(1.0);
            let effort = stiffness * (position - self.values[row]) + damping * velocity;
            (element.stiffness, element.centre.x) =
                (damper * scale, substep * (feed_forward + effort * scale));
        }
    }

    pub fn switch_off_drives(&self, elements: &mut [Element]) {
        self.zip(elements)
            .filter(|(.., duty)| matches!(duty, Duty::Drive(..)))
            .for_each(|(it, ..)| it.switch_off());
    }

    /// On B, with the moment about its centre.
    fn wrench(&self, elements: &[Element], impulse: impl Fn(&Element) -> f64) -> (DVec3, DVec3) {
        let mut sum = [0.0; 6];
        elements[self.elements.clone()]
            .iter()
            .for_each(|it| add_scaled(&mut sum, &it.rows[0][1], impulse(it)));
        (split(&sum).linear, split(&sum).angular)
    }

    /// Adds to each body the stiffness with which the joint's pull turns it into line.
    pub fn tauten(&self, elements: &[Element], nodes: &mut Nodes, substep: f64) {
        let pull = self.wrench(elements, |it| it.impulse.x).0.length() / substep;
        for (node, arm) in self.span.nodes.into_iter().zip(self.arms) {
            if let Some(body) = nodes.dynamic.get_mut(node as usize) {
                let squares = (nodes.places[node as usize].pose().rotation.conjugate() * arm)
                    .map(|it| it * it);
                let across = DVec3::splat(squares.element_sum()) - squares;
                body.tautness += across * (pull / arm.length().max(f64::MIN_POSITIVE.sqrt()));
            }
        }
    }

    /// Adds what the last solve gave to the joint's load.
    pub fn tally(&mut self, elements: &[Element]) {
        let (impulse, moment) = self.wrench(elements, |it| it.impulse.x - it.held.x);
        self.total = (self.total.0 + impulse, self.total.1 + moment - self.arms[1].cross(impulse));
    }

    pub fn store(&self, elements: &[Element], joint: &mut Joint, settings: &Settings) {
        let (per_substep, per_step) = (settings.substep().recip(), settings.time_step.recip());
        joint.forget_forces();
        joint.load = (self.total.0 * per_step, self.total.1 * per_step);
        for (memory, &value) in joint.memory.iter_mut().zip(&self.values[MAX_LOCKS..]) {
            memory.angle = if value.is_finite() { value } else { memory.angle };
        }
        for (element, &(row, duty)) in elements[self.elements.clone()].iter().zip(&self.duties) {
            let role = match duty {
                Duty::Lock => {
                    joint.lock_forces[row] = element.last.x * per_substep;
                    continue;
                }
                Duty::Drive(role, _) => role.into(),
                Duty::Limit(_) => DRIVES,
            };
            let memory = &mut joint.memory[row - MAX_LOCKS];
            memory.efforts[role] += element.last.x * per_substep;
            memory.mean_efforts[role] += element.total.x * per_step;
        }
    }
}

fn duty_firmness(duty: Duty) -> f64 {
    match duty {
        Duty::Lock => firmness::LOCK,
        Duty::Limit(_) => firmness::STOP,
        Duty::Drive(..) => firmness::GRIP,
    }
}

fn free_response(joint: &Joint, row: &Row<f64>, env: &super::Env<'_>) -> f64 {
    let bodies = joint.def.ends.map(|end| end.body.map(|body| &env.problem.bodies[body.0]));
    let responses = bodies.into_iter().zip(jacobian(row)).filter_map(|(body, half)| {
        let half = split(&half);
        let response = body?.response(half.linear, half.angular);
        Some(response.linear.dot(half.linear) + response.angular.dot(half.angular))
    });
    responses.sum()
}
