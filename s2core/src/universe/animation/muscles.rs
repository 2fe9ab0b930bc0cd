//! Turns what is asked of each limb into prescriptions and servos on the coordinates of its joint.

use super::{Animation, Limb, Past, Stance};
use crate::constraint::{Guide, MAX_FREEDOMS};
use crate::model::PartState;
use crate::sim::{Axis, Drive, JointKind, Locks, Prescription, Settings, Twist};
use crate::tree::{Element, UNLIMITED};
use crate::universe::{Holder, MAX_TILT, Site, Universe};
use glam::{DQuat, DVec3};
use s2math::{MassProperties, Pose, rotation};
use s2utils::Key;
use std::f64::consts::PI;

/// How fast a limb follows halfway between limp and kinematic, in rad/s: about as fast as it falls.
const HALFWAY_FREQUENCY: f64 = 10.0;
/// The gains of a blend have a damping of at least this many steps times their stiffness, or the
/// limb would follow its target in a jerk at each step.
const SMOOTHING: f64 = 4.0;
/// How far a root is asked to turn before its guide is set to zero again, in radians. That keeps
/// the guide's angles far from their singularity.
const LEASH: f64 = 0.5;
/// A change of a coordinate that is taken for rounding, so that a still limb can sleep.
const NOISE: f64 = 1e-11;

/// The twist and the two swings of a rotation.
fn angles(turn: DQuat) -> DVec3 {
    DVec3::from_slice(&JointKind::Ball.positions(&Pose::from_rotation(turn)))
}

/// One coordinate's motion through a step.
#[derive(Clone, Copy)]
struct Stride {
    positions: [f64; 2],
    mean: f64,
    /// Of the velocity, from the step's start to its end.
    change: f64,
}

impl Stride {
    /// Its acceleration is the lesser of the last two, or none if they differ in sign. So a smooth
    /// motion has no jumps in its velocity, and one that has jumps doesn't ring.
    fn new([from, to]: [f64; 2], step: f64, [mean, change]: &mut [f64; 2]) -> Self {
        let is_still = (to - from).abs() <= NOISE * to.abs().max(1.0);
        let (from, rate) = if is_still { (to, 0.0) } else { (from, (to - from) / step) };
        let (latest, earlier) = (rate - *mean, *change);
        (*mean, *change) = (rate, latest);
        let agree = latest * earlier > 0.0 && !is_still;
        let change = if agree { latest.abs().min(earlier.abs()).copysign(latest) } else { 0.0 };
        Self { positions: [from, to], mean: rate, change }
    }

    fn prescription(&self) -> Prescription {
        let velocities = [-0.5, 0.5].map(|side| self.mean + side * self.change);
        Prescription { positions: Some(self.positions), velocities, cap: f64::INFINITY }
    }

    /// `inertias` are about those of all that it moves, and of the two bodies alone.
    fn servo(&self, stance: Stance, [inertia, own]: [f64; 2], settings: &Settings) -> Drive {
        let growth = stance.exactness / (1.0 - stance.exactness);
        let frequency = HALFWAY_FREQUENCY * growth;
        let added = inertia * frequency * frequency;
        let stiffness = stance.stiffness + added;
        let damping = stance.damping
            + (2.0 * inertia * frequency).max(added * SMOOTHING * settings.time_step);
        Drive {
            stiffness,
            damping,
            position: self.positions[0] + self.mean * lead(stiffness, damping, own, settings),
            velocity: self.mean,
            feed_forward: 0.0,
            cap: stance.weakness.recip() + added * growth,
        }
    }
}

/// When in a step a moving target is to be taken, for a servo that holds it through the step to end
/// on the motion. A stiff one acts at the end of each substep, and forgets the earlier ones.
fn lead(stiffness: f64, damping: f64, inertia: f64, settings: &Settings) -> f64 {
    let (soft, substep) = (settings.sampling_lead(), settings.substep());
    if stiffness == 0.0 {
        return soft;
    }
    let kept = damping / (damping + stiffness * substep);
    let (sum, weights) = (1..=settings.substeps()).fold((0.0, 0.0), |(sum, weights), index| {
        (sum * kept + index as f64 * substep, weights * kept + 1.0)
    });
    let phase = stiffness * substep * substep;
    soft + (sum / weights - soft) * phase / (phase + inertia)
}

