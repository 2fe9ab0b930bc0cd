//! The force of a fluid on one small, flat piece of a surface.

use glam::DVec3;
use s2utils::Codec;

/// How a surface resists a flow.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Drag {
    /// The drag coefficient, face on.
    pub pressure: f64,
    /// The coefficient of skin friction, of each side.
    pub skin: f64,
    /// For a thin plate, to which a shallow flow stays attached.
    pub lift: Option<Lift>,
}

/// What an attached flow gives.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Lift {
    /// Of the coefficient of the normal force, over the sine of the angle of attack.
    pub slope: f64,
    /// The share of that force's drag that a rounded leading edge wins back, from 0 to 1.
    pub suction: f64,
    /// The sine at which the flow starts to part. It has parted at twice that.
    pub stall: f64,
}

/// The force on a sheet at one velocity, and how it depends on that.
#[derive(Clone, Copy, Debug)]
pub struct Resistance {
    /// In newtons. It never does positive work against the fluid.
    pub force: DVec3,
    /// The force along the normal, over the speed times the velocity along the normal, in kg/m.
    pub normal: f64,
    /// The same for skin friction, along the sheet.
    pub tangential: f64,
    /// The line of the force that is not skin friction: the normal, leant forward by suction.
    pub direction: DVec3,
}

impl Drag {
    /// The skin friction of a smooth surface, in a turbulent flow.
    pub const SKIN: f64 = 0.005;
    /// A thin sheet with sharp edges.
    pub const PLATE: Self = Self {
        pressure: 1.2,
        skin: Self::SKIN,
        lift: Some(Lift { slope: 2.6, suction: 0.0, stall: 0.35 }),
    };

    /// For a sheet with fluid on both sides, which moves through that at `velocity`. Each face of a
    /// closed surface counts with half its area. `normal` is of unit length.
    #[inline]
    pub fn on_sheet(&self, density: f64, area: f64, normal: DVec3, velocity: DVec3) -> Resistance {
        self.at_speed(density * area, normal, velocity, velocity.length())
    }

    /// The same, with a `speed` that may be more than the velocity's.
    #[inline]
    pub(super) fn at_speed(
        &self,
        density_by_area: f64,
        normal: DVec3,
        velocity: DVec3,
        speed: f64,
    ) -> Resistance {
        let (half, across) = (0.5 * density_by_area, velocity.dot(normal));
        let (mut coefficient, mut lean) = (self.pressure, 0.0);
        if let Some(Lift { slope, suction, stall }) = self.lift.filter(|_| speed > 0.0) {
            let parted = (across.abs() / (speed * stall) - 1.0).clamp(0.0, 1.0);
            let attached = 1.0 - parted * parted * (3.0 - 2.0 * parted);
            coefficient += attached * (slope - self.pressure);
            if coefficient > 0.0 {
                lean = attached * suction * slope * across / (coefficient * speed * speed);
            }
        }
        let (pressure, tangential) = (half * coefficient, density_by_area * self.skin);
        let along = velocity - normal * across;
        let direction = normal - along * lean;
        let force = -(along * tangential + direction * (pressure * across)) * speed;
        Resistance { force, normal: pressure, tangential, direction }
    }
}
