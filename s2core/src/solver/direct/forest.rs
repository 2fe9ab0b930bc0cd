//! The nodes that hang from branches: where they are, how they move, and what holds them.

use super::branch::Branch;
use super::element::Elements;
use super::node::{Nodes, Place, in_scale};
use crate::sim::link::{Class, Link, NONE};
use crate::solver::{Problem, join, split};
use glam::DVec3;
use s2math::Pose;
use s2math::sparse::{Restriction, Vector6, add_scaled, dot};

/// The branches of an island.
#[derive(Debug, Default)]
pub(super) struct Forest {
    /// Parents first.
    pub branches: Vec<Branch>,
    /// By dynamic node; empty if there is no branch.
    pub restrictions: Vec<Option<Restriction>>,
    /// By node: the joint that it hangs from and that is not yet a branch, and its parent.
    pending: Vec<(u32, u32)>,
    path: Vec<usize>,
    rows: crate::constraint::Rows,
    /// By dynamic node: the impulse that its branch must give it.
    needs: Vec<Vector6>,
}

impl Forest {
    fn restriction(&self, branch: &Branch) -> &Restriction {
        self.restrictions[branch.node].as_ref().expect("the node of a branch is restricted")
    }
}

impl Place {
    /// Puts it at a pose that is given from a parent's centre.
    fn hang(&mut self, parent: &Self, pose: Pose) {
        let start_arm = self.start.position - parent.start.position;
        self.moved.linear = parent.moved.linear + (pose.position - start_arm);
        self.turn = pose.rotation * self.start.rotation.conjugate();
    }
}

impl Nodes {
    /// Makes a branch of each absorbed joint.
    pub fn grow_forest(&mut self, links: &[Link], problem: &Problem<'_>, substep: f64) {
        self.forest.branches.clear();
        self.forest.restrictions.clear();
        let is_absorbed =
            |link: &&Link| link.class == Class::Exact && problem.joints[link.item].def.absorbed;
        for link in links.iter().filter(is_absorbed) {
            if self.forest.restrictions.is_empty() {
                self.forest.restrictions.resize(self.dynamic.len(), None);
                self.forest.pending.clear();
                self.forest.pending.resize(self.dynamic.len(), (NONE, NONE));
            }
            let [parent, node] = link.bodies.map(|body| self.seat(body, problem));
            self.forest.pending[node as usize] = (link.item, parent);
        }

        let Forest { branches, restrictions, pending, path, rows, .. } = &mut self.forest;
        for mut node in 0..restrictions.len() {
            while let Some(&(_, parent)) = pending.get(node).filter(|it| it.0 != NONE) {
                path.push(node);
                node = parent as usize;
            }
            for node in path.drain(..).rev() {
                let (id, parent) = std::mem::replace(&mut pending[node], (NONE, NONE));
                let nodes = [parent as usize, node];
                let poses = nodes.map(|node| self.places[node].start);
                branches.push(Branch::load(id, &problem.joints[id], nodes, poses, substep, rows));
            }
        }
        self.place_forest();
        self.read_speeds();
        self.lend_weights();
    }

    /// A link without mass or inertia is as hard to move as what hangs from it.
    fn lend_weights(&mut self) {
        for branch in self.forest.branches.iter().rev() {
            let weight = &mut self.dynamic[branch.node].weight;
            weight.0 = if weight.0 > 0.0 { weight.0 } else { 1.0 };
            weight.1 = weight.1.max(DVec3::splat(weight.0 * branch.arms[1].length_squared()));
            let least = if weight.1 == DVec3::ZERO {
                weight.0 * self.length_scale * self.length_scale
            } else {
                weight.1.max_element() * 1e-6
            };
            weight.1 = weight.1.max(DVec3::splat(least));
            let lent = *weight;
            if let Some(parent) = self.dynamic.get_mut(branch.parent) {
                parent.borrow_weight(lent);
            }
        }
    }

    /// Forward kinematics: puts each body where its coordinates say.
    pub fn place_forest(&mut self) {
        for branch in &mut self.forest.branches {
            let parent = self.places[branch.parent];
            let restriction = self.forest.restrictions[branch.node].get_or_insert_default();
            let pose = branch.restrict(parent.pose().rotation, restriction);
            self.places[branch.node].hang(&parent, pose);
            branch.bend = [0.0; 6];
        }
    }

