//! Vectors, rotations and tensors whose components are lanes.

use super::Lanes;
use glam::DVec3;
use std::ops::{Add, AddAssign, Mul, Neg, Sub, SubAssign};

/// A 3D vector per lane.
#[derive(Clone, Copy, Debug, Default)]
#[allow(missing_docs)]
pub struct Vector3<V> {
    pub x: V,
    pub y: V,
    pub z: V,
}

impl<V: Lanes> Vector3<V> {
    /// From components.
    #[inline(always)]
    pub fn new(x: V, y: V, z: V) -> Self {
        Self { x, y, z }
    }

    /// The same vector in every lane.
    #[inline(always)]
    pub fn splat([x, y, z]: [f64; 3]) -> Self {
        Self::new(V::splat(x), V::splat(y), V::splat(z))
    }

    /// The zero vector.
    #[inline(always)]
    pub fn zero() -> Self {
        Self::splat([0.0; 3])
    }

    /// The first three of four values.
    #[inline(always)]
    pub fn truncate([x, y, z, _]: [V; 4]) -> Self {
        Self::new(x, y, z)
    }

    /// The components, and a fourth value.
    #[inline(always)]
    pub fn extend(self, w: V) -> [V; 4] {
        [self.x, self.y, self.z, w]
    }

    /// The dot product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> V {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    /// The cross product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            (self.y * other.z).sub_product(self.z, other.y),
            (self.z * other.x).sub_product(self.x, other.z),
            (self.x * other.y).sub_product(self.y, other.x),
        )
    }

    /// `self + a × b`.
    #[inline(always)]
    pub fn add_cross(self, a: Self, b: Self) -> Self {
        Self::new(
            a.y.mul_add(b.z, self.x).sub_product(a.z, b.y),
            a.z.mul_add(b.x, self.y).sub_product(a.x, b.z),
            a.x.mul_add(b.y, self.z).sub_product(a.y, b.x),
        )
    }

    /// `self + direction * amount`.
    #[inline(always)]
    pub fn add_scaled(self, direction: Self, amount: V) -> Self {
        self.add_product(direction, Self::new(amount, amount, amount))
    }

    /// `self + a * b`, component by component.
    #[inline(always)]
    pub fn add_product(self, a: Self, b: Self) -> Self {
        Self::new(a.x.mul_add(b.x, self.x), a.y.mul_add(b.y, self.y), a.z.mul_add(b.z, self.z))
    }

    /// `self * other`, component by component.
    #[inline(always)]
    pub fn product(self, other: Self) -> Self {
        Self::new(self.x * other.x, self.y * other.y, self.z * other.z)
    }

    /// `yes` where the mask holds, and `no` elsewhere.
    #[inline(always)]
    pub fn select(mask: V::Mask, yes: Self, no: Self) -> Self {
        let (x, y) = (V::select(mask, yes.x, no.x), V::select(mask, yes.y, no.y));
        Self::new(x, y, V::select(mask, yes.z, no.z))
    }
}

/// Implements an operator, and its assigning form, field by field.
macro_rules! componentwise {
    ($name:ident { $($field:ident),* }: $trait:ident, $method:ident, $assign_trait:ident, $assign:ident) => {
        impl<V: Lanes> $trait for $name<V> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { $($field: self.$field.$method(other.$field)),* }
            }
        }

        impl<V: Lanes> $assign_trait for $name<V> {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        }
    };
}

componentwise!(Vector3 { x, y, z }: Add, add, AddAssign, add_assign);
componentwise!(Vector3 { x, y, z }: Sub, sub, SubAssign, sub_assign);
componentwise!(Spatial { linear, angular }: Add, add, AddAssign, add_assign);
componentwise!(Spatial { linear, angular }: Sub, sub, SubAssign, sub_assign);
componentwise!(Symmetric3 { diagonal, products }: Add, add, AddAssign, add_assign);

