//! How hard contacts and joints are.

use crate::sim::{Integrator, Settings};
use s2math::lanes::Lanes;

// Stiffness is set by the substep, as the phase through which a row's spring would swing in one.
// Stiffer contacts, or more damped ones, feed the errors of one sweep into the next until a tall
// pile sways; damping is not what keeps them from bouncing, the relaxation is.
pub(crate) const CONTACT_PHASE: f64 = 1.0;
const CONTACT_DAMPING_RATIO: f64 = 0.7;
// Past 2, links that a sweep barely couples shake ever harder.
const JOINT_PHASE: f64 = 1.95;
const JOINT_DAMPING_RATIO: f64 = 1.5;
/// The fastest that a joint closes a gap, in length scales/s or rad/s. A gap of metres would
/// otherwise turn its bodies further in a substep than its rows hold for.
pub(super) const CLOSING_SPEED: f64 = 12.0;

/// A rigid row turned into a spring and damper, tuned to the mass that the row moves. An impulse λ
/// on a row of mass m and error x changes by −`firmness`·m·(ẋ + `rate`·x) − (1 − `firmness`)·λ.
#[derive(Clone, Copy, Debug)]
pub(super) struct Softness {
    /// In 1/s.
    pub rate: f64,
    pub firmness: f64,
    /// The `rate`·x at which it rests, for a unit of λ/m.
    pub give: f64,
}

impl Softness {
    /// `phase` is the spring's angular frequency times the substep.
    fn new(phase: f64, damping_ratio: f64, substep: f64) -> Self {
        let stiffness = phase * (2.0 * damping_ratio + phase);
        Self {
            rate: phase * phase / (stiffness * substep),
            firmness: stiffness / (1.0 + stiffness),
            give: stiffness.recip(),
        }
    }

    /// The least rate of opening and the firmness, for a row that must keep a gap from going below
    /// zero. While there is a gap, it is rigid, and lets the gap just close in the substep.
    /// The caller caps the speed that results. Capping the target would cap the force, and a deep
    /// overlap could then be crushed further.
    #[inline(always)]
    pub fn one_sided<V: Lanes>(&self, gap: V, tuning: &Tuning, is_biased: bool) -> (V, V) {
        let (closing, one) = (gap * V::splat(-tuning.frequency), V::splat(1.0));
        if !is_biased {
            return (closing.min(V::zero()), one);
        }
        let is_open = V::zero().less(gap);
        let pushing = gap * V::splat(-self.rate);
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
    pub length_scale: f64,
    /// 1 if springs are wholly implicit, and else 0.
    pub least_theta: f64,
    pub contact: Softness,
    pub joint: Softness,
}

impl Tuning {
    /// With each of the settings' substeps cut into so many.
    pub fn new(settings: &Settings, cuts: usize) -> Self {
        let substeps = settings.substeps() * cuts;
        let substep = settings.time_step / substeps as f64;
        Self {
            substeps,
            substep,
            frequency: substep.recip(),
            least_theta: f64::from(settings.integrator == Integrator::Implicit),
            length_scale: settings.length_scale,
            contact: Softness::new(CONTACT_PHASE, CONTACT_DAMPING_RATIO, substep),
            joint: Softness::new(JOINT_PHASE, JOINT_DAMPING_RATIO, substep),
        }
    }
}
