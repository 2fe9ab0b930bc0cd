//! Air and water, and point gravity.

use super::Name;
use crate::{Aabb, IntoVec3, ObjectHandle};
use glam::DVec3;

/// Air or a liquid. It gives buoyancy, drag and lift to every solid shape of a dynamic part, as the
/// shape's [`Drag`](crate::Drag) says. A Universe has none at first.
///
/// Where fluids overlap, the densest is there, and of equals the one added last. So wind stops at
/// the water, and a draught in a region replaces the still air round it.
///
/// ```
/// # use s2api::prelude::*;
/// let mut universe = Universe::new();
/// universe.add(Fluid::wind([4.0, 0.0, 0.0]).gusts(1.0, 3.0))?;
/// let river = universe.add(Fluid::water(0.0).flow([0.0, 0.0, 0.5]))?;
/// universe.get_mut(river)?.set_fluid(Fluid::water(0.8))?;
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Fluid {
    pub(crate) name: Name,
    pub(crate) density: f64,
    pub(crate) surface: Option<f64>,
    pub(crate) region: Option<Aabb>,
    pub(crate) flow: DVec3,
    /// Their speed and their period.
    pub(crate) gusts: Option<[f64; 2]>,
    pub(crate) seed: u64,
    pub(crate) settling: f64,
}

impl Fluid {
    /// A still fluid that is everywhere, of a density in kg/m³.
    pub fn new(density: f64) -> Self {
        Self {
            name: "fluid".into(),
            density,
            surface: None,
            region: None,
            flow: DVec3::ZERO,
            gusts: None,
            seed: 0,
            settling: 0.3,
        }
    }

    /// Still air, of 1.225 kg/m³.
    pub fn air() -> Self {
        Self::new(1.225).name("air")
    }

    /// Air that [flows](Self::flow).
    pub fn wind(velocity: impl IntoVec3) -> Self {
        Self::air().flow(velocity).name("wind")
    }

    /// Still water of 1000 kg/m³, with its [surface](Self::surface) at a height.
    pub fn water(height: f64) -> Self {
        Self::new(1000.0).surface(height).name("water")
    }

    /// Names it, for errors and [`Universe::extensions`](crate::Universe::extensions).
    pub fn name(self, name: impl AsRef<str>) -> Self {
        Self { name: name.as_ref().into(), ..self }
    }

    /// Sets its density, in kg/m³.
    pub fn density(self, density: f64) -> Self {
        Self { density, ..self }
    }

    /// Gives it a flat surface at a height along [up](crate::Universe::up), in metres.
    pub fn surface(self, height: f64) -> Self {
        Self { surface: Some(height), ..self }
    }

    /// Confines it to a box in the world. It acts on a shape whose middle is in the box, or over
    /// the part of its surface that is.
    pub fn region(self, bounds: Aabb) -> Self {
        Self { region: Some(bounds), ..self }
    }

    /// Sets its mean velocity, in m/s along world axes: a wind, or a current.
    pub fn flow(self, velocity: impl IntoVec3) -> Self {
        Self { flow: velocity.into_vec3(), ..self }
    }

    /// Adds gusts from all sides, which depend on the place, the time and the [seed](Self::seed)
    /// alone. `speed` is their root mean square, in m/s, and `period` a typical one's, in seconds.
    pub fn gusts(self, speed: f64, period: f64) -> Self {
        Self { gusts: Some([speed, period]), ..self }
    }

    /// Picks other gusts of the same kind.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the damping ratio of what bobs at its surface, which stands for the waves that it would
    /// make; 0.3 by default, and 10 at most.
    pub fn settling(self, ratio: f64) -> Self {
        Self { settling: ratio, ..self }
    }
}

/// The pull of a planet. It adds to the Universe's [gravity](crate::Universe::set_gravity), and
/// heeds each Object's gravity scale.
///
/// ```
/// # use s2api::prelude::*;
/// let mut universe = Universe::new();
/// universe.set_gravity(DVec3::ZERO)?;
/// universe.add(PointGravity::new(3.986e14, 6.371e6).at([0.0, -6.371e6, 0.0]))?;
/// # Ok::<(), s2api::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct PointGravity {
    pub(crate) name: Name,
    pub(crate) strength: f64,
    pub(crate) radius: f64,
    pub(crate) center: DVec3,
    pub(crate) source: Option<ObjectHandle>,
}

impl PointGravity {
    /// A pull towards the origin of `strength` ÷ distance². That is the constant of gravitation
    /// times the mass, in m³/s², and repels if it is negative. Within `radius` metres the pull
    /// falls steadily to zero, as in a uniform ball.
    pub fn new(strength: f64, radius: f64) -> Self {
        Self { name: "gravity".into(), strength, radius, center: DVec3::ZERO, source: None }
    }

    /// Names it, for errors and [`Universe::extensions`](crate::Universe::extensions).
    pub fn name(self, name: impl AsRef<str>) -> Self {
        Self { name: name.as_ref().into(), ..self }
    }

    /// Puts it at a point in the world.
    pub fn at(self, center: impl IntoVec3) -> Self {
        Self { center: center.into_vec3(), source: None, ..self }
    }

    /// Has it ride on an Object's centre of mass, for as long as that is there and enabled. The
    /// Object feels no reaction: for two that pull each other, give each its own.
    pub fn on(self, object: ObjectHandle) -> Self {
        Self { source: Some(object), ..self }
    }
}