/// Gives a type the means to read and write one of its lanes.
macro_rules! lanewise {
    ($name:ident { $($field:ident),* }) => {
        impl<V: Lanes> $name<V> {
            /// The value in one lane.
            #[inline(always)]
            pub fn lane(&self, lane: usize) -> $name<f64> {
                $name { $($field: self.$field.lane(lane)),* }
            }

            /// Changes the value in one lane.
            #[inline(always)]
            pub fn set_lane(&mut self, lane: usize, value: $name<f64>) {
                $(self.$field.set_lane(lane, value.$field);)*
            }
        }
    };
}

lanewise!(Vector3 { x, y, z });
lanewise!(Spatial { linear, angular });
lanewise!(Quaternion { vector, scalar });
lanewise!(Symmetric3 { diagonal, products });

impl<V: Lanes> Neg for Vector3<V> {
    type Output = Self;

    #[inline(always)]
    fn neg(self) -> Self {
        Self::new(-self.x, -self.y, -self.z)
    }
}

impl<V: Lanes> Mul<V> for Vector3<V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: V) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

impl From<DVec3> for Vector3<f64> {
    #[inline]
    fn from(DVec3 { x, y, z }: DVec3) -> Self {
        Self { x, y, z }
    }
}

impl From<Vector3<f64>> for DVec3 {
    #[inline]
    fn from(Vector3 { x, y, z }: Vector3<f64>) -> Self {
        Self::new(x, y, z)
    }
}

/// The motion of a rigid body per lane: a velocity, or a small displacement.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spatial<V> {
    /// Of its centre.
    pub linear: Vector3<V>,
    /// About its centre.
    pub angular: Vector3<V>,
}

impl<V: Lanes> Spatial<V> {
    /// The same motion about the point at `arm` from the present one.
    #[inline(always)]
    pub fn at(self, arm: Vector3<V>) -> Self {
        Self { linear: self.linear.add_cross(self.angular, arm), ..self }
    }

    /// The power of a force and a moment on this motion.
    #[inline(always)]
    pub fn dot(self, other: Self) -> V {
        self.linear.dot(other.linear) + self.angular.dot(other.angular)
    }
}

impl<V: Lanes> Mul<V> for Spatial<V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: V) -> Self {
        Self { linear: self.linear * factor, angular: self.angular * factor }
    }
}

/// A rotation per lane, as a unit quaternion.
#[derive(Clone, Copy, Debug, Default)]
pub struct Quaternion<V> {
    /// The axis, times the sine of half the angle.
    pub vector: Vector3<V>,
    /// The cosine of half the angle.
    pub scalar: V,
}

impl<V: Lanes> Quaternion<V> {
    /// No rotation.
    #[inline(always)]
    pub fn identity() -> Self {
        Self { vector: Vector3::zero(), scalar: V::splat(1.0) }
    }

    /// From x, y, z and w.
    #[inline(always)]
    pub fn from_array(values: [V; 4]) -> Self {
        Self { vector: Vector3::truncate(values), scalar: values[3] }
    }

    /// To x, y, z and w.
    #[inline(always)]
    pub fn to_array(self) -> [V; 4] {
        self.vector.extend(self.scalar)
    }

    /// From the axis times the tangent of half the angle.
    #[inline(always)]
    pub fn from_tangent(tangent: Vector3<V>) -> Self {
        let one = V::splat(1.0);
        let scalar = one / (one + tangent.dot(tangent)).sqrt();
        Self { vector: tangent * scalar, scalar }
    }

    /// The opposite rotation.
    #[inline(always)]
    pub fn inverse(self) -> Self {
        Self { vector: -self.vector, scalar: self.scalar }
    }

    /// Turns a vector.
    #[inline(always)]
    pub fn rotate(self, vector: Vector3<V>) -> Vector3<V> {
        let twice = (self.vector + self.vector).cross(vector);
        vector.add_scaled(twice, self.scalar).add_cross(self.vector, twice)
    }

    /// Where the X, Y and Z axes go.
    #[inline(always)]
    pub fn axes(self) -> [Vector3<V>; 3] {
        let (Vector3 { x, y, z }, one) = (self.vector, V::splat(1.0));
        let twice = self.vector + self.vector;
        let (xx, yy, zz) = (x * twice.x, y * twice.y, z * twice.z);
        let (xy, yz, zx) = (x * twice.y, y * twice.z, z * twice.x);
        let w = twice * self.scalar;
        [
            Vector3::new(one - (yy + zz), xy + w.z, zx - w.y),
            Vector3::new(xy - w.z, one - (zz + xx), yz + w.x),
            Vector3::new(zx + w.y, yz - w.x, one - (xx + yy)),
        ]
    }
}

