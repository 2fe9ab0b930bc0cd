//! Bodies that hang from absorbed joints, and so move by those joints' coordinates alone.

use super::joints::has_rows;
use crate::constraint::{Rows, nearest_turn};
use crate::sim::joint::Joint;
use crate::sim::{Settings, Twist};
use crate::solver::{join, split};
use crate::step::Joints;
use crate::tree::Element;
use glam::{DQuat, DVec3};
use s2math::sparse::{Restriction, Vector6};
use s2math::{Pose, rotation};
use smallvec::SmallVec;

/// An absorbed joint, and the body that it carries.
#[derive(Clone, Debug)]
pub(super) struct Branch {
    joint: u32,
    pub node: usize,
    pub parent: usize,
    /// Frame A in the parent's, and the body's frame in B.
    frames: [Pose; 2],
    elements: SmallVec<[Element; 6]>,
    pub coordinates: Vector6,
    /// Those of the last solve.
    pub speeds: Vector6,
    /// What the body's velocity has beyond what its parent's and the speeds give, so that a
    /// straight drift ends where the joint's curved path does.
    pub bend: Vector6,
    /// The joint's impulse on the body in this substep, with its moment about the body's centre.
    pub impulse: Vector6,
    /// The part of that which the velocities hold already.
    pub held: Vector6,
    /// From the parent's centre to A, and from the body's to B.
    pub arms: [DVec3; 2],
    /// The impulse, and its moment about B, summed over the substeps.
    total: (DVec3, DVec3),
}

impl Branch {
    /// Reads the coordinates off the bodies' poses.
    pub fn load(
        id: u32,
        joint: &Joint,
        nodes: [usize; 2],
        poses: [Pose; 2],
        substep: f64,
        rows: &mut Rows,
    ) -> Self {
        let (law, frames) = (&joint.def.law, joint.def.ends.map(|end| end.frame));
        let elements = SmallVec::<[Element; 6]>::from_slice(law.elements().unwrap_or_default());
        let ends = [0, 1].map(|end| poses[end] * frames[end]);
        let screws = elements.iter().take_while(|it| it.dof_count() == 1).count();
        let mut coordinates = [0.0; 6];
        if screws > 0 {
            law.write(&ends, screws, &mut joint.relation_memory(), rows);
        }
        for (index, own) in law.coordinates().iter().enumerate().take(screws) {
            let value = rows.value(law.locks() + index);
            let near = if own.winds { joint.memory[index].angle } else { value };
            coordinates[index] = nearest_turn(value, near);
        }
        if screws < elements.len() {
            let turns = elements[..screws].iter().zip(coordinates);
            let before = turns
                .fold(ends[0].rotation, |it, (screw, at)| it * screw.displacement(&[at]).rotation);
            rotation::to_vector(before.conjugate() * ends[1].rotation)
                .write_to_slice(&mut coordinates[screws..]);
        }
        let (speeds, bend, held, arms, total) = Default::default();
        Self {
            joint: id,
            node: nodes[1],
            parent: nodes[0],
            frames: [frames[0], frames[1].inverse()],
            elements,
            coordinates,
            speeds,
            bend,
            impulse: join(joint.load.0 * substep, DVec3::ZERO),
            held,
            arms,
            total,
        }
    }

