//! Arithmetic on several numbers at once. Internal to the engine.
//!
//! A kernel is written once against [`Lanes`], and runs in f32 or f64 at any [`Width`]. Every
//! operation is exactly rounded and keeps to its own lane, so the width never changes a result.
//!
//! Everything between `wide!` and the arithmetic must be `#[inline(always)]`,
//! closures included: a function left out of line is compiled without the wide instructions.

/// Runs a block with the instructions of a lane type, as a function of its own.
///
/// It starts a kernel. Inside one, it lets the compiler optimise a large helper once, and choose
/// whether to inline it: forcing that everywhere makes the build many times longer.
#[doc(hidden)]
#[macro_export]
macro_rules! wide {
    ($lanes:ty, $body:block $(,)?) => {
        <$lanes as $crate::lanes::Lanes>::vectorize(
            #[inline(always)]
            || $body,
        )
    };
}

/// As [`wide!`], for a small helper of an inner loop. A release build always inlines it, so that its
/// values stay in registers; a debug build is spared the time that this takes.
#[doc(hidden)]
#[macro_export]
macro_rules! hot {
    ($lanes:ty, $body:block $(,)?) => {{
        #[cfg(debug_assertions)]
        let result = $crate::wide!($lanes, $body);
        #[cfg(not(debug_assertions))]
        let result = $body;
        result
    }};
}

/// Implements the operators of a lane type, from the functions for +, −, ×, ÷ and negation.
macro_rules! operators {
    (@each $name:ident, $($trait:ident { $($function:tt)* })*) => {$(
        impl $trait for $name {
            type Output = Self;

            $($function)*
        }
    )*};
    ($name:ident $add:tt $sub:tt $mul:tt $div:tt $neg:tt) => {
        operators!(@each $name, Add $add Sub $sub Mul $mul Div $div Neg $neg);

        impl AddAssign for $name {
            #[inline(always)]
            fn add_assign(&mut self, other: Self) {
                *self = *self + other;
            }
        }

        impl SubAssign for $name {
            #[inline(always)]
            fn sub_assign(&mut self, other: Self) {
                *self = *self - other;
            }
        }

        impl Default for $name {
            #[inline(always)]
            fn default() -> Self {
                Self::zero()
            }
        }
    };
}

mod algebra;
mod angles;
mod scalar;
mod simd;
mod width;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use algebra::{Quaternion, Spatial, Symmetric3, Vector3};
pub use angles::{atan2, sin_cos};
pub use width::{Kernel, Precision, Width, widened};

use std::fmt::Debug;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

/// The most lanes of any [`Lanes`].
pub const MAX_LANES: usize = 16;

/// f32 or f64.
pub trait Real: Copy + Default + Debug + Send + Sync + 'static {
    /// The gap between 1 and the next number.
    const EPSILON: f64;

    /// The nearest number.
    fn from_f64(value: f64) -> Self;

    /// The same number.
    fn to_f64(self) -> f64;
}

/// Four numbers side by side in memory: the unit in which records move in and out of lanes.
pub type Quad<V> = [<V as Lanes>::Real; 4];

