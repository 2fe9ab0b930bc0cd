//! Coordinates whose motion is given.
//!
//! A joint's own coordinates are prescribed on the joint. A base has no joint, and a ball's turns
//! aren't its coordinates, so each gets a [`Guide`]: a joint that no user sees.

use super::course::Run;
use super::{Course, JointRecord, JointSpec, Prescribed, Site, Universe};
use crate::constraint::{FIRST_TURN, Guide, MAX_FREEDOMS};
use crate::sim::{Axis, BodyId, Locks, Motion, Prescription};
use glam::{DMat3, DVec3};
use s2math::Pose;
use s2math::keyframes::Sample;
use s2utils::{Codec, Key};

/// The furthest that an angle which counts no whole turns can be prescribed, in radians. Its row
/// is singular at a half turn.
pub const MAX_TILT: f64 = 2.8;

/// Something that has coordinates to prescribe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Codec)]
pub enum Holder {
    /// An inner joint or a Constraint, with its own.
    Joint(Key),
    /// An inner joint, with the turns of a [`Guide`] between its frames.
    Turns(Key),
    /// An Object, with those of a [`Guide`] from the world to its root.
    Base(Key),
}

/// The prescriptions of one [`Holder`].
#[derive(Clone, Debug, Codec)]
pub(super) struct Group {
    /// The joint that they act on.
    pub(super) joint: Key,
    /// By coordinate.
    pub(super) runs: Vec<Option<Run>>,
}

impl Course {
    /// Whether it asks for a position past [`MAX_TILT`]. One turn of a [`Guide`] may.
    pub fn goes_round(&self) -> bool {
        self.range().is_some_and(|[least, most]| least < -MAX_TILT || most > MAX_TILT)
    }
}

impl Group {
    fn course(&self, coordinate: usize) -> Option<&Course> {
        Some(&self.runs[coordinate].as_ref()?.prescribed.course)
    }

    /// The twist is the turn that goes round, or else the odd one out, so that the free turns have
    /// no singularity at any heading.
    fn guide(&self) -> Guide {
        let turns = [0, 1, 2].map(|axis| self.course(FIRST_TURN + axis));
        let rate_only = turns.map(|turn| turn.is_none_or(|it| matches!(it, Course::Velocity(_))));
        let is_odd = |axis| rate_only.iter().filter(|&&it| it == rate_only[axis]).count() == 1;
        let round = turns.iter().position(|turn| turn.is_some_and(Course::goes_round));
        Guide { twist: round.or((0..3).position(is_odd)).unwrap_or(1), rate_only }
    }
}

impl JointRecord {
    /// Whether it only carries prescriptions, and so is neither an inner joint nor a Constraint.
    pub fn is_guide(&self) -> bool {
        self.law.relation::<Guide>().is_some()
    }
}

impl Universe {
    /// What is prescribed of a coordinate.
    pub fn prescription(&self, holder: Holder, coordinate: usize) -> Option<&Prescribed> {
        Some(&self.prescriptions.get(&holder)?.runs[coordinate].as_ref()?.prescribed)
    }

    /// The effort that a prescription took, as a mean over the last step; else zero.
    pub fn prescribed_effort(&self, holder: Holder, coordinate: usize) -> f64 {
        let group = self.prescriptions.get(&holder).filter(|it| it.runs[coordinate].is_some());
        group.map_or(0.0, |group| self.joint_coordinate(group.joint, coordinate).motor_effort)
    }

    /// The coordinates of a joint or a guide that are prescribed with no cap.
    pub(super) fn exact_prescriptions(&self, joint: Key) -> impl Iterator<Item = usize> {
        let group = match self.joints[joint].is_guide() {
            true => self.prescriptions.values().find(|group| group.joint == joint),
            false => self.prescriptions.get(&Holder::Joint(joint)),
        };
        let runs = group.into_iter().flat_map(|group| group.runs.iter().enumerate());
        runs.filter(|(_, run)| run.as_ref().is_some_and(|it| it.prescribed.cap.is_infinite()))
            .map(|it| it.0)
    }

