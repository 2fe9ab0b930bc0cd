//! Spatial inertias about one point, in world axes, without their repeated entries.

use s2math::lanes::{Spatial, Symmetric3, Vector3};
use std::ops::Add;

/// That of a link with all that hangs from it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Inertia {
    angular: Symmetric3<f64>,
    /// The moment for a linear velocity along each axis.
    mixed: [Vector3<f64>; 3],
    linear: Symmetric3<f64>,
}

impl Inertia {
    /// With one more body: its mass, that times the arm to its centre, and its moments of inertia.
    #[inline(always)]
    pub fn with_body(mut self, mass: f64, moment: Vector3<f64>, angular: Symmetric3<f64>) -> Self {
        let [x, y, z] = &mut self.mixed;
        (x.y, x.z) = (x.y + moment.z, x.z - moment.y);
        (y.z, y.x) = (y.z + moment.x, y.x - moment.z);
        (z.x, z.y) = (z.x + moment.y, z.y - moment.x);
        self.linear.diagonal += Vector3::splat([mass; 3]);
        Self { angular: self.angular + angular, ..self }
    }

    #[inline(always)]
    pub fn times(&self, Spatial { angular, linear }: Spatial<f64>) -> Spatial<f64> {
        let [x, y, z] = self.mixed;
        Spatial {
            angular: self.angular.apply(angular) + (x * linear.x + y * linear.y + z * linear.z),
            linear: self.linear.apply(linear)
                + Vector3::new(x.dot(angular), y.dot(angular), z.dot(angular)),
        }
    }

    /// Less what its joint lets go: `response` · `yielded`ᵀ.
    #[inline(always)]
    pub fn loosened(self, response: Spatial<f64>, yielded: Spatial<f64>) -> Self {
        let ([x, y, z], Vector3 { x: a, y: b, z: c }) = (self.mixed, yielded.linear);
        Self {
            angular: self.angular + Symmetric3::outer(response.angular, -yielded.angular),
            mixed: [x - response.angular * a, y - response.angular * b, z - response.angular * c],
            linear: self.linear + Symmetric3::outer(response.linear, -yielded.linear),
        }
    }

    /// A bound on the terms that cancel in the inertia about a joint.
    #[inline(always)]
    pub fn scale(&self, motion: Spatial<f64>) -> f64 {
        let Vector3 { x, y, z } = self.linear.diagonal;
        (x + y + z) * motion.linear.dot(motion.linear)
    }
}

impl Add for Inertia {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        let ([x, y, z], [a, b, c]) = (self.mixed, other.mixed);
        Self {
            angular: self.angular + other.angular,
            mixed: [x + a, y + b, z + c],
            linear: self.linear + other.linear,
        }
    }
}
