//! What a step is run with, and the tolerances that it works to.

use glam::DVec3;
use s2math::lanes::{Precision, Width};
use s2utils::Codec;

/// How a substep is taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Codec)]
pub enum Integrator {
    /// Semi-implicit Euler, by impulses.
    #[default]
    Euler,
    /// Velocity Verlet, by impulses: half of the forces before each drift, and half after.
    Verlet,
    /// As `Euler`, but springs act at the substep's end.
    Implicit,
    /// The classical Runge-Kutta method where the motion is smooth, and elsewhere `Euler`.
    Rk4,
}

impl Integrator {
    /// Whether it is of a higher order, which only the direct Solver has.
    pub fn is_for_smooth_motion(self) -> bool {
        matches!(self, Self::Verlet | Self::Rk4)
    }
}

/// How elastic impacts that involve several contacts are resolved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Codec)]
pub enum Impacts {
    /// All at once.
    #[default]
    Simultaneous,
    /// Each passes its impulse on to the next, in the direct Solver.
    Propagating,
}

/// How often the narrow phase runs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Codec)]
pub enum Detection {
    /// Before each substep.
    EachSubstep,
    /// Before each step.
    #[default]
    EachStep,
    /// Before one step in so many, and for what is new or has left its path.
    Every(u32),
    /// Before each step, which is itself one of so many substeps: what `EachSubstep` is run with.
    Slice(u32),
}

/// Which Solver takes one kind of link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Codec)]
pub enum Solver {
    /// The direct one for small islands that need it, and the iterative one for the rest.
    #[default]
    Auto,
    /// The iterative one for all.
    Iterative,
    /// The direct one for all.
    Direct,
}

/// The settings of a [`Simulation`](super::Simulation).
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Settings {
    /// In m/s².
    pub gravity: DVec3,
    /// What every tolerance in m, m/s or m/s² is multiplied by: the size of a typical body, in m.
    pub length_scale: f64,
    /// In seconds.
    pub time_step: f64,
    /// A step is cut into the fewest equal substeps no longer than this, in seconds.
    pub longest_substep: f64,
    /// The iterative Solver's arithmetic. Positions are always f64.
    pub precision: Precision,
    /// Which Solver takes the joints.
    pub constraint_solver: Solver,
    /// Which takes the contacts.
    pub contact_solver: Solver,
    /// How elastic impacts are resolved.
    pub impacts: Impacts,
    /// How a substep is taken.
    pub integrator: Integrator,
    /// Whether the position-based Solver takes the islands, in place of the iterative one.
    pub is_position_based: bool,
    /// How often the narrow phase runs.
    pub detection: Detection,
    /// Whether islands at rest fall asleep.
    pub sleeping: bool,
    /// Slower impacts don't bounce, in m/s.
    pub bounce_threshold: f64,
    /// A cap on the SIMD width, which changes no result.
    #[codec(skip)]
    pub width: Option<Width>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: DVec3::new(0.0, -9.81, 0.0),
            length_scale: 1.0,
            time_step: 1.0 / 60.0,
            longest_substep: 1.0 / 240.0,
            precision: Precision::F32,
            constraint_solver: Solver::Auto,
            contact_solver: Solver::Auto,
            impacts: Impacts::Simultaneous,
            integrator: Integrator::Euler,
            is_position_based: false,
            detection: Detection::EachStep,
            sleeping: true,
            bounce_threshold: 0.5,
            width: None,
        }
    }
}

impl Settings {
    /// These, with all that a System has of its own taken from `system`.
    pub fn stepped_as(self, system: &Self) -> Self {
        let Self { gravity, length_scale, sleeping, bounce_threshold, width, .. } = self;
        Self { gravity, length_scale, sleeping, bounce_threshold, width, ..*system }
    }

    /// How many substeps a step takes.
    pub fn substeps(&self) -> usize {
        // The allowance keeps a step written as 0.01667 at four substeps.
        const ALLOWANCE: f64 = 1e-3;
        (self.time_step / self.longest_substep - ALLOWANCE).ceil().max(1.0) as usize
    }

    /// The length of a substep, in seconds.
    pub fn substep(&self) -> f64 {
        self.time_step / self.substeps() as f64
    }

    /// Those of one pass of the step's graph.
    pub(crate) fn sliced(&self) -> Self {
        if self.detection != Detection::EachSubstep {
            return *self;
        }
        let (time_step, detection) = (self.substep(), Detection::Slice(self.substeps() as u32));
        Self { time_step, longest_substep: time_step, detection, ..*self }
    }

    /// The time from one detection to the next, in seconds.
    #[inline]
    pub(crate) fn foresight(&self) -> f64 {
        match self.detection {
            Detection::EachStep | Detection::Slice(_) => self.time_step,
            Detection::EachSubstep => self.substep(),
            Detection::Every(steps) => self.time_step * f64::from(steps),
        }
    }

    /// How many of those times a box of the broad phase must cover. That is a whole step at least,
    /// since other Systems look for their bodies' pairs in it.
    #[inline]
    pub(crate) fn detections(&self) -> f64 {
        match self.detection {
            Detection::EachStep | Detection::Every(_) => 1.0,
            Detection::EachSubstep => self.substeps() as f64,
            Detection::Slice(substeps) => substeps.into(),
        }
    }

    /// What a tolerance for a coordinate or a row is multiplied by: radians follow no scale.
    #[inline]
    pub(crate) fn unit(&self, angular: bool) -> f64 {
        if angular { 1.0 } else { self.length_scale }
    }

    /// A bound on how far a body falls from rest in the time that a box covers, in metres.
    #[inline]
    pub(crate) fn fall(&self) -> f64 {
        let time = self.foresight() * self.detections();
        self.gravity.abs().element_sum() * time * time
    }
}

// Lengths, speeds and accelerations from here on are for a length scale of 1 m.

/// Shapes this close get a contact before they touch, as a share of the thinner one's thickness.
/// It covers the motion that a step's start can't foresee.
pub(crate) const MARGIN_PER_THICKNESS: f64 = 0.25;
/// Bounds on that margin, in metres.
pub(crate) const MARGIN_RANGE: [f64; 2] = [0.004, 0.02];
/// A contact is kept without new collision detection until its bodies have travelled this share of
/// its margin between them.
pub(crate) const REUSE_PER_MARGIN: f64 = 0.2;
/// A moving shape's box in the broad phase has this many margins to spare.
pub(crate) const SLACK_PER_MARGIN: f64 = 2.0;
/// A contact begins within the first of these gaps, and ends past the second, in metres.
pub(crate) const TOUCH_RANGE: [f64; 2] = [0.0005, 0.002];
/// A body is still while none of its points is faster than this, in m/s.
pub(crate) const STILL_SPEED: f64 = 0.02;
/// Time doesn't count as still while a body gains speed faster than the first of these, so that
/// what starts slowly does start. Past the second, the count begins again. In m/s².
pub(crate) const STILL_GAIN_RANGE: [f64; 2] = [0.001, 1.0];
/// A coordinate with a spring or a motor has not arrived while it is faster, in m/s or rad/s.
pub(crate) const ARRIVED_SPEED: f64 = 0.001;
/// An island sleeps when all its bodies have been still for this long, in seconds.
pub(crate) const TIME_TO_SLEEP: f64 = 0.5;
/// A body faster than this has diverged, in m/s or rad/s. Its cube is still within f32's range.
/// It alone doesn't follow the length scale.
pub(crate) const DIVERGED_SPEED: f64 = 1e9;
