//! The 256- and 512-bit lane types of x86-64, and their transposes.

use super::*;
use fearless_simd::{Avx2, Avx512, f32x8, f32x16, f64x4, f64x8};
use std::arch::x86_64::*;

#[inline(always)]
fn avx2() -> Avx2 {
    // SAFETY: only the types below call this, which `run` hands out only on a machine with AVX2,
    // or with AVX-512, which includes it.
    unsafe { Avx2::assume_supported() }
}

#[inline(always)]
fn avx512() -> Avx512 {
    // SAFETY: only the 512-bit types call this, which `run` hands out only with AVX-512.
    unsafe { Avx512::assume_supported() }
}

lanes!(F32x8: [f32; 8], f32x8<Avx2>, avx2, inline(always));
lanes!(F64x4: [f64; 4], f64x4<Avx2>, avx2, inline(always));
lanes!(F32x16: [f32; 16], f32x16<Avx512>, avx512, inline(always));
lanes!(F64x8: [f64; 8], f64x8<Avx512>, avx512, inline(always));

// Shuffles that cross a register's 128-bit halves are slow, so the transposes load and store by
// halves, and shuffle only within them.
fearless_simd::kernel!(
    #[inline(always)]
    fn transpose_halves(simd: Avx2, rows: [F32x8; 4]) -> [F32x8; 4] {
        let [a, b, c, d]: [__m256; 4] =
            [rows[0].0.into(), rows[1].0.into(), rows[2].0.into(), rows[3].0.into()];
        let (ab_low, ab_high) = (_mm256_unpacklo_ps(a, b), _mm256_unpackhi_ps(a, b));
        let (cd_low, cd_high) = (_mm256_unpacklo_ps(c, d), _mm256_unpackhi_ps(c, d));
        [
            F32x8(_mm256_shuffle_ps::<0x44>(ab_low, cd_low).simd_into(simd)),
            F32x8(_mm256_shuffle_ps::<0xEE>(ab_low, cd_low).simd_into(simd)),
            F32x8(_mm256_shuffle_ps::<0x44>(ab_high, cd_high).simd_into(simd)),
            F32x8(_mm256_shuffle_ps::<0xEE>(ab_high, cd_high).simd_into(simd)),
        ]
    }
);

fearless_simd::kernel!(
    #[inline(always)]
    fn transpose_pairs(simd: Avx2, a: F64x4, b: F64x4) -> [F64x4; 2] {
        let (a, b) = (a.0.into(), b.0.into());
        [
            F64x4(_mm256_unpacklo_pd(a, b).simd_into(simd)),
            F64x4(_mm256_unpackhi_pd(a, b).simd_into(simd)),
        ]
    }
);

impl F32x8 {
    #[inline(always)]
    fn join(low: [f32; 4], high: [f32; 4]) -> Self {
        Self(f32x4::load_array(avx2(), low).combine(f32x4::load_array(avx2(), high)))
    }

    #[inline(always)]
    fn gather_quads(quad: impl Fn(usize) -> [f32; 4]) -> [Self; 4] {
        let (a, b) = (Self::join(quad(0), quad(4)), Self::join(quad(1), quad(5)));
        let (c, d) = (Self::join(quad(2), quad(6)), Self::join(quad(3), quad(7)));
        transpose_halves(avx2(), [a, b, c, d])
    }

    #[inline(always)]
    fn scatter_quads(values: [Self; 4], mut quad: impl FnMut(usize, [f32; 4])) {
        let [a, b, c, d] = transpose_halves(avx2(), values);
        let (a, b, c, d) = (a.0.split(), b.0.split(), c.0.split(), d.0.split());
        quad(0, *a.0);
        quad(1, *b.0);
        quad(2, *c.0);
        quad(3, *d.0);
        quad(4, *a.1);
        quad(5, *b.1);
        quad(6, *c.1);
        quad(7, *d.1);
    }
}

impl F64x4 {
    #[inline(always)]
    fn gather_quads(quad: impl Fn(usize) -> [f64; 4]) -> [Self; 4] {
        let (a, b, c, d, join) = (quad(0), quad(1), quad(2), quad(3), Self::from_array);
        let [x, y] =
            transpose_pairs(avx2(), join([a[0], a[1], c[0], c[1]]), join([b[0], b[1], d[0], d[1]]));
        let [z, w] =
            transpose_pairs(avx2(), join([a[2], a[3], c[2], c[3]]), join([b[2], b[3], d[2], d[3]]));
        [x, y, z, w]
    }

    #[inline(always)]
    fn scatter_quads([x, y, z, w]: [Self; 4], mut quad: impl FnMut(usize, [f64; 4])) {
        let ([a, b], [c, d]) = (transpose_pairs(avx2(), x, y), transpose_pairs(avx2(), z, w));
        let (a, b, c, d) = (*a.0, *b.0, *c.0, *d.0);
        quad(0, [a[0], a[1], c[0], c[1]]);
        quad(1, [b[0], b[1], d[0], d[1]]);
        quad(2, [a[2], a[3], c[2], c[3]]);
        quad(3, [b[2], b[3], d[2], d[3]]);
    }
}

/// Transposes a 512-bit type as two 256-bit halves.
macro_rules! by_halves {
    ($name:ident, $half:ident, $half_vector:ident) => {
        impl $name {
            #[inline(always)]
            fn join(low: $half, high: $half) -> Self {
                let low = $half_vector::load_array(avx512(), *low.0);
                Self(low.combine($half_vector::load_array(avx512(), *high.0)))
            }

            #[inline(always)]
            fn halves(self) -> ($half, $half) {
                let (low, high) = self.0.split();
                ($half::from_array(*low), $half::from_array(*high))
            }

            #[inline(always)]
            fn gather_quads(quad: impl Fn(usize) -> Quad<Self>) -> [Self; 4] {
                let [a, b, c, d] = $half::gather_quads(
                    #[inline(always)]
                    |lane| quad(lane),
                );
                let [e, f, g, h] = $half::gather_quads(
                    #[inline(always)]
                    |lane| quad($half::COUNT + lane),
                );
                [Self::join(a, e), Self::join(b, f), Self::join(c, g), Self::join(d, h)]
            }

            #[inline(always)]
            fn scatter_quads([a, b, c, d]: [Self; 4], mut quad: impl FnMut(usize, Quad<Self>)) {
                let (a, b, c, d) = (a.halves(), b.halves(), c.halves(), d.halves());
                $half::scatter_quads(
                    [a.0, b.0, c.0, d.0],
                    #[inline(always)]
                    |lane, values| quad(lane, values),
                );
                $half::scatter_quads(
                    [a.1, b.1, c.1, d.1],
                    #[inline(always)]
                    |lane, values| quad($half::COUNT + lane, values),
                );
            }
        }
    };
}

by_halves!(F32x16, F32x8, f32x8);
by_halves!(F64x8, F64x4, f64x4);
