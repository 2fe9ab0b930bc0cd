//! How a shape meets a fluid.

use s2core::field;
use std::f64::consts::{FRAC_PI_4, PI};

/// How a [`Shape`](crate::Shape) resists a [`Fluid`](crate::Fluid). A number stands for
/// [`Drag::new`]. With none, a sphere has a coefficient of 0.47, and any other shape 1.05.
///
/// Each piece of the surface is pushed along its normal, so any shape at an angle has some lift.
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct Drag {
    pub(crate) coefficient: f64,
    pub(crate) skin: f64,
    pub(crate) section: Section,
    pub(crate) stall: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Section {
    Bluff,
    Plate,
    Wing { aspect_ratio: f64 },
}

impl Drag {
    /// No drag at all. The shape still has buoyancy.
    pub const NONE: Self =
        Self { coefficient: 0.0, skin: 0.0, section: Section::Bluff, stall: None };

    /// A drag of ½·density·`coefficient`·area·speed² on a primitive that moves along one of its
    /// axes, with the area of its outline. A face at an angle counts by the square of the cosine.
    pub fn new(coefficient: f64) -> Self {
        Self { coefficient, skin: field::Drag::SKIN, ..Self::NONE }
    }

    /// A thin sheet with sharp edges, across the thinnest of the geometry's own axes: a sail, a
    /// fin or a leaf. In a shallow flow it is pushed along its normal with a coefficient of 2.6
    /// times the sine of the angle, a quarter of the way from its upstream edge. Face on, it has 1.2.
    pub fn plate() -> Self {
        Self { section: Section::Plate, ..Self::new(field::Drag::PLATE.pressure) }
    }

    /// A [plate](Self::plate) with a rounded nose and no camber, which has the lift and the induced
    /// drag of a wing of this span² ÷ area. For a piece of a wing, give that of the whole.
    pub fn wing(aspect_ratio: f64) -> Self {
        Self { section: Section::Wing { aspect_ratio }, ..Self::plate() }
    }

    /// Sets the coefficient of skin friction, which acts along the surface and adds to the drag;
    /// 0.005 by default.
    pub fn skin(self, coefficient: f64) -> Self {
        Self { skin: coefficient, ..self }
    }

    /// Sets the angle of attack at which a plate or a wing starts to stall, in radians up to π/4.
    /// By default it is 0.36 for a plate and 0.26 for a wing.
    pub fn stall(self, angle: f64) -> Self {
        Self { stall: Some(angle), ..self }
    }

    pub(crate) fn lower(&self) -> crate::Result<field::Drag> {
        use crate::check;
        let mut lift = match self.section {
            Section::Bluff => None,
            Section::Plate => field::Drag::PLATE.lift,
            Section::Wing { aspect_ratio } => {
                let ratio = check::range("the aspect ratio", aspect_ratio, 0.01, 1e3)?;
                // Helmbold's formula, which holds for short wings as for long ones.
                let slope = 2.0 * PI * ratio / (2.0 + (ratio * ratio + 4.0).sqrt());
                Some(field::Lift { slope, suction: 1.0 - slope / (PI * ratio), stall: 0.257 })
            }
        };
        if let Some(angle) = self.stall {
            let lift = lift
                .as_mut()
                .ok_or_else(|| crate::error::mismatch("only a plate or a wing can stall"))?;
            let angle = check::range("the angle of stall", angle, 1e-3, FRAC_PI_4)?;
            lift.stall = s2math::rotation::about(glam::DVec3::X, 2.0 * angle).x;
        }
        Ok(field::Drag {
            pressure: check::coefficient("the drag coefficient", self.coefficient)?,
            skin: check::coefficient("the skin friction", self.skin)?,
            lift,
        })
    }
}

impl From<f64> for Drag {
    fn from(coefficient: f64) -> Self {
        Self::new(coefficient)
    }
}
