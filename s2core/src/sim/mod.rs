//! A Universe's physics, at the level of bodies, colliders and joints.
//!
//! It trusts its input: ids are live, and numbers valid. Every edit wakes what could notice it, and
//! reads and queries are current at once.

mod audit;
mod axis;
mod blows;
pub(crate) mod body;
mod border;
mod carry_contacts;
pub(crate) mod collider;
pub(crate) mod contact;
mod depth;
mod detection;
mod driver;
mod edit_bodies;
mod edit_colliders;
mod edit_joints;
mod edit_soft;
mod elasticity;
pub(crate) mod event;
mod fields;
mod interaction;
pub(crate) mod joint;
pub(crate) mod link;
mod loan;
mod material;
mod migration;
pub(crate) mod network;
pub(crate) mod pair;
pub(crate) mod per_system;
mod read;
mod saving;
mod schedule;
pub(crate) mod settings;
mod slices;
mod sole;
mod surroundings;
mod system;
pub(crate) mod tread;

pub use crate::constraint::{Coordinate, JointKind, Law, MAX_ROWS, Relation, Rows};
pub use crate::dag::{BlockOutline, GraphOutline};
pub use axis::{Axis, Drive, Prescription};
pub use body::{BodyId, BodyProperties, Locks, Motion, Twist};
pub use carry_contacts::ContactForces;
pub use collider::{ColliderDef, ColliderId, Owner, Role};
pub(crate) use edit_soft::{TETHER, place_anchor};
pub use elasticity::Elasticity;
pub use event::{ContactEdit, ContactHook, Event, EventKind};
pub use interaction::Interaction;
pub use joint::{CoordinateState, JointDef, JointEnd, JointForces, JointId, Softness};
pub use material::{Combine, Material, PieceMaterials};
pub use per_system::SystemId;
pub use read::{ContactReport, PointReport};
pub use s2math::lanes::Precision;
pub use schedule::Span;
pub use settings::{Detection, Impacts, Integrator, Settings, Solver};
pub use surroundings::{Feelers, Neighbour};
pub use tread::{Tread, Tyre};

use crate::step::{self, State};
use glam::DVec3;
use per_system::PerSystem;
use s2utils::{CloneInPlace, Codec, IdSet, Pool};
use system::System;

/// Bodies, colliders and joints, and all that it takes to step them.
#[derive(CloneInPlace, Debug, Codec)]
pub struct Simulation {
    pub(crate) state: State,
    systems: PerSystem<System>,
    /// The Systems that there are, from the coarsest to the finest.
    order: Vec<SystemId>,
    /// Within a step, the System that is stepping.
    turn: Option<SystemId>,
    visitors: migration::Visitors,
    loans: loan::Loans,
    detector: detection::Detector,
    fields: crate::field::Fields,
    #[codec(skip)]
    scratch: Scratch,
    #[codec(skip)]
    pool: Pool,
    steps: u64,
    /// The time and step count at the last change of step: multiplying from there doesn't drift.
    epoch: (f64, u64),
}

/// Buffers that hold nothing between steps.
#[derive(CloneInPlace, Debug, Default)]
struct Scratch {
    group: IdSet,
    due: Vec<u32>,
    met: Vec<(u32, border::Meeting)>,
    loads: Vec<(u32, (DVec3, DVec3))>,
    drivers: driver::Drivers,
    /// The own properties of the bodies that have been lent inertia.
    steadied: Vec<(u32, BodyProperties)>,
}

impl Simulation {
    /// An empty simulation of one System, on the process's shared pool.
    pub fn new(settings: Settings) -> Self {
        Self {
            state: State::new(&settings),
            systems: PerSystem::new(System::new(settings)),
            order: vec![SystemId::DEFAULT],
            turn: None,
            visitors: Default::default(),
            loans: Default::default(),
            detector: Default::default(),
            fields: Default::default(),
            scratch: Scratch::default(),
            pool: Pool::shared(),
            steps: 0,
            epoch: (0.0, 0),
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

    /// The blocks of a step, with each Solver's nested in the block that calls it.
    pub fn graph(&self) -> GraphOutline {
        let mut outline = step::shared_graph().outline();
        for (name, solver) in [
            ("solve", self.state.iterative.of(SystemId::DEFAULT)),
            ("solve_directly", self.state.direct.of(SystemId::DEFAULT)),
        ] {
            if let Some(solve) = outline.blocks.iter().position(|block| block.name == name) {
                outline.nest(solve, solver.outline(self.settings()));
            }
        }
        outline
    }
}
