//! The blocks that step one island.

use super::Env;
use super::contacts::ContactGroup;
use super::duty::Stage;
use super::element::{Elements, Recovery};
use super::impacts::{Interrupted, propagate};
use super::joints::JointRows;
use super::newton::Newton;
use super::node::Nodes;
use crate::sim::Integrator;
use crate::sim::link::{Class, Link};
use crate::solver::PUSH_SPEED;
use glam::DVec2;

/// The most solves for one relaxation, as friction's bounds follow the loads.
const FRICTION_ROUNDS: usize = 4;
/// The most solves for one push. What is left then is undone in later substeps.
const MAX_ROUNDS: usize = 8;
/// A substep may leave a joint this far open, in length scales or radians.
const GAP_TOLERANCE: f64 = 1e-6;

/// A substep that would leave one further open than this is not to be trusted.
const WILD_GAP: f64 = 1e-3;

/// How far the fixed-point iteration that closes the joints has got.
#[derive(Clone, Copy)]
enum Closing {
    /// The last trial was off by this much.
    Missing(f64),
    Over,
}

/// The links of an island.
#[derive(Debug, Default)]
pub(super) struct Rows {
    pub elements: Elements,
    pub contacts: Vec<ContactGroup>,
    pub joints: JointRows,
    /// Of the substep's start, within the step, in seconds.
    pub time: f64,
    pub interrupted: Interrupted,
    /// Whether any substep of this step has had to take the rows as straight.
    pub was_wild: bool,
}

impl Rows {
    /// Says whether any contact is to undo an overlap faster than it could by rounding.
    pub fn aim_contacts(&mut self, env: &Env<'_>, nodes: &Nodes, recovery: Recovery) -> bool {
        let aim = |group: &ContactGroup| {
            group.aim(
                &env.problem.contacts[group.id],
                &mut self.elements,
                nodes,
                recovery,
                env.substep,
            )
        };
        self.contacts.iter().map(aim).fold(0.0, f64::max) > PUSH_SPEED * nodes.length_scale / 100.0
    }

    pub fn aim_joints(&mut self, env: &Env<'_>, stage: Stage) {
        for task in &self.joints.tasks {
            task.aim(&mut self.elements.list[task.element], stage, self.time, env.substep);
        }
    }

    /// Says whether the last solve had friction wrong.
    pub fn bound_friction(&mut self, env: &Env<'_>) -> bool {
        let bound = |group: &ContactGroup| {
            group.bound_friction(&env.problem.contacts[group.id], &mut self.elements.list)
        };
        self.contacts.iter().map(bound).fold(false, |any, matters| any | matters)
    }

    /// Returns how far the last solve would leave a joint from where it was aimed.
    pub fn try_substep(&mut self, env: &Env<'_>, nodes: &mut Nodes) -> f64 {
        if self.joints.groups.is_empty() && nodes.forest.branches.is_empty() {
            return 0.0;
        }
        let of_branches = nodes.try_substep(env.substep);
        of_branches.max(self.joints.try_substep(env, nodes, &self.elements))
    }

    /// Aims the joints better, and says whether to solve again. Where a link snaps through, the
    /// iteration diverges, and following it would add energy: the rows are then taken as straight.
    fn close_joints(
        &mut self,
        env: &Env<'_>,
        nodes: &mut Nodes,
        closing: &mut Closing,
        rounds_left: usize,
    ) -> bool {
        let Closing::Missing(last_miss) = std::mem::replace(closing, Closing::Over) else {
            return false;
        };
        let miss = self.try_substep(env, nodes);
        if GAP_TOLERANCE < miss && miss < last_miss && rounds_left > 1 {
            *closing = Closing::Missing(miss);
            return true;
        }
        if miss > WILD_GAP {
            self.was_wild = true;
            self.joints.tasks.iter_mut().for_each(|task| task.bend = 0.0);
            nodes.forest.branches.iter_mut().for_each(|branch| branch.bend = [0.0; 6]);
        }
        miss > WILD_GAP
    }

    /// Says whether a body has been given more inertia, or, if `afresh`, perhaps less.
    fn steady(&self, env: &Env<'_>, nodes: &mut Nodes, afresh: bool) -> bool {
        self.joints.tauten(&self.elements, nodes, env.substep * env.first_share());
        nodes.tauten_forest(env.substep * env.first_share());
        nodes.steady(env.substep, afresh)
    }

    /// Adds a share of what the last solve gave to the joints' loads.
    pub fn tally_joints(&mut self, nodes: &mut Nodes, weight: f64) {
        self.joints.tally(&self.elements, weight);
        nodes.forest.branches.iter_mut().for_each(|branch| branch.tally(weight));
    }

    /// Takes the present velocities as those that the next solves start from, and says whether they
    /// hold the last solve's impulses.
    pub fn begin(&mut self, nodes: &mut Nodes, holds: bool) {
        nodes.begin();
        for element in &mut self.elements.list {
            element.held = if holds { element.impulse } else { DVec2::ZERO };
        }
        for branch in &mut nodes.forest.branches {
            branch.held = if holds { branch.impulse } else { [0.0; 6] };
        }
    }

    /// Brings the rows and the masses to the bodies' present poses.
    pub fn catch_up(&mut self, env: &Env<'_>, nodes: &mut Nodes, newton: &mut Newton) {
        self.joints.write_rows(env, nodes, &mut self.elements);
        nodes.update_masses();
        newton.forget_factors();
    }

