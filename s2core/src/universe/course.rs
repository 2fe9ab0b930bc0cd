//! What is prescribed of one coordinate, and the piece of it that each step is given.

use crate::sim::Prescription;
use s2math::keyframes::{Sample, Track};
use s2utils::Codec;
use std::sync::Arc;

/// The least time in which a prescription that has waited takes over again, in seconds.
pub const RESUMING_TIME: f64 = 0.25;
/// A key this near to either end of a step, as a share of it, is taken to be on that end.
const LEAN: f64 = 1e-6;

/// The motion that a coordinate is to have.
#[derive(Clone, Debug, PartialEq, Codec)]
pub enum Course {
    /// To be here.
    Position(f64),
    /// To move at this rate.
    Velocity(f64),
    /// To be where this says, from its time zero on.
    Curve(Arc<Track>),
}

impl Course {
    /// The least and greatest position that it asks for, if it asks for any.
    pub fn range(&self) -> Option<[f64; 2]> {
        match self {
            Self::Position(position) => Some([*position; 2]),
            Self::Velocity(_) => None,
            Self::Curve(track) => Some(track.range()),
        }
    }

    fn at(&self, time: f64, lean: f64) -> Sample {
        match self {
            Self::Position(position) => Sample::still(*position),
            Self::Velocity(rate) => Sample { value: 0.0, rate: *rate },
            Self::Curve(track) => track.sample(time, lean),
        }
    }
}

/// A course, and how it is enforced.
#[derive(Clone, Debug, PartialEq, Codec)]
pub struct Prescribed {
    /// The motion.
    pub course: Course,
    /// The most effort. Infinity makes it exact.
    pub cap: f64,
    /// The time in which it takes over from the motion that it finds, in seconds.
    pub ease: f64,
}

/// A prescription under way.
#[derive(Clone, Debug, Codec)]
pub(super) struct Run {
    pub(super) prescribed: Prescribed,
    /// The time for which it has acted. It stands still during a wait.
    pub(super) clock: f64,
    pub(super) stage: Stage,
}

#[derive(Clone, Copy, Debug, Codec)]
pub(super) enum Stage {
    /// It takes over in this time, from whatever motion it next finds.
    Due(f64),
    /// What the coordinate had over the course at `since`, which fades out in `span`.
    Acting { lead: Sample, since: f64, span: f64 },
}

impl Run {
    pub(super) fn new(prescribed: Prescribed) -> Self {
        Self { stage: Stage::Due(prescribed.ease), prescribed, clock: 0.0 }
    }

    /// Notes that its coordinate can't move now.
    pub(super) fn wait(&mut self) {
        self.stage = Stage::Due(self.prescribed.ease.max(RESUMING_TIME));
    }

    /// Goes on by a step, and gives the motion through it. `present` reads the coordinate.
    pub(super) fn advance(&mut self, step: f64, present: impl FnOnce() -> Sample) -> Prescription {
        let Prescribed { course, cap, .. } = &self.prescribed;
        let (times, lean) = ([self.clock, self.clock + step], LEAN * step);
        let start = course.at(times[0], lean);
        let mut positions = [start.value, course.at(times[1], lean).value];
        let mut velocities = [start.rate, course.at(times[1], -lean).rate];
        let is_placed = !matches!(course, Course::Velocity(_));
        self.clock = times[1];

        if let Stage::Due(span) = self.stage {
            let found = present();
            let lead = Sample { value: found.value - start.value, rate: found.rate - start.rate };
            self.stage = Stage::Acting { lead, since: times[0], span };
        }
        if let Stage::Acting { lead, since, span } = self.stage {
            for (end, time) in times.into_iter().map(|time| time - since).enumerate() {
                let left = match span > step || times[0] > since {
                    true if time >= span => continue,
                    true if is_placed => lead.towards(Sample::default(), span, time),
                    true => {
                        let fading = Sample::still(lead.rate);
                        Sample {
                            value: 0.0,
                            rate: fading.towards(Sample::default(), span, time).value,
                        }
                    }
                    // At a steady rate, so that positions given step by step make a smooth motion.
                    false if is_placed => {
                        Sample { value: [lead.value, 0.0][end], rate: -lead.value / step }
                    }
                    false => continue,
                };
                positions[end] += left.value;
                velocities[end] += left.rate;
            }
        }
        Prescription { positions: is_placed.then_some(positions), velocities, cap: *cap }
    }

    /// The numbers that its future depends on, apart from a curve's keys.
    pub(super) fn state(&self) -> [f64; 6] {
        let Sample { value, rate } = self.prescribed.course.at(self.clock, 0.0);
        match self.stage {
            Stage::Due(span) => [self.clock, value, rate, span, 0.0, 0.0],
            Stage::Acting { lead, since, .. } => {
                [self.clock, value, rate, since, lead.value, lead.rate]
            }
        }
    }
}
