//! Air and water: where they are, and how they move.

use cold::Aabb;
use glam::DVec3;
use s2utils::Codec;
use std::f64::consts::TAU;

/// A fluid, which bodies don't disturb.
#[derive(Clone, Debug, PartialEq, Codec)]
pub struct Fluid {
    /// In kg/m³.
    pub density: f64,
    /// The height of its surface, in metres; infinite if it has none.
    pub level: f64,
    /// The box that it is confined to.
    pub region: Option<Aabb>,
    /// Its mean velocity, in m/s.
    pub flow: DVec3,
    /// What is added to that.
    pub gusts: Option<Gusts>,
    /// The damping ratio of what bobs at its surface.
    pub settling: f64,
}

impl Fluid {
    /// In m/s, at a point in the world and a time in seconds.
    pub fn velocity(&self, point: DVec3, time: f64) -> DVec3 {
        self.flow + self.gusts.as_ref().map_or(DVec3::ZERO, |it| it.velocity(point, time))
    }

    pub(crate) fn spans(&self, point: DVec3) -> bool {
        self.region.is_none_or(|region| region.contains(&Aabb::new(point, point)))
    }
}

/// Transverse waves of unrelated periods, so that the flow has no divergence and never repeats.
#[derive(Clone, Debug, PartialEq, Codec)]
pub struct Gusts {
    waves: [Wave; 6],
}

#[derive(Clone, Copy, Debug, PartialEq, Codec)]
struct Wave {
    amplitude: DVec3,
    /// In rad/m.
    number: DVec3,
    /// In rad/s.
    frequency: f64,
    phase: f64,
}

impl Gusts {
    /// `speed` is their root mean square, in m/s. A typical one lasts `period` seconds, and is as
    /// large as the way that the air goes in that time, at a mean speed of `flow`.
    pub fn new(speed: f64, period: f64, flow: f64, seed: u64) -> Self {
        let mut state = seed;
        let mut random = || {
            state = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
            let mixed = (state ^ state >> 31).wrapping_mul(0xd6e8_feb8_6659_fd93);
            ((mixed ^ mixed >> 32).wrapping_mul(0xd6e8_feb8_6659_fd93) >> 11) as f64
                / (1u64 << 53) as f64
        };
        let waves = std::array::from_fn(|index| {
            // Each axis gets a slow wave and a fast one, so that no seed favours a direction.
            let along = |offset: usize| DVec3::AXES[(index + offset) % 3];
            let (octave, share) = if index < 3 { (0.5, 0.75) } else { (1.5, 0.25) };
            let frequency = TAU / period * octave * (1.0 + random());
            let (sine, cosine) = libm::sincos(TAU * random());
            Wave {
                amplitude: along(0) * speed * libm::sqrt(2.0 / 3.0 * share),
                number: (along(1) * sine + along(2) * cosine) * (frequency / flow.max(speed)),
                frequency,
                phase: TAU * random(),
            }
        });
        Self { waves }
    }

    fn velocity(&self, point: DVec3, time: f64) -> DVec3 {
        let each = |it: &Wave| {
            it.amplitude * libm::sin(it.number.dot(point) - it.frequency * time + it.phase)
        };
        self.waves.iter().map(each).sum()
    }

    /// A bound on their speed.
    pub fn peak(&self) -> f64 {
        self.waves.iter().map(|it| it.amplitude).sum::<DVec3>().length()
    }
}
