//! Friction in a plane: sliding, or rolling.

use s2math::lanes::Lanes;
use s2math::wide;

/// The inverse of a symmetric 2 × 2 matrix of responses.
#[derive(Clone, Copy, Default)]
pub(super) struct PlaneMass<V> {
    diagonal: [V; 2],
    product: V,
    /// A scalar no greater than its least eigenvalue.
    least: V,
}

/// A response below this is none.
pub(super) const TINY: f64 = 1e-30;

impl<V: Lanes> PlaneMass<V> {
    #[inline(always)]
    pub fn invert([a, b]: [V; 2], product: V) -> Self {
        wide!(V, {
            let least = (a.max(b) + product.abs()).inverse_above(V::splat(TINY));
            // Scaled to about 1, and padded in case a lock leaves only one direction free.
            let pad = V::splat(1e-4);
            let (a, b, product) = (a.mul_add(least, pad), b.mul_add(least, pad), product * least);
            let scale = least / (a * b).sub_product(product, product);
            Self { diagonal: [b * scale, a * scale], product: -product * scale, least }
        })
    }

    /// Updates an impulse that opposes a slip, within a disc, and returns the change. On the rim it
    /// uses a scalar mass: a matrix would leave it pointing beside the slip, not against it.
    #[inline(always)]
    pub fn resist(&self, impulses: &mut [V; 2], [u, v]: [V; 2], bound: V) -> [V; 2] {
        wide!(V, {
            let [x, y] = *impulses;
            let stuck_x = x.sub_product(self.diagonal[0], u).sub_product(self.product, v);
            let stuck_y = y.sub_product(self.diagonal[1], v).sub_product(self.product, u);
            let sticks = stuck_x.mul_add(stuck_x, stuck_y * stuck_y).less(bound * bound);
            let (slid_x, slid_y) = (x.sub_product(self.least, u), y.sub_product(self.least, v));
            let length = slid_x.mul_add(slid_x, slid_y * slid_y).sqrt();
            let scale = bound / length.max(bound).max(V::splat(TINY));
            *impulses = [
                V::select(sticks, stuck_x, slid_x * scale),
                V::select(sticks, stuck_y, slid_y * scale),
            ];
            [impulses[0] - x, impulses[1] - y]
        })
    }
}
