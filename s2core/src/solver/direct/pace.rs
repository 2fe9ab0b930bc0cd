//! When an island needs more substeps than its System asks for.
//!
//! Joints are closed by following their curved paths, which works only while no jointed body turns
//! far in a substep. Past that, a wheel loses its gyroscopic torque and a whip gains energy.

use super::{Env, Workspace};

/// The most that a jointed body is to turn in a substep, in radians.
const MOST_TURN: f64 = 0.75;
/// A step in which one speeds up to this is taken again.
const WILD_TURN: f64 = 1.0;
/// With this many times the substeps.
const RETRY_CUTS: usize = 4;
/// Into how many a System's substep is cut, at most.
const MOST_CUTS: usize = 16;

impl Env<'_> {
    fn cut(self, cuts: usize) -> Self {
        let (settings, cuts) = (self.problem.settings, cuts.clamp(1, MOST_CUTS));
        Self {
            substeps: settings.substeps() * cuts,
            substep: settings.substep() / cuts as f64,
            ..self
        }
    }

    /// With as many substeps as the spins at the step's start need.
    pub(super) fn paced(self) -> Self {
        let bodies = self.island.bodies.iter().map(|&id| &self.problem.bodies[id]);
        let jointed = bodies.filter(|body| !body.joints.is_empty());
        let spin = jointed.map(|body| body.twist.angular.length_squared()).fold(0.0, f64::max);
        let cuts = (spin.sqrt() * self.substep / MOST_TURN).ceil();
        self.cut(cuts as usize)
    }

    /// With more, if the step that a workspace holds had too few and there can be more.
    pub(super) fn finer(self, Workspace { nodes, rows, .. }: &Workspace) -> Option<Self> {
        let cuts = self.substeps / self.problem.settings.substeps();
        let is_wild = rows.was_wild || nodes.top_spin * self.substep > WILD_TURN;
        (is_wild && cuts < MOST_CUTS).then(|| self.cut(cuts * RETRY_CUTS))
    }
}