    /// Sets what holds for all solves of a substep, from the velocities at its start.
    pub fn prepare_joints(&mut self, env: &Env<'_>, nodes: &Nodes) {
        let Elements { list, terms } = &mut self.elements;
        for task in &mut self.joints.tasks {
            task.prepare(&mut list[task.element], |it| it.rate(terms, &nodes.velocities).x, env);
        }
    }

    /// Multiplies the impulses, and makes their bounds those of this share of a substep.
    fn rescale(&mut self, env: &Env<'_>, nodes: &mut Nodes, factor: f64, share: f64) {
        for element in &mut self.elements.list {
            (element.impulse, element.centre) = (element.impulse * factor, element.centre * factor);
        }
        for branch in &mut nodes.forest.branches {
            branch.impulse = branch.impulse.map(|it| it * factor);
        }
        for task in &self.joints.tasks {
            self.elements.list[task.element].bounds = task.duty.bounds(env.substep * share);
        }
        self.bound_friction(env);
    }
}

pub(super) fn load_bodies(env: &Env<'_>, nodes: &mut Nodes) {
    nodes.load(env.island, env.problem, env.substep);
}

pub(super) fn load_rows(env: &Env<'_>, nodes: &mut Nodes, rows: &mut Rows, newton: &mut Newton) {
    newton.arrange(env, nodes);
    let Rows { elements, contacts, joints, time, was_wild, .. } = rows;
    elements.list.clear();
    elements.terms.clear();
    contacts.clear();
    joints.begin(env);
    (*time, *was_wild) = (0.0, false);
    nodes.push_weightless(env.problem, env.substep, elements);
    for &Link { item, bodies, class, .. } in env.island.links {
        match class {
            Class::Contact(_) => {
                let (contact, ends) =
                    (&env.problem.contacts[item], bodies.map(|body| nodes.seat(body, env.problem)));
                contacts.push(ContactGroup::load(
                    item,
                    contact,
                    ends,
                    nodes,
                    elements,
                    env.substep,
                ));
            }
            Class::Joint { .. } | Class::Exact => joints.load(item, env, nodes, elements),
            Class::Bond => {}
        }
    }
}

/// Applies the forces, and finds the velocities that end the substep with every row met.
pub(super) fn push(env: &Env<'_>, nodes: &mut Nodes, rows: &mut Rows, newton: &mut Newton) {
    if env.integrator == Integrator::Verlet {
        rows.rescale(env, nodes, 0.5, 0.5);
    }
    rows.try_substep(env, nodes);
    rows.prepare_joints(env, nodes);
    nodes.kick(env.substep, env.first_share());
    if env.propagates {
        propagate(env, nodes, rows, newton);
    }
    rows.begin(nodes, false);
    if rows.steady(env, nodes, true) {
        newton.forget_factors();
    }
    let (mut recovery, mut closing) = (Recovery::FULL, Closing::Missing(f64::INFINITY));
    for round in 1..=MAX_ROUNDS {
        let is_recovering = rows.aim_contacts(env, nodes, recovery);
        rows.aim_joints(env, Stage::Push);
        newton.solve(nodes, &mut rows.elements);
        let rounds_left = MAX_ROUNDS - round;
        if rounds_left > 1
            && is_recovering
            && nodes.largest_change() > 3.0 * PUSH_SPEED * nodes.length_scale
        {
            // Undoing an overlap in a wedge could throw a body far, so it goes more slowly.
            recovery.0 /= 100.0;
        } else if rounds_left > 1 && rows.steady(env, nodes, false) {
            newton.forget_factors();
        } else if rounds_left > 0 {
            let aims_moved = rows.close_joints(env, nodes, &mut closing, rounds_left);
            let is_slipping = rows.bound_friction(env) && round == 1 && !newton.is_troubled();
            if !(aims_moved || is_slipping) {
                break;
            }
        }
    }
    rows.tally_joints(nodes, 1.0);
}

pub(super) fn drift(env: &Env<'_>, nodes: &mut Nodes) {
    nodes.drift(env.substep);
}

/// Meets every row in velocity at the new poses, which takes back what only closed an error.
pub(super) fn relax(env: &Env<'_>, nodes: &mut Nodes, rows: &mut Rows, newton: &mut Newton) {
    rows.catch_up(env, nodes, newton);
    if env.integrator == Integrator::Verlet {
        nodes.kick(env.substep, 0.5);
        rows.begin(nodes, true);
        rows.rescale(env, nodes, 2.0, 1.0);
        rows.joints
            .tasks
            .iter()
            .for_each(|task| task.unwind(&mut rows.elements.list[task.element]));
    } else {
        rows.begin(nodes, true);
    }

    rows.aim_joints(env, Stage::Relax);
    for _ in 0..FRICTION_ROUNDS {
        rows.aim_contacts(env, nodes, Recovery::NONE);
        for group in &rows.contacts {
            if env.propagates {
                group.spare_strikes(env, &mut rows.elements, nodes);
            } else {
                group.spare_rebounds(&env.problem.contacts[group.id], &mut rows.elements.list);
            }
        }
        newton.solve(nodes, &mut rows.elements);
        if !rows.bound_friction(env) || newton.is_troubled() {
            break;
        }
    }
    rows.tally_joints(nodes, 1.0);
    rows.time += env.substep;
    for element in &mut rows.elements.list {
        (element.last, element.total) = (element.impulse, element.total + element.impulse);
    }
}
