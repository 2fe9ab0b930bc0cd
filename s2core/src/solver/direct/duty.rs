//! The law that the element of a joint's row follows, for its duty.

use super::Env;
use super::element::{Bounds, Element, Recovery, firmness, least_rate};
use crate::sim::{Drive, Integrator};
use crate::solver::duty::Duty;
use glam::DVec2;

/// Which of a substep's two solves is next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Push,
    Relax,
    /// Or one before them, at the same poses as the push but with no errors undone.
    Impact,
}

/// What a joint keeps beside each of its elements.
#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    pub element: usize,
    /// Among the joint's locks and then its coordinates.
    pub row: usize,
    /// The role under which a coordinate's effort is stored, if it is.
    pub role: Option<usize>,
    pub duty: Duty,
    /// The row's, with whole turns.
    pub value: f64,
    /// What its tolerances are multiplied by.
    pub unit: f64,
    /// How much faster the value moves through the substep than the rate says.
    pub bend: f64,
    /// The row's inverse mass were its bodies free.
    pub response: f64,
    /// For Verlet's second half of a spring: the value at the first, and the impulse per unit more.
    pub wound: [f64; 2],
    /// Whether it is a spring that stands in for a lock, and so stiff that the lock's curved path
    /// would jerk it.
    pub is_taut: bool,
}

impl Duty {
    /// On a substep's impulse.
    pub(super) fn bounds(&self, substep: f64) -> Bounds {
        let [low, high] = self.range(substep);
        Bounds::Range(low, high)
    }

    /// `of_locks` is the island's.
    pub(super) fn firmness(&self, of_locks: f64) -> f64 {
        match self {
            Self::Hold(_) | Self::Roll => of_locks,
            Self::Stop { .. } => firmness::STOP,
            _ if self.is_rigid() => firmness::LOCK,
            _ => firmness::GRIP,
        }
    }
}

/// A spring's impulse in a substep, as `centre` − `damper` · rate.
pub(super) struct Winding {
    pub damper: f64,
    pub centre: f64,
    /// See [`Task::wound`].
    slope: f64,
}

impl Winding {
    /// The spring acts at q + θ·h·q̇. With θ = 0 it keeps its energy, but only a θ near the share of the
    /// substep that it acts for is stable when it is stiff, so θ rises with (ω·h)².
    pub fn new(drive: Drive, side: f64, value: f64, response: f64, env: &Env<'_>) -> Self {
        let Drive { stiffness, mut damping, position, velocity, feed_forward, .. } = drive;
        let (substep, share) = (env.substep, env.first_share());
        let phase_squared = stiffness * substep * substep * response;
        let mut theta = match env.integrator {
            Integrator::Implicit => 1.0,
            _ => share * phase_squared / (1.0 + phase_squared),
        };
        if side * (value - position) > 0.0 {
            // A stop that is not reached yet pushes only as far as it will be passed.
            (theta, damping) = (1.0, 0.0);
        }
        let time = share * substep;
        let damper = time * (damping + theta * substep * stiffness);
        // Gains so high that the masses would be lost in rounding are scaled down together.
        let scale = (firmness::MOST / (damper * response)).min(1.0);
        let effort = stiffness * (position - value) + damping * velocity;
        Self {
            damper: damper * scale,
            centre: time * (feed_forward + effort * scale),
            slope: time * stiffness * scale * (2.0 * theta - 1.0).min(0.0),
        }
    }
}

impl Task {
    /// Whether it must end a substep at the very value that it was aimed at.
    pub fn is_aimed_in_position(&self, element: &Element) -> bool {
        match self.duty {
            Duty::Hold(_) | Duty::Roll => true,
            Duty::Stop { .. } | Duty::Follow(_) => element.is_free,
            Duty::Spring { .. } => self.is_taut,
            Duty::Grip { .. } | Duty::Armature(_) => false,
        }
    }

    /// Sets what holds for both solves of a substep. `rate` gives the row's at its start.
    pub fn prepare(
        &mut self,
        element: &mut Element,
        rate: impl FnOnce(&Element) -> f64,
        env: &Env<'_>,
    ) {
        match self.duty {
            Duty::Spring { drive, side } => {
                let Winding { damper, centre, slope } =
                    Winding::new(drive, side, self.value, self.response, env);
                (element.stiffness, element.target.x, element.centre.x) = (damper, 0.0, centre);
                self.wound = [self.value, slope];
            }
            Duty::Grip { velocity, .. } => {
                (element.centre, element.target.x) = (element.impulse, velocity)
            }
            Duty::Armature(inertia) => {
                (element.stiffness, element.target.x) = (inertia, rate(element))
            }
            Duty::Follow(_) => element.centre = element.impulse,
            Duty::Hold(_) | Duty::Roll | Duty::Stop { .. } => element.centre = DVec2::ZERO,
        }
    }

    /// Gives a spring its second half of Verlet's substep: the mirror of the first, at q − θ·h·q̇.
    pub fn unwind(&self, element: &mut Element) {
        if let Duty::Spring { .. } = self.duty {
            let [start, slope] = self.wound;
            (element.stiffness, element.centre.x) =
                (0.0, 2.0 * element.held.x + slope * (self.value - start));
        }
    }

    /// Sets what is new at each solve. `time` is that of the substep's start, within the step.
    pub fn aim(&self, element: &mut Element, stage: Stage, time: f64, substep: f64) {
        let recovery = if stage == Stage::Push { Recovery::FULL } else { Recovery::NONE };
        let rate = match self.duty {
            Duty::Hold(at) => recovery.rate(at - self.value, self.unit, substep),
            Duty::Roll => 0.0,
            Duty::Stop { at, side } => {
                side * least_rate(side * (self.value - at), self.unit, recovery, substep)
            }
            Duty::Follow(course) if stage != Stage::Relax => {
                course.mean_rate(time, substep)
                    + course.catching_up(course.lag(self.value, time), substep)
            }
            Duty::Follow(course) => {
                let lag =
                    if self.duty.is_rigid() { 0.0 } else { course.lag(self.value, time + substep) };
                course.at(time + substep)[1] + course.catching_up(lag, substep)
            }
            Duty::Spring { .. } if self.is_taut => 0.0,
            Duty::Spring { .. } | Duty::Grip { .. } | Duty::Armature(_) => return,
        };
        element.target.x = if stage == Stage::Impact { rate } else { rate - self.bend };
        if matches!(self.duty, Duty::Hold(_) | Duty::Roll) {
            // Leaning on the last impulse makes a lock firmer under a steady load. Not wholly, or locks
            // that can't all be met would wind up without end.
            const TRUST: f64 = 0.9;
            element.centre =
                if stage == Stage::Push { element.impulse * TRUST } else { element.held };
        }
    }
}
