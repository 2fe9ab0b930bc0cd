//! Handing the islands to the Solvers, and taking their results.

use super::plan::Plan;
use super::{Env, Joints};
use crate::sim::body::Bodies;
use crate::sim::contact::Contacts;
use crate::solver::{Problem, Solver};

pub(super) type AnySolver = Box<dyn Solver>;

macro_rules! solve {
    ($block:ident, $bundles:ident) => {
        pub(super) fn $block(
            env: &Env<'_>,
            plan: &Plan,
            bodies: &Bodies,
            contacts: &Contacts,
            joints: &Joints,
            solver: &mut AnySolver,
        ) {
            let (&Env { settings, pool, .. }, bundles) = (env, plan.$bundles());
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
        }
    };
}

solve!(solve, iterative_bundles);
solve!(solve_directly, direct_bundles);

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
