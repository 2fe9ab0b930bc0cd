//! Solvers: what turns bodies, contacts and joints into the next step's motion.

mod direct;
mod duty;
mod positions;
mod sample;
mod substep;
mod tumble;

use crate::dag::GraphOutline;
use crate::sim::body::Bodies;
use crate::sim::contact::Contacts;
use crate::sim::{Settings, Twist};
use crate::soft::Island;
use crate::step::Joints;
use crate::step::plan::{Bundle, Plan};
pub(crate) use duty::Course;
use glam::{DQuat, DVec3};
use s2math::sparse::Vector6;
use s2utils::Pool;
use std::any::Any;
use std::fmt;
use std::ops::Range;
use std::sync::Mutex;
pub(crate) use substep::CONTACT_PHASE;
pub(crate) use tumble::decay;

/// The fastest that an overlap, or a limit that is passed, is undone, in length scales/s or rad/s.
pub(crate) const PUSH_SPEED: f64 = 3.0;
/// The greatest (ω·h)² of a spring on its own links that iteration can hold without shaking.
pub(crate) const STIFFEST_SPRING: f64 = 1.5;

fn join(linear: DVec3, angular: DVec3) -> Vector6 {
    [linear.x, linear.y, linear.z, angular.x, angular.y, angular.z]
}

fn split(vector: &Vector6) -> Twist {
    Twist { linear: DVec3::from_slice(&vector[..3]), angular: DVec3::from_slice(&vector[3..]) }
}

/// One step's problem: some awake islands, as they stand at its start.
pub(crate) struct Problem<'a> {
    pub settings: &'a Settings,
    pub pool: &'a Pool,
    pub plan: &'a Plan,
    /// Those of the plan that this Solver takes.
    pub bundles: Range<usize>,
    pub bodies: &'a Bodies,
    pub contacts: &'a Contacts,
    pub joints: &'a Joints,
    /// The cloths and solids of its one bundle, if it has any.
    pub tenant: Option<&'a Mutex<Island>>,
}

/// When they take a turn in the iterative Solver's substeps. Its clusters have theirs in between.
#[derive(Clone, Copy)]
pub(crate) enum Turn {
    WarmStart,
    BeforePush,
    AfterPush,
    BeforeRelax,
    AfterRelax,
}

/// What they may then do with its bodies, by slot.
pub(crate) trait Host {
    fn velocity(&self, slot: usize) -> Twist;

    fn set_velocity(&mut self, slot: usize, velocity: Twist);

    /// The translation and the summed spin since the step's start, and the rotation in the world.
    fn placement(&self, slot: usize) -> (Twist, DQuat);
}

impl Problem<'_> {
    fn bundle(&self, index: usize) -> Bundle<'_> {
        self.plan.bundle(self.bundles.start + index)
    }
}

/// Advances islands by a step, with one dynamic call for all of them.
///
/// A Solver holds only working memory: whatever a later step needs, it stores in the bodies,
/// contacts and joints. So it can be replaced between any two steps, and a copy starts empty.
pub(crate) trait Solver: Any + Send + Sync {
    fn solve(&mut self, problem: &Problem<'_>);

    /// Moves the bodies of the last problem.
    fn store_bodies(&self, bodies: &mut Bodies, settings: &Settings, pool: &Pool);

    /// Leaves the forces and separations in its contacts.
    fn store_contacts(&self, contacts: &mut Contacts, settings: &Settings, pool: &Pool);

    /// Leaves the forces and angles in its joints.
    fn store_joints(&self, joints: &mut Joints, settings: &Settings, pool: &Pool);

    /// The blocks that `solve` runs for each bundle of islands.
    fn outline(&self, settings: &Settings) -> GraphOutline;

    /// A Solver of the same kind, with nothing solved.
    fn fresh(&self) -> Box<dyn Solver>;
}

/// How many lanes a step has work for, which changes no result.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fill {
    Few,
    Half,
    All,
}

impl Fill {
    pub fn of(awake_bodies: usize) -> Self {
        match awake_bodies {
            ..=10 => Self::Few,
            11..=32 => Self::Half,
            _ => Self::All,
        }
    }
}

/// The Solver of the islands that are not solved directly.
pub(crate) fn iterative(settings: &Settings) -> Box<dyn Solver> {
    iterative_for(settings, Fill::All)
}

pub(crate) fn iterative_for(settings: &Settings, fill: Fill) -> Box<dyn Solver> {
    match settings.is_position_based {
        true => Box::new(positions::Projector::default()),
        false => substep::solver(settings.precision, settings.width, fill),
    }
}

/// Whether [`iterative`] gives the same for both.
pub(crate) fn is_same_for(a: &Settings, b: &Settings) -> bool {
    (a.is_position_based, a.precision, a.width) == (b.is_position_based, b.precision, b.width)
}

pub(crate) fn direct() -> Box<dyn Solver> {
    Box::new(direct::Direct::default())
}

impl Clone for Box<dyn Solver> {
    fn clone(&self) -> Self {
        self.fresh()
    }

    /// Keeps its memory, whose content lapses with the plan's revision.
    fn clone_from(&mut self, source: &Self) {
        if (&**self as &dyn Any).type_id() != (&**source as &dyn Any).type_id() {
            *self = source.fresh();
        }
    }
}

impl fmt::Debug for dyn Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Solver")
    }
}
