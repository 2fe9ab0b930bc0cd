//! Reading and setting a control.

use super::Cursor;
use crate::error::label;
use crate::lower::object::{check_control_value, control_drive};
use crate::{Motor, ObjectRef, Result};
use s2core::universe::{ControlMode, ControlRecord, Holder, Item};

views! {
    ControlHandle;
    /// Reads a [`Control`](crate::Control).
    ControlRef;
    /// Changes a [`Control`](crate::Control). Setting what it has already wakes nothing.
    ControlMut
}

impl<'a> ControlRef<'a> {
    fn record(&self) -> &'a ControlRecord {
        &self.universe.core.controls()[self.key]
    }

    /// The Object that it belongs to.
    pub fn object(&self) -> ObjectRef<'a> {
        Cursor::at(self.universe, self.record().object)
    }

    /// Its name.
    pub fn name(&self) -> &'a str {
        &self.record().law.name
    }

    /// The number attached to it.
    pub fn user_data(&self) -> u64 {
        self.record().law.user_data
    }

    /// The effort, position or velocity that it was last set to, in SI units and radians.
    pub fn value(&self) -> f64 {
        self.record().law.value
    }

    /// Its stiffness and damping: the effort per unit of error in position and in velocity.
    pub fn gains(&self) -> (f64, f64) {
        let Motor { stiffness, damping, .. } = Motor::lift(self.record().law.drive);
        (stiffness, damping)
    }

    /// The effort that is added on each coordinate, in newtons or N·m.
    pub fn feed_forward(&self) -> f64 {
        Motor::lift(self.record().law.drive).feed_forward
    }

    /// The most effort on each coordinate, in newtons or N·m. It may be infinite.
    pub fn cap(&self) -> f64 {
        Motor::lift(self.record().law.drive).cap
    }

    /// The effort that it applied to each of its coordinates, in newtons or N·m, as a mean over the
    /// last step. It has none on one that is prescribed. A brake reads all the friction there.
    pub fn efforts(&self) -> impl Iterator<Item = f64> + use<'a> {
        let core = &self.universe.core;
        let ControlRecord { targets, law, .. } = self.record();
        targets.iter().map(|&(joint, index)| match core.prescription(Holder::Joint(joint), index) {
            _ if law.mode == ControlMode::Brake => {
                core.joint_coordinate(joint, index).friction_effort
            }
            Some(_) => 0.0,
            None => core.joint_coordinate(joint, index).motor_effort,
        })
    }

    /// The sum of those [`efforts`](Self::efforts).
    pub fn effort(&self) -> f64 {
        self.efforts().sum()
    }
}

impl ControlMut<'_> {
    fn update(&mut self, change: impl FnOnce(&mut Motor, &mut f64)) -> Result<()> {
        let ControlRecord { object, law, .. } = self.read().record();
        let (mut motor, mut value) = (Motor::lift(law.drive), law.value);
        change(&mut motor, &mut value);
        let drive =
            check_control_value(law.mode, value).and_then(|_| control_drive(law.mode, motor));
        let drive = drive.map_err(|error| {
            self.universe.blame(*object, error.within(label("control", Some(&law.name))))
        })?;
        self.universe.core.set_control(self.key, drive, value);
        Ok(())
    }

    /// Sets the effort, position or velocity. It holds until it is set again.
    pub fn set_value(&mut self, value: f64) -> Result<()> {
        self.update(|_, old| *old = value)
    }

    /// Sets the effort per unit of error in position and in velocity. Whichever of the two the
    /// value doesn't set has a target of zero.
    pub fn set_gains(&mut self, stiffness: f64, damping: f64) -> Result<()> {
        self.update(|motor, _| (motor.stiffness, motor.damping) = (stiffness, damping))
    }

    /// Sets the effort that is added on each coordinate, whatever the value.
    pub fn set_feed_forward(&mut self, effort: f64) -> Result<()> {
        self.update(|motor, _| motor.feed_forward = effort)
    }

    /// Sets the most effort on each coordinate, which may be infinite.
    pub fn set_cap(&mut self, effort: f64) -> Result<()> {
        self.update(|motor, _| motor.cap = effort)
    }

    /// Replaces the number attached to it.
    pub fn set_user_data(&mut self, user_data: u64) {
        self.universe.core.set_user_data(Item::Control(self.key), user_data);
    }
}
