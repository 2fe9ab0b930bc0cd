//! f32 and f64 as lane types, and f64 as a single lane.

use super::{Lanes, Real};

macro_rules! real {
    ($real:ty) => {
        impl Real for $real {
            const EPSILON: f64 = <$real>::EPSILON as f64;

            #[inline(always)]
            fn from_f64(value: f64) -> Self {
                value as Self
            }

            #[inline(always)]
            fn to_f64(self) -> f64 {
                self.into()
            }
        }
    };
}

real!(f32);
real!(f64);

/// For running a kernel on one item. Its `mul_add` rounds twice, since fusing needs a library call
/// outside [`Lanes::vectorize`], so its last bits are not those of the wide types.
impl Lanes for f64 {
    type Real = f64;
    type Mask = bool;
    type Indices = [u32; 1];
    const COUNT: usize = 1;

    fn vectorize<T>(kernel: impl FnOnce() -> T) -> T {
        kernel()
    }

    #[inline]
    fn splat(value: f64) -> Self {
        value
    }

    fn from_fn(value: impl Fn(usize) -> f64) -> Self {
        value(0)
    }

    #[inline]
    fn lane(&self, _: usize) -> f64 {
        *self
    }

    #[inline]
    fn set_lane(&mut self, _: usize, value: f64) {
        *self = value;
    }

    fn gather(quad: impl Fn(usize) -> [f64; 4]) -> [Self; 4] {
        quad(0)
    }

    fn scatter(values: [Self; 4], mut quad: impl FnMut(usize, [f64; 4])) {
        quad(0, values);
    }

    #[inline]
    fn mul_add(self, factor: Self, addend: Self) -> Self {
        self * factor + addend
    }

    #[inline]
    fn sqrt(self) -> Self {
        self.sqrt()
    }

    #[inline]
    fn abs(self) -> Self {
        self.abs()
    }

    #[inline]
    fn round(self) -> Self {
        self.round_ties_even()
    }

    #[inline]
    fn min(self, other: Self) -> Self {
        if self < other { self } else { other }
    }

    #[inline]
    fn max(self, other: Self) -> Self {
        if self > other { self } else { other }
    }

    #[inline]
    fn less(self, other: Self) -> bool {
        self < other
    }

    #[inline]
    fn select(mask: bool, yes: Self, no: Self) -> Self {
        if mask { yes } else { no }
    }

    #[inline]
    fn any(mask: bool) -> bool {
        mask
    }
}
