//! The inputs of an Object.

use super::Name;
use crate::Motor;
use s2core::universe::{ControlMode as Mode, Gearing};

/// One number that drives some joint coordinates of an [`Object`](crate::Object), each as its
/// [`Motor`]. The value holds until it is set again, also across a switch of Model.
///
/// A coordinate is named `joint.coordinate`, or just `joint` if that has only one. It takes one
/// control or one motor, and any number of [brakes](Self::brake). Units are those of a [`Motor`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Control {
    pub(crate) mode: Mode,
    pub(crate) coordinates: Vec<Name>,
    /// Everything but the value.
    pub(crate) motor: Motor,
    pub(crate) value: Option<f64>,
    /// One for each coordinate, or none.
    pub(crate) gearings: Vec<Gearing>,
    pub(crate) user_data: u64,
}

impl Control {
    fn new(mode: Mode, names: impl IntoIterator<Item = impl AsRef<str>>, motor: Motor) -> Self {
        let coordinates = names.into_iter().map(|name| name.as_ref().into()).collect();
        Self { mode, coordinates, motor, value: None, gearings: Vec::new(), user_data: 0 }
    }

    /// The value is the force or torque on each coordinate.
    pub fn effort(coordinates: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(Mode::Effort, coordinates, Motor::effort(0.0))
    }

    /// The value is the position that a servo with these gains pulls each coordinate to.
    pub fn position(
        coordinates: impl IntoIterator<Item = impl AsRef<str>>,
        stiffness: f64,
        damping: f64,
    ) -> Self {
        Self::new(Mode::Position, coordinates, Motor::servo(0.0, stiffness, damping))
    }

    /// The value is the velocity of each coordinate, which takes whatever effort the
    /// [`cap`](Self::cap) allows, unless it has a finite [`damping`](Self::damping).
    pub fn velocity(coordinates: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(Mode::Velocity, coordinates, Motor::velocity(0.0, f64::INFINITY))
    }

    /// The value is the effort of dry friction on each coordinate, in place of any that it has.
    /// Brakes on one coordinate add up. A brake has no gains.
    pub fn brake(coordinates: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        Self::new(Mode::Brake, coordinates, Motor::effort(0.0))
    }

    /// Sets the effort per unit of error in velocity.
    pub fn damping(mut self, damping: f64) -> Self {
        self.motor.damping = damping;
        self
    }

    /// Sets an effort that is added on each coordinate, whatever the value.
    pub fn feed_forward(self, effort: f64) -> Self {
        Self { motor: self.motor.feed_forward(effort), ..self }
    }

    /// Sets the most effort on each coordinate; by default there is no cap.
    pub fn cap(self, effort: f64) -> Self {
        Self { motor: self.motor.cap(effort), ..self }
    }

    /// Sets the first value. By default it is zero, or for a position the
    /// [start](crate::Joint::start) of the first coordinate.
    pub fn value(self, value: f64) -> Self {
        Self { value: Some(value), ..self }
    }

    /// Attaches a number.
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }
}