/// A fixed count of numbers, operated on lane by lane.
pub trait Lanes:
    Copy
    + Default
    + Send
    + Sync
    + 'static
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Div<Output = Self>
    + Neg<Output = Self>
    + AddAssign
    + SubAssign
{
    /// The type of one lane.
    type Real: Real;
    /// A truth value per lane.
    type Mask: Copy;
    /// An index per lane.
    type Indices: Copy + Default + Send + Sync + AsRef<[u32]> + AsMut<[u32]>;
    /// How many lanes there are.
    const COUNT: usize;

    /// Runs `kernel` with this type's instructions enabled.
    fn vectorize<T>(kernel: impl FnOnce() -> T) -> T;
    /// The same number in every lane.
    fn splat(value: f64) -> Self;
    /// A number from each lane's index.
    fn from_fn(value: impl Fn(usize) -> f64) -> Self;
    /// The number in one lane.
    fn lane(&self, lane: usize) -> f64;
    /// Changes the number in one lane.
    fn set_lane(&mut self, lane: usize, value: f64);
    /// Transposes a quad per lane into four values.
    fn gather(quad: impl Fn(usize) -> Quad<Self>) -> [Self; 4];
    /// Transposes four values into a quad per lane.
    fn scatter(values: [Self; 4], quad: impl FnMut(usize, Quad<Self>));

    /// `self * factor + addend`.
    fn mul_add(self, factor: Self, addend: Self) -> Self;
    /// The square root.
    fn sqrt(self) -> Self;
    /// The magnitude.
    fn abs(self) -> Self;
    /// The nearest whole number, ties to even.
    fn round(self) -> Self;
    /// The lesser.
    fn min(self, other: Self) -> Self;
    /// The greater.
    fn max(self, other: Self) -> Self;
    /// Where `self < other`.
    fn less(self, other: Self) -> Self::Mask;
    /// `yes` where the mask holds, and `no` elsewhere.
    fn select(mask: Self::Mask, yes: Self, no: Self) -> Self;
    /// Whether the mask holds in some lane. Only a short cut that changes no bit may depend on it.
    fn any(mask: Self::Mask) -> bool;

    /// Zero in every lane.
    #[inline(always)]
    fn zero() -> Self {
        Self::splat(0.0)
    }

    /// `self - a * b`.
    #[inline(always)]
    fn sub_product(self, a: Self, b: Self) -> Self {
        (-a).mul_add(b, self)
    }

    /// `self` held within `±bound`.
    #[inline(always)]
    fn clamp_magnitude(self, bound: Self) -> Self {
        self.min(bound).max(-bound)
    }

    /// `1 / self` where `self` is above `floor`, and zero elsewhere.
    #[inline(always)]
    fn inverse_above(self, floor: Self) -> Self {
        Self::select(floor.less(self), Self::splat(1.0) / self, Self::zero())
    }

    /// As [`Lanes::gather`], rounding from f64.
    #[inline(always)]
    fn gather_f64(quad: impl Fn(usize) -> [f64; 4]) -> [Self; 4] {
        Self::gather(
            #[inline(always)]
            |lane| {
                let ([a, b, c, d], round) = (quad(lane), Self::Real::from_f64);
                [round(a), round(b), round(c), round(d)]
            },
        )
    }

    /// As [`Lanes::scatter`], widening to f64.
    #[inline(always)]
    fn scatter_f64(values: [Self; 4], mut quad: impl FnMut(usize, [f64; 4])) {
        Self::scatter(
            values,
            #[inline(always)]
            |lane, [a, b, c, d]| quad(lane, [a.to_f64(), b.to_f64(), c.to_f64(), d.to_f64()]),
        );
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs a chain of every operation on 32 quads, and returns the bits.
    struct Sample;

    impl Kernel for Sample {
        type Output = Vec<[u64; 4]>;

        fn run<V: Lanes>(self) -> Self::Output {
            let mut results = vec![[0; 4]; 32];
            for (pack, results) in results.chunks_mut(V::COUNT).enumerate() {
                let input = |lane: usize| {
                    let n = (pack * V::COUNT + lane) as f64;
                    [n * 0.37 - 5.0, 3.0 - n * 0.21, n + 0.1, 1.0 / (n + 3.0)]
                };
                let [a, b, c, d] = V::gather_f64(input);
                assert_eq!(c.lane(1), V::Real::from_f64(input(1)[2]).to_f64());
                let angle = atan2(a, b);
                let exact = libm::atan2(a.lane(1), b.lane(1));
                assert!((angle.lane(1) - exact).abs() < 4.0 * V::Real::EPSILON);
                let is_less = |lane| a.lane(lane) < b.lane(lane);
                assert_eq!(V::any(a.less(b)), (0..V::COUNT).any(is_less));
                let mixed = V::select(a.less(b), c.sqrt(), a.abs() / d).min(c).max(b).round();
                V::scatter_f64([a.mul_add(b, d), angle, mixed, d], |lane, quad| {
                    results[lane] = quad.map(f64::to_bits);
                });
            }
            results
        }
    }

    #[test]
    fn every_width_gives_the_same_bits() {
        for precision in [Precision::F32, Precision::F64] {
            let narrowest = Width::Bits128.run(precision, Sample);
            let last_input = f64::from_bits(narrowest[31][3]);
            assert!((last_input - 1.0 / 34.0).abs() < 1e-8);
            for width in Width::available() {
                assert_eq!(width.run(precision, Sample), narrowest, "{width:?}");
                assert_eq!(width.run_on_few(precision, Sample), narrowest, "{width:?}");
            }
        }
    }
}
