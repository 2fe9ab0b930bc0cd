//! Controls, each one number that sets the motors of some coordinates, and all else that drives.

use super::{Holder, Name, Universe};
use crate::sim::{Axis, Drive};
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
    /// The input.
    pub value: f64,
    /// The user's own.
    pub user_data: u64,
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
    pub(super) fn add_control(
        &mut self,
        object: Key,
        law: ControlLaw,
        targets: Vec<(Key, usize)>,
    ) -> Key {
        for &(joint, coordinate) in &targets {
            self.joints[joint].controlled[coordinate] = true;
        }
        let (drive, value) = (law.drive, law.value);
        let control = self.controls.insert(ControlRecord { object, law, targets });
        self.set_control(control, drive, value);
        control
    }

    /// Applies the prescriptions and drive laws of the parts that are about to take a step.
    pub(super) fn drive(&mut self, time_step: f64, is_stepped: impl Fn(&Self, Key) -> bool) {
        self.advance_prescriptions(time_step, &is_stepped);
        self.drive_vehicles(time_step, &is_stepped);
    }

    /// Forgets what drives an Object that is going.
    pub(super) fn stop_driving(&mut self, object: Key) {
        self.drop_prescriptions(Holder::Base(object));
        self.vehicles.remove(&object);
    }

    /// Calls `mix` with the state of all that drives.
    pub(super) fn hash_driving(&self, mut mix: impl FnMut(Key, &[f64])) {
        self.hash_prescriptions(&mut mix);
        self.vehicles.iter().for_each(|(&object, vehicle)| mix(object, &vehicle.spin.to_array()));
    }

    /// Sets a control's terms and value.
    pub fn set_control(&mut self, control: Key, mut drive: Drive, value: f64) {
        let law = &mut self.controls[control].law;
        (law.drive, law.value) = (drive, value);
        match law.mode {
            ControlMode::Effort => drive.feed_forward += value,
            ControlMode::Position => drive.position = value,
            ControlMode::Velocity => drive.velocity = value,
        }
        for index in 0..self.controls[control].targets.len() {
            let (joint, coordinate) = self.controls[control].targets[index];
            let axis = Axis { motor: Some(drive), ..self.joint_axis(joint, coordinate) };
            self.set_joint_axis(joint, coordinate, axis);
        }
    }
}
