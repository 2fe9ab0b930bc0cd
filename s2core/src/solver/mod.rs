//! Solvers: what turns bodies, contacts and joints into the next step's motion.

mod direct;
mod substep;
mod tumble;

use crate::dag::GraphOutline;
use crate::sim::Settings;
use crate::sim::body::Bodies;
use crate::sim::contact::Contacts;
use crate::step::Joints;
use crate::step::plan::{Bundle, Plan};
use s2utils::Pool;
use std::fmt;
use std::ops::Range;
pub(crate) use substep::CONTACT_PHASE;

/// The fastest that an overlap, or a limit that is passed, is undone, in m/s.
const PUSH_SPEED: f64 = 3.0;
/// The greatest (ω·h)² of a spring on its own links that iteration can hold without shaking.
pub(crate) const STIFFEST_SPRING: f64 = 1.5;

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
pub(crate) trait Solver: Send + Sync {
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

pub(crate) fn iterative(settings: &Settings) -> Box<dyn Solver> {
    substep::solver(settings.precision, settings.width)
}

pub(crate) fn direct() -> Box<dyn Solver> {
    Box::new(direct::Direct::default())
}

impl Clone for Box<dyn Solver> {
    fn clone(&self) -> Self {
        self.fresh()
    }
}

impl fmt::Debug for dyn Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Solver")
    }
}
