//! A joint's rows, as the Solvers that work in f64 read them from any Constraint.

use super::duty::{Course, Duty};
use super::{join, split};
use crate::constraint::{MAX_LOCKS, Rows};
use crate::sim::joint::Joint;
use crate::sim::link::NONE;
use crate::sim::{Drive, Twist};
use glam::DVec3;
use s2math::Pose;
use s2math::sparse::Vector6;
use std::f64::consts::TAU;
use std::ops::Range;

/// One end of a joint.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mount {
    pub node: u32,
    /// Which term of each of the joint's rows is that node's.
    pub term: usize,
}

/// Adds the mounts of a joint's ends. `seat` gives the node of a body.
pub(super) fn mount(
    joint: &Joint,
    mounts: &mut Vec<Mount>,
    mut seat: impl FnMut(u32) -> u32,
) -> Range<usize> {
    let (first, mut terms) = (mounts.len(), 0);
    for (index, end) in joint.def.all_ends().enumerate() {
        let twin = joint.def.all_ends().take(index).position(|other| other.body == end.body);
        mounts.push(match twin {
            Some(twin) => mounts[first + twin],
            None => Mount { node: seat(end.body.map_or(NONE, |body| body.0)), term: terms },
        });
        terms += usize::from(twin.is_none());
    }
    first..mounts.len()
}

/// What a sample is taken for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// The poses that the bodies have, which a Relation's memory follows.
    Present,
    /// Poses that are only tried.
    Trial,
    /// The same, for the rows that are aimed in position. Those of elasticity are left out.
    Aim,
}

/// A joint's rows at some poses.
#[derive(Debug, Default)]
pub(super) struct Sample {
    pub poses: Vec<Pose>,
    /// From each body's centre to its frame.
    pub arms: Vec<DVec3>,
    pub rows: Rows,
}

impl Sample {
    pub fn take(
        &mut self,
        joint: &Joint,
        mounts: &[Mount],
        memory: &mut [f64],
        purpose: Purpose,
        pose_of: impl Fn(usize) -> Pose,
    ) {
        self.poses.clear();
        self.arms.clear();
        for (mount, end) in mounts.iter().zip(joint.def.all_ends()) {
            let body = pose_of(mount.node as usize);
            let arm = body.rotation * end.frame.position;
            self.poses.push(Pose::new(body.position + arm, body.rotation * end.frame.rotation));
            self.arms.push(arm);
        }
        if purpose == Purpose::Present {
            joint.def.law.follow(&self.poses, memory);
        }
        let (law, axes) = (&joint.def.law, &joint.def.axes);
        let coordinates =
            if purpose == Purpose::Aim { axes.len() } else { joint.solved_coordinates() };
        law.try_at(&self.poses, coordinates, memory, &mut self.rows);
        if joint.def.feed != 0.0 {
            self.rows.meet_in_first_axes(&self.poses);
        }
        if axes.iter().zip(0..).any(|(it, at)| it.armature > 0.0 && law.turn_axis(at).is_some()) {
            self.rows.push_spins(law.row_count(), &self.poses[0]);
        }
    }

    /// Of a row, with an angle that winds kept near to the last `positions`.
    pub fn value(&self, joint: &Joint, row: usize, positions: &[f64; MAX_LOCKS]) -> f64 {
        let (law, value) = (&joint.def.law, self.rows.value(row));
        let winds = |&index: &usize| law.coordinates().get(index).is_some_and(|it| it.winds);
        match row.checked_sub(law.locks()).filter(winds) {
            Some(index) => value + ((positions[index] - value) / TAU).round() * TAU,
            None => value,
        }
    }

    /// Brings the positions of a joint's coordinates to it.
    pub fn follow_coordinates(&self, joint: &Joint, positions: &mut [f64; MAX_LOCKS]) {
        for (index, row) in (0..joint.def.axes.len()).zip(joint.def.law.locks()..) {
            positions[index] = self.value(joint, row, positions);
        }
    }

    pub fn rate(
        &self,
        row: usize,
        mounts: &[Mount],
        velocity_of: impl Fn(usize) -> Vector6,
    ) -> f64 {
        let twists = mounts.iter().zip(&self.arms).map(|(mount, &arm)| {
            let twist = split(&velocity_of(mount.node as usize));
            Twist { linear: twist.at(arm), ..twist }
        });
        self.rows.rate(row, twists)
    }

    /// Writes a row about the bodies' centres, with one term for all ends on the same body.
    pub fn write_terms(&self, row: usize, mounts: &[Mount], terms: &mut [impl AsMut<Vector6>]) {
        /// Where ends on one body cancel to this share, what is left is rounding.
        const CANCELLED: f64 = 1e-10;
        let gradients = self.rows.gradient(row);
        if let ([first, second], [arm_a, arm_b], [a, b]) = (&mut *terms, &self.arms[..], gradients)
        {
            *first.as_mut() = join(a.linear, a.angular + arm_a.cross(a.linear));
            *second.as_mut() = join(b.linear, b.angular + arm_b.cross(b.linear));
            return;
        }
        let (mut largest, size) =
            (0.0f64, |it: &Vector6| it.iter().map(|it| it.abs()).sum::<f64>());
        terms.iter_mut().for_each(|term| *term.as_mut() = [0.0; 6]);
        for ((mount, arm), gradient) in mounts.iter().zip(&self.arms).zip(gradients) {
            let own = join(gradient.linear, gradient.angular + arm.cross(gradient.linear));
            s2math::sparse::add_scaled(terms[mount.term].as_mut(), &own, 1.0);
            largest = largest.max(size(&own));
        }
        if terms.len() < mounts.len() {
            let all = terms.iter_mut().map(AsMut::as_mut);
            all.filter(|term| size(term) < CANCELLED * largest).for_each(|term| *term = [0.0; 6]);
        }
    }

    /// What stands in for a rigid row of a joint that is soft or fed, unless that row stays rigid.
    pub fn softened(&self, joint: &Joint, row: usize, duty: Duty) -> Option<Duty> {
        if row == 0 && joint.def.feed != 0.0 {
            return Some(Duty::Follow(Course::steady(self.rows.value(0), joint.def.feed)));
        }
        let softness = joint.def.softness.as_deref()?;
        let class = usize::from(self.rows.is_angular(row));
        let (stiffness, damping) = (softness.stiffness[class], softness.damping[class]);
        let (position, side, spring) = match duty {
            Duty::Hold(at) => (at, 0.0, stiffness),
            Duty::Stop { at, side } => (at, side, stiffness),
            Duty::Roll => (0.0, 0.0, 0.0),
            _ => return None,
        };
        let drive = Drive { stiffness: spring, damping, position, ..Drive::default() };
        stiffness.is_finite().then_some(Duty::Spring { drive, side })
    }
}
