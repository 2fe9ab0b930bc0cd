//! How hard contacts and joints are.

use crate::sim::Settings;
use s2math::lanes::Lanes;

fn knob(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|it| it.parse().ok()).unwrap_or(default)
}
static KNOBS: std::sync::LazyLock<[f64; 8]> = std::sync::LazyLock::new(|| {
    [
        knob("CW", 0.9),
        knob("CZ", 10.0),
        knob("JW", 1.57),
        knob("JZ", 2.0),
        knob("ITER", 2.0),
        knob("FRIC", 0.0),
        knob("PUSH", 3.0),
        knob("X", 0.0),
    ]
});

/// A rigid row turned into a spring and damper, tuned to the mass that the row moves. An impulse λ
/// on a row of mass m and error x changes by −`firmness`·m·(ẋ + `rate`·x) − (1 − `firmness`)·λ.
#[derive(Clone, Copy, Debug)]
pub(super) struct Softness {
    /// In 1/s.
    pub rate: f64,
    pub firmness: f64,
}

impl Softness {
    /// `phase` is the spring's angular frequency times the substep.
    fn new(phase: f64, damping_ratio: f64, substep: f64) -> Self {
        let stiffness = phase * (2.0 * damping_ratio + phase);
        Self {
            rate: phase * phase / (stiffness * substep),
            firmness: stiffness / (1.0 + stiffness),
        }
    }

    /// The least rate of opening and the firmness, for a row that must keep a gap from going below
    /// zero. While there is a gap, it is rigid, and lets the gap just close in the substep.
    #[inline(always)]
    pub fn one_sided<V: Lanes>(&self, gap: V, tuning: &Tuning, is_biased: bool) -> (V, V) {
        let (closing, one) = (gap * V::splat(-tuning.frequency), V::splat(1.0));
        if !is_biased {
            return (closing.min(V::zero()), one);
        }
        let is_open = V::zero().less(gap);
        let pushing = (gap * V::splat(-self.rate)).min(V::splat(tuning.push_speed));
        (V::select(is_open, closing, pushing), V::select(is_open, one, V::splat(self.firmness)))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub substeps: usize,
    /// In seconds.
    pub substep: f64,
    /// Substeps per second.
    pub frequency: f64,
    pub contact: Softness,
    pub joint: Softness,
    pub push_speed: f64,
    pub iterations: usize,
    pub friction: f64,
}

impl Tuning {
    pub fn new(settings: &Settings) -> Self {
        let substep = settings.substep();
        let k = &*KNOBS;
        Self {
            substeps: settings.substeps(),
            substep,
            frequency: substep.recip(),
            contact: Softness::new(k[0], k[1], substep),
            joint: Softness::new(k[2], k[3], substep),
            iterations: k[4] as usize,
            friction: k[5],
            push_speed: k[6],
        }
    }
}
