//! How a wheel grips.

use crate::limits::MAX_COEFFICIENT;
use crate::{Result, Shape, check};
use glam::DVec3;
use s2core::sim::{self, Tread};

/// Makes a shape's friction grow with slip, as a tyre's does. Its axle is its part's X axis.
///
/// Under a load N it pulls with `slip_stiffness`·N times its slip ratio, and corners with
/// `cornering_stiffness`·N times the tangent of its slip angle. Together, the two saturate on an
/// ellipse: at μ·N forwards, where μ is the pair's friction, and `side_grip` times that sideways.
/// At a standstill it doesn't slip below those bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
#[must_use]
pub struct Tyre {
    /// Force per unit of load and of slip ratio; 20 by default.
    pub slip_stiffness: f64,
    /// Force per unit of load and per radian of slip angle; 15 by default.
    pub cornering_stiffness: f64,
    /// Its friction sideways, over that forwards; 1 by default.
    pub side_grip: f64,
}

impl Default for Tyre {
    fn default() -> Self {
        Self::new()
    }
}

impl Tyre {
    /// That of a road car.
    pub const fn new() -> Self {
        Self { slip_stiffness: 20.0, cornering_stiffness: 15.0, side_grip: 1.0 }
    }

    /// Sets the force per unit of load and of slip ratio.
    pub const fn slip_stiffness(self, slip_stiffness: f64) -> Self {
        Self { slip_stiffness, ..self }
    }

    /// Sets the force per unit of load and per radian of slip angle.
    pub const fn cornering_stiffness(self, cornering_stiffness: f64) -> Self {
        Self { cornering_stiffness, ..self }
    }

    /// Sets its friction sideways, over that forwards.
    pub const fn side_grip(self, side_grip: f64) -> Self {
        Self { side_grip, ..self }
    }

    pub(crate) fn lower(self) -> Result<Tread> {
        let check =
            |what, value| check::range(what, value, MAX_COEFFICIENT.recip(), MAX_COEFFICIENT);
        let stiffness = [
            check("the tyre's slip stiffness", self.slip_stiffness)?,
            check("the tyre's cornering stiffness", self.cornering_stiffness)?,
        ];
        let side_grip = check("the tyre's side grip", self.side_grip)?;
        Ok(Tread::new(sim::Tyre { stiffness, side_grip }, DVec3::X))
    }

    pub(crate) fn lift(tread: &Tread) -> Self {
        let sim::Tyre { stiffness: [slip_stiffness, cornering_stiffness], side_grip } =
            tread.tyre();
        Self { slip_stiffness, cornering_stiffness, side_grip }
    }
}

impl Shape {
    /// Has it grip as a tyre, whose axle is its part's X axis.
    pub fn tyre(self, tyre: Tyre) -> Self {
        Self { tyre: Some(tyre), ..self }
    }
}
