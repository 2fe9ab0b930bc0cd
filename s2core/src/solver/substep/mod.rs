//! The iterative Solver: substeps of soft, warm-started impulses.
//!
//! Each substep kicks the velocities, sweeps the links once with a bias that closes their errors,
//! moves the bodies, and sweeps again without it, so that closing an error adds no energy. This is
//! Erin Catto's "soft step". The links of a colour are packed across SIMD lanes.

mod bodies;
mod contact_pack;
mod contacts;
mod drives;
mod friction;
mod guests;
mod joint_pack;
mod joints;
mod layout;
mod pivot;
mod slender;
mod softness;
mod store;
mod sweep;

use super::{Fill, Problem, Solver};
use crate::dag::{Context, Graph, GraphError, GraphOutline, Node, accesses, block};
use crate::sim::Settings;
use crate::sim::body::Bodies;
use crate::sim::contact::Contacts;
use crate::step::Joints;
use crate::step::plan::Bundle;
use bodies::{BodyPack, Placement, Responses, Velocity, drift, kick, load_bodies};
use guests::{Guests, bounce_guests, load_guests, push_guests, relax_guests, warm_guests};
use layout::{Layout, lay_out};
use s2math::lanes::{Kernel, Lanes, Precision, Width};
use s2utils::Pool;
pub(crate) use softness::CONTACT_PHASE;
use softness::Tuning;
use std::sync::{Arc, OnceLock};
use sweep::{Rows, bounce, push, relax, warm_start};

#[rustfmt::skip]
fn graph<V: Lanes>() -> Result<Graph<Workspace<V>>, GraphError> {
    let inputs = ["layout", "responses", "placements", "velocities", "motion", "rows", "guests"];
    let substep = Graph::<Workspace<V>>::new(&inputs, [
        block!(kick; ; velocities: start => kicked, motion: start => kicked),
        block!(push; layout: start, responses: start, placements: start;
            velocities: kicked => swept, rows: start => pushed),
        block!(push_guests; placements: start; velocities: swept => pushed, guests: start => moved),
        block!(drift; ; velocities: pushed => turned, motion: kicked => moved, placements: start => moved),
        block!(relax; layout: start, responses: start, placements: moved;
            velocities: turned => eased, rows: pushed => relaxed),
        block!(relax_guests; placements: moved; velocities: eased => relaxed, guests: moved => relaxed),
    ])?;
    Graph::new(&["layout", "rows"], [
        block!(lay_out; ; layout: start => current),
        block!(load_bodies; layout: current;
            velocities: _ => loaded, responses: _ => loaded, placements: _ => loaded, centres: _ => loaded, motion: _ => loaded),
        block!(load_guests; ; guests: _ => loaded),
        block!(warm_start; layout: current, responses: loaded, placements: loaded, centres: loaded;
            velocities: loaded => swept, rows: start => loaded),
        block!(warm_guests; placements: loaded; velocities: swept => warm, guests: loaded => warm),
        Node::repeat("substeps", |env: &Env<'_>| env.tuning.substeps, substep, accesses!(layout: current, responses: loaded;
            velocities: warm => solved, rows: loaded => solved, placements: loaded => end, motion: loaded => end,
            guests: warm => solved)),
        block!(bounce; layout: current, responses: loaded, placements: end;
            velocities: solved => bounced, rows: solved => end),
        block!(bounce_guests; placements: end; velocities: bounced => end, guests: solved => end),
    ])
}

/// What every block of a bundle may read.
struct Env<'a> {
    problem: &'a Problem<'a>,
    bundle: Bundle<'a>,
    tuning: &'a Tuning,
}

impl Env<'_> {
    /// Whether several threads work on the bundle.
    fn is_shared(&self) -> bool {
        self.bundle.is_large && self.problem.pool.threads() > 1
    }

    /// How many items a thread takes at once: all, unless the bundle is for several threads.
    fn grain(&self, shared: usize) -> usize {
        if self.is_shared() { shared } else { usize::MAX }
    }
}

