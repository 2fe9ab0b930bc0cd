//! What each row of a joint is for, whichever Solver takes it in f64.

use crate::sim::joint::{DRIVES, Joint, MOTOR};
use crate::sim::{Axis, Drive, Prescription};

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
pub(crate) struct Course {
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

    /// An exact one, at a steady rate from a value.
    pub fn steady(value: f64, rate: f64) -> Self {
        let (coefficients, cap) = ([value, rate, 0.0, 0.0], f64::INFINITY);
        Self { coefficients, has_position: true, cap, braking: cap }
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

    /// Over the substep that starts at `time`.
    pub fn mean_rate(&self, time: f64, substep: f64) -> f64 {
        (self.at(time + substep)[0] - self.at(time)[0]) / substep
    }

    pub fn lag(&self, value: f64, time: f64) -> f64 {
        if self.has_position { self.at(time)[0] - value } else { 0.0 }
    }

    /// The speed at which a lag is made up: no faster than half the cap can stop in time.
    pub fn catching_up(&self, lag: f64, substep: f64) -> f64 {
        match self.cap.is_finite() {
            true => {
                (lag.abs() / (2.0 * substep)).min((self.braking * lag.abs()).sqrt()).copysign(lag)
            }
            false => lag / substep,
        }
    }
}

impl Duty {
    pub fn of_drive(drive: Drive) -> Self {
        match drive.damping.is_infinite() {
            true => Self::Grip { velocity: drive.velocity, cap: drive.cap },
            false => Self::Spring { drive, side: 0.0 },
        }
    }

    /// The least and the greatest impulse in a substep.
    pub fn range(&self, substep: f64) -> [f64; 2] {
        let (cap, side) = match *self {
            Self::Hold(_) | Self::Roll | Self::Armature(_) => (f64::INFINITY, 0.0),
            Self::Stop { side, .. } => (f64::INFINITY, side),
            Self::Spring { drive, side } => (drive.cap, side),
            Self::Grip { cap, .. } | Self::Follow(Course { cap, .. }) => (cap, 0.0),
        };
        let bound = |is_open: bool| if is_open { cap * substep } else { 0.0 };
        [-bound(side <= 0.0), bound(side >= 0.0)]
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
}

/// Calls `add` with the row, role, duty and last effort of each element that a joint needs.
pub(super) fn list_duties(
    joint: &Joint,
    course: impl Fn(usize, &Axis) -> Option<Course>,
    mut add: impl FnMut(usize, Option<usize>, Duty, f64),
) {
    let law = &joint.def.law;
    for lock in (0..law.locks()).filter(|_| !joint.def.absorbed) {
        let duty = if law.is_holonomic(lock) { Duty::Hold(0.0) } else { Duty::Roll };
        add(lock, None, duty, joint.lock_forces[lock]);
    }
    for (drive, row) in joint.elastic_springs().zip(law.locks()..) {
        add(row, None, Duty::Spring { drive, side: 0.0 }, 0.0);
    }
    for ((axis, memory), row) in joint.def.axes.iter().zip(&joint.memory).zip(law.locks()..) {
        for (role, drive) in (0..DRIVES).filter_map(|role| Some((role, axis.drive(role)?))) {
            add(row, Some(role), Duty::of_drive(drive), memory.efforts[role]);
        }
        if axis.armature > 0.0 {
            let spin = law.turn_axis(row - law.locks()).map(|axis| law.row_count() + axis);
            add(spin.unwrap_or(row), None, Duty::Armature(axis.armature), 0.0);
        }
        if let Some(duty) = course(row, axis).map(Duty::Follow) {
            add(row, Some(MOTOR), duty, memory.efforts[MOTOR]);
            if duty.is_rigid() {
                continue;
            }
        }
        let (Some([low, high]), effort) = (axis.limits, memory.efforts[DRIVES]) else { continue };
        if low == high {
            add(row, Some(DRIVES), Duty::Hold(low), effort);
            continue;
        }
        for (at, side) in [(low, 1.0), (high, -1.0)].into_iter().filter(|it| it.0.is_finite()) {
            add(row, Some(DRIVES), Duty::Stop { at, side }, side * (side * effort).max(0.0));
        }
    }
}
