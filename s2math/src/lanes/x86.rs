//! The lane types of x86-64 that need AVX2 or AVX-512.
//!
//! They call the intrinsics directly: through `fearless_simd`'s wrappers, the solver takes several
//! times as long to compile.
//!
//! The types are private, and reach a kernel only through the `run_` functions, which first
//! check that the machine has their instructions. That is the proof of every use of an intrinsic here.
#![allow(unsafe_code)]

use super::{Kernel, Lanes, Quad, Real, Width};
use fearless_simd::{Avx2, Avx512, Level, Simd};
use std::arch::x86_64::*;
use std::mem::transmute;
use std::ops::{Add, AddAssign, Div, Mul, Neg, Sub, SubAssign};

pub(super) fn widest() -> Width {
    match Level::new() {
        level if level.as_avx512().is_some() => Width::Bits512,
        level if level.as_avx2().is_some() => Width::Bits256,
        _ => Width::Bits128,
    }
}

macro_rules! dispatch {
    ($run:ident, $of_256:ident, $of_512:ident) => {
        /// Hands the kernel back if the width, or the machine, is too narrow for these types.
        pub(super) fn $run<K: Kernel>(width: Width, kernel: K) -> Result<K::Output, K> {
            match width.min(widest()) {
                Width::Bits512 => Ok(kernel.run::<$of_512>()),
                Width::Bits256 => Ok(kernel.run::<$of_256>()),
                Width::Bits128 => Err(kernel),
            }
        }
    };
}

dispatch!(run_f32, F32x8, F32x16);
dispatch!(run_f64, F64x4, F64x8);

/// Four lanes of f32 that fuse in hardware, which the baseline's don't.
pub(super) fn run_four<K: Kernel>(width: Width, kernel: K) -> Result<K::Output, K> {
    if width.min(widest()) > Width::Bits128 { Ok(kernel.run::<F32x4>()) } else { Err(kernel) }
}

/// Evaluates intrinsics of the type that it is written in.
macro_rules! native {
    ($call:expr) => {
        // SAFETY: the machine has the instructions of every type that was handed out.
        unsafe { $call }
    };
}

macro_rules! forward {
    ($($method:ident($($argument:ident),*) => $intrinsic:path;)*) => {$(
        #[inline(always)]
        fn $method(self $(, $argument: Self)*) -> Self {
            Self(native!($intrinsic(self.0 $(, $argument.0)*)))
        }
    )*};
}

macro_rules! lanes {
    (
        $name:ident: [$real:ty; $count:literal] in $register:ty, $simd:ty,
        [$splat:ident, $add:ident, $sub:ident, $mul:ident, $div:ident, $fuse:ident, $fuse_negated:ident],
        [$sqrt:ident, $min:ident, $max:ident, $xor:ident, $and_not:ident, $round:ident],
        $mask:ty: $compare:ident, |$which:ident, $yes:ident, $no:ident| $blend:expr, $any:expr
    ) => {
        #[derive(Clone, Copy)]
        struct $name($register);

        operators!($name {
            forward! { add(other) => $add; }
        } {
            forward! { sub(other) => $sub; }
        } {
            forward! { mul(other) => $mul; }
        } {
            forward! { div(other) => $div; }
        } {
            #[inline(always)]
            fn neg(self) -> Self {
                Self(native!($xor(self.0, $splat(-0.0))))
            }
        });

        impl Lanes for $name {
            type Real = $real;
            type Mask = $mask;
            type Indices = [u32; $count];
            const COUNT: usize = $count;

            #[inline(always)]
            fn vectorize<T>(kernel: impl FnOnce() -> T) -> T {
                native!(<$simd>::assume_supported()).vectorize(kernel)
            }

            #[inline(always)]
            fn splat(value: f64) -> Self {
                Self(native!($splat(value as $real)))
            }

            #[inline(always)]
            fn from_fn(value: impl Fn(usize) -> f64) -> Self {
                let values = std::array::from_fn(|lane| <$real>::from_f64(value(lane)));
                // SAFETY: the register is that many numbers, and any bits are valid in either.
                Self(unsafe { transmute::<[$real; $count], $register>(values) })
            }

            #[inline(always)]
            fn lane(&self, lane: usize) -> f64 {
                // SAFETY: the register is that many numbers, and is more strictly aligned.
                let values = unsafe { &*std::ptr::from_ref(&self.0).cast::<[$real; $count]>() };
                values[lane].to_f64()
            }

            #[inline(always)]
            fn set_lane(&mut self, lane: usize, value: f64) {
                // SAFETY: as in `lane`, and any bits are valid in the register.
                let values = unsafe { &mut *std::ptr::from_mut(&mut self.0).cast::<[$real; $count]>() };
                values[lane] = <$real>::from_f64(value);
            }

            #[inline(always)]
            fn gather(quad: impl Fn(usize) -> Quad<Self>) -> [Self; 4] {
                let mut quads = [[0.0; 4]; $count];
                let mut lane = 0;
                while lane < $count {
                    quads[lane] = quad(lane);
                    lane += 1;
                }
                native!(Self::from_quads(quads))
            }

            #[inline(always)]
            fn scatter(values: [Self; 4], mut quad: impl FnMut(usize, Quad<Self>)) {
                let (quads, mut lane) = (native!(Self::to_quads(values)), 0);
                while lane < $count {
                    quad(lane, quads[lane]);
                    lane += 1;
                }
            }

            forward! {
                mul_add(factor, addend) => $fuse;
                sqrt() => $sqrt;
                round() => $round::<{ _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC }>;
                min(other) => $min;
                max(other) => $max;
            }

            #[inline(always)]
            fn sub_product(self, a: Self, b: Self) -> Self {
                Self(native!($fuse_negated(a.0, b.0, self.0)))
            }

            #[inline(always)]
            fn abs(self) -> Self {
                Self(native!($and_not($splat(-0.0), self.0)))
            }

            #[inline(always)]
            fn less(self, other: Self) -> $mask {
                native!($compare::<_CMP_LT_OQ>(self.0, other.0))
            }

            #[inline(always)]
            fn select($which: $mask, Self($yes): Self, Self($no): Self) -> Self {
                Self(native!($blend))
            }

            #[inline(always)]
            #[allow(unused_unsafe, reason = "the masks of AVX-512 are plain integers")]
            fn any($which: $mask) -> bool {
                native!($any != 0)
            }
        }
    };
}

