//! Stepping the islands that have cloths or solids. Each has a Solver of its own, with its own substeps.

use super::plan::Plan;
use super::solve::AnySolver;
use super::{Env, Joints};
use crate::sim::Settings;
use crate::sim::body::Bodies;
use crate::sim::collider::Colliders;
use crate::sim::contact::Contacts;
use crate::soft::{Island, Softs};
use crate::solver::{self, Problem};
use std::sync::{Mutex, PoisonError};

/// Holds nothing between steps but memory, so a copy starts empty.
#[derive(Debug, Default)]
pub(crate) struct SoftIslands {
    /// One for each, and spares.
    all: Vec<Workspace>,
    count: usize,
}

impl Clone for SoftIslands {
    fn clone(&self) -> Self {
        Self::default()
    }
}

#[derive(Debug, Default)]
struct Workspace {
    island: Mutex<Island>,
    /// With the settings that it was made for.
    solver: Option<(AnySolver, Settings)>,
}

fn open(island: &mut Mutex<Island>) -> &mut Island {
    island.get_mut().unwrap_or_else(PoisonError::into_inner)
}

#[allow(clippy::too_many_arguments, reason = "a block's arguments are its declaration")]
pub(super) fn solve_soft(
    &Env { settings, pool, .. }: &Env<'_>,
    plan: &Plan,
    bodies: &Bodies,
    colliders: &Colliders,
    contacts: &Contacts,
    joints: &Joints,
    softs: &mut Softs,
    SoftIslands { all, count }: &mut SoftIslands,
) {
    let bundles = plan.soft_bundles();
    *count = bundles.len();
    all.resize_with(all.len().max(*count), Workspace::default);
    let problem = |index: usize| {
        let bundles = bundles.start + index..bundles.start + index + 1;
        Problem { settings, pool, plan, bundles, bodies, contacts, joints, tenant: None }
    };
    for (index, workspace) in all[..*count].iter_mut().enumerate() {
        open(&mut workspace.island).load(&problem(index), colliders, softs);
    }
    pool.for_each_mut(&mut all[..*count], 1, |index, workspace| {
        let Workspace { island, solver } = &mut workspace[0];
        let settings = &Settings { is_position_based: false, ..open(island).settings };
        solver.take_if(|(_, made_for)| !solver::is_same_for(made_for, settings));
        let (solver, _) = solver.get_or_insert_with(|| (solver::iterative(settings), *settings));
        solver.solve(&Problem { settings, tenant: Some(island), ..problem(index) });
    });
}

pub(super) fn store_soft(
    &Env { pool, .. }: &Env<'_>,
    islands: &mut SoftIslands,
    bodies: &mut Bodies,
    colliders: &mut Colliders,
    contacts: &mut Contacts,
    joints: &mut Joints,
    softs: &mut Softs,
) {
    for Workspace { island, solver } in &mut islands.all[..islands.count] {
        let (island, Some((solver, _))) = (open(island), solver) else { continue };
        solver.store_bodies(bodies, &island.settings, pool);
        solver.store_contacts(contacts, &island.settings, pool);
        solver.store_joints(joints, &island.settings, pool);
        island.store(bodies, colliders, contacts, softs);
    }
}
