//! What each row of a joint is for, and the law that its element follows for that.

use super::Env;
use super::element::{Bounds, Element, Recovery, firmness, least_rate};
use crate::sim::{Drive, Integrator, Prescription};
use glam::DVec2;

#[derive(Clone, Copy, Debug)]
pub(super) enum Duty {
    /// Keeps the value at this.
    Hold(f64),
    /// Keeps the rate at zero.
    Roll,
    /// Keeps the value above `at` if `side` is 1, or below it if that is −1.
    Stop {
        at: f64,
        side: f64,
    },
    /// A spring and damper. With a `side`, it is a soft stop.
    Spring {
        drive: Drive,
        side: f64,
    },
    /// Keeps a velocity, as far as a cap allows.
    Grip {
        velocity: f64,
        cap: f64,
    },
    /// Resists a change of rate, with this inertia.
    Armature(f64),
    Follow(Course),
}

/// A [`Prescription`] as a cubic in the time since the step's start.
#[derive(Clone, Copy, Debug)]
pub(super) struct Course {
    coefficients: [f64; 4],
    has_position: bool,
    cap: f64,
    /// What its cap can surely give, in m/s² or rad/s².
    braking: f64,
}

impl Course {
    /// `value` is where the coordinate is, and `least_response` a bound on its inverse inertia.
    pub fn new(prescription: Prescription, value: f64, least_response: f64, step: f64) -> Self {
        let Prescription { positions, velocities: [first, last], cap } = prescription;
        let [start, end] = positions.unwrap_or([0.0, (first + last) / 2.0 * step]);
        let start = if positions.is_some() && cap.is_infinite() { value } else { start };
        let mean = (end - start) / step;
        let coefficients = [
            start,
            first,
            (3.0 * mean - 2.0 * first - last) / step,
            (first + last - 2.0 * mean) / (step * step),
        ];
        Self { coefficients, has_position: positions.is_some(), cap, braking: cap * least_response }
    }

    /// The position, velocity and acceleration.
    pub fn at(&self, time: f64) -> [f64; 3] {
        let [a, b, c, d] = self.coefficients;
        [
            a + time * (b + time * (c + time * d)),
            b + time * (2.0 * c + 3.0 * time * d),
            2.0 * c + 6.0 * time * d,
        ]
    }

    pub fn lag(&self, value: f64, time: f64) -> f64 {
        if self.has_position { self.at(time)[0] - value } else { 0.0 }
    }

    /// The speed at which a lag is made up: no faster than half the cap can stop in time.
    fn catching_up(&self, lag: f64, substep: f64) -> f64 {
        match self.cap.is_finite() {
            true => {
                (lag.abs() / (2.0 * substep)).min((self.braking * lag.abs()).sqrt()).copysign(lag)
            }
            false => lag / substep,
        }
    }
}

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
}

impl Duty {
    pub fn of_drive(drive: Drive) -> Self {
        match drive.damping.is_infinite() {
            true => Self::Grip { velocity: drive.velocity, cap: drive.cap },
            false => Self::Spring { drive, side: 0.0 },
        }
    }

    /// On a substep's impulse.
    pub fn bounds(&self, substep: f64) -> Bounds {
        let (cap, side) = match *self {
            Self::Hold(_) | Self::Roll | Self::Armature(_) => (f64::INFINITY, 0.0),
            Self::Stop { side, .. } => (f64::INFINITY, side),
            Self::Spring { drive, side } => (drive.cap, side),
            Self::Grip { cap, .. } | Self::Follow(Course { cap, .. }) => (cap, 0.0),
        };
        let bound = |is_open: bool| if is_open { cap * substep } else { 0.0 };
        Bounds::Range(-bound(side <= 0.0), bound(side >= 0.0))
    }

    /// Whether it takes any impulse, however sudden.
    pub fn is_rigid(&self) -> bool {
        match self {
            Self::Hold(_) | Self::Roll | Self::Stop { .. } | Self::Armature(_) => true,
            Self::Spring { .. } | Self::Grip { .. } => false,
            Self::Follow(course) => course.cap.is_infinite(),
        }
    }

    /// Whether it follows the row's rate alone, which need be that of no value.
    pub fn ignores_value(&self) -> bool {
        matches!(self, Self::Roll | Self::Follow(Course { has_position: false, .. }))
    }

    /// `of_locks` is the island's.
    pub fn firmness(&self, of_locks: f64) -> f64 {
        match self {
            Self::Hold(_) | Self::Roll => of_locks,
            Self::Stop { .. } => firmness::STOP,
            _ if self.is_rigid() => firmness::LOCK,
            _ => firmness::GRIP,
        }
    }
}

impl Task {
    /// Whether it must end a substep at the very value that it was aimed at.
    pub fn is_aimed_in_position(&self, element: &Element) -> bool {
        match self.duty {
            Duty::Hold(_) | Duty::Roll => true,
            Duty::Stop { .. } | Duty::Follow(_) => element.is_free,
            Duty::Spring { .. } | Duty::Grip { .. } | Duty::Armature(_) => false,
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
            Duty::Spring { drive, side } => self.wind_spring(element, drive, side, env),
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

    /// The spring acts at q + θ·h·q̇. With θ = 0 it keeps its energy, but only a θ near the share of the
    /// substep that it acts for is stable when it is stiff, so θ rises with (ω·h)².
    fn wind_spring(&mut self, element: &mut Element, drive: Drive, side: f64, env: &Env<'_>) {
        let Drive { stiffness, mut damping, position, velocity, feed_forward, .. } = drive;
        let (substep, share) = (env.substep, env.first_share());
        let phase_squared = stiffness * substep * substep * self.response;
        let mut theta = match env.integrator {
            Integrator::Implicit => 1.0,
            _ => share * phase_squared / (1.0 + phase_squared),
        };
        if side * (self.value - position) > 0.0 {
            // A stop that is not reached yet pushes only as far as it will be passed.
            (theta, damping) = (1.0, 0.0);
        }
        let time = share * substep;
        let damper = time * (damping + theta * substep * stiffness);
        // Gains so high that the masses would be lost in rounding are scaled down together.
        let scale = (firmness::MOST / (damper * self.response)).min(1.0);
        let effort = stiffness * (position - self.value) + damping * velocity;
        (element.stiffness, element.target.x) = (damper * scale, 0.0);
        element.centre.x = time * (feed_forward + effort * scale);
        self.wound = [self.value, time * stiffness * scale * (2.0 * theta - 1.0).min(0.0)];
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
                let mean = (course.at(time + substep)[0] - course.at(time)[0]) / substep;
                mean + course.catching_up(course.lag(self.value, time), substep)
            }
            Duty::Follow(course) => {
                let lag =
                    if self.duty.is_rigid() { 0.0 } else { course.lag(self.value, time + substep) };
                course.at(time + substep)[1] + course.catching_up(lag, substep)
            }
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
