//! Seeded geometries and poses.

use super::{boxy_hull, cuboid, soup, sphere, terrain};
use cold::glam::{DQuat, DVec3};
use cold::{Geometry, Pose, query};
use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use std::f64::consts::FRAC_PI_2;

/// The kinds before this one are convex and bounded.
pub const CONVEX_KINDS: usize = 6;
/// The kinds before this one are bounded solids.
pub const SOLID_KINDS: usize = 7;
pub const KINDS: usize = 10;

pub struct Samples(TestRng);

impl Samples {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.0.next_u64() >> 11) as f64 / (1_u64 << 53) as f64
    }

    pub fn vector(&mut self, reach: f64) -> DVec3 {
        DVec3::from([(); 3].map(|()| self.between(-reach, reach)))
    }

    pub fn direction(&mut self) -> DVec3 {
        self.vector(1.0).normalize()
    }

    pub fn rotation(&mut self) -> DQuat {
        DQuat::from_scaled_axis(self.vector(3.0))
    }

    /// As [`Self::rotation`], but often with parallel faces and edges, or nearly so.
    pub fn awkward_rotation(&mut self) -> DQuat {
        let quarters = self.vector(2.0).round() * FRAC_PI_2;
        let square = DQuat::from_rotation_x(quarters.x) * DQuat::from_rotation_z(quarters.z);
        match self.0.next_u32() % 5 {
            0 => square,
            1 => DQuat::from_rotation_y(self.between(0.0, 3.0)) * square,
            2 => {
                let size = libm::exp(self.between(-25.0, -3.0));
                DQuat::from_scaled_axis(self.vector(size)) * square
            }
            _ => self.rotation(),
        }
    }

    pub fn geometry(&mut self, kind: usize) -> Geometry {
        let [x, y, z] = [(); 3].map(|()| self.between(0.2, 1.0));
        match kind {
            0 => sphere(0.5 * x),
            1 => cuboid(x, y, z),
            2 => Geometry::capsule(0.4 * x, y).unwrap(),
            3 => Geometry::cylinder(0.5 * x, y).unwrap(),
            4 => {
                let points =
                    (0..(60.0 * y) as usize).map(|_| self.direction() * DVec3::new(x, y, z));
                Geometry::hull(points.collect::<Vec<_>>()).unwrap()
            }
            5 => boxy_hull(x, y, z),
            6 => {
                let child =
                    |kind| (Pose::new(self.vector(0.4), self.rotation()), self.geometry(kind));
                Geometry::compound((0..4).map(child)).unwrap()
            }
            7 => soup(&self.geometry(4)),
            8 => terrain(3.0, 6, |_, _| self.between(-0.15, 0.15)),
            _ => Geometry::half_space(self.direction()).unwrap(),
        }
    }

    /// A pose of `b`, about `gap` from `a` at the origin. `None` if they cannot be parted.
    pub fn beside(
        &mut self,
        a: &Geometry,
        b: &Geometry,
        rotation: DQuat,
        gap: f64,
    ) -> Option<Pose> {
        let along_axis = DVec3::Y * 5.0 + self.vector(0.2);
        let start =
            if self.0.next_u32().is_multiple_of(2) { along_axis } else { self.direction() * 5.0 };
        let pose = Pose::new(start, rotation);
        let nearest = query::nearest_points(a, &Pose::IDENTITY, b, &pose, f64::INFINITY)?;
        let away =
            (nearest.on_b - nearest.on_a).try_normalize().filter(|_| nearest.distance > 0.1)?;
        let touching = start - away * nearest.distance;
        let sideways = self.vector(0.2).reject_from_normalized(away);
        // Sliding sideways and closing in again finds faces and edges as well as corners.
        let lifted = Pose::new(touching + sideways + away * 0.3, rotation);
        let hit = query::cast_shape(b, &lifted, -away, 1.0, a, &Pose::IDENTITY);
        let hit = hit.filter(|hit| hit.distance > 0.0);
        let touching = hit.map_or(touching, |hit| lifted.position - away * hit.distance);
        Some(Pose::new(touching + away * gap, rotation))
    }

    /// Runs `check` on each ordered pair of the first `kinds` kinds, `rounds` times.
    pub fn pairs(
        &mut self,
        kinds: usize,
        rounds: usize,
        mut check: impl FnMut(&mut Self, &Geometry, &Geometry),
    ) {
        for index in 0..rounds * kinds * kinds {
            let (a, b) = (self.geometry(index % kinds), self.geometry(index / kinds % kinds));
            check(self, &a, &b);
        }
    }
}
