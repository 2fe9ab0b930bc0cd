//! Fluids and point gravity: what they are, and the loads that they put on shapes.
//!
//! All here is pure. [`Simulation`](crate::sim::Simulation) applies it to bodies before each step.

mod drag;
mod facets;
mod fluid;
mod immersion;
mod load;

pub use drag::{Drag, Lift, Resistance};
pub use fluid::{Fluid, Gusts};
pub(crate) use load::{Blocks, Load, Swimmer};

use glam::DVec3;
use s2utils::{CloneInPlace, Codec, Key};

/// The pull of a ball of uniform density.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Attractor {
    /// The constant of gravitation times its mass, in m³/s².
    pub strength: f64,
    /// In metres; positive.
    pub radius: f64,
    /// The Object that it rides on, and doesn't pull.
    pub source: Option<Key>,
    /// Its position and velocity; none while its source is disabled or gone.
    pub motion: Option<[DVec3; 2]>,
}

/// The built-in fields that act in a Universe.
#[derive(CloneInPlace, Debug, Default, Codec)]
pub struct Fields {
    /// The normal of every fluid's surface.
    pub up: DVec3,
    /// The densest first. Each displaces those after it.
    pub fluids: Vec<Fluid>,
    /// In the order of adding.
    pub attractors: Vec<Attractor>,
}

impl Fields {
    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.fluids.is_empty() && self.attractors.is_empty()
    }

    /// The fluid at a point in the world.
    pub fn fluid_at(&self, point: DVec3) -> Option<&Fluid> {
        self.fluids.iter().find(|it| self.up.dot(point) <= it.level && it.spans(point))
    }

    /// The acceleration of point gravity at a point of an Object, `lead` seconds from now.
    pub fn pull_at(&self, point: DVec3, object: Key, lead: f64) -> DVec3 {
        let others = self.attractors.iter().filter(|it| it.source != Some(object));
        let pulls = others.filter_map(|it| {
            let [center, velocity] = it.motion?;
            let way = center + velocity * lead - point;
            let distance = way.length().max(it.radius);
            Some(way * (it.strength / (distance * distance * distance)))
        });
        pulls.sum()
    }
}
