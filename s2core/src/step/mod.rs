//! The step: its data blocks, and its processing blocks in order.

pub(crate) mod bounds;
mod choice;
mod clusters;
mod collide;
mod hand_over;
pub(crate) mod pairing;
pub(crate) mod plan;
mod report;
mod shards;
mod sleep;
mod soft;
mod solve;
mod tunnelling;
mod whole_tree;
mod workshop;

use crate::dag::{Context, Graph, GraphError, Node, block};
use crate::sim::body::Bodies;
use crate::sim::collider::Colliders;
use crate::sim::contact::Contacts;
use crate::sim::event::{Events, Movers};
use crate::sim::joint::Joint;
use crate::sim::link::Links;
use crate::sim::network::Network;
use crate::sim::pair::Pairs;
use crate::sim::per_system::PerSystem;
use crate::sim::{ContactHook, Settings, SystemId};
use crate::solver;
use bounds::{foresee, move_boxes, tune_tree};
use cold::BroadPhase;
use collide::{collide, update_contacts};
use hand_over::hand_over;
use pairing::{Pairing, add_pairs, find_pairs};
use plan::{Plan, plan};
use report::{publish_events, report_contacts};
use s2utils::{CloneInPlace, Codec, Pool, Slab};
use shards::Shards;
use sleep::{set_aside_faults, sleep};
use soft::{SoftIslands, solve_soft, store_soft};
use solve::{
    AnySolver, solve, solve_ahead, solve_directly, store_bodies, store_contacts, store_joints,
};
use std::sync::OnceLock;
use tunnelling::stop_tunnelling;

/// Each line is `block; what it reads; what it changes`, with the versions of each.
#[rustfmt::skip]
fn graph() -> Result<Graph<State>, GraphError> {
    let inputs = [
        "bodies", "colliders", "joints", "broad_phase", "pairs", "links", "contacts", "plan",
        "iterative", "direct", "softs", "soft_islands", "events",
    ];
    let alone = Node::<State>::alone;
    Graph::new(&inputs, [
        // Find what may touch.
        block!(tune_tree; ; broad_phase: start => tuned),
        block!(find_pairs; broad_phase: tuned, bodies: start, colliders: start, joints: start, links: start, pairs: start;
            new_pairs: _ => found),
        block!(add_pairs; colliders: start;
            new_pairs: found => spent, broad_phase: tuned => settled, bodies: start => paired, pairs: start => grown, links: start => paired),

        // Find what does.
        block!(collide; broad_phase: settled, bodies: paired, colliders: start, links: paired, new_pairs: spent;
            pairs: grown => checked, contacts: start => refreshed, changes: _ => found),
        block!(update_contacts; colliders: start, changes: found;
            bodies: paired => woken, pairs: checked => current, links: paired => current,
            contacts: refreshed => current, events: start => sensed),

        // Move.
        block!(plan; bodies: woken, joints: start; links: current => planned, plan: start => current),
        block!(hand_over; plan: current, bodies: woken; contacts: current => eased, joints: start => eased),
        block!(solve_ahead; plan: current; bodies: woken => begun, contacts: eased => begun, joints: eased => begun,
            iterative: start => free, direct: start => free),
        block!(solve; plan: current, bodies: begun, contacts: begun, joints: begun; iterative: free => solved),
        block!(solve_directly; plan: current, bodies: begun, contacts: begun, joints: begun; direct: free => solved),
        block!(solve_soft; plan: current, bodies: begun, colliders: start, contacts: begun, joints: begun;
            softs: start => taken, soft_islands: start => solved),
        alone(block!(store_bodies; iterative: solved, direct: solved; bodies: begun => stored)),
        alone(block!(store_contacts; iterative: solved, direct: solved; contacts: begun => stored)),
        alone(block!(store_joints; iterative: solved, direct: solved; joints: begun => stored)),
        block!(store_soft; ; soft_islands: solved => spent, bodies: stored => moved, colliders: start => deformed,
            contacts: stored => solved, joints: stored => solved, softs: taken => solved),

        // Make ready for queries, and for the next step.
        block!(foresee; broad_phase: settled, colliders: deformed; bodies: moved => foreseen, moves: _ => found),
        block!(move_boxes; moves: found; broad_phase: settled => moved, movers: _ => listed),
        block!(stop_tunnelling; moves: found, colliders: deformed, joints: solved, links: planned;
            bodies: foreseen => checked, broad_phase: moved => current, pairs: current => rechecked,
            movers: listed => checked),
        block!(set_aside_faults; movers: checked;
            bodies: checked => sane, pairs: rechecked => sane, links: planned => sane,
            contacts: solved => sane, joints: solved => sane),
        block!(report_contacts; bodies: sane, colliders: deformed, links: sane, contacts: sane;
            pairs: sane => reported, events: sensed => complete),
        block!(publish_events; ; events: complete => published),
        block!(sleep; plan: current, joints: sane;
            bodies: sane => end, pairs: reported => end, links: sane => end, restless: _ => found),
    ])
}

