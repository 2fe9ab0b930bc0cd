//! How a Constraint gives.

use crate::{Constraint, Result, check};
use s2core::sim;

/// Springs and dampers in place of what a [`Constraint`] holds rigidly, and of its limits: a rubber
/// bush, or a rope that stretches. They are stable at any stiffness.
///
/// ```
/// # use s2api::prelude::*;
/// # fn mount(frame: ObjectHandle, engine: ObjectHandle) {
/// let rubber = Softness::new().linear(2e5, 800.0).angular(3e4, 100.0);
/// let mount = Constraint::fixed(frame, engine).softness(rubber);
/// # }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Softness {
    /// In N/m. Infinity is rigid.
    pub linear_stiffness: f64,
    /// In N·s/m.
    pub linear_damping: f64,
    /// In N·m/rad. Infinity is rigid.
    pub angular_stiffness: f64,
    /// In N·m·s/rad.
    pub angular_damping: f64,
}

impl Default for Softness {
    fn default() -> Self {
        Self::new()
    }
}

impl Softness {
    /// Rigid in every way.
    pub const fn new() -> Self {
        Self {
            linear_stiffness: f64::INFINITY,
            linear_damping: 0.0,
            angular_stiffness: f64::INFINITY,
            angular_damping: 0.0,
        }
    }

    /// Softens all that it holds with a force, in N/m and N·s/m.
    pub const fn linear(self, stiffness: f64, damping: f64) -> Self {
        Self { linear_stiffness: stiffness, linear_damping: damping, ..self }
    }

    /// Softens all that it holds with a torque alone, in N·m/rad and N·m·s/rad.
    pub const fn angular(self, stiffness: f64, damping: f64) -> Self {
        Self { angular_stiffness: stiffness, angular_damping: damping, ..self }
    }

    pub(crate) fn lower(self) -> Result<Option<sim::Softness>> {
        let stiffness = [
            check::bound("the linear stiffness", self.linear_stiffness)?,
            check::bound("the angular stiffness", self.angular_stiffness)?,
        ];
        let damping = [
            check::amount("the linear damping", self.linear_damping)?,
            check::amount("the angular damping", self.angular_damping)?,
        ];
        Ok((stiffness != [f64::INFINITY; 2]).then_some(sim::Softness { stiffness, damping }))
    }

    pub(crate) fn lift(core: Option<sim::Softness>) -> Self {
        core.map_or(Self::new(), |sim::Softness { stiffness, damping }| {
            Self::new().linear(stiffness[0], damping[0]).angular(stiffness[1], damping[1])
        })
    }
}

impl Constraint {
    /// Lets it give. A soft Constraint stays one in a [merge](crate::Universe::merge).
    pub fn softness(mut self, softness: Softness) -> Self {
        self.settings.softness = softness;
        self
    }
}
