//! What is asked of one joint or root, and how that changes smoothly.

use crate::model::PartState;
use crate::sim::Twist;
use crate::universe::course::RESUMING_TIME;
use glam::DVec3;
use s2math::keyframes::Track;
use s2math::pose_track::PoseTrack;
use s2math::{Pose, rotation};
use s2utils::{Codec, Key};
use std::f64::consts::TAU;
use std::sync::Arc;

/// The time in which what a goal has changed of a moving posture is forgotten, in seconds.
const MEMORY: f64 = 0.5;

/// How firmly a posture is held.
#[derive(Clone, Copy, Debug, PartialEq, Codec)]
pub struct Stance {
    /// In N/m or N·m/rad.
    pub stiffness: f64,
    /// In N·s/m or N·m·s/rad.
    pub damping: f64,
    /// The reciprocal of the most effort.
    pub weakness: f64,
    /// At 1 it is kinematic. On the way there, its gains grow without bound.
    pub exactness: f64,
}

impl Stance {
    /// It does nothing.
    pub const LIMP: Self = Self { stiffness: 0.0, damping: 0.0, weakness: 0.0, exactness: 0.0 };
    /// It takes whatever effort it needs.
    pub const KINEMATIC: Self = Self { exactness: 1.0, ..Self::LIMP };

    fn is_limp(&self) -> bool {
        [self.stiffness, self.damping, self.exactness] == [0.0; 3]
    }
}

/// Where a posture comes from.
#[derive(Clone, Debug, Default, Codec)]
pub struct Tracks {
    /// For the posture's position, and then for its rotation vector.
    pub numbers: [Option<Arc<Track>>; 6],
    /// For all of its position, and all of its rotation.
    pub poses: [Option<Arc<PoseTrack>>; 2],
    /// The frame that those two are in.
    pub origin: Pose,
}

impl Tracks {
    /// Whether they give each of the three positions, and the rotation.
    pub fn coverage(&self) -> [bool; 4] {
        let turns = self.poses[1].is_some() || self.numbers[3..].iter().any(Option::is_some);
        std::array::from_fn(|at| {
            if at < 3 { self.poses[0].is_some() || self.numbers[at].is_some() } else { turns }
        })
    }

    fn sample(&self, time: f64, mut posture: Pose) -> Pose {
        // A key that rounding has put just after a step's end is on it.
        const LEAN: f64 = 1e-9;
        let numbers = self.numbers.each_ref().map(|it| Some(it.as_ref()?.sample(time, LEAN).value));
        for (axis, number) in numbers[..3].iter().enumerate() {
            posture.position[axis] = number.unwrap_or(posture.position[axis]);
        }
        if numbers[3..] != [None; 3] {
            let turn = [3, 4, 5].map(|at| numbers[at].unwrap_or(0.0));
            posture.rotation = rotation::from_vector(turn.into());
        }
        let [place, turn] =
            self.poses.each_ref().map(|it| Some(self.origin * it.as_ref()?.sample(time)));
        Pose::new(
            place.map_or(posture.position, |it| it.position),
            turn.map_or(posture.rotation, |it| it.rotation),
        )
    }
}

/// The way from the motion that a limb had to what is asked of it.
#[derive(Clone, Copy, Debug, Codec)]
pub(in crate::universe) struct Fade {
    pub from: PartState,
    /// The time gone, and the whole.
    pub times: [f64; 2],
    /// The rotation that was last between the two, so that it keeps to one way round.
    pub turn: DVec3,
}

/// What a limb was given in its last step.
#[derive(Clone, Copy, Debug, Codec)]
pub(in crate::universe) struct Past {
    pub state: PartState,
    /// Of each coordinate of the joint: its mean rate, and the change in that.
    pub rates: [[f64; 2]; 6],
}

/// One joint or root that is animated.
#[derive(Clone, Debug, Codec)]
pub struct Limb {
    pub(in crate::universe) joint: Option<Key>,
    pub(in crate::universe) tracks: Tracks,
    pub(in crate::universe) clock: f64,
    pub(in crate::universe) speed: f64,
    /// Where it is to be, as far as it has no track.
    pub(in crate::universe) held: Pose,
    /// Whether it acts on each of the three positions, and on the rotation.
    pub(in crate::universe) driven: [bool; 4],
    /// Where goals have put it, if any moves it.
    pub(in crate::universe) solved: Option<Pose>,
    /// The one that it blends from, and the one that it blends to.
    pub(in crate::universe) stances: [Stance; 2],
    /// The time gone of that blend, and the whole.
    pub(in crate::universe) blend: [f64; 2],
    /// The length of a fade that is to start when it next acts.
    pub(in crate::universe) due: Option<f64>,
    pub(in crate::universe) fade: Option<Fade>,
    /// None while it doesn't act.
    pub(in crate::universe) past: Option<Past>,
}

