//! The order of the Systems' steps.
//!
//! A simulation's step is as long as its longest System's. A System steps only once all finer ones
//! have reached the end of that step. So a finer System meets a coarser one's bodies before they
//! move, in boxes that hold all of their step.

use super::system::TICKS_PER_SECOND;
use super::{BodyId, ContactHook, Simulation, SystemId};
use crate::dag::Graph;
use crate::step::{self, State};
use s2utils::Codec;

/// How long an input holds: for one step of the System whose controller gave it, or else for one
/// of the simulation's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Codec)]
pub struct Span(Option<[i64; 2]>);

impl Span {
    /// One of the simulation's steps.
    pub(crate) const STEP: Self = Self(None);
}

impl Simulation {
    /// The length of a step, in seconds.
    pub fn time_step(&self) -> f64 {
        self.system_settings(self.order[0]).time_step
    }

    pub(super) fn step_ticks(&self) -> i64 {
        self.systems.of(self.order[0]).ticks
    }

    /// Simulated so far, in seconds. Within a step, by the System whose turn it is.
    pub fn time(&self) -> f64 {
        self.turn.map_or(self.time_at(0), |system| self.system_time(system))
    }

    /// The time of a System's bodies, in seconds.
    pub fn system_time(&self, system: SystemId) -> f64 {
        self.time_at(self.systems.of(system).clock)
    }

    pub(super) fn time_at(&self, clock: i64) -> f64 {
        let steps = (self.steps - self.epoch.1) as f64 + clock as f64 / self.step_ticks() as f64;
        self.epoch.0 + steps * self.time_step()
    }

    /// How far one System's clock is ahead of another's, in seconds.
    pub(super) fn lead(&self, system: SystemId, other: SystemId) -> f64 {
        (self.systems.of(system).clock - self.systems.of(other).clock) as f64 / TICKS_PER_SECOND
    }

    /// Taken so far.
    pub fn steps(&self) -> u64 {
        self.steps
    }

    /// Begins a step. For each [turn](Self::next_turn) there follow [`meet`](Self::meet) and
    /// [`step_system`](Self::step_system), and then [`end_step`](Self::end_step).
    pub fn begin_step(&mut self, hook: Option<&dyn ContactHook>) {
        self.turn = None;
        self.cancel_loans();
        self.review_visitors(hook);
    }

    /// The System that steps next, unless all have reached the end of the step.
    pub fn next_turn(&mut self) -> Option<SystemId> {
        let (mut goal, mut turn) = (self.step_ticks(), None);
        for &id in &self.order {
            let system = self.systems.of(id);
            if system.is_enabled && system.clock < goal {
                (goal, turn) = (system.clock + system.ticks, Some(id));
            }
        }
        self.turn = turn;
        turn
    }

    /// The System whose turn it is.
    pub fn turn(&self) -> Option<SystemId> {
        self.turn
    }

    /// Advances a System by one of its steps.
    pub fn step_system(&mut self, system: SystemId, hook: Option<&dyn ContactHook>) {
        self.advance(system, step::shared_graph(), hook);
    }

    /// The same with the blocks in a random valid order, which must change no result.
    pub fn step_shuffled(&mut self, system: SystemId, seed: u64) {
        self.advance(system, &step::shuffled_graph(seed), None);
    }

    fn advance(&mut self, system: SystemId, graph: &Graph<State>, hook: Option<&dyn ContactHook>) {
        self.apply_fields(system);
        self.run(system, graph, hook);
        self.take_back_inertia();
        let record = self.systems.of_mut(system);
        record.clock += record.ticks;
        self.settle_loans();
    }

    /// Ends a step. The clock of a disabled System just keeps up.
    pub fn end_step(&mut self) {
        let ticks = self.step_ticks();
        for &system in &self.order {
            let clock = &mut self.systems.of_mut(system).clock;
            *clock = (*clock - ticks).max(0);
        }
        (self.steps, self.turn) = (self.steps + 1, None);
    }

    pub(super) fn run(
        &mut self,
        system: SystemId,
        graph: &Graph<State>,
        hook: Option<&dyn ContactHook>,
    ) {
        let has_borders = !self.systems.is_single();
        if has_borders {
            self.load_proxies(system);
            self.attach_drivers(system);
            self.state.focus(system);
        }
        self.detect_and_move(system, graph, hook);
        if has_borders {
            self.tally_proxies(system);
            self.detach_drivers(system);
        }
    }

    /// How long an input holds that is given now.
    pub fn span(&self) -> Span {
        Span(self.turn.map(|id| self.systems.of(id)).map(|it| [it.clock, it.clock + it.ticks]))
    }

    /// The share of a force that the coming step of a System is to apply to a body, and whether a
    /// later step needs the force too.
    pub fn share(&self, span: Span, BodyId(body): BodyId, system: SystemId) -> (f64, bool) {
        if self.state.bodies.host(body) != system {
            return (0.0, true);
        }
        let [start, end] = span.0.unwrap_or([0, self.step_ticks()]);
        let (record, is_proxy) = (self.systems.of(system), self.loans.lender(body).is_some());
        let share = ((end - start) as f64 / record.ticks as f64).min(1.0);
        if end - start <= record.ticks && !is_proxy {
            return (share, false);
        }
        let is_needed = is_proxy || record.clock + record.ticks < end;
        (if record.clock < end { share } else { 0.0 }, is_needed)
    }

    /// How many steps a body takes until a span is over: one at least.
    pub fn steps_within(&self, span: Span, BodyId(body): BodyId) -> u64 {
        let host = self.systems.of(self.state.bodies.host(body));
        let end = span.0.map_or(self.step_ticks(), |[_, end]| end);
        ((end - host.clock).max(1) as u64).div_ceil(host.ticks as u64)
    }
}