    /// Whether the joint or the Object that a holder names is still there.
    pub(super) fn has_holder(&self, holder: Holder) -> bool {
        match holder {
            Holder::Joint(joint) | Holder::Turns(joint) => self.joints.contains(joint),
            Holder::Base(object) => self.objects.contains(object),
        }
    }

    /// Whether any of a holder's coordinates is prescribed.
    pub fn has_prescriptions(&self, holder: Holder) -> bool {
        self.prescriptions.contains_key(&holder)
    }

    /// Prescribes a coordinate from the next step on, or sets it free. The position or velocity
    /// that it has already changes nothing, while a curve starts again.
    pub fn prescribe(&mut self, holder: Holder, coordinate: usize, new: Option<Prescribed>) {
        let is_curve = new.as_ref().is_some_and(|it| matches!(it.course, Course::Curve(_)));
        if !is_curve && self.prescription(holder, coordinate) == new.as_ref() {
            return;
        }
        let joint = if let Holder::Joint(joint) = holder { joint } else { Key::NONE };
        let empty = || Group { joint, runs: vec![None; MAX_FREEDOMS] };
        let group = self.prescriptions.entry(holder).or_insert_with(empty);
        let is_freed = new.is_none();
        group.runs[coordinate] = new.map(Run::new);
        let (joint, is_empty) = (group.joint, group.runs.iter().all(Option::is_none));
        if is_freed {
            self.hand_over(joint, coordinate, None);
        }
        match holder {
            Holder::Joint(_) => self.wake_frozen_wheel(joint),
            _ if !is_empty => self.fit_guide(holder),
            _ => {}
        }
        if is_empty {
            self.drop_prescriptions(holder);
        }
    }

    /// Forgets those of a holder that is going, or has none left.
    pub(super) fn drop_prescriptions(&mut self, holder: Holder) {
        let Some(group) = self.prescriptions.remove(&holder) else { return };
        if holder != Holder::Joint(group.joint) {
            self.remove_joint(group.joint);
        }
    }

    pub(super) fn add_guide(&mut self, guide: Guide, sites: &[Site]) -> Key {
        self.add_constraint(JointSpec::bare(guide.into()), sites, &[], true)
    }

    /// Gives a group the guide that suits its prescriptions, with the whole turns of the one before.
    fn fit_guide(&mut self, holder: Holder) {
        let group = &self.prescriptions[&holder];
        let (old, guide) = (group.joint, group.guide());
        let old_guide = self.joints.get(old).and_then(|it| it.law.relation::<Guide>());
        if old_guide == Some(&guide) {
            return;
        }
        let turns = old_guide
            .map(|_| [0, 1, 2].map(|axis| self.joint_coordinate(old, FIRST_TURN + axis).position));
        let sites = match holder {
            Holder::Joint(joint) | Holder::Turns(joint) => self.joints[joint].pair(),
            Holder::Base(object) => [None, Some(self.objects[object].root)]
                .map(|part| Site { part, frame: Pose::IDENTITY }),
        };
        self.remove_joint(old);
        let joint = self.add_guide(guide, &sites);
        for (coordinate, near) in (FIRST_TURN..).zip(turns.into_iter().flatten()) {
            self.set_joint_turns(joint, coordinate, near);
        }
        self.prescriptions.entry(holder).and_modify(|group| group.joint = joint);
    }

    fn hand_over(&mut self, joint: Key, coordinate: usize, prescription: Option<Prescription>) {
        let axis = Axis { prescription, ..self.joint_axis(joint, coordinate) };
        self.set_joint_axis(joint, coordinate, axis);
    }

    fn can_follow(&self, holder: Holder, joint: Key, coordinate: usize) -> bool {
        let is_live = self.joints[joint].is_live();
        let Holder::Base(object) = holder else { return is_live };
        let settings = &self.objects[object].settings;
        let Locks { translation, rotation } = settings.locks_of(true, self.plane_normal);
        let is_locked = [translation, rotation].as_flattened()[coordinate];
        is_live && !is_locked && settings.motion_of(true) != Motion::Static
    }

