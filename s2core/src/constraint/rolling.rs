//! A ball or a wheel about B's origin touches a surface in A's frame, and doesn't slip on it.

use super::{Coordinate, Relation, Rows, Surface};
use glam::DVec3;
use s2math::Pose;

/// Rolling, on the side of the surface where it starts.
///
/// It remembers its facet, that side, and a direction across the normal, which keeps its last two
/// locks from swapping.
#[derive(Debug)]
pub struct Rolling {
    /// In A's frame.
    pub surface: Surface,
    /// In metres.
    pub radius: f64,
    /// Whether it is a thin disc on B's X axis, and not a ball.
    pub is_wheel: bool,
}

/// Where it touches, in A's frame.
struct Touch {
    point: DVec3,
    height: f64,
    /// Towards the roller.
    normal: DVec3,
    tangent: DVec3,
}

impl Rolling {
    fn touch(&self, ends: &[Pose], memory: &[f64]) -> Touch {
        let (roller, facet, side) = (ends[0].inverse_mul(&ends[1]), memory[0] as usize, memory[1]);
        let (height, normal) = self.surface.height(roller.position, facet);
        let (point, height, normal) = if self.is_wheel {
            let spoke = normal.reject_from_normalized(roller.rotation * DVec3::X);
            let point = roller.position - spoke.normalize_or_zero() * (side * self.radius);
            let (height, normal) = self.surface.height(point, facet);
            (point, side * height, side * normal)
        } else {
            let normal = side * normal;
            (roller.position - normal * self.radius, side * height - self.radius, normal)
        };
        let across = DVec3::from_slice(&memory[2..]).reject_from_normalized(normal);
        let tangent = if across.length() > 0.1 { across } else { normal.any_orthonormal_vector() };
        Touch { point, height, normal, tangent: tangent.normalize() }
    }
}

impl Relation for Rolling {
    fn name(&self) -> &'static str {
        "rolling"
    }

    fn locks(&self) -> usize {
        3
    }

    fn coordinates(&self) -> &'static [Coordinate] {
        self.surface.rims()
    }

    fn stops(&self, _: usize) -> Option<[f64; 2]> {
        Some([0.0, f64::INFINITY])
    }

    fn is_holonomic(&self, lock: usize) -> bool {
        lock == 0
    }

    fn first_memory(&self, ends: &[Pose]) -> Vec<f64> {
        let mut memory = vec![0.0; 5];
        self.engage(ends, &mut memory);
        memory
    }

    fn engage(&self, ends: &[Pose], memory: &mut [f64]) {
        let centre = ends[0].inverse_transform_point(ends[1].position);
        let facet = self.surface.nearest(centre);
        (memory[0], memory[1]) = (facet as f64, self.surface.height(centre, facet).0.signum());
        self.follow(ends, memory);
    }

    fn follow(&self, ends: &[Pose], memory: &mut [f64]) {
        let centre = ends[0].inverse_transform_point(ends[1].position);
        memory[0] = self.surface.follow(centre, self.radius, memory[0] as usize) as f64;
        self.touch(ends, memory).tangent.write_to_slice(&mut memory[2..]);
    }

    fn write(&self, ends: &[Pose], memory: &mut [f64], rows: &mut Rows) {
        let Touch { point, height, normal, tangent } = self.touch(ends, memory);
        let point = ends[0].transform_point(point);
        rows.add_value(0, height);
        for (row, direction) in [normal, tangent, normal.cross(tangent)].into_iter().enumerate() {
            rows.add_push(row, ends, point, ends[0].rotation * direction);
        }
        self.surface.write_rims(ends, memory[0] as usize, 3, rows);
    }
}
