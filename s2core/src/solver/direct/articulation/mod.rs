//! A short way through a step, for a tree of hinges and sliders that hangs from something still and
//! touches nothing: an arm or a pendulum.
//!
//! It takes the same push, drift and relax as any island, in the joints' coordinates alone. Each solve
//! is Featherstone's articulated-body algorithm, with every spatial vector about one point, so that none
//! is transformed. The curve of each path is foreseen to the second order, in place of being tried. Where
//! that is not enough, or a limit is reached, it gives up, and the island is stepped in full.

mod actuator;
mod inertia;
mod links;
mod pack;
mod tree;

use super::Env;
use crate::sim::Settings;
use crate::sim::body::Bodies;
use crate::step::Joints;
use crate::step::plan::Edition;
use links::{AnyLinks, NewLinks};
use s2math::lanes::Width;
use tree::Tree;

#[derive(Default)]
pub(super) struct Articulation {
    edition: Edition,
    tree: Tree,
    /// With the width that they were made for.
    links: Option<(Option<Width>, Box<dyn AnyLinks>)>,
    took_last_step: bool,
}

impl Articulation {
    /// Says whether it took the step.
    pub fn try_step(&mut self, env: &Env<'_>) -> bool {
        let (mut is_current, width) =
            (std::mem::take(&mut self.took_last_step), env.problem.settings.width);
        if std::mem::replace(&mut self.edition, env.island.edition) != env.island.edition {
            self.tree.find(env);
            is_current = false;
        }
        if self.tree.seats.is_empty() || env.integrator.is_for_smooth_motion() {
            return false;
        }
        self.links.take_if(|it| it.0 != width);
        let (_, links) = self.links.get_or_insert_with(|| {
            is_current = false;
            (width, width.unwrap_or_else(Width::widest).run_f64(NewLinks))
        });
        self.took_last_step = links.step(&self.tree, env, is_current);
        self.took_last_step
    }

    /// Its results, if it took the last step.
    pub fn solved(&self) -> Option<Solved<'_>> {
        let (_, links) = self.links.as_ref().filter(|_| self.took_last_step)?;
        Some(Solved { tree: &self.tree, links: &**links })
    }
}

pub(super) struct Solved<'a> {
    tree: &'a Tree,
    links: &'a dyn AnyLinks,
}

impl Solved<'_> {
    pub fn store_bodies(&self, bodies: &mut Bodies, settings: &Settings) {
        self.links.store_bodies(self.tree, bodies, settings);
    }

    pub fn store_joints(&self, joints: &mut Joints, settings: &Settings) {
        self.links.store_joints(self.tree, joints, settings);
    }
}