    /// Has those of an Object wait that its new Model has stopped, even if no step sees that Model.
    pub(super) fn interrupt_prescriptions(&mut self, object: Key) {
        let mut all = std::mem::take(&mut self.prescriptions);
        let joints =
            self.objects[object].joints().flat_map(|it| [Holder::Joint(it), Holder::Turns(it)]);
        for holder in joints.chain([Holder::Base(object)]) {
            let Some(Group { joint, runs }) = all.get_mut(&holder) else { continue };
            for (coordinate, run) in runs.iter_mut().enumerate() {
                if let Some(run) =
                    run.as_mut().filter(|_| !self.can_follow(holder, *joint, coordinate))
                {
                    run.wait();
                }
            }
        }
        self.prescriptions = all;
    }

    /// Gives the prescriptions of the parts that are about to be stepped their motion in that step.
    pub(super) fn advance_prescriptions(
        &mut self,
        step: f64,
        is_stepped: impl Fn(&Self, Key) -> bool,
    ) {
        if self.prescriptions.is_empty() {
            return;
        }
        let mut all = std::mem::take(&mut self.prescriptions);
        for (&holder, Group { joint, runs }) in &mut all {
            let joint = *joint;
            let parts = self.joints[joint].sites.iter().filter_map(|site| site.part);
            let mover = parts.min_by_key(|&part| self.dynamic_body(part).is_none());
            let Some(mover) = mover.filter(|&part| is_stepped(self, part)) else { continue };
            let mut motions = [None; MAX_FREEDOMS];
            for (coordinate, run) in runs.iter_mut().enumerate() {
                let Some(run) = run else { continue };
                if self.can_follow(holder, joint, coordinate) {
                    motions[coordinate] = Some(run.advance(step, || {
                        let state = self.joint_coordinate(joint, coordinate);
                        Sample { value: state.position, rate: state.velocity }
                    }));
                } else {
                    run.wait();
                }
            }
            let is_carried =
                matches!(holder, Holder::Base(_)) && self.dynamic_body(mover).is_none();
            if let Some(body) = self.parts[mover].body().filter(|_| is_carried) {
                self.carry(body, joint, std::mem::take(&mut motions), step);
            }
            for coordinate in (0..MAX_FREEDOMS).filter(|&it| runs[it].is_some()) {
                self.hand_over(joint, coordinate, motions[coordinate]);
            }
        }
        self.prescriptions = all;
    }

    /// No Solver moves a kinematic base, so it is given the velocity that its prescriptions need.
    fn carry(&mut self, body: BodyId, guide: Key, motions: [Option<Prescription>; 6], step: f64) {
        let (mut twist, rows) = (self.sim.twist(body), self.joint_rows(guide));
        let old = twist;
        for (coordinate, motion) in motions.iter().enumerate() {
            let Some(Prescription { positions, velocities, .. }) = *motion else { continue };
            let rate = match positions {
                None => velocities[0].midpoint(velocities[1]),
                Some([from, to]) => {
                    self.set_joint_turns(guide, coordinate, from);
                    let way = to - self.joint_coordinate(guide, coordinate).position;
                    // What only rounding sets apart is no reason to stay awake.
                    let is_there = way.abs() <= 8.0 * f64::EPSILON * to.abs().max(1.0);
                    if is_there { 0.0 } else { way / step }
                }
            };
            [&mut twist.linear, &mut twist.angular][coordinate / 3][coordinate % 3] = rate;
        }
        let [x, y, z] = [0, 1, 2].map(|axis| rows.gradient(FIRST_TURN + axis)[1].angular);
        let spin = DMat3::from_cols(x, y, z).transpose().try_inverse();
        twist.angular = spin.map_or(DVec3::ZERO, |spin| spin * twist.angular);
        if twist != old {
            self.sim.set_twist(body, twist);
        }
    }

    /// Calls `mix` with all that the future of each prescription depends on.
    pub(super) fn hash_prescriptions(&self, mut mix: impl FnMut(Key, &[f64])) {
        for group in self.prescriptions.values() {
            group.runs.iter().flatten().for_each(|run| mix(group.joint, &run.state()));
        }
    }
}
