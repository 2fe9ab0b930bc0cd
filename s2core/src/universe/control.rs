//! Controls, each one number that sets the motors of some coordinates.

use super::{Name, Universe};
use crate::sim::Drive;
use s2utils::{CloneInPlace, Codec, Key};

/// The term of a drive that a control's value sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
pub enum ControlMode {
    /// It is added to the feed-forward.
    Effort,
    /// It is the target position.
    Position,
    /// It is the target velocity.
    Velocity,
    /// It is added to the feed-forward, and the sum is the effort of friction. No motor is set.
    Brake,
    /// It is the target of the mean velocity, as through an open differential.
    MeanVelocity,
}

/// How a control reaches one of its coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Gearing {
    /// Multiplies the value.
    pub ratio: f64,
    /// Multiplies the gains, the feed-forward and the cap.
    pub share: f64,
    /// Makes it a steering linkage: for a value δ, the angle's tangent is ratio·tan δ / (1 − skew·tan δ).
    pub skew: Option<f64>,
}

impl Gearing {
    /// Changes nothing.
    pub const DIRECT: Self = Self { ratio: 1.0, share: 1.0, skew: None };

    fn pass(&self, value: f64) -> f64 {
        let Some(skew) = self.skew else { return self.ratio * value };
        let (sine, cosine) = libm::sincos(value);
        libm::atan2(self.ratio * sine, cosine - skew * sine)
    }
}

/// What a control does with its value.
#[derive(Clone, Debug, Codec)]
pub struct ControlLaw {
    /// Unique in its Object.
    pub name: Name,
    /// What the value means.
    pub mode: ControlMode,
    /// The other terms.
    pub drive: Drive,
    /// One for each target, or none if all are direct.
    pub gearings: Vec<Gearing>,
    /// The input.
    pub value: f64,
    /// The user's own.
    pub user_data: u64,
}

impl ControlLaw {
    pub(super) fn gearing(&self, target: usize) -> &Gearing {
        self.gearings.get(target).unwrap_or(&Gearing::DIRECT)
    }

    /// What it asks of its target of this index.
    pub(super) fn drive_of(&self, target: usize) -> Drive {
        let (gearing, mut drive) = (self.gearing(target), self.drive);
        for term in
            [&mut drive.stiffness, &mut drive.damping, &mut drive.feed_forward, &mut drive.cap]
        {
            *term *= gearing.share;
        }
        let value = gearing.pass(self.value);
        match self.mode {
            ControlMode::Effort | ControlMode::Brake => drive.feed_forward += value,
            ControlMode::Position => drive.position = value,
            ControlMode::Velocity | ControlMode::MeanVelocity => drive.velocity = value,
        }
        drive
    }
}

/// A control in a Universe.
#[derive(CloneInPlace, Debug, Codec)]
pub struct ControlRecord {
    /// The Object that it belongs to.
    pub object: Key,
    /// What it does.
    pub law: ControlLaw,
    /// The joint, and the index of the coordinate, of all that it drives.
    pub targets: Vec<(Key, usize)>,
}

impl Universe {
    pub(super) fn add_control(&mut self, object: Key, law: ControlLaw, targets: Vec<(Key, usize)>) {
        for &(joint, coordinate) in &targets {
            self.joints[joint].controlled[coordinate] |= law.mode != ControlMode::Brake;
        }
        let (drive, value, mode) = (law.drive, law.value, law.mode);
        let control = self.controls.insert(ControlRecord { object, law, targets });
        self.objects[object].assembly.get_or_insert_default().controls.push(control);
        self.differentials.extend((mode == ControlMode::MeanVelocity).then_some(control));
        self.set_control(control, drive, value);
    }

    /// Sets a control's terms and value.
    pub fn set_control(&mut self, control: Key, drive: Drive, value: f64) {
        let law = &mut self.controls[control].law;
        (law.drive, law.value) = (drive, value);
        for index in 0..self.controls[control].targets.len() {
            let ControlRecord { object, law, targets } = &self.controls[control];
            let target @ (joint, coordinate) = targets[index];
            let mut axis = self.joint_axis(joint, coordinate);
            match law.mode {
                ControlMode::Brake => axis.friction = self.braking(*object, target),
                _ => axis.motor = Some(law.drive_of(index)),
            }
            self.set_joint_axis(joint, coordinate, axis);
        }
    }

    /// The friction that all of an Object's brakes give a coordinate.
    fn braking(&self, object: Key, target: (Key, usize)) -> f64 {
        let controls = self.objects[object].controls().iter().map(|&it| &self.controls[it]);
        let effort = |ControlRecord { law, targets, .. }: &ControlRecord| {
            let drive = law.drive_of(targets.iter().position(|&it| it == target)?);
            Some(drive.feed_forward.max(0.0).min(drive.cap))
        };
        controls.filter(|it| it.law.mode == ControlMode::Brake).filter_map(effort).sum()
    }
}
