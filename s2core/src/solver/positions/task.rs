//! What each row of a joint asks of the two sweeps of a substep.

use super::block::Row;
use crate::sim::Drive;
use crate::solver::PUSH_SPEED;
use crate::solver::duty::Duty;

#[derive(Clone, Copy, Debug)]
pub(super) struct Task {
    /// Among the joint's locks and then its coordinates.
    pub row: usize,
    /// The role under which a coordinate's effort is stored.
    pub role: Option<usize>,
    pub duty: Duty,
    /// What its tolerances are multiplied by.
    pub unit: f64,
    /// The row's value at the end of the last projection, with whole turns.
    pub value: f64,
    /// How far a row that holds a rate has fallen behind it. The next projection makes that up, or
    /// what one sweep leaves undone would add up to a creep.
    pub lag: f64,
    /// In this substep, or else in the last.
    pub impulse: f64,
    /// Whether that is at a bound.
    pub is_pinned: bool,
    /// Summed over the substeps.
    pub total: f64,
}

/// A row as a sweep finds it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Reading {
    pub value: f64,
    pub rate: f64,
    /// About the rate that the joint's last impulses gave it.
    pub strain: f64,
}

impl Task {
    /// Of a row that holds a rate and no value: that rate, in the substep that starts at `time`.
    fn mean_rate(&self, time: f64, substep: f64) -> Option<f64> {
        match self.duty {
            Duty::Roll => Some(0.0),
            Duty::Grip { velocity, .. } => Some(velocity),
            Duty::Follow(course) if self.duty.ignores_value() => {
                Some(course.mean_rate(time, substep))
            }
            _ => None,
        }
    }

    /// On what may be added to an impulse. A motor gives way to a limit even if it has no cap.
    fn bounds(&self, impulse: f64, substep: f64) -> Option<[f64; 2]> {
        let bounds = self.duty.range(substep);
        let yields =
            bounds.iter().any(|it| it.is_finite()) || matches!(self.duty, Duty::Grip { .. });
        yields.then_some(bounds.map(|bound| bound - impulse))
    }

    /// What the projection asks, in the substep that starts at `time`.
    pub fn in_position(&self, now: Reading, time: f64, substep: f64) -> Row {
        // An error that was there before the substep is undone at a bounded speed, but for the part
        // that is the joint's give under its load.
        let recovery = (PUSH_SPEED * self.unit + now.strain) * substep;
        let miss = match (self.duty, self.mean_rate(time, substep)) {
            (_, Some(rate)) => rate + self.lag / substep - now.rate,
            (Duty::Hold(at), _) => {
                let goal = at.max(self.value - recovery).min(self.value + recovery);
                (goal - now.value) / substep
            }
            (Duty::Stop { at, side }, _) => {
                let goal = side * (side * at).min(side * self.value + recovery);
                (goal - now.value) / substep
            }
            (Duty::Follow(course), _) => {
                let making_up = course.catching_up(course.lag(self.value, time), substep);
                course.mean_rate(time, substep) + making_up - (now.value - self.value) / substep
            }
            (Duty::Spring { drive, side }, _) => return self.spring(drive, side, now, substep),
            // The plan gives an island with armature to the direct Solver.
            (Duty::Armature(_) | Duty::Roll | Duty::Grip { .. }, None) => return HELD,
        };
        Row { miss, softness: 0.0, bounds: self.bounds(0.0, substep) }
    }

    /// The effort is that at the substep's end, which is what makes a compliance of a stiffness.
    fn spring(&self, drive: Drive, side: f64, now: Reading, substep: f64) -> Row {
        let Drive { stiffness, position, velocity, feed_forward, .. } = drive;
        // A stop that was not reached at the start pushes only as far as it is passed.
        let damping = if side * (self.value - position) > 0.0 { 0.0 } else { drive.damping };
        let effort =
            feed_forward + stiffness * (position - now.value) + damping * (velocity - now.rate);
        let gain = stiffness * substep + damping;
        let (miss, softness) = (effort / gain, (gain * substep).recip());
        if (miss + softness).is_finite() {
            return Row { miss, softness, bounds: self.bounds(0.0, substep) };
        }
        let [low, high] = self.duty.range(substep);
        Row { bounds: Some([(effort * substep).max(low).min(high); 2]), ..HELD }
    }

    /// Takes the row's value after the projection, and its mean rate on the way there.
    pub fn arrive(&mut self, value: f64, rate: impl FnOnce() -> f64, time: f64, substep: f64) {
        let most = PUSH_SPEED * self.unit * substep;
        self.value = value;
        self.lag = match self.mean_rate(time, substep).filter(|_| !self.is_pinned) {
            Some(wanted) => (self.lag + (wanted - rate()) * substep).max(-most).min(most),
            None => 0.0,
        };
    }

    /// What is asked of the velocities at the end of the substep that starts at `time`.
    pub fn in_velocity(&self, rate: f64, time: f64, substep: f64) -> Row {
        let wanted = match self.duty {
            Duty::Hold(_) | Duty::Roll => 0.0,
            Duty::Stop { at, side } if self.impulse != 0.0 || side * (self.value - at) <= 0.0 => {
                0.0
            }
            Duty::Grip { velocity, .. } => velocity,
            Duty::Follow(course) => {
                let end = time + substep;
                let lag = if self.duty.is_rigid() { 0.0 } else { course.lag(self.value, end) };
                course.at(end)[1] + course.catching_up(lag, substep)
            }
            Duty::Stop { .. } | Duty::Spring { .. } | Duty::Armature(_) => return HELD,
        };
        Row { miss: wanted - rate, softness: 0.0, bounds: self.bounds(self.impulse, substep) }
    }
}

/// A row that adds no impulse.
const HELD: Row = Row { miss: 0.0, softness: 0.0, bounds: Some([0.0; 2]) };
