//! Dispatch, and the 128-bit lane types, which every machine of a target can run.

use super::{Kernel, Lanes, Quad, Real, Width};
use fearless_simd::prelude::*;
use fearless_simd::{Level, f32x4, f64x2};
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

macro_rules! dispatch {
    ($run:ident, $narrowest:ident) => {
        pub(super) fn $run<K: Kernel>(width: Width, kernel: K) -> K::Output {
            #[cfg(target_arch = "x86_64")]
            let kernel = match super::x86::$run(width, kernel) {
                Ok(output) => return output,
                Err(kernel) => kernel,
            };
            let _ = width;
            kernel.run::<$narrowest>()
        }
    };
}

dispatch!(run_f32, F32x4);
dispatch!(run_f64, F64x2);

macro_rules! baseline {
    ($simd:ty, $token:expr, $fuse:meta) => {
        type Baseline = $simd;

        #[inline]
        fn baseline() -> Baseline {
            $token.expect("the target has its own baseline")
        }

        lanes!(F32x4: [f32; 4], f32x4, $fuse);
        lanes!(F64x2: [f64; 2], f64x2, $fuse);
    };
}

macro_rules! forward {
    ($($method:ident($($argument:ident),*) => $inner:ident;)*) => {$(
        #[inline]
        fn $method(self $(, $argument: Self)*) -> Self {
            Self(self.0.$inner($($argument.0),*))
        }
    )*};
}

macro_rules! lanes {
    ($name:ident: [$real:ty; $count:literal], $vector:ident, $fuse:meta) => {
        #[derive(Clone, Copy)]
        struct $name($vector<Baseline>);

        operators!($name {
            forward! { add(other) => add; }
        } {
            forward! { sub(other) => sub; }
        } {
            forward! { mul(other) => mul; }
        } {
            forward! { div(other) => div; }
        } {
            forward! { neg() => neg; }
        });

        impl $name {
            #[inline]
            fn from_array(values: [$real; $count]) -> Self {
                Self($vector::load_array(baseline(), values))
            }
        }

        impl Lanes for $name {
            type Real = $real;
            type Mask = <$vector<Baseline> as SimdBase<Baseline>>::Mask;
            type Indices = [u32; $count];
            const COUNT: usize = $count;

            #[inline]
            fn vectorize<T>(kernel: impl FnOnce() -> T) -> T {
                kernel()
            }

            #[inline]
            fn splat(value: f64) -> Self {
                Self::from_array([<$real>::from_f64(value); $count])
            }

            #[inline]
            fn from_fn(value: impl Fn(usize) -> f64) -> Self {
                Self::from_array(std::array::from_fn(|lane| <$real>::from_f64(value(lane))))
            }

            #[inline]
            fn lane(&self, lane: usize) -> f64 {
                self.0[lane].to_f64()
            }

            #[inline]
            fn set_lane(&mut self, lane: usize, value: f64) {
                self.0[lane] = <$real>::from_f64(value);
            }

            #[inline]
            fn gather(quad: impl Fn(usize) -> Quad<Self>) -> [Self; 4] {
                Self::from_quads(std::array::from_fn(quad))
            }

            #[inline]
            fn scatter(values: [Self; 4], mut quad: impl FnMut(usize, Quad<Self>)) {
                for (lane, values) in Self::to_quads(values).into_iter().enumerate() {
                    quad(lane, values);
                }
            }

            // Rounded once on every machine, in software where it must be.
            #[$fuse]
            fn mul_add(self, factor: Self, addend: Self) -> Self {
                Self(self.0.mul_add_precise(factor.0, addend.0))
            }

            forward! {
                sqrt() => sqrt;
                abs() => abs;
                round() => round_ties_even;
                min(other) => min;
                max(other) => max;
            }

            #[inline]
            fn less(self, other: Self) -> Self::Mask {
                self.0.simd_lt(other.0)
            }

            #[inline]
            fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
                Self(mask.select(yes.0, no.0))
            }

            #[inline]
            fn any(mask: Self::Mask) -> bool {
                mask.any_true()
            }
        }
    };
}

// Fusing in software is long, so it stays out of line.
std::cfg_select! {
    all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2") => {
        baseline!(fearless_simd::Sse2, Level::baseline().as_sse2(), inline(never));
    }
    all(target_arch = "aarch64", target_feature = "neon") => {
        baseline!(fearless_simd::Neon, Level::baseline().as_neon(), inline);
    }
    all(target_arch = "wasm32", target_feature = "simd128") => {
        baseline!(fearless_simd::WasmSimd128, Level::baseline().as_wasm_simd128(), inline(never));
    }
    _ => {
        baseline!(fearless_simd::Fallback, Level::baseline().is_fallback().then(Baseline::new), inline(never));
    }
}

impl F32x4 {
    #[inline]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let ((ac_low, ac_high), (bd_low, bd_high)) = (a.0.interleave(c.0), b.0.interleave(d.0));
        let ((x, y), (z, w)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
        [Self(x), Self(y), Self(z), Self(w)]
    }

    #[inline]
    fn from_quads(quads: [[f32; 4]; 4]) -> [Self; 4] {
        Self::transpose(quads.map(Self::from_array))
    }

    #[inline]
    fn to_quads(values: [Self; 4]) -> [[f32; 4]; 4] {
        Self::transpose(values).map(|quad| *quad.0)
    }
}

impl F64x2 {
    #[inline]
    fn from_quads([first, second]: [[f64; 4]; 2]) -> [Self; 4] {
        [0, 1, 2, 3].map(|index| Self::from_array([first[index], second[index]]))
    }

    #[inline]
    fn to_quads(values: [Self; 4]) -> [[f64; 4]; 2] {
        [0, 1].map(|lane| values.map(|value| value.0[lane]))
    }
}
