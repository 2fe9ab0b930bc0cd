//! Rays that rain on the pile.

use glam::{DVec3, dvec3};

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

impl Ray {
    /// Ray `index` of the batch. Multiples of irrational numbers spread the rays evenly.
    #[inline]
    pub fn numbered(index: usize) -> Self {
        let spread = |prime: f64| {
            let turns = index as f64 * prime.sqrt();
            // `fract` would be a library call in builds for any x86-64, and only in those.
            20.0 * (turns - f64::from(turns as u32)) - 10.0
        };
        let origin = dvec3(spread(2.0), 25.0, spread(3.0));
        let target = dvec3(spread(5.0), 0.0, spread(7.0));
        Self { origin, direction: (target - origin).normalize() }
    }
}