impl Universe {
    pub(super) fn flex(
        &mut self,
        object: Key,
        animation: &mut Animation,
        step: f64,
        masses: &mut Vec<MassProperties>,
    ) {
        masses.clear();
        if animation.limbs.values().any(|limb| limb.stance().exactness.fract() != 0.0) {
            self.sum_branches(object, masses);
        }
        for index in 0..=self.objects[object].children().len() {
            let part = self.objects[object].part(index);
            let Some(limb) = animation.limbs.get_mut(&part) else { continue };
            let Some(Past { state: PartState { pose: from, .. }, mut rates }) = limb.past else {
                self.slacken(limb.joint, &mut animation.guide);
                continue;
            };
            let to = self.confined(limb.joint, limb.aim());
            let inertias =
                masses.get(index).map_or([0.0; 2], |it| self.inertias(part, limb.joint, it));
            if limb.joint.is_none() && self.dynamic_body(part).is_none() {
                self.slacken(None, &mut animation.guide);
                self.carry_root(part, limb.completed(to, self.part_pose(part)));
            } else {
                let joint = limb
                    .joint
                    .unwrap_or_else(|| self.root_guide(part, to.rotation, &mut animation.guide));
                self.tense(object, limb, joint, ([from, to], step), inertias, &mut rates);
            }
            let twist = Twist::ZERO.add_scaled(Twist::between(from, to), step.recip());
            limb.past = Some(Past { state: PartState { pose: to, twist }, rates });
        }
    }

    /// Each part's mass with all that hangs from it, in the frame of the root.
    fn sum_branches(&self, object: Key, masses: &mut Vec<MassProperties>) {
        let record = &self.objects[object];
        let root = self.part_pose(record.root);
        masses.extend(
            record
                .parts()
                .map(|it| self.part_mass(it).transformed(&root.inverse_mul(&self.part_pose(it)))),
        );
        for (child, index) in record.children().iter().zip(1..masses.len()).rev() {
            masses[child.parent] = masses[child.parent] + masses[index];
        }
    }

    /// About what a limb's slides have to move, and its turns.
    fn inertias(&self, part: Key, joint: Option<Key>, branch: &MassProperties) -> [f64; 2] {
        let root = self.part_pose(self.objects[self.parts[part].object].root);
        let pivot = joint
            .map_or(root.position, |it| self.site_state(&self.joints[it].sites[1]).pose.position);
        let inertia = branch.inertia_about(root.inverse_transform_point(pivot));
        [branch.mass, inertia.diagonal().element_sum() / 2.0]
    }

    /// The nearest posture within a joint's limits, and short of where a ball's angles are singular.
    pub(super) fn confined(&self, joint: Option<Key>, mut posture: Pose) -> Pose {
        let Some(joint) = joint else { return posture };
        let (screws, has_ball) = self.posture_shape(Some(joint));
        let limits = |coordinate| self.joint_axis(joint, coordinate).limits.unwrap_or(UNLIMITED[0]);
        for screw in 0..screws {
            let [least, most] = limits(screw);
            posture.position[screw] = posture.position[screw].max(least).min(most);
        }
        if has_ball {
            let limits = std::array::from_fn(|it| {
                limits(screws + it).map(|it| it.clamp(-MAX_TILT, MAX_TILT))
            });
            let mut turn = rotation::to_vector(posture.rotation).to_array();
            if Element::Ball.confine(&mut turn, &limits) != DVec3::ZERO {
                posture.rotation = rotation::from_vector(turn.into());
            }
        }
        posture
    }

    fn carry_root(&mut self, root: Key, pose: Pose) {
        if let Some(body) = self.parts[root].body() {
            self.sim.set_target(body, pose, 1);
        }
    }

    /// A joint from the world to a root, whose angles are about zero at this rotation of the root.
    fn root_guide(&mut self, root: Key, asked: DQuat, guide: &mut Option<Key>) -> Key {
        let frame = Pose::from_rotation(asked.conjugate());
        let joint = *guide.get_or_insert_with(|| {
            let sites = [Site { part: None, frame: Pose::IDENTITY }, Site::on(root, frame)];
            self.add_guide(Guide { twist: 0, rate_only: [false; 3] }, &sites)
        });
        let own = &mut self.joints[joint].sites[1].frame;
        if rotation::to_vector(asked * own.rotation).length() > LEASH {
            *own = frame;
            self.seat_joint(joint);
        }
        // A root that was spun round is to come back the short way.
        for turn in 3..6 {
            if self.joint_coordinate(joint, turn).position.abs() > PI {
                self.set_joint_turns(joint, turn, 0.0);
            }
        }
        joint
    }