    /// Gives each body the velocity that its parent's, its speeds and its bend make.
    pub fn follow_speeds(&mut self) {
        for branch in &self.forest.branches {
            let mut velocity = self
                .forest
                .restriction(branch)
                .follow(&self.velocities[branch.parent], &branch.speeds);
            add_scaled(&mut velocity, &branch.bend, 1.0);
            self.velocities[branch.node] = velocity;
        }
    }

    /// The inverse of that.
    pub fn read_speeds(&mut self) {
        for index in 0..self.forest.branches.len() {
            let branch = &self.forest.branches[index];
            let (restriction, mut relative) =
                (self.forest.restriction(branch), self.velocities[branch.node]);
            add_scaled(
                &mut relative,
                &restriction.follow(&self.velocities[branch.parent], &[0.0; 6]),
                -1.0,
            );
            add_scaled(&mut relative, &branch.bend, -1.0);
            self.forest.branches[index].speeds = restriction.speeds(&relative);
        }
    }

    /// Moves the trial of each body from where a straight drift leaves it to where its speeds do,
    /// and bends its velocity to match. Returns the last bend's miss, in length scales or radians.
    pub(super) fn try_forest(&mut self, substep: f64) -> f64 {
        let mut miss = 0.0f64;
        for index in 0..self.forest.branches.len() {
            let branch = &self.forest.branches[index];
            let (parent, straight) = (self.trials[branch.parent], self.trials[branch.node].place);
            let trial = &mut self.trials[branch.node];
            let pose = branch
                .pose(parent.place.pose().rotation, &branch.advanced(&branch.speeds, substep));
            trial.place.hang(&parent.place, pose);
            let turn = trial.place.turn * straight.turn.conjugate();
            let turn = turn.xyz() * 2f64.copysign(turn.w);
            trial.place.moved.angular += turn;
            let lead = join(trial.place.moved.linear - straight.moved.linear, turn);
            add_scaled(&mut self.aimed[branch.node], &lead, substep.recip());

            let mut bend = self.aimed[branch.node];
            let rigid =
                self.forest.restriction(branch).follow(&self.aimed[branch.parent], &branch.speeds);
            add_scaled(&mut bend, &rigid, -1.0);
            let old = std::mem::replace(&mut self.forest.branches[index].bend, bend);
            let [old, bend] = [old, bend].map(|it| in_scale(&it, self.length_scale));
            miss = old.iter().zip(bend).fold(miss, |miss, (old, new)| miss.max((new - old).abs()));
        }
        miss * substep
    }

    /// Finds the impulses that the branches gave in the last solve: what each body and all that
    /// hangs from it gained, beyond what the rows gave.
    pub fn weigh_forest(&mut self, elements: &Elements) {
        let Forest { branches, restrictions, needs, .. } = &mut self.forest;
        if branches.is_empty() {
            return;
        }
        needs.clear();
        needs.extend(self.masses.iter().zip(&self.starts).zip(&self.velocities).map(
            |((mass, start), now)| {
                let mut gained = *now;
                add_scaled(&mut gained, start, -1.0);
                mass.each_ref().map(|row| dot(row, &gained))
            },
        ));
        for element in &elements.list {
            element.apply(&elements.terms, element.held - element.impulse, needs);
        }
        for branch in branches.iter_mut().rev() {
            let need = needs[branch.node];
            branch.impulse = branch.held;
            add_scaled(&mut branch.impulse, &need, 1.0);
            if let (Some(parent), Some(restriction)) =
                (needs.get_mut(branch.parent), &restrictions[branch.node])
            {
                add_scaled(parent, &restriction.gather(&need), 1.0);
            }
        }
    }

    /// See [`Nodes::tauten`].
    pub fn tauten_forest(&mut self, substep: f64) {
        for index in 0..self.forest.branches.len() {
            let Branch { parent, node, arms, impulse, .. } = self.forest.branches[index];
            let pull = split(&impulse).linear.length() / substep;
            self.tauten(parent, arms[0], pull);
            self.tauten(node, arms[1], pull);
        }
    }
}