impl<V: Lanes> Mul for Quaternion<V> {
    type Output = Self;

    /// Applies `first`, then `self`.
    #[inline(always)]
    fn mul(self, first: Self) -> Self {
        let along = (first.vector * self.scalar).add_scaled(self.vector, first.scalar);
        Self {
            vector: along.add_cross(self.vector, first.vector),
            scalar: self.scalar.mul_add(first.scalar, -self.vector.dot(first.vector)),
        }
    }
}

/// A symmetric 3 × 3 matrix per lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Symmetric3<V> {
    /// The entries xx, yy and zz.
    pub diagonal: Vector3<V>,
    /// The entries yz, zx and xy.
    pub products: Vector3<V>,
}

impl<V: Lanes> Symmetric3<V> {
    /// The matrix with these unit eigenvectors and eigenvalues.
    #[inline(always)]
    pub fn from_eigen(axes: [Vector3<V>; 3], values: Vector3<V>) -> Self {
        let (mut diagonal, mut products) = (Vector3::zero(), Vector3::zero());
        for (axis, value) in [(axes[0], values.x), (axes[1], values.y), (axes[2], values.z)] {
            let scaled = axis * value;
            diagonal = diagonal.add_product(scaled, axis);
            products = products.add_product(
                Vector3::new(scaled.y, scaled.z, scaled.x),
                Vector3::new(axis.z, axis.x, axis.y),
            );
        }
        Self { diagonal, products }
    }

    /// a·bᵀ, of two vectors that are parallel.
    #[inline(always)]
    pub fn outer(a: Vector3<V>, b: Vector3<V>) -> Self {
        Self { diagonal: a.product(b), products: Vector3::new(a.y * b.z, a.z * b.x, a.x * b.y) }
    }

    /// `self * vector`.
    #[inline(always)]
    pub fn apply(&self, vector: Vector3<V>) -> Vector3<V> {
        self.add_products(self.diagonal.product(vector), vector)
    }

    /// `base + self * vector`.
    #[inline(always)]
    pub fn add_applied(&self, base: Vector3<V>, vector: Vector3<V>) -> Vector3<V> {
        self.add_products(base.add_product(self.diagonal, vector), vector)
    }

    #[inline(always)]
    fn add_products(&self, base: Vector3<V>, Vector3 { x, y, z }: Vector3<V>) -> Vector3<V> {
        let Vector3 { x: yz, y: zx, z: xy } = self.products;
        base.add_product(Vector3::new(xy, yz, zx), Vector3::new(y, z, x))
            .add_product(Vector3::new(zx, xy, yz), Vector3::new(z, x, y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::atan2;
    use glam::{DMat3, DQuat};
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    fn near(ours: Vector3<f64>, glams: DVec3) -> bool {
        DVec3::new(ours.x, ours.y, ours.z).abs_diff_eq(glams, 1e-12)
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
        })]

        #[test]
        fn agrees_with_glam([a, b, c] in any::<[[i8; 3]; 3]>()) {
            let [a, b, c] = [a, b, c].map(|v| DVec3::from(v.map(f64::from)) / 40.0);
            let (p, q) = (DQuat::from_scaled_axis(a), DQuat::from_scaled_axis(b));
            let product = Quaternion::from_array(p.to_array()) * Quaternion::from_array(q.to_array());
            let vector = Vector3::<f64>::splat(c.to_array());
            prop_assert!(near(product.rotate(vector), p * q * c));

            let axes = DMat3::from_quat(p * q);
            let tensor = Symmetric3::from_eigen(product.axes(), Vector3::splat(a.to_array()));
            prop_assert!(near(tensor.apply(vector), axes * (a * (axes.transpose() * c))));
            prop_assert!((atan2(a.x, a.y) - libm::atan2(a.x, a.y)).abs() < 1e-15);
        }
    }
}