/// Goes from 0 to 1, and starts and ends at rest.
fn eased([gone, whole]: [f64; 2]) -> f64 {
    let share = if gone < whole { gone / whole } else { 1.0 };
    share * share * (3.0 - 2.0 * share)
}

impl Limb {
    pub(super) fn new(joint: Option<Key>, stance: Stance) -> Self {
        Self {
            joint,
            tracks: Tracks::default(),
            clock: 0.0,
            speed: 1.0,
            held: Pose::IDENTITY,
            driven: [false; 4],
            solved: None,
            stances: [stance; 2],
            blend: [0.0; 2],
            due: None,
            fade: None,
            past: None,
        }
    }

    pub(super) fn stance(&self) -> Stance {
        let ([from, to], share) = (self.stances, eased(self.blend));
        let between = |from: f64, to: f64| from * (1.0 - share) + to * share;
        Stance {
            stiffness: between(from.stiffness, to.stiffness),
            damping: between(from.damping, to.damping),
            weakness: match (from.is_limp(), to.is_limp()) {
                (true, _) => to.weakness,
                (_, true) => from.weakness,
                _ => between(from.weakness, to.weakness),
            },
            exactness: if from.exactness == to.exactness {
                to.exactness
            } else {
                between(from.exactness, to.exactness)
            },
        }
    }

    /// The stance that it is blending to already changes nothing, unless it is to come sooner.
    pub(super) fn blend_to(&mut self, stance: Stance, seconds: f64) {
        if stance == self.stances[1] && seconds >= self.blend[1] - self.blend[0] {
            return;
        }
        if self.past.is_none() && self.stance().is_limp() {
            self.due = Some(seconds);
        }
        (self.stances, self.blend) = ([self.stance(), stance], [0.0, seconds]);
    }

    /// Has it act on more of its posture, from where that is.
    pub(super) fn drive(&mut self, more: [bool; 4]) {
        let driven = std::array::from_fn(|at| self.driven[at] || more[at]);
        if std::mem::replace(&mut self.driven, driven) != driven {
            self.past = None;
        }
    }

    /// A posture as far as the limb acts on it, and for the rest another.
    pub(super) fn completed(&self, own: Pose, other: Pose) -> Pose {
        let [x, y, z, turns] = self.driven;
        let position = DVec3::select([x, y, z].into(), own.position, other.position);
        Pose::new(position, if turns { own.rotation } else { other.rotation })
    }

    /// What its tracks ask for.
    pub(super) fn posture_now(&self) -> Pose {
        self.tracks.sample(self.clock, self.held)
    }

    /// Notes that it can't move now.
    pub(super) fn wait(&mut self) {
        (self.past, self.due) = (None, Some(self.due.unwrap_or(0.0).max(RESUMING_TIME)));
    }

    /// Moves its clocks to the end of a step. It then has a past if it is to act in that step.
    pub(super) fn advance(&mut self, step: f64, can_move: bool, found: impl FnOnce() -> PartState) {
        let before = self.solved.map(|_| self.posture_now());
        self.clock += self.speed * step;
        self.blend[0] = (self.blend[0] + step).min(self.blend[1]);
        if let Some((solved, before)) = self.solved.zip(before) {
            let now = self.posture_now();
            if now != before {
                self.solved =
                    Some(Twist::between(before, solved).advance(now, MEMORY / (MEMORY + step)));
            }
        }
        if self.stance().is_limp() || self.driven == [false; 4] {
            (self.past, self.fade) = (None, None);
            return;
        }
        if !can_move {
            return self.wait();
        }
        if self.past.is_none() {
            (self.past, self.fade) = (Some(Past { state: found(), rates: [[0.0; 2]; 6] }), None);
        }
        if let Some((span, past)) = self.due.take().zip(self.past) {
            self.fade = (span > 0.0).then_some(Fade {
                from: past.state,
                times: [0.0, span],
                turn: DVec3::ZERO,
            });
        }
        self.fade.iter_mut().for_each(|fade| fade.times[0] += step);
        self.fade.take_if(|fade| fade.times[0] >= fade.times[1]);
    }

    /// Where it is to be at the end of the step.
    pub(super) fn aim(&mut self) -> Pose {
        let asked = self.solved.unwrap_or_else(|| self.posture_now());
        let Some(Fade { from, times: [gone, whole], turn }) = &mut self.fade else { return asked };
        let left = 1.0 - *gone / *whole;
        let coasted = from.twist.advance(from.pose, *gone * left * left);
        let mut way = Twist::between(coasted, asked);
        let other = way.angular - way.angular.normalize_or_zero() * TAU;
        if other.distance_squared(*turn) < way.angular.distance_squared(*turn) {
            way.angular = other;
        }
        *turn = way.angular;
        way.advance(coasted, eased([*gone, *whole]))
    }
}
