//! The wide lane types, on `fearless_simd`.
//!
//! The types are private, and reach a kernel only through [`run`], which first checks that the
//! machine has their instructions. So code that can name one may make its token from nothing.
#![allow(unsafe_code)]

use super::{Kernel, Lanes, Precision, Quad, Real, Width};
use fearless_simd::prelude::*;
use fearless_simd::{f32x4, f64x2};
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

pub(super) fn widest() -> Width {
    #[cfg(target_arch = "x86_64")]
    {
        let level = fearless_simd::Level::new();
        if level.as_avx512().is_some() {
            return Width::Bits512;
        } else if level.as_avx2().is_some() {
            return Width::Bits256;
        }
    }
    Width::Bits128
}

pub(super) fn run<K: Kernel>(width: Width, precision: Precision, kernel: K) -> K::Output {
    match (width.min(widest()), precision) {
        #[cfg(target_arch = "x86_64")]
        (Width::Bits512, Precision::F32) => kernel.run::<x86::F32x16>(),
        #[cfg(target_arch = "x86_64")]
        (Width::Bits512, Precision::F64) => kernel.run::<x86::F64x8>(),
        #[cfg(target_arch = "x86_64")]
        (Width::Bits256, Precision::F32) => kernel.run::<x86::F32x8>(),
        #[cfg(target_arch = "x86_64")]
        (Width::Bits256, Precision::F64) => kernel.run::<x86::F64x4>(),
        (_, Precision::F32) => kernel.run::<F32x4>(),
        (_, Precision::F64) => kernel.run::<F64x2>(),
    }
}

macro_rules! operator {
    ($name:ident, $trait:ident, $method:ident $(, $assign_trait:ident, $assign:ident)?) => {
        impl $trait for $name {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(self.0.$method(other.0))
            }
        }

        $(impl $assign_trait for $name {
            #[inline(always)]
            fn $assign(&mut self, other: Self) {
                *self = self.$method(other);
            }
        })?
    };
}

macro_rules! forward {
    ($($method:ident($($argument:ident),*) => $inner:ident;)*) => {$(
        #[inline(always)]
        fn $method(self $(, $argument: Self)*) -> Self {
            Self(self.0.$inner($($argument.0),*))
        }
    )*};
}

/// Defines a lane type. It transposes with its own `gather_quads` and `scatter_quads`.
macro_rules! lanes {
    ($name:ident: [$real:ty; $count:literal], $vector:ident<$simd:ty>, $token:ident, $fuse:meta) => {
        #[derive(Clone, Copy)]
        pub(super) struct $name($vector<$simd>);

        operator!($name, Add, add, AddAssign, add_assign);
        operator!($name, Sub, sub, SubAssign, sub_assign);
        operator!($name, Mul, mul);
        operator!($name, Div, div);

        impl Neg for $name {
            type Output = Self;

            forward! { neg() => neg; }
        }

        impl Default for $name {
            #[inline(always)]
            fn default() -> Self {
                Self::from_array([0.0; $count])
            }
        }

        impl $name {
            #[inline(always)]
            fn from_array(values: [$real; $count]) -> Self {
                Self($vector::load_array($token(), values))
            }
        }

        impl Lanes for $name {
            type Real = $real;
            type Mask = <$vector<$simd> as SimdBase<$simd>>::Mask;
            type Indices = [u32; $count];
            const COUNT: usize = $count;

            #[inline(always)]
            fn vectorize<T>(kernel: impl FnOnce() -> T) -> T {
                $token().vectorize(kernel)
            }

            #[inline(always)]
            fn splat(value: f64) -> Self {
                Self::from_array([<$real>::from_f64(value); $count])
            }

            #[inline(always)]
            fn from_fn(value: impl Fn(usize) -> f64) -> Self {
                Self::from_array(std::array::from_fn(|lane| <$real>::from_f64(value(lane))))
            }

            #[inline(always)]
            fn lane(&self, lane: usize) -> f64 {
                self.0[lane].to_f64()
            }

            #[inline(always)]
            fn gather(quad: impl Fn(usize) -> Quad<Self>) -> [Self; 4] {
                Self::gather_quads(quad)
            }

            #[inline(always)]
            fn scatter(values: [Self; 4], quad: impl FnMut(usize, Quad<Self>)) {
                Self::scatter_quads(values, quad);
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

            #[inline(always)]
            fn less(self, other: Self) -> Self::Mask {
                self.0.simd_lt(other.0)
            }

            #[inline(always)]
            fn select(mask: Self::Mask, yes: Self, no: Self) -> Self {
                Self(mask.select(yes.0, no.0))
            }
        }
    };
}

/// The instructions that every machine of the target has.
macro_rules! baseline {
    ($simd:ty, $token:expr, $fuse:meta) => {
        #[inline(always)]
        fn baseline() -> $simd {
            $token
        }

        lanes!(F32x4: [f32; 4], f32x4<$simd>, baseline, $fuse);
        lanes!(F64x2: [f64; 2], f64x2<$simd>, baseline, $fuse);
    };
}

// Fusing in software is long, so it stays out of line.
std::cfg_select! {
    all(any(target_arch = "x86", target_arch = "x86_64"), target_feature = "sse2") => {
        // SAFETY: the target has SSE2.
        baseline!(fearless_simd::Sse2, unsafe { fearless_simd::Sse2::assume_supported() }, inline(never));
    }
    all(target_arch = "aarch64", target_feature = "neon") => {
        // SAFETY: the target has NEON.
        baseline!(fearless_simd::Neon, unsafe { fearless_simd::Neon::assume_supported() }, inline(always));
    }
    all(target_arch = "wasm32", target_feature = "simd128") => {
        baseline!(fearless_simd::WasmSimd128, fearless_simd::WasmSimd128::assume_supported(), inline(never));
    }
    _ => {
        baseline!(fearless_simd::Fallback, fearless_simd::Fallback::new(), inline(never));
    }
}

impl F32x4 {
    #[inline(always)]
    fn transpose([a, b, c, d]: [Self; 4]) -> [Self; 4] {
        let ((ac_low, ac_high), (bd_low, bd_high)) = (a.0.interleave(c.0), b.0.interleave(d.0));
        let ((x, y), (z, w)) = (ac_low.interleave(bd_low), ac_high.interleave(bd_high));
        [Self(x), Self(y), Self(z), Self(w)]
    }

    #[inline(always)]
    fn gather_quads(quad: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        Self::transpose([0, 1, 2, 3].map(|lane| Self::from_array(quad(lane))))
    }

    #[inline(always)]
    fn scatter_quads(values: [Self; 4], mut quad: impl FnMut(usize, [f32; 4])) {
        for (lane, values) in Self::transpose(values).into_iter().enumerate() {
            quad(lane, *values.0);
        }
    }
}

impl F64x2 {
    #[inline(always)]
    fn gather_quads(quad: impl Fn(usize) -> [f64; 4]) -> [Self; 4] {
        let (first, second) = (quad(0), quad(1));
        [0, 1, 2, 3].map(|index| Self::from_array([first[index], second[index]]))
    }

    #[inline(always)]
    fn scatter_quads(values: [Self; 4], mut quad: impl FnMut(usize, [f64; 4])) {
        quad(0, values.map(|value| value.0[0]));
        quad(1, values.map(|value| value.0[1]));
    }
}

#[cfg(target_arch = "x86_64")]
#[path = "x86.rs"]
mod x86;