    /// Each element, with the index of its first coordinate. Only the last can have several.
    fn factors(&self) -> impl Iterator<Item = (usize, Element)> + '_ {
        self.elements.iter().copied().enumerate()
    }

    /// Where the three speeds of a ball begin.
    pub fn ball(&self) -> Option<usize> {
        self.factors().find(|(_, element)| element.dof_count() == 3).map(|(first, _)| first)
    }

    /// The coordinates after a time at steady speeds.
    pub fn advanced(&self, speeds: &Vector6, time: f64) -> Vector6 {
        let mut coordinates = self.coordinates;
        for (first, element) in self.factors() {
            let own = first..first + element.dof_count();
            element.advance(&mut coordinates[own.clone()], &speeds[own], time);
        }
        coordinates
    }

    /// The body's pose at some coordinates, in world axes but from its parent's centre. `visit`
    /// sees each element, with the frame before it and the one after.
    #[inline]
    fn walk(
        &self,
        parent: DQuat,
        coordinates: &Vector6,
        mut visit: impl FnMut(usize, Element, [&Pose; 2]),
    ) -> Pose {
        let mut frame = Pose::from_rotation(parent) * self.frames[0];
        for (first, element) in self.factors() {
            let after = frame * element.displacement(&coordinates[first..]);
            visit(first, element, [&frame, &after]);
            frame = after;
        }
        let body = frame * self.frames[1];
        Pose::new(body.position, body.rotation.normalize())
    }

    /// As [`walk`](Self::walk).
    pub fn pose(&self, parent: DQuat, coordinates: &Vector6) -> Pose {
        self.walk(parent, coordinates, |_, _, _| {})
    }

    /// Works out how the body can move at its present coordinates, and returns its [pose](Self::pose).
    pub fn restrict(&mut self, parent: DQuat, restriction: &mut Restriction) -> Pose {
        let (axes, mut count) = (&mut restriction.axes, 0);
        let pose = self.walk(parent, &self.coordinates, |first, element, [before, after]| {
            count = first + element.dof_count();
            for index in 0..element.dof_count() {
                let about_parent = element.direction(index, before.rotation).at(-after.position);
                axes[first + index] = join(about_parent.linear, about_parent.angular);
            }
        });
        for axis in &mut axes[..count] {
            *axis = join(split(axis).at(pose.position), split(axis).angular);
        }
        (restriction.parent, restriction.arm, restriction.count) =
            (self.parent as u32, pose.position, count);
        let to_frame = self.frames[1].rotation.conjugate() * -self.frames[1].position;
        self.arms = [parent * self.frames[0].position, pose.rotation * to_frame];
        pose
    }

    /// The body's acceleration if its speeds are steady, and its parent spins steadily about a
    /// centre that doesn't accelerate.
    pub fn coasting_acceleration(&self, parent: DQuat, mut spin: DVec3) -> Vector6 {
        let (mut origin, mut acceleration) = (DVec3::ZERO, Twist::ZERO);
        let mut go_to = |place: DVec3, spin: DVec3, acceleration: &mut Twist| {
            let step = place - std::mem::replace(&mut origin, place);
            acceleration.linear = acceleration.at(step) + spin.cross(spin.cross(step));
        };
        let pose = self.walk(parent, &self.coordinates, |first, element, [before, after]| {
            go_to(after.position, spin, &mut acceleration);
            let carrier = spin;
            for index in 0..element.dof_count() {
                let own = element.direction(index, before.rotation) * self.speeds[first + index];
                acceleration.linear += 2.0 * carrier.cross(own.linear);
                acceleration.angular += carrier.cross(own.angular);
                spin += own.angular;
            }
        });
        go_to(pose.position, spin, &mut acceleration);
        join(acceleration.linear, acceleration.angular)
    }

    /// Adds a share of what the last solve gave to the joint's load.
    pub fn tally(&mut self, weight: f64) {
        let Twist { linear, angular } = split(&self.impulse).add_scaled(split(&self.held), -1.0);
        self.total.0 += linear * weight;
        self.total.1 += (angular - self.arms[1].cross(linear)) * weight;
    }

    /// Comes after the joint's rows, if it has any, have left their part of the load.
    pub fn store(&self, joints: &mut Joints, settings: &Settings) {
        let joint = &mut joints[self.joint];
        if !has_rows(joint) {
            joint.forget_forces();
        }
        joint.load.0 += self.total.0 / settings.time_step;
        joint.load.1 += self.total.1 / settings.time_step;
        for (memory, angle) in joint.memory.iter_mut().zip(self.coordinates) {
            memory.angle = if angle.is_finite() { angle } else { memory.angle };
        }
    }
}