/// The step, with its blocks one at a time in a random valid order.
pub(crate) fn shuffled_graph(seed: u64) -> Graph<State> {
    graph().expect("the step is a valid graph").shuffled(seed)
}

pub(crate) fn shared_graph() -> &'static Graph<State> {
    // A `LazyLock` would have every Solver compiled into this crate's unit tests, which use none.
    static GRAPH: OnceLock<Graph<State>> = OnceLock::new();
    GRAPH.get_or_init(|| graph().expect("the step is a valid graph"))
}

/// What every block of a step may read.
pub(crate) struct Env<'a> {
    pub settings: &'a Settings,
    pub pool: &'a Pool,
    pub hook: Option<&'a dyn ContactHook>,
    /// If not, the narrow phase looks only at the pairs that can't wait.
    pub detects: bool,
}

pub(crate) type Joints = Slab<Joint>;

/// The data blocks. All Systems share them, and a step sees its own part of what is `PerSystem`.
#[derive(CloneInPlace, Debug, Codec)]
pub(crate) struct State {
    pub bodies: Bodies,
    pub colliders: Colliders,
    pub joints: Joints,
    pub broad_phase: BroadPhase,
    pub pairs: Pairs,
    pub links: Links,
    pub contacts: Contacts,
    pub plan: PerSystem<Plan>,
    #[codec(skip)]
    pub iterative: PerSystem<AnySolver>,
    #[codec(skip)]
    pub direct: PerSystem<AnySolver>,
    pub softs: crate::soft::Softs,
    #[codec(skip)]
    pub soft_islands: PerSystem<SoftIslands>,
    pub events: Events,
    pub movers: Movers,
    #[codec(skip)]
    new_pairs: pairing::NewPairs,
    #[codec(skip)]
    changes: Shards<collide::Shard>,
    #[codec(skip)]
    moves: Shards<bounds::Moves>,
    restless: Vec<bool>,
}

/// Stands in for the Solvers of a State that has just been read, until they are renewed.
impl Default for AnySolver {
    fn default() -> Self {
        solver::direct()
    }
}

impl Context for State {
    type Env<'a> = Env<'a>;
}

impl State {
    pub fn new(settings: &Settings) -> Self {
        Self {
            bodies: Bodies::default(),
            colliders: Colliders::default(),
            joints: Joints::default(),
            broad_phase: BroadPhase::default(),
            pairs: Pairs::default(),
            links: Links::default(),
            contacts: Contacts::default(),
            plan: PerSystem::default(),
            iterative: PerSystem::new(solver::iterative(settings)),
            direct: PerSystem::new(solver::direct()),
            softs: Default::default(),
            soft_islands: PerSystem::default(),
            events: Events::default(),
            movers: Movers::default(),
            new_pairs: pairing::NewPairs::default(),
            changes: Shards::default(),
            moves: Shards::default(),
            restless: Vec::new(),
        }
    }

    /// Gives a new System its parts.
    pub fn open(&mut self, system: SystemId, settings: &Settings) {
        self.bodies.awake.open(system, Default::default);
        self.pairs.watched.open(system, Default::default);
        self.links.open(system);
        self.plan.open(system, Plan::default);
        self.iterative.open(system, || solver::iterative(settings));
        self.direct.open(system, solver::direct);
        self.soft_islands.open(system, SoftIslands::default);
    }

    /// Says which System steps next.
    pub fn focus(&mut self, system: SystemId) {
        self.bodies.awake.focus(system);
        self.pairs.watched.focus(system);
        self.links.focus(system);
        self.plan.focus(system);
        self.iterative.focus(system);
        self.direct.focus(system);
        self.soft_islands.focus(system);
    }

    /// Runs a step's first three blocks ahead of it, which leaves them nothing to do.
    pub fn pair_up(&mut self, env: &Env<'_>) {
        let _span = tracing::trace_span!("pair_up").entered();
        let Self { bodies, colliders, joints, broad_phase, pairs, links, new_pairs, .. } = self;
        tune_tree(env, broad_phase);
        find_pairs(env, broad_phase, bodies, colliders, joints, links, pairs, new_pairs);
        add_pairs(env, colliders, new_pairs, broad_phase, bodies, pairs, links);
    }

    pub fn network(&mut self) -> Network<'_> {
        self.network_and_contacts().0
    }

    pub fn network_and_contacts(
        &mut self,
    ) -> (Network<'_>, &Colliders, &mut Contacts, &mut Events) {
        let Self { bodies, pairs, links, colliders, contacts, events, .. } = self;
        (Network { bodies, pairs, links }, colliders, contacts, events)
    }

    pub fn pairing(&self) -> Pairing<'_> {
        let Self { bodies, colliders, joints, links, .. } = self;
        Pairing { bodies, colliders, joints, links }
    }
}
