//! The three locks that hold two points together, without the zeros of their rows.

use super::bodies::Response;
use crate::constraint::Ends;
use s2math::lanes::{Lanes, Real, Spatial, Symmetric3, Vector3};

/// How many of a joint's locks are its [`Pivot`]'s.
#[inline(always)]
pub(super) fn pivot_locks(has_pivot: bool) -> usize {
    if has_pivot { 3 } else { 0 }
}

/// Their rows, and their part of the joint's LDLᵀ factors.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(super) struct Pivot<V> {
    /// From each body's centre, in world axes.
    pub arms: [Vector3<V>; 2],
    pub gap: Vector3<V>,
    pub impulse: Vector3<V>,
    /// The entries yx, zx and zy of L.
    lower: [V; 3],
    /// The inverses of D's entries, or zero where there is nothing to move.
    pub masses: Vector3<V>,
    pub diagonal: Vector3<V>,
}

/// The inverse of an entry of D, unless it is only rounding: of the `whole` response, or under `least`.
#[inline(always)]
pub(super) fn mass_of<V: Lanes>(entry: V, whole: V, least: V) -> V {
    entry.inverse_above(whole.mul_add(V::splat(8.0 * V::Real::EPSILON), least))
}

/// How fast a body's turning moves the end of an arm, per unit of impulse there.
#[inline(always)]
fn levered<V: Lanes>(inverse_inertia: &Symmetric3<V>, arm: Vector3<V>) -> Symmetric3<V> {
    let (Symmetric3 { diagonal, products }, Vector3 { x, y, z }) = (inverse_inertia, arm);
    // The spins from impulses along X, Y and Z. The first needs no X part.
    let by_x =
        [(diagonal.y * z).sub_product(products.x, y), (products.x * z).sub_product(diagonal.z, y)];
    let by_y = Vector3::new(
        (products.y * x).sub_product(diagonal.x, z),
        (products.x * x).sub_product(products.z, z),
        (diagonal.z * x).sub_product(products.y, z),
    );
    let by_z = Vector3::new(
        (diagonal.x * y).sub_product(products.z, x),
        (products.z * y).sub_product(diagonal.y, x),
        (products.y * y).sub_product(products.x, x),
    );
    let (along_y, along_z) = (by_y.cross(arm), by_z.cross(arm));
    Symmetric3 {
        diagonal: Vector3::new((by_x[0] * z).sub_product(by_x[1], y), along_y.y, along_z.z),
        products: Vector3::new(along_z.y, along_z.x, along_y.x),
    }
}

impl<V: Lanes> Pivot<V> {
    /// Brings the rows and the factors to new poses.
    #[inline(always)]
    pub fn update(
        &mut self,
        &Ends { arms, gap, .. }: &Ends<V>,
        [a, b]: &[Response<V>; 2],
        least: V,
    ) {
        let (of_a, of_b) = (levered(&a.angular, arms[0]), levered(&b.angular, arms[1]));
        let whole = (a.linear + b.linear) + (of_a.diagonal + of_b.diagonal);
        let Vector3 { x: zy, y: zx, z: yx } = of_a.products + of_b.products;
        let first = mass_of(whole.x, whole.x, least);
        let (lower_yx, lower_zx) = (yx * first, zx * first);
        let (middle, zy) = (whole.y.sub_product(yx, lower_yx), zy.sub_product(zx, lower_yx));
        let second = mass_of(middle, whole.y, least);
        let last = whole.z.sub_product(zx, lower_zx).sub_product(zy, zy * second);
        (self.arms, self.gap, self.lower) = (arms, gap, [lower_yx, lower_zx, zy * second]);
        self.masses = Vector3::new(first, second, mass_of(last, whole.z, least));
        self.diagonal = Vector3::new(whole.x, middle.max(V::zero()), last.max(V::zero()));
    }

    /// Of B's point, relative to A's.
    #[inline(always)]
    pub fn rate(&self, [a, b]: &[Spatial<V>; 2]) -> Vector3<V> {
        b.linear.add_cross(b.angular, self.arms[1]) - a.linear.add_cross(a.angular, self.arms[0])
    }

    /// L⁻¹ times a vector.
    #[inline(always)]
    pub fn forward(&self, Vector3 { x, y, z }: Vector3<V>) -> Vector3<V> {
        let [yx, zx, zy] = self.lower;
        let y = y.sub_product(yx, x);
        Vector3::new(x, y, z.sub_product(zx, x).sub_product(zy, y))
    }

    /// L⁻ᵀ times a vector.
    #[inline(always)]
    pub fn backward(&self, Vector3 { x, y, z }: Vector3<V>) -> Vector3<V> {
        let [yx, zx, zy] = self.lower;
        let y = y.sub_product(zy, z);
        Vector3::new(x.sub_product(zx, z).sub_product(yx, y), y, z)
    }

    /// Lᵀ times its impulse.
    #[inline(always)]
    pub fn held(&self) -> Vector3<V> {
        let ([yx, zx, zy], Vector3 { x, y, z }) = (self.lower, self.impulse);
        Vector3::new(zx.mul_add(z, yx.mul_add(y, x)), zy.mul_add(z, y), z)
    }
}
