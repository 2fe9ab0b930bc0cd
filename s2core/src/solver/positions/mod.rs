//! The position-based Solver: extended position-based dynamics (XPBD) in small substeps, after
//! Müller, Macklin, Chentanez, Jeschke and Kim (2020). It works in f64.
//!
//! A substep moves every body as if it were free, and then moves it back, one link at a time, until
//! that link holds. A second sweep takes out the speed that only closed an error, and makes impacts
//! bounce. No force is carried from one substep to the next, which is why nothing can wind up: a
//! link that bears a load does so by giving a little, in proportion to the square of the substep.

mod block;
mod contacts;
mod joints;
mod nodes;
mod patch;
mod task;

use super::{Problem, Solver};
use crate::dag::{Context, Graph, GraphError, GraphOutline, Node, accesses, block};
use crate::sim::Settings;
use crate::sim::body::Bodies;
use crate::sim::contact::Contacts;
use crate::sim::link::{Class, Link};
use crate::step::Joints;
use crate::step::plan::Bundle;
use contacts::Touch;
use joints::JointRows;
use nodes::{Nodes, load_bodies, predict, settle};
use s2utils::{IdSet, Pool};
use std::sync::OnceLock;

#[rustfmt::skip]
fn graph() -> Result<Graph<Workspace>, GraphError> {
    let substep = Graph::<Workspace>::new(&["nodes", "rows"], [
        block!(predict; ; nodes: start => predicted),
        block!(project; ; nodes: predicted => projected, rows: start => projected),
        block!(settle; ; nodes: projected => settled),
        block!(match_velocities; ; nodes: settled => matched, rows: projected => matched),
    ])?;
    Graph::new(&[], [
        block!(load_bodies; ; nodes: _ => loaded),
        block!(load_rows; ; nodes: loaded => complete, rows: _ => loaded),
        Node::repeat("substeps", |env: &Env<'_>| env.problem.settings.substeps(), substep,
            accesses!(; nodes: complete => end, rows: loaded => end)),
    ])
}

fn shared_graph() -> &'static Graph<Workspace> {
    static GRAPH: OnceLock<Graph<Workspace>> = OnceLock::new();
    GRAPH.get_or_init(|| graph().expect("the substeps are a valid graph").within("solve/"))
}

/// What every block of a bundle may read.
struct Env<'a> {
    problem: &'a Problem<'a>,
    bundle: Bundle<'a>,
    /// In seconds.
    substep: f64,
}

/// The data blocks of one bundle.
#[derive(Default)]
struct Workspace {
    nodes: Nodes,
    rows: Rows,
}

impl Context for Workspace {
    type Env<'a> = Env<'a>;
}

/// The links of a bundle, in the order in which they are solved: the contacts last, so that they win.
#[derive(Default)]
struct Rows {
    sorted: Vec<Link>,
    joints: JointRows,
    contacts: Vec<Touch>,
    /// The islands in which something bounces in this substep.
    bouncing: IdSet,
}

fn load_rows(env: &Env<'_>, nodes: &mut Nodes, Rows { sorted, joints, contacts, .. }: &mut Rows) {
    sorted.clear();
    sorted.extend(env.bundle.links);
    // A link keeps its colour, so what it gives under a steady load stays the same too.
    sorted.sort_unstable_by_key(|link| (link.colour, link.item));
    joints.clear();
    contacts.clear();
    for link in sorted {
        let island = env.problem.plan.island(link.dynamic_body()).unwrap_or_default();
        match link.class {
            Class::Contact(_) => contacts.push(Touch::load(link, island, env, nodes)),
            Class::Joint { .. } | Class::Exact => joints.load(link.item, island, env, nodes),
            Class::Bond => {}
        }
    }
}

fn project(env: &Env<'_>, nodes: &mut Nodes, rows: &mut Rows) {
    rows.joints.project(env, nodes);
    rows.contacts.iter_mut().for_each(|touch| touch.project(env, nodes));
}

fn match_velocities(
    env: &Env<'_>,
    nodes: &mut Nodes,
    Rows { joints, contacts, bouncing, .. }: &mut Rows,
) {
    /// A bounce is over in one substep, so its island gets these more sweeps to pass it on.
    const IMPACT_SWEEPS: usize = 16;
    bouncing.clear();
    joints.match_velocities(env, nodes);
    for touch in contacts.iter_mut() {
        if touch.aim_velocities(env, nodes) {
            bouncing.insert(touch.island);
        }
        touch.match_velocities(nodes);
    }
    for _ in 0..if bouncing.ids().is_empty() { 0 } else { IMPACT_SWEEPS } {
        joints.match_again(env, nodes, bouncing);
        let struck = contacts.iter_mut().filter(|touch| bouncing.contains(touch.island));
        struck.for_each(|touch| touch.match_velocities(nodes));
    }
    joints.end_substep(env);
    contacts.iter_mut().for_each(Touch::end_substep);
}

/// Takes the bundles that the iterative Solver would, each on one thread.
#[derive(Default)]
pub(super) struct Projector {
    /// One for each bundle, and spares.
    workspaces: Vec<Workspace>,
    bundles: usize,
}

impl Solver for Projector {
    fn solve(&mut self, problem: &Problem<'_>) {
        self.bundles = problem.bundles.len();
        self.workspaces.resize_with(self.workspaces.len().max(self.bundles), Workspace::default);
        let substep = problem.settings.substep();
        problem.pool.for_each_mut(&mut self.workspaces[..self.bundles], 1, |index, workspace| {
            let env = Env { problem, bundle: problem.bundle(index), substep };
            shared_graph().run(&mut workspace[0], &env, None);
        });
    }

    fn store_bodies(&self, bodies: &mut Bodies, settings: &Settings, _: &Pool) {
        self.workspaces[..self.bundles].iter().for_each(|it| it.nodes.store(bodies, settings));
    }

    fn store_contacts(&self, contacts: &mut Contacts, settings: &Settings, _: &Pool) {
        for Workspace { nodes, rows } in &self.workspaces[..self.bundles] {
            rows.contacts.iter().for_each(|touch| touch.store(nodes, contacts, settings));
        }
    }

    fn store_joints(&self, joints: &mut Joints, settings: &Settings, _: &Pool) {
        self.workspaces[..self.bundles]
            .iter()
            .for_each(|it| it.rows.joints.store(joints, settings));
    }

    fn outline(&self, _: &Settings) -> GraphOutline {
        shared_graph().outline()
    }

    fn fresh(&self) -> Box<dyn Solver> {
        Box::new(Self::default())
    }
}
