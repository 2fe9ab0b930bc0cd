//! Trigonometry in lanes.

use super::{Lanes, Real};
use std::f64::consts::{FRAC_1_PI, FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

/// The angle of the point (x, y), in [-π, π], to a few units in the last place; zero at the origin.
#[inline(always)]
pub fn atan2<V: Lanes>(y: V, x: V) -> V {
    let (low, high) = (x.abs().min(y.abs()), x.abs().max(y.abs()));
    // Turning back by π/4 where that helps leaves a tangent within tan(π/8), whose square, 0.17,
    // makes each term of the Taylor series worth 2.5 bits.
    let turned = (high * V::splat(SQRT_2 - 1.0)).less(low);
    let denominator = V::select(turned, high + low, high);
    let tangent = V::select(turned, low - high, low) * denominator.inverse_above(V::splat(1e-30));
    let terms = if V::Real::EPSILON > 1e-10 { 8 } else { 19 };
    let mut series = V::zero();
    for term in (0..terms).rev() {
        series = V::splat(1.0 / f64::from(2 * term + 1)).sub_product(tangent * tangent, series);
    }
    let angle = tangent.mul_add(series, V::select(turned, V::splat(FRAC_PI_4), V::zero()));
    let angle = V::select(x.abs().less(y.abs()), V::splat(FRAC_PI_2) - angle, angle);
    let angle = V::select(x.less(V::zero()), V::splat(PI) - angle, angle);
    V::select(y.less(V::zero()), -angle, angle)
}

/// The sine and the cosine, to a few times the rounding of 1 in f64, whatever the angle's turns.
#[inline(always)]
pub fn sin_cos<V: Lanes>(angle: V) -> (V, V) {
    /// What `PI` falls short of π by.
    const SHORTFALL: f64 = 1.224_646_799_147_353_2e-16;
    let (half_turns, one) = ((angle * V::splat(FRAC_1_PI)).round(), V::splat(1.0));
    let rest = angle.sub_product(half_turns, V::splat(PI));
    let rest = rest.sub_product(half_turns, V::splat(SHORTFALL));
    // Within ±π/2, the Taylor series are below rounding after the 22nd power.
    let (square, mut sine, mut cosine) = (rest * rest, one, one);
    for term in (1..12).rev() {
        let even = f64::from(2 * term);
        sine = one.sub_product(square * V::splat(1.0 / (even * (even + 1.0))), sine);
        cosine = one.sub_product(square * V::splat(1.0 / (even * (even - 1.0))), cosine);
    }
    let turns = half_turns * V::splat(0.5);
    let sign = one.sub_product(V::splat(4.0), (turns - turns.round()).abs());
    (sine * rest * sign, cosine * sign)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::lanes::{Kernel, Width};

    struct Compare;

    impl Kernel for Compare {
        type Output = ();

        fn run<V: Lanes>(self) {
            for step in -4000..4000 {
                let angle = f64::from(step).powi(3) * 1e-4;
                let ((sine, cosine), exact) = (sin_cos(V::splat(angle)), libm::sincos(angle));
                assert!((sine.lane(1) - exact.0).abs() < 5e-16, "{angle}");
                assert!((cosine.lane(1) - exact.1).abs() < 5e-16, "{angle}");
            }
        }
    }

    #[test]
    fn sines_and_cosines_are_right_after_a_million_turns() {
        Width::available().into_iter().for_each(|width| width.run_f64(Compare));
    }
}
