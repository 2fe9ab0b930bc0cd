//! Giving back the speed that elastic impacts take: all at once, or passed on from one to the next.

use super::Env;
use super::contacts::ContactGroup;
use super::duty::Stage;
use super::element::{Element, Elements, Recovery};
use super::island::Rows;
use super::newton::Newton;
use super::node::Nodes;
use crate::solver::duty::Duty;
use glam::DVec2;
use s2math::sparse::{Vector6, add_scaled};

/// The most impacts in a row in one substep. Any that are left then don't bounce.
const MAX_WAVES: usize = 256;

/// What is put back after the impacts of a substep.
#[derive(Debug, Default)]
pub(super) struct Interrupted {
    elements: Vec<Element>,
    velocities: Vec<Vector6>,
}

impl Rows {
    /// Leaves only the rows that take a sudden impulse, with none on them yet.
    fn stiffen_for_impact(&mut self, env: &Env<'_>, nodes: &mut Nodes) {
        self.prepare_joints(env, nodes);
        for task in self.joints.tasks.iter().filter(|task| !task.duty.is_rigid()) {
            self.elements.list[task.element].switch_off();
        }
        self.elements.list.iter_mut().for_each(|element| element.centre = DVec2::ZERO);
        self.begin(nodes, false);
    }

    fn tally_impact(&mut self, nodes: &mut Nodes) {
        self.tally_joints(nodes, 1.0);
        self.elements.list.iter_mut().for_each(|element| element.total += element.impulse);
    }

    /// How long until the first point that is about to bounce is hit, if any is in this substep.
    fn time_of_impact(&self, env: &Env<'_>, nodes: &Nodes) -> Option<f64> {
        let strikes =
            self.contacts.iter().flat_map(|group| group.strikes(env, &self.elements, nodes));
        strikes.map(|strike| strike.time).reduce(f64::min)
    }
}

/// Bounces every point that was hit in the step, with the joints held.
pub(super) fn bounce(env: &Env<'_>, nodes: &mut Nodes, rows: &mut Rows, newton: &mut Newton) {
    let aim = |group: &ContactGroup| {
        group.aim_rebounds(&env.problem.contacts[group.id], &mut rows.elements.list)
    };
    if !env.propagates && rows.contacts.iter().map(aim).fold(false, |any, bounces| any | bounces) {
        rows.stiffen_for_impact(env, nodes);
        newton.solve(nodes, &mut rows.elements);
        rows.tally_impact(nodes);
    }
}

/// Bounces the points that are about to be hit, then those that this sends into others, and so on.
/// Each wave is solved at once, so a symmetric blow stays symmetric.
pub(super) fn propagate(env: &Env<'_>, nodes: &mut Nodes, rows: &mut Rows, newton: &mut Newton) {
    let Some(time) = rows.time_of_impact(env, nodes) else { return };
    rows.interrupted.elements.clone_from(&rows.elements.list);
    rows.interrupted.velocities.clone_from(&nodes.velocities);
    // The waves keep the joints as they move now, and leave the forces of the substep to the push.
    nodes.forest.branches.iter_mut().for_each(|branch| branch.bend = [0.0; 6]);
    nodes.read_speeds();
    for _ in 0..MAX_WAVES {
        rows.elements.list.iter_mut().for_each(|element| element.impulse = DVec2::ZERO);
        rows.aim_joints(env, Stage::Impact);
        rows.stiffen_for_impact(env, nodes);
        rows.aim_contacts(env, nodes, Recovery::NONE);
        rows.contacts.iter().for_each(|group| group.aim_wave(env, &mut rows.elements, nodes));
        rows.bound_friction(env);
        newton.solve(nodes, &mut rows.elements);
        if rows.bound_friction(env) {
            newton.solve(nodes, &mut rows.elements);
        }
        rows.tally_impact(nodes);
        if rows.time_of_impact(env, nodes).is_none() {
            break;
        }
    }
    let Elements { list, .. } = &mut rows.elements;
    for (element, before) in list.iter_mut().zip(&rows.interrupted.elements) {
        let total = element.total;
        element.clone_from(before);
        element.total = total;
    }

    // The drift will use the new velocities from the substep's start. Until the impact they were
    // the old ones, so the bodies move by the difference first.
    let after = &mut rows.interrupted.velocities;
    for (before, now) in after.iter_mut().zip(&nodes.velocities) {
        add_scaled(before, now, -1.0);
    }
    std::mem::swap(after, &mut nodes.velocities);
    nodes.read_speeds();
    nodes.drift(time);
    std::mem::swap(after, &mut nodes.velocities);
    nodes.read_speeds();
    rows.catch_up(env, nodes, newton);
    rows.try_substep(env, nodes);
    // Armature resists no more of the change that it has had its share in.
    let Elements { list, terms } = &mut rows.elements;
    for task in rows.joints.tasks.iter().filter(|task| matches!(task.duty, Duty::Armature(_))) {
        list[task.element].target.x = list[task.element].rate(terms, &nodes.velocities).x;
    }
}
