//! The blocks that step one island.

use super::Env;
use super::contacts::ContactGroup;
use super::element::{Element, Recovery};
use super::joints::JointGroup;
use super::newton::Newton;
use super::node::Nodes;
use crate::sim::link::Class;
use crate::solver::PUSH_SPEED;
use glam::DVec2;

/// The most solves for one relaxation, as friction's bounds follow the loads.
const FRICTION_ROUNDS: usize = 4;
/// The most solves for one push. What is left then is undone in later substeps.
const MAX_ROUNDS: usize = 8;
/// A substep may leave a joint this far open, in metres or radians.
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
    pub elements: Vec<Element>,
    pub contacts: Vec<ContactGroup>,
    pub joints: Vec<JointGroup>,
}

impl Rows {
    /// Says whether any contact is to undo an overlap faster than it could by rounding.
    fn aim_contacts(&mut self, env: &Env<'_>, nodes: &Nodes, recovery: Recovery) -> bool {
        let aim = |group: &ContactGroup| {
            group.aim(
                &env.problem.contacts[group.id],
                &mut self.elements,
                nodes,
                recovery,
                env.substep,
            )
        };
        self.contacts.iter().map(aim).fold(0.0, f64::max) > PUSH_SPEED / 100.0
    }

    fn aim_joints(&mut self, env: &Env<'_>, recovery: Recovery) {
        for group in &self.joints {
            group.aim(&env.problem.joints[group.id], &mut self.elements, recovery, env.substep);
        }
    }

    /// Says whether the last solve had friction wrong.
    fn bound_friction(&mut self, env: &Env<'_>) -> bool {
        let bound = |group: &ContactGroup| {
            group.bound_friction(&env.problem.contacts[group.id], &mut self.elements)
        };
        self.contacts.iter().map(bound).fold(false, |any, matters| any | matters)
    }

    /// Returns how far the last solve would leave a joint from where it was aimed.
    fn try_substep(&mut self, env: &Env<'_>, nodes: &Nodes) -> f64 {
        let miss = |group: &mut JointGroup| {
            group.try_substep(&env.problem.joints[group.id], &self.elements, nodes, env.substep)
        };
        self.joints.iter_mut().map(miss).fold(0.0, f64::max)
    }

    /// Aims the joints better, and says whether to solve again. Where a link snaps through, the
    /// iteration diverges, and following it would add energy: the rows are then taken as straight.
    fn close_joints(
        &mut self,
        env: &Env<'_>,
        nodes: &Nodes,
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
            self.joints.iter_mut().for_each(JointGroup::straighten);
        }
        miss > WILD_GAP
    }

    /// Says whether a body has been given more inertia, or, if `afresh`, perhaps less.
    fn steady(&self, env: &Env<'_>, nodes: &mut Nodes, afresh: bool) -> bool {
        self.joints.iter().for_each(|group| group.tauten(&self.elements, nodes, env.substep));
        nodes.steady(env.substep, afresh)
    }

    fn tally_joints(&mut self) {
        self.joints.iter_mut().for_each(|group| group.tally(&self.elements));
    }
}

pub(super) fn load_bodies(env: &Env<'_>, nodes: &mut Nodes) {
    nodes.load(env.island.bodies, env.problem, env.substep);
}

pub(super) fn load_rows(env: &Env<'_>, nodes: &mut Nodes, rows: &mut Rows, newton: &mut Newton) {
    newton.arrange(env.island.bodies.len(), env.island.links, env.problem.plan);
    let Rows { elements, contacts, joints } = rows;
    elements.clear();
    contacts.clear();
    joints.clear();
    for link in env.island.links {
        let (id, span) = (link.item, newton.span(link, nodes.seat(link, env.problem)));
        match link.class {
            Class::Contact(_) => {
                contacts.push(ContactGroup::load(
                    id,
                    &env.problem.contacts[id],
                    span,
                    nodes,
                    elements,
                    env.substep,
                ));
            }
            Class::Bond => {}
            Class::Joint { .. } | Class::Exact => {
                joints.push(JointGroup::load(id, span, env, nodes, elements))
            }
        }
    }
}

/// Applies the forces, and finds the velocities that end the substep with every row met.
pub(super) fn push(env: &Env<'_>, nodes: &mut Nodes, rows: &mut Rows, newton: &mut Newton) {
    rows.try_substep(env, nodes);
    nodes.kick(env.substep);
    nodes.begin();
    rows.elements.iter_mut().for_each(|element| element.held = DVec2::ZERO);
    for group in &rows.joints {
        group.aim_drives(&env.problem.joints[group.id], &mut rows.elements, env.substep);
    }
    if rows.steady(env, nodes, true) {
        newton.forget_factors();
    }
    let (mut recovery, mut closing) = (Recovery::FULL, Closing::Missing(f64::INFINITY));
    for round in 1..=MAX_ROUNDS {
        let is_recovering = rows.aim_contacts(env, nodes, recovery);
        rows.aim_joints(env, Recovery::FULL);
        newton.solve(nodes, &mut rows.elements);
        let rounds_left = MAX_ROUNDS - round;
        if rounds_left > 1 && is_recovering && nodes.largest_change() > 3.0 * PUSH_SPEED {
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
    rows.tally_joints();
}

pub(super) fn drift(env: &Env<'_>, nodes: &mut Nodes) {
    for (place, velocity) in nodes.places.iter_mut().zip(&mut nodes.velocities) {
        place.drift(velocity, env.substep);
    }
}

/// Meets every row in velocity at the new poses, which takes back what only closed an error.
pub(super) fn relax(env: &Env<'_>, nodes: &mut Nodes, rows: &mut Rows, newton: &mut Newton) {
    for group in &mut rows.joints {
        group.write_rows(&env.problem.joints[group.id], &mut rows.elements, nodes);
    }
    nodes.update_masses();
    newton.forget_factors();
    nodes.begin();
    rows.elements.iter_mut().for_each(|element| element.held = element.impulse);
    rows.aim_joints(env, Recovery::NONE);
    for _ in 0..FRICTION_ROUNDS {
        rows.aim_contacts(env, nodes, Recovery::NONE);
        newton.solve(nodes, &mut rows.elements);
        if !rows.bound_friction(env) || newton.is_troubled() {
            break;
        }
    }
    rows.tally_joints();
    for element in &mut rows.elements {
        (element.last, element.total) = (element.impulse, element.total + element.impulse);
    }
}

/// Gives back the speed that elastic impacts took, with the joints held.
pub(super) fn bounce(env: &Env<'_>, nodes: &mut Nodes, rows: &mut Rows, newton: &mut Newton) {
    let aim = |group: &ContactGroup| {
        group.aim_rebounds(&env.problem.contacts[group.id], &mut rows.elements)
    };
    if !rows.contacts.iter().map(aim).fold(false, |any, bounces| any | bounces) {
        return;
    }
    rows.joints.iter().for_each(|group| group.switch_off_drives(&mut rows.elements));
    rows.elements
        .iter_mut()
        .for_each(|element| (element.held, element.centre) = (DVec2::ZERO, DVec2::ZERO));
    nodes.begin();
    newton.solve(nodes, &mut rows.elements);
    rows.tally_joints();
    rows.elements.iter_mut().for_each(|element| element.total += element.impulse);
}
