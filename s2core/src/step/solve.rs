//! Handing the islands to the Solvers, and taking their results.
//!
//! A Solver keeps the working memory of every bundle until its results are stored. So that this
//! stays bounded, all bundles but a first few are solved ahead, in waves that are stored at once.

use super::plan::Plan;
use super::{Env, Joints};
use crate::sim::body::Bodies;
use crate::sim::contact::Contacts;
use crate::solver::{Problem, Solver};
use std::ops::Range;

pub(super) type AnySolver = Box<dyn Solver>;

/// The bundles in a wave for each thread, of the iterative Solver and of the direct one.
const WAVES: [usize; 2] = [8, 32];

/// The first wave of some bundles, which is solved last.
fn first_wave(bundles: Range<usize>, size: usize, env: &Env<'_>) -> Range<usize> {
    bundles.start..bundles.end.min(bundles.start + size * env.pool.threads())
}

pub(super) fn solve_ahead(
    env: &Env<'_>,
    plan: &Plan,
    bodies: &mut Bodies,
    contacts: &mut Contacts,
    joints: &mut Joints,
    iterative: &mut AnySolver,
    direct: &mut AnySolver,
) {
    let &Env { settings, pool, .. } = env;
    let kinds = [(iterative, plan.iterative_bundles()), (direct, plan.direct_bundles())];
    for ((solver, mut left), size) in kinds.into_iter().zip(WAVES) {
        left.start = first_wave(left.clone(), size, env).end;
        while !left.is_empty() {
            let bundles = first_wave(left.clone(), size, env);
            left.start = bundles.end;
            solver.solve(&Problem {
                settings,
                pool,
                plan,
                bundles,
                bodies,
                contacts,
                joints,
                tenant: None,
            });
            solver.store_bodies(bodies, settings, pool);
            solver.store_contacts(contacts, settings, pool);
            solver.store_joints(joints, settings, pool);
        }
    }
}

macro_rules! solve {
    ($block:ident, $bundles:ident, $size:expr) => {
        pub(super) fn $block(
            env: &Env<'_>,
            plan: &Plan,
            bodies: &Bodies,
            contacts: &Contacts,
            joints: &Joints,
            solver: &mut AnySolver,
        ) {
            let &Env { settings, pool, .. } = env;
            solver.solve(&Problem {
                settings,
                pool,
                plan,
                bundles: first_wave(plan.$bundles(), $size, env),
                bodies,
                contacts,
                joints,
                tenant: None,
            });
        }
    };
}

solve!(solve, iterative_bundles, WAVES[0]);
solve!(solve_directly, direct_bundles, WAVES[1]);

macro_rules! store {
    ($block:ident, $store:ty) => {
        pub(super) fn $block(
            env: &Env<'_>,
            iterative: &AnySolver,
            direct: &AnySolver,
            store: &mut $store,
        ) {
            iterative.$block(store, env.settings, env.pool);
            direct.$block(store, env.settings, env.pool);
        }
    };
}

store!(store_bodies, Bodies);
store!(store_contacts, Contacts);
store!(store_joints, Joints);