/// The data blocks of one bundle. Bodies are by slot.
#[derive(Default)]
struct Workspace<V: Lanes> {
    layout: Layout<V>,
    velocities: Vec<Velocity<V>>,
    responses: Vec<Responses<V>>,
    placements: Vec<Placement<V>>,
    /// Where each starts from, in f64.
    centres: Vec<glam::DVec3>,
    motion: Vec<BodyPack<V>>,
    rows: Rows<V>,
    guests: Guests,
    /// Its substeps per second.
    frequency: f64,
}

impl<V: Lanes> Context for Workspace<V> {
    type Env<'a> = Env<'a>;
}

struct Substepper<V: Lanes> {
    graph: Arc<Graph<Workspace<V>>>,
    /// One for each bundle, and spares.
    workspaces: Vec<Workspace<V>>,
    bundles: usize,
}

impl<V: Lanes> Substepper<V> {
    fn guests(&self) -> impl Iterator<Item = &super::direct::Workspace> {
        self.workspaces[..self.bundles].iter().flat_map(|workspace| workspace.guests.solved())
    }

    fn for_each_solved(&self, pool: &Pool, work: impl Fn(&Workspace<V>) + Sync) {
        pool.for_each_range(self.bundles, 1, |range| work(&self.workspaces[range.start]));
    }
}

impl<V: Lanes> Solver for Substepper<V> {
    fn solve(&mut self, problem: &Problem<'_>) {
        self.bundles = problem.bundles.len();
        if self.workspaces.len() < self.bundles {
            self.workspaces.reserve_exact(self.bundles - self.workspaces.len());
            self.workspaces.resize_with(self.bundles, Workspace::default);
        }
        problem.pool.for_each_mut(&mut self.workspaces[..self.bundles], 1, |index, workspace| {
            let bundle = problem.bundle(index);
            let tuning = &Tuning::new(problem.settings, bundle.cuts);
            workspace[0].frequency = tuning.frequency;
            self.graph.run(&mut workspace[0], &Env { problem, bundle, tuning }, None);
        });
    }

    fn store_bodies(&self, bodies: &mut Bodies, settings: &Settings, pool: &Pool) {
        store::bodies(self, bodies, settings, pool);
        self.guests().for_each(|guest| guest.store_bodies(bodies, settings));
    }

    fn store_contacts(&self, contacts: &mut Contacts, settings: &Settings, pool: &Pool) {
        store::contacts(self, contacts, settings, pool);
        self.guests().for_each(|guest| guest.store_contacts(contacts, settings));
    }

    fn store_joints(&self, joints: &mut Joints, settings: &Settings, pool: &Pool) {
        store::joints(self, joints, settings, pool);
        self.guests().for_each(|guest| guest.store_joints(joints, settings));
    }

    fn outline(&self, _: &Settings) -> GraphOutline {
        self.graph.outline()
    }

    fn fresh(&self) -> Box<dyn Solver> {
        Box::new(Self { graph: Arc::clone(&self.graph), workspaces: Vec::new(), bundles: 0 })
    }
}

pub(super) fn solver(precision: Precision, width: Option<Width>, fill: Fill) -> Box<dyn Solver> {
    struct Build;

    impl Kernel for Build {
        type Output = Box<dyn Solver>;

        fn run<V: Lanes>(self) -> Box<dyn Solver> {
            let graph =
                Arc::new(graph::<V>().expect("the substeps are a valid graph").within("solve/"));
            Box::new(Substepper { graph, workspaces: Vec::new(), bundles: 0 })
        }
    }

    // By fill, precision and width, so that all Universes share their graphs.
    type ByWidth = [OnceLock<Box<dyn Solver>>; 3];
    static FIRST: [[ByWidth; 2]; 2] = [const { [const { [const { OnceLock::new() }; 3] }; 2] }; 2];
    let width = width.unwrap_or_else(Width::widest).min(if fill == Fill::Half {
        Width::Bits256
    } else {
        Width::Bits512
    });
    let is_few = fill == Fill::Few;
    let build =
        || if is_few { width.run_on_few(precision, Build) } else { width.run(precision, Build) };
    FIRST[usize::from(is_few)][precision as usize][width as usize].get_or_init(build).fresh()
}