    /// Has a limb's joint, or a root's guide, go from one posture to another in a step.
    fn tense(
        &mut self,
        object: Key,
        limb: &Limb,
        joint: Key,
        (postures, step): ([Pose; 2], f64),
        inertias: [f64; 2],
        rates: &mut [[f64; 2]; 6],
    ) {
        let ((screws, has_ball), stance) = (self.posture_shape(limb.joint), limb.stance());
        let zero = if limb.joint.is_none() {
            self.joints[joint].sites[1].frame.rotation
        } else {
            DQuat::IDENTITY
        };
        let turns =
            postures.map(|it| if has_ball { angles(it.rotation * zero) } else { DVec3::ZERO });
        let host =
            self.joints[joint].sites[1].part.map(|part| self.part_host(part)).unwrap_or_default();
        let settings = *self.sim.system_settings(host);
        let bodies =
            self.joints[joint].sites.iter().filter_map(|site| self.dynamic_body(site.part?));
        let own = bodies
            .map(|it| self.sim.properties(it))
            .fold([f64::INFINITY; 2], |[mass, moment], it| {
                [mass.min(it.mass), moment.min(it.moments.element_sum() / 3.0)]
            });
        #[allow(clippy::needless_range_loop, reason = "it names the coordinate too")]
        for coordinate in 0..screws + if has_ball { 3 } else { 0 } {
            let turn = coordinate.checked_sub(screws);
            let ends = match turn {
                None => postures.map(|it| it.position[coordinate]),
                Some(axis) => turns.map(|it| it[axis]),
            };
            let stride = Stride::new(ends, step, &mut rates[coordinate]);
            let is_driven = limb.driven[turn.map_or(coordinate, |_| 3)];
            let acts = is_driven && self.is_left_to_animation(object, limb.joint, coordinate, turn);
            let kind = usize::from(self.joints[joint].law.coordinates()[coordinate].angular);
            let is_exact = stance.exactness == 1.0;
            let muscle = (acts && !is_exact)
                .then(|| stride.servo(stance, [inertias[kind], own[kind]], &settings));
            self.set_muscle(
                joint,
                coordinate,
                muscle,
                (acts && is_exact).then(|| stride.prescription()),
            );
        }
    }

    /// Whether no prescription has a coordinate, and no lock.
    fn is_left_to_animation(
        &self,
        object: Key,
        joint: Option<Key>,
        coordinate: usize,
        turn: Option<usize>,
    ) -> bool {
        let Some(joint) = joint else {
            let Locks { translation, rotation } =
                self.objects[object].settings.locks_of(true, self.plane_normal);
            return ![translation, rotation].as_flattened()[coordinate]
                && self.prescription(Holder::Base(object), coordinate).is_none();
        };
        self.prescription(Holder::Joint(joint), coordinate).is_none()
            && turn.is_none_or(|axis| self.prescription(Holder::Turns(joint), 3 + axis).is_none())
    }

    fn set_muscle(
        &mut self,
        joint: Key,
        coordinate: usize,
        muscle: Option<Drive>,
        exact: Option<Prescription>,
    ) {
        let old = self.joint_axis(joint, coordinate);
        let is_prescribed = self.prescription(Holder::Joint(joint), coordinate).is_some();
        let prescription = if is_prescribed { old.prescription } else { exact };
        self.set_joint_axis(joint, coordinate, Axis { muscle, prescription, ..old });
    }

    /// Leaves a joint to itself, or else a root.
    pub(super) fn slacken(&mut self, joint: Option<Key>, guide: &mut Option<Key>) {
        if let Some(joint) = joint {
            (0..MAX_FREEDOMS).for_each(|coordinate| self.set_muscle(joint, coordinate, None, None));
        } else if let Some(guide) = guide.take() {
            self.remove_joint(guide);
        }
    }
}
