//! Spatial inertias about one point, in world axes, without their repeated entries.

use glam::{DMat3, DVec3};
use s2math::spatial::{ForceVector, MotionVector};

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Symmetric {
    diagonal: DVec3,
    /// The entries yz, zx and xy.
    products: DVec3,
}

impl Symmetric {
    #[inline(always)]
    pub fn from_axes(axes: &DMat3, moments: DVec3) -> Self {
        let mut sum = Self::outer(axes.x_axis * moments.x, axes.x_axis);
        sum.add(&Self::outer(axes.y_axis * moments.y, axes.y_axis));
        sum.add(&Self::outer(axes.z_axis * moments.z, axes.z_axis));
        sum
    }

    /// a·bᵀ, of two vectors that are parallel.
    #[inline(always)]
    fn outer(a: DVec3, b: DVec3) -> Self {
        Self { diagonal: a * b, products: DVec3::new(a.y * b.z, a.z * b.x, a.x * b.y) }
    }

    #[inline(always)]
    fn add(&mut self, other: &Self) {
        self.diagonal += other.diagonal;
        self.products += other.products;
    }

    #[inline(always)]
    pub fn times(&self, DVec3 { x, y, z }: DVec3) -> DVec3 {
        let Self { diagonal, products } = self;
        DVec3::new(
            diagonal.x * x + (products.z * y + products.y * z),
            diagonal.y * y + (products.z * x + products.x * z),
            diagonal.z * z + (products.y * x + products.x * y),
        )
    }
}

/// That of a link with all that hangs from it.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Inertia {
    angular: Symmetric,
    /// The moment for a linear velocity along each axis.
    mixed: [DVec3; 3],
    linear: Symmetric,
}

impl Inertia {
    /// Of one body, from its inertia about its centre.
    #[inline(always)]
    pub fn rigid(mass: f64, centre: DVec3, own: &Symmetric) -> Self {
        let moment @ DVec3 { x, y, z } = centre * mass;
        let Symmetric { diagonal: squares, products } = Symmetric::outer(moment, centre);
        let across =
            DVec3::new(squares.y + squares.z, squares.z + squares.x, squares.x + squares.y);
        Self {
            angular: Symmetric {
                diagonal: own.diagonal + across,
                products: own.products - products,
            },
            mixed: [DVec3::new(0.0, z, -y), DVec3::new(-z, 0.0, x), DVec3::new(y, -x, 0.0)],
            linear: Symmetric { diagonal: DVec3::splat(mass), products: DVec3::ZERO },
        }
    }

    #[inline(always)]
    pub fn times(&self, MotionVector { angular, linear }: MotionVector) -> ForceVector {
        let [x, y, z] = self.mixed;
        ForceVector {
            angular: self.angular.times(angular) + (x * linear.x + y * linear.y + z * linear.z),
            linear: self.linear.times(linear)
                + DVec3::new(x.dot(angular), y.dot(angular), z.dot(angular)),
        }
    }

    /// Adds a child's, less what its joint lets go: `response` · `yielded`ᵀ.
    #[inline(always)]
    pub fn take_on(&mut self, child: &Self, response: ForceVector, yielded: ForceVector) {
        self.angular.add(&child.angular);
        self.angular.add(&Symmetric::outer(response.angular, -yielded.angular));
        self.linear.add(&child.linear);
        self.linear.add(&Symmetric::outer(response.linear, -yielded.linear));
        for axis in 0..3 {
            self.mixed[axis] =
                (self.mixed[axis] + child.mixed[axis]) - response.angular * yielded.linear[axis];
        }
    }

    /// A bound on the terms that cancel in the inertia about a joint.
    #[inline(always)]
    pub fn scale(&self, motion: MotionVector) -> f64 {
        self.linear.diagonal.element_sum() * motion.linear.length_squared()
    }
}
