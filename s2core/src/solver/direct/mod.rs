//! The direct Solver: all of an island's rows at once, in f64, for loads that iteration can't carry.
//!
//! A substep has the same shape as the iterative Solver's: push, drift, relax. But each solve finds
//! the minimum of one convex function of the velocities by Newton's method, on sparse factors that
//! cost linear time for a tree. Joints are closed in position and then in velocity, as RATTLE does.

mod articulation;
mod branch;
mod contacts;
mod duty;
mod element;
mod forest;
mod guest;
mod impacts;
mod island;
mod joints;
mod newton;
mod node;
mod pace;
mod runge_kutta;

pub(super) use guest::{Guest, Pass};

use super::{Problem, Solver};
use crate::dag::{Context, Graph, GraphError, GraphOutline, Node, accesses, block};
use crate::sim::body::Bodies;
use crate::sim::contact::Contacts;
use crate::sim::{Impacts, Integrator, Settings};
use crate::step::Joints;
use crate::step::plan::Bundle;
use articulation::Articulation;
use impacts::bounce;
use island::{Rows, drift, load_bodies, load_rows, push, relax};
use newton::Newton;
use node::Nodes;
use runge_kutta::{Stages, integrate};
use s2utils::Pool;
use std::sync::OnceLock;

#[rustfmt::skip]
fn graph(integrator: Integrator) -> Result<Graph<Workspace>, GraphError> {
    let substep = match integrator {
        Integrator::Euler | Integrator::Verlet | Integrator::Implicit => Graph::<Workspace>::new(&["nodes", "rows", "newton"], [
            block!(push; ; nodes: start => pushed, rows: start => pushed, newton: start => pushed),
            block!(drift; ; nodes: pushed => moved),
            block!(relax; ; nodes: moved => relaxed, rows: pushed => relaxed, newton: pushed => relaxed),
        ]),
        Integrator::Rk4 => Graph::<Workspace>::new(&["nodes", "rows", "newton"], [
            block!(integrate; ; nodes: start => moved, rows: start => moved, newton: start => moved, stages: _ => taken),
        ]),
    }?;
    Graph::new(&["newton"], [
        block!(load_bodies; ; nodes: _ => loaded),
        block!(load_rows; ; nodes: loaded => complete, rows: _ => loaded, newton: start => arranged),
        Node::repeat("substeps", |env: &Env<'_>| env.substeps, substep, accesses!(;
            nodes: complete => solved, rows: loaded => solved, newton: arranged => solved, stages: _ => spent)),
        block!(bounce; ; nodes: solved => end, rows: solved => end, newton: solved => end),
    ])
}

fn shared_graph(settings: &Settings) -> &'static Graph<Workspace> {
    static GRAPHS: [OnceLock<Graph<Workspace>>; 4] = [const { OnceLock::new() }; 4];
    let build = || {
        graph(settings.integrator)
            .expect("the substeps are a valid graph")
            .within("solve_directly/")
    };
    GRAPHS[settings.integrator as usize].get_or_init(build)
}

/// What every block of an island may read.
pub(super) struct Env<'a> {
    problem: &'a Problem<'a>,
    island: Bundle<'a>,
    substeps: usize,
    /// In seconds.
    substep: f64,
    integrator: Integrator,
    /// Whether impacts are passed on within each substep.
    propagates: bool,
}

impl<'a> Env<'a> {
    /// `bundle` is among all of the plan's.
    fn new(problem: &'a Problem<'a>, bundle: usize) -> Self {
        let (island, &Settings { integrator, impacts, .. }) =
            (problem.plan.bundle(bundle), problem.settings);
        Self {
            problem,
            island,
            substeps: problem.settings.substeps(),
            substep: problem.settings.substep(),
            integrator,
            propagates: impacts == Impacts::Propagating,
        }
    }

    /// The same for a cluster, which must step as its host does.
    fn hosted(problem: &'a Problem<'a>, bundle: usize) -> Self {
        let integrator = Some(problem.settings.integrator).filter(|it| !it.is_for_smooth_motion());
        Self {
            integrator: integrator.unwrap_or_default(),
            propagates: false,
            ..Self::new(problem, bundle)
        }
    }

    /// The share of a substep's forces that acts before the drift.
    fn first_share(&self) -> f64 {
        if self.integrator == Integrator::Verlet { 0.5 } else { 1.0 }
    }
}

/// The data blocks of one island.
#[derive(Default)]
pub(super) struct Workspace {
    nodes: Nodes,
    rows: Rows,
    newton: Newton,
    stages: Stages,
    articulation: Articulation,
}

impl Workspace {
    pub fn store_bodies(&self, bodies: &mut Bodies, settings: &Settings) {
        match self.articulation.solved() {
            Some(solved) => solved.store_bodies(bodies, settings),
            None => self.nodes.store(bodies, settings),
        }
    }

    pub fn store_contacts(&self, contacts: &mut Contacts, settings: &Settings) {
        for group in self.rows.contacts.iter().filter(|_| self.articulation.solved().is_none()) {
            group.store(&self.rows.elements, &self.nodes, &mut contacts[group.id], settings);
        }
    }

    pub fn store_joints(&self, joints: &mut Joints, settings: &Settings) {
        if let Some(solved) = self.articulation.solved() {
            return solved.store_joints(joints, settings);
        }
        self.rows.joints.store(&self.rows.elements, joints, self.nodes.substep, settings);
        self.nodes.forest.branches.iter().for_each(|branch| branch.store(joints, settings));
    }
}

impl Context for Workspace {
    type Env<'a> = Env<'a>;
}

/// Takes bundles of one island each.
#[derive(Default)]
pub(super) struct Direct {
    /// One for each island, and spares.
    workspaces: Vec<Workspace>,
    islands: usize,
}

impl Solver for Direct {
    fn solve(&mut self, problem: &Problem<'_>) {
        self.islands = problem.bundles.len();
        self.workspaces.resize_with(self.workspaces.len().max(self.islands), Workspace::default);
        problem.pool.for_each_mut(&mut self.workspaces[..self.islands], 1, |index, workspace| {
            let env = Env::new(problem, problem.bundles.start + index);
            let is_articulated = workspace[0].articulation.try_step(&env);
            let mut attempt = (!is_articulated).then(|| env.paced());
            while let Some(env) = attempt {
                shared_graph(problem.settings).run(&mut workspace[0], &env, None);
                attempt = env.finer(&workspace[0]);
            }
        });
    }

    fn store_bodies(&self, bodies: &mut Bodies, settings: &Settings, _: &Pool) {
        self.workspaces[..self.islands].iter().for_each(|it| it.store_bodies(bodies, settings));
    }

    fn store_contacts(&self, contacts: &mut Contacts, settings: &Settings, _: &Pool) {
        self.workspaces[..self.islands].iter().for_each(|it| it.store_contacts(contacts, settings));
    }

    fn store_joints(&self, joints: &mut Joints, settings: &Settings, _: &Pool) {
        self.workspaces[..self.islands].iter().for_each(|it| it.store_joints(joints, settings));
    }

    fn outline(&self, settings: &Settings) -> GraphOutline {
        shared_graph(settings).outline()
    }

    fn fresh(&self) -> Box<dyn Solver> {
        Box::new(Self::default())
    }
}