lanes! {
    F32x4: [f32; 4] in __m128, Avx2,
    [_mm_set1_ps, _mm_add_ps, _mm_sub_ps, _mm_mul_ps, _mm_div_ps, _mm_fmadd_ps, _mm_fnmadd_ps],
    [_mm_sqrt_ps, _mm_min_ps, _mm_max_ps, _mm_xor_ps, _mm_andnot_ps, _mm_round_ps],
    __m128: _mm_cmp_ps, |mask, yes, no| _mm_blendv_ps(no, yes, mask), _mm_movemask_ps(mask)
}

lanes! {
    F32x8: [f32; 8] in __m256, Avx2,
    [_mm256_set1_ps, _mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps, _mm256_div_ps, _mm256_fmadd_ps, _mm256_fnmadd_ps],
    [_mm256_sqrt_ps, _mm256_min_ps, _mm256_max_ps, _mm256_xor_ps, _mm256_andnot_ps, _mm256_round_ps],
    __m256: _mm256_cmp_ps, |mask, yes, no| _mm256_blendv_ps(no, yes, mask), _mm256_movemask_ps(mask)
}

lanes! {
    F64x4: [f64; 4] in __m256d, Avx2,
    [_mm256_set1_pd, _mm256_add_pd, _mm256_sub_pd, _mm256_mul_pd, _mm256_div_pd, _mm256_fmadd_pd, _mm256_fnmadd_pd],
    [_mm256_sqrt_pd, _mm256_min_pd, _mm256_max_pd, _mm256_xor_pd, _mm256_andnot_pd, _mm256_round_pd],
    __m256d: _mm256_cmp_pd, |mask, yes, no| _mm256_blendv_pd(no, yes, mask), _mm256_movemask_pd(mask)
}

lanes! {
    F32x16: [f32; 16] in __m512, Avx512,
    [_mm512_set1_ps, _mm512_add_ps, _mm512_sub_ps, _mm512_mul_ps, _mm512_div_ps, _mm512_fmadd_ps, _mm512_fnmadd_ps],
    [_mm512_sqrt_ps, _mm512_min_ps, _mm512_max_ps, _mm512_xor_ps, _mm512_andnot_ps, _mm512_roundscale_ps],
    __mmask16: _mm512_cmp_ps_mask, |mask, yes, no| _mm512_mask_blend_ps(mask, no, yes), mask
}

lanes! {
    F64x8: [f64; 8] in __m512d, Avx512,
    [_mm512_set1_pd, _mm512_add_pd, _mm512_sub_pd, _mm512_mul_pd, _mm512_div_pd, _mm512_fmadd_pd, _mm512_fnmadd_pd],
    [_mm512_sqrt_pd, _mm512_min_pd, _mm512_max_pd, _mm512_xor_pd, _mm512_andnot_pd, _mm512_roundscale_pd],
    __mmask8: _mm512_cmp_pd_mask, |mask, yes, no| _mm512_mask_blend_pd(mask, no, yes), mask
}

