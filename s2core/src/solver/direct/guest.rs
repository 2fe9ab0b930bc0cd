//! A cluster that is solved directly, in the midst of the iterative Solver's substeps.
//!
//! To its host it is one more link, between the bodies that the two share. The host kicks and moves
//! those, and its kick repeats what the cluster did to them in the last substep. The cluster takes
//! that back before it solves afresh. Both give equal and opposite impulses, so momentum is exact.

use super::impacts::bounce;
use super::island::{drift, load_bodies, load_rows, push, relax};
use super::{Env, Workspace};
use crate::sim::Twist;
use crate::solver::{Problem, join, split};
use s2math::sparse::Vector6;

/// A body that a cluster shares with its host.
#[derive(Clone, Copy, Debug)]
pub(in crate::solver) struct Port {
    /// In the host's bundle.
    pub slot: usize,
    /// The host sets this before each pass, and takes it back after.
    pub velocity: Twist,
    node: usize,
    /// What the cluster has added to that in this substep.
    effect: Twist,
}

/// What the host has just done, and the cluster is to do too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::solver) enum Pass {
    WarmStart,
    /// And drift.
    Push,
    Relax,
    Bounce,
}

#[derive(Default)]
pub(in crate::solver) struct Guest {
    pub ports: Vec<Port>,
    pub workspace: Workspace,
    momenta: Vec<Vector6>,
}

impl Guest {
    /// `bundle` is the cluster's, among all of the plan's.
    pub fn load(&mut self, problem: &Problem<'_>, bundle: usize) {
        let (env, Workspace { nodes, rows, newton, .. }) =
            (Env::hosted(problem, bundle), &mut self.workspace);
        load_bodies(&env, nodes);
        load_rows(&env, nodes, rows, newton);
        self.momenta.clear();
        self.momenta.resize(nodes.dynamic.len(), [0.0; 6]);
        for element in &rows.elements.list {
            element.apply(&rows.elements.terms, element.impulse, &mut self.momenta);
        }
        self.ports.clear();
        for (node, &body) in
            env.island.bodies.iter().enumerate().filter(|it| problem.plan.is_iterated(*it.1))
        {
            let Twist { linear, angular } = split(&self.momenta[node]);
            let (slot, effect) =
                (problem.plan.slot(body) as usize, problem.bodies[body].response(linear, angular));
            self.ports.push(Port { slot, velocity: Twist::ZERO, node, effect });
        }
    }

    pub fn run(&mut self, pass: Pass, problem: &Problem<'_>, bundle: usize) {
        let (env, Workspace { nodes, rows, newton, .. }) =
            (Env::hosted(problem, bundle), &mut self.workspace);
        for port in &mut self.ports {
            match pass {
                Pass::WarmStart => port.velocity = port.velocity.add_scaled(port.effect, 1.0),
                Pass::Push => {
                    port.velocity =
                        port.velocity.add_scaled(std::mem::take(&mut port.effect), -1.0);
                    nodes.kick_to(port.node, port.velocity);
                }
                Pass::Relax | Pass::Bounce => {
                    nodes.velocities[port.node] = join(port.velocity.linear, port.velocity.angular)
                }
            }
        }
        match pass {
            Pass::WarmStart => return,
            Pass::Push => push(&env, nodes, rows, newton),
            Pass::Relax => relax(&env, nodes, rows, newton),
            Pass::Bounce => bounce(&env, nodes, rows, newton),
        }
        for port in &mut self.ports {
            let velocity = split(&nodes.velocities[port.node]);
            port.effect = port.effect.add_scaled(velocity.add_scaled(port.velocity, -1.0), 1.0);
            port.velocity = velocity;
        }
        if pass == Pass::Push {
            drift(&env, nodes);
        }
    }
}
