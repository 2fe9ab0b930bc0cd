//! A Universe's physics, at the level of bodies, colliders and joints.
//!
//! It trusts its input: ids are live, and numbers valid. Every edit wakes what could notice it, and
//! reads and queries are current at once.

mod axis;
pub(crate) mod body;
mod carry_contacts;
pub(crate) mod collider;
pub(crate) mod contact;
mod edit_bodies;
mod edit_colliders;
mod edit_joints;
pub(crate) mod event;
pub(crate) mod joint;
pub(crate) mod link;
mod material;
pub(crate) mod network;
pub(crate) mod pair;
mod read;
pub(crate) mod settings;

pub use crate::constraint::{Coordinate, JointKind, Law, MAX_ROWS, Relation, Rows};
pub use crate::dag::{BlockOutline, GraphOutline};
pub use axis::{Axis, Drive, Prescription};
pub use body::{BodyId, BodyProperties, Locks, Motion, Twist};
pub use carry_contacts::ContactForces;
pub use collider::{ColliderDef, ColliderId, Owner, Role};
pub use event::{ContactEdit, ContactHook, Event, EventKind};
pub use joint::{CoordinateState, JointDef, JointEnd, JointForces, JointId, Softness};
pub use material::{Combine, Material, PieceMaterials};
pub use read::{ContactReport, PointReport};
pub use s2math::lanes::Precision;
pub use settings::{Integrator, Settings, Solver};

use crate::dag::Graph;
use crate::solver;
use crate::step::{self, Env, State};
use s2utils::Pool;

/// Bodies, colliders and joints, and all that it takes to step them.
#[derive(Clone, Debug)]
pub struct Simulation {
    pub(crate) state: State,
    settings: Settings,
    pool: Pool,
    steps: u64,
    /// The time and step count at the last change of step: multiplying from there doesn't drift.
    epoch: (f64, u64),
}

impl Simulation {
    /// An empty simulation, on the process's shared pool.
    pub fn new(settings: Settings) -> Self {
        let state = State::new(&settings);
        Self { state, settings, pool: Pool::shared(), steps: 0, epoch: (0.0, 0) }
    }

    /// What steps are run with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Changes what steps are run with.
    pub fn set_settings(&mut self, settings: Settings) {
        if settings.time_step != self.settings.time_step {
            self.epoch = (self.time(), self.steps);
        }
        let old = std::mem::replace(&mut self.settings, settings);
        if (old.precision, old.width) != (settings.precision, settings.width) {
            self.state.iterative = solver::iterative(&settings);
        }
        self.state.links.note_change();
        let wakes_all = (old.gravity, old.length_scale)
            != (settings.gravity, settings.length_scale)
            || (old.sleeping && !settings.sleeping);
        if wakes_all || old.time_step != settings.time_step {
            let bodies: Vec<u32> = self.state.bodies.slab.iter().map(|(id, _)| id).collect();
            for body in bodies {
                if wakes_all {
                    self.state.network().wake(body);
                }
                self.refit(body);
            }
        }
    }

    /// The threads that steps run on.
    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// Changes the threads that steps run on, which changes no result.
    pub fn set_pool(&mut self, pool: Pool) {
        self.pool = pool;
    }

    /// Simulated so far, in seconds.
    pub fn time(&self) -> f64 {
        self.epoch.0 + (self.steps - self.epoch.1) as f64 * self.settings.time_step
    }

    /// Taken so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Advances by one time step.
    pub fn step(&mut self, hook: Option<&dyn ContactHook>) {
        self.step_through(step::shared_graph(), hook);
    }

    pub(crate) fn step_through(&mut self, graph: &Graph<State>, hook: Option<&dyn ContactHook>) {
        /// With fewer awake bodies, handing a block to another thread takes longer than the block.
        const WORTH_SHARING: usize = 1024;
        let is_large = self.state.bodies.awake.ids().len() >= WORTH_SHARING;
        let env = Env { settings: &self.settings, pool: &self.pool, hook };
        graph.run(&mut self.state, &env, is_large.then_some(&self.pool));
        self.steps += 1;
    }

    /// The blocks of a step, with each Solver's nested in the block that calls it.
    pub fn graph(&self) -> GraphOutline {
        let mut outline = step::shared_graph().outline();
        for (name, solver) in
            [("solve", &self.state.iterative), ("solve_directly", &self.state.direct)]
        {
            if let Some(solve) = outline.blocks.iter().position(|block| block.name == name) {
                outline.nest(solve, solver.outline(&self.settings));
            }
        }
        outline
    }
}
