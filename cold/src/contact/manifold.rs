//! What the narrow phase reports.

use glam::DVec3;
use std::fmt;

/// One place where two geometries touch, or soon may.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct ManifoldPoint {
    /// In the world, midway between the two surfaces.
    pub position: DVec3,
    /// The gap along the normal, in metres. Negative where the geometries overlap.
    pub separation: f64,
    /// Names the corners and edges that make the point. It is unique in its manifold, and stays
    /// the same from step to step while they do.
    pub feature: u32,
}

/// Up to four contact points that share a normal.
#[derive(Clone, Copy, PartialEq)]
pub struct Manifold {
    /// In the world, from A to B. Of unit length.
    pub normal: DVec3,
    /// The triangle or child, of A and of B, that holds the deepest point. Zero for other kinds.
    pub pieces: [u32; 2],
    /// The fraction of the sweeps at which the normal, positions and separations hold. It is zero
    /// unless continuous detection found an impact later in the step.
    pub time: f64,
    pub(super) points: [ManifoldPoint; Self::MAX_POINTS],
    pub(super) count: u8,
}

impl Manifold {
    /// The most points that a manifold has.
    pub const MAX_POINTS: usize = 4;

    /// From one to four points, well spread, with the deepest among them.
    #[inline]
    pub fn points(&self) -> &[ManifoldPoint] {
        &self.points[..usize::from(self.count)]
    }
}

impl fmt::Debug for Manifold {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Manifold")
            .field("normal", &self.normal)
            .field("pieces", &self.pieces)
            .field("time", &self.time)
            .field("points", &self.points())
            .finish()
    }
}
