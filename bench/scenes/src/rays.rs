//! Rays that rain on the pile.

use glam::{DMat3, DQuat, DVec2, DVec3, dvec3};

use crate::World;

/// The number of rays in the batch.
pub const RAY_COUNT: usize = 100_000;

/// How far a ray reaches, in metres.
pub const RAY_RANGE: f64 = 50.0;

/// A ray that asks for its closest hit, with the normal there.
#[derive(Clone, Copy, Debug)]
pub struct Ray {
    /// Where it starts.
    pub origin: DVec3,
    /// A unit vector.
    pub direction: DVec3,
}

/// The batch of rays over one pit.
#[derive(Clone, Copy, Debug)]
pub struct Rain {
    /// The rays start and end within this |x| and |z|.
    half_width: DVec2,
    /// Absent if the pit is level, which keeps it out of the timed loop.
    tilt: Option<DMat3>,
}

impl Rain {
    /// Rays that keep half a metre from the walls of `pit`.
    pub fn over(pit: &World) -> Self {
        let tilt = (pit.tilt != DQuat::IDENTITY).then(|| DMat3::from_quat(pit.tilt));
        Self { half_width: pit.reach - 0.5, tilt }
    }

    /// Ray `index` of the batch. Multiples of irrational numbers spread the rays evenly.
    #[inline]
    pub fn ray(&self, index: usize) -> Ray {
        let spread = |prime: f64| {
            let turns = index as f64 * prime.sqrt();
            // `fract` would be a library call in builds for any x86-64, and only in those.
            2.0 * (turns - f64::from(turns as u32)) - 1.0
        };
        let DVec2 { x, y: z } = self.half_width;
        let ends = [
            dvec3(x * spread(2.0), 25.0, z * spread(3.0)),
            dvec3(x * spread(5.0), 0.0, z * spread(7.0)),
        ];
        let [origin, target] = self.tilt.map_or(ends, |tilt| ends.map(|end| tilt * end));
        Ray { origin, direction: (target - origin).normalize() }
    }
}