impl F32x4 {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn from_quads(quads: [[f32; 4]; 4]) -> [Self; 4] {
        // SAFETY: both are 16 numbers, of any bits.
        let [mut x, mut y, mut z, mut w] =
            unsafe { transmute::<[[f32; 4]; 4], [__m128; 4]>(quads) };
        _MM_TRANSPOSE4_PS(&mut x, &mut y, &mut z, &mut w);
        [Self(x), Self(y), Self(z), Self(w)]
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn to_quads([Self(mut a), Self(mut b), Self(mut c), Self(mut d)]: [Self; 4]) -> [[f32; 4]; 4] {
        _MM_TRANSPOSE4_PS(&mut a, &mut b, &mut c, &mut d);
        // SAFETY: both are 16 numbers, of any bits.
        unsafe { transmute::<[__m128; 4], [[f32; 4]; 4]>([a, b, c, d]) }
    }
}

// Shuffles that cross a register's 128-bit halves are slow, so the transposes load and store by
// halves, and shuffle only within them.
impl F32x8 {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn transpose_halves([a, b, c, d]: [__m256; 4]) -> [__m256; 4] {
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            _mm256_shuffle_ps::<0x44>(ab_low, cd_low),
            _mm256_shuffle_ps::<0xEE>(ab_low, cd_low),
            _mm256_shuffle_ps::<0x44>(ab_high, cd_high),
            _mm256_shuffle_ps::<0xEE>(ab_high, cd_high),
        ]
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn from_quads(quads: [[f32; 4]; 8]) -> [Self; 4] {
        // SAFETY: both are 32 numbers, of any bits.
        let [a, b, c, d, e, f, g, h] = unsafe { transmute::<[[f32; 4]; 8], [__m128; 8]>(quads) };
        let rows = [
            _mm256_set_m128(e, a),
            _mm256_set_m128(f, b),
            _mm256_set_m128(g, c),
            _mm256_set_m128(h, d),
        ];
        let [x, y, z, w] = Self::transpose_halves(rows);
        [Self(x), Self(y), Self(z), Self(w)]
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn to_quads([x, y, z, w]: [Self; 4]) -> [[f32; 4]; 8] {
        let [a, b, c, d] = Self::transpose_halves([x.0, y.0, z.0, w.0]);
        let (low, high) =
            (|row| _mm256_castps256_ps128(row), |row| _mm256_extractf128_ps::<1>(row));
        let quads = [low(a), low(b), low(c), low(d), high(a), high(b), high(c), high(d)];
        // SAFETY: both are 32 numbers, of any bits.
        unsafe { transmute::<[__m128; 8], [[f32; 4]; 8]>(quads) }
    }
}

impl F64x4 {
    #[inline]
    #[target_feature(enable = "avx2")]
    fn from_quads([a, b, c, d]: [[f64; 4]; 4]) -> [Self; 4] {
        let (ac_low, bd_low) =
            (_mm256_setr_pd(a[0], a[1], c[0], c[1]), _mm256_setr_pd(b[0], b[1], d[0], d[1]));
        let (ac_high, bd_high) =
            (_mm256_setr_pd(a[2], a[3], c[2], c[3]), _mm256_setr_pd(b[2], b[3], d[2], d[3]));
        [
            Self(_mm256_unpacklo_pd(ac_low, bd_low)),
            Self(_mm256_unpackhi_pd(ac_low, bd_low)),
            Self(_mm256_unpacklo_pd(ac_high, bd_high)),
            Self(_mm256_unpackhi_pd(ac_high, bd_high)),
        ]
    }

    #[inline]
    #[target_feature(enable = "avx2")]
    fn to_quads([x, y, z, w]: [Self; 4]) -> [[f64; 4]; 4] {
        // SAFETY: both are 16 numbers, of any bits.
        let rows = unsafe { transmute::<[__m256d; 4], [[f64; 4]; 4]>([x.0, y.0, z.0, w.0]) };
        let [a, b, c, d] = Self::from_quads(rows);
        // SAFETY: as above.
        unsafe { transmute::<[__m256d; 4], [[f64; 4]; 4]>([a.0, b.0, c.0, d.0]) }
    }
}

/// Transposes a 512-bit type as two 256-bit halves.
macro_rules! by_halves {
    ($name:ident, $half:ident, $count:literal, $low:ident, $widen:ident, $extract:ident, $insert:ident) => {
        impl $name {
            #[inline]
            #[target_feature(enable = "avx512dq")]
            fn from_quads(quads: [Quad<Self>; 2 * $count]) -> [Self; 4] {
                let halves = quads.as_chunks::<$count>().0;
                let (low, high) = ($half::from_quads(halves[0]), $half::from_quads(halves[1]));
                let join = |index: usize| Self($insert::<1>($widen(low[index].0), high[index].0));
                [join(0), join(1), join(2), join(3)]
            }

            #[inline]
            #[target_feature(enable = "avx512dq")]
            fn to_quads([x, y, z, w]: [Self; 4]) -> [Quad<Self>; 2 * $count] {
                let (low, high) =
                    (|it: Self| $half($low(it.0)), |it: Self| $half($extract::<1>(it.0)));
                let mut quads = [[0.0; 4]; 2 * $count];
                let halves = quads.as_chunks_mut::<$count>().0;
                halves[0] = $half::to_quads([low(x), low(y), low(z), low(w)]);
                halves[1] = $half::to_quads([high(x), high(y), high(z), high(w)]);
                quads
            }
        }
    };
}

by_halves!(
    F32x16,
    F32x8,
    8,
    _mm512_castps512_ps256,
    _mm512_castps256_ps512,
    _mm512_extractf32x8_ps,
    _mm512_insertf32x8
);
by_halves!(
    F64x8,
    F64x4,
    4,
    _mm512_castpd512_pd256,
    _mm512_castpd256_pd512,
    _mm512_extractf64x4_pd,
    _mm512_insertf64x4
);
