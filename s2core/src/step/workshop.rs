//! Working memory that a thread lends to each small Universe that it steps.
//!
//! It is most of such a Universe's memory, and holds nothing that a later step needs. Shared, it
//! stays in the thread's cache however many Universes take turns.

use super::shards::Shards;
use super::solve::AnySolver;
use super::{State, bounds, collide, pairing};
use crate::sim::Settings;
use crate::solver::{self, Fill};
use std::cell::Cell;
use std::mem::swap;

/// The most awake bodies of a step that borrows.
const SMALL: usize = 128;

#[derive(Default)]
struct Workshop {
    /// Each with settings that it suits.
    iterative: Vec<(Settings, Fill, AnySolver)>,
    direct: AnySolver,
    new_pairs: pairing::NewPairs,
    changes: Shards<collide::Shard>,
    moves: Shards<bounds::Moves>,
}

thread_local! {
    /// Empty while it is lent.
    static WORKSHOP: Cell<Option<Box<Workshop>>> = const { Cell::new(None) };
}

impl Workshop {
    fn find_solver(&mut self, settings: &Settings, fill: Fill) -> usize {
        let known = self
            .iterative
            .iter()
            .position(|it| it.1 == fill && solver::is_same_for(&it.0, settings));
        known.unwrap_or_else(|| {
            self.iterative.push((*settings, fill, solver::iterative_for(settings, fill)));
            self.iterative.len() - 1
        })
    }

    fn exchange(&mut self, solver: usize, state: &mut State) {
        swap(&mut self.iterative[solver].2, &mut *state.iterative);
        swap(&mut self.direct, &mut *state.direct);
        swap(&mut self.new_pairs, &mut state.new_pairs);
        swap(&mut self.changes, &mut state.changes);
        swap(&mut self.moves, &mut state.moves);
    }
}

impl State {
    /// Runs a step, in this thread's working memory if it is small. Systems that take turns keep
    /// their own, which then stays laid out for their plans.
    pub fn equipped(&mut self, settings: &Settings, step: impl FnOnce(&mut Self)) {
        let awake = self.bodies.awake.ids().len();
        if awake > SMALL || !self.plan.is_single() {
            return step(self);
        }
        // A thread that is ending has none.
        let mut workshop = WORKSHOP.try_with(Cell::take).ok().flatten().unwrap_or_default();
        let solver = workshop.find_solver(settings, Fill::of(awake));
        workshop.exchange(solver, self);
        step(self);
        workshop.exchange(solver, self);
        _ = WORKSHOP.try_with(|cell| cell.set(Some(workshop)));
    }
}
