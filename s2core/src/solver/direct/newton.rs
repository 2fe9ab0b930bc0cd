//! Newton's method on an island's velocities.
//!
//! It finds the v at which M·(v − v₀) = Σ Jᵀ·(impulse(J·v) − held): the minimum of a convex function
//! that is quadratic while no impulse meets or leaves its bounds. So joints alone take one step, and
//! so does an island whose contacts push where they did before. Bodies on branches move only as
//! their speeds allow, so that their joints need no rows.

use super::Env;
use super::element::{Bounds, Element, Elements, Reaction, Term};
use super::node::Nodes;
use crate::sim::link::{Class, NONE};
use crate::step::plan::Edition;
use glam::DVec2;
use s2math::lanes::widened;
use s2math::sparse::{BlockMatrix, Matrix6, Vector6, WeightedRow, add_scaled, dot};

/// The most steps on the rows as they are.
const MAX_STEPS: usize = 12;
/// Softer problems, for when that is not enough: how many times the mass that it moves by itself a
/// bounded row's stiffness may be, and the most steps.
const LADDER: [(f64, usize); 2] = [(5.0, 40), (200.0, 10)];
/// A step that changes no body's velocity by more than this is the last, in length scales/s.
const TOLERANCE: f64 = 1e-6;

#[derive(Debug, Default)]
pub(super) struct Newton {
    matrix: BlockMatrix,
    /// What the matrix is arranged for.
    edition: Edition,
    /// The slope of each element in the factors; empty when the rows or masses have changed since.
    factored: Vec<f64>,
    is_troubled: bool,
    /// The velocities of the last softer problem that was finished.
    fallback: Vec<Vector6>,
    step: Vec<Vector6>,
    /// Of each element: its reaction, and its rate.
    reactions: Vec<Reaction>,
    rates: Vec<DVec2>,
    /// Each element that may meet or leave a bound, with its rate's change over the step.
    kinked: Vec<(usize, DVec2)>,
    /// Rows between the same two nodes, on their way into the matrix.
    batch: Vec<WeightedRow>,
}

/// For a symmetric matrix.
#[inline(always)]
fn times(matrix: &Matrix6, vector: &Vector6) -> Vector6 {
    let mut product = [0.0; 6];
    for index in 0..6 {
        add_scaled(&mut product, &matrix[index], vector[index]);
    }
    product
}

impl Newton {
    pub fn arrange(&mut self, env: &Env<'_>, nodes: &Nodes) {
        let (problem, plan) = (env.problem, env.problem.plan);
        if std::mem::replace(&mut self.edition, env.island.edition) != env.island.edition {
            let inner = env.island.links.iter().filter(|link| link.dynamic == [true; 2]);
            // A row couples each of its bodies with every other.
            let exact = env.island.links.iter().filter(|link| link.class == Class::Exact);
            let cliques = exact.flat_map(|link| {
                let bodies =
                    problem.joints[link.item].def.all_ends().filter_map(|end| Some(end.body?.0));
                let bodies = bodies.filter(|&body| problem.bodies[body].is_dynamic());
                bodies
                    .clone()
                    .flat_map(move |a| bodies.clone().filter(move |&b| a < b).map(move |b| [a, b]))
            });
            let pairs = inner
                .map(|link| link.bodies)
                .chain(cliques)
                .map(|pair| pair.map(|body| plan.node(body)));
            self.matrix.arrange(nodes.dynamic.len(), pairs, &nodes.forest.restrictions);
        }
        self.forget_factors();
        self.is_troubled = false;
    }

    pub fn forget_factors(&mut self) {
        self.factored.clear();
    }

    /// Whether it has had to soften the rows in this step.
    pub fn is_troubled(&self) -> bool {
        self.is_troubled
    }

    pub fn solve(&mut self, nodes: &mut Nodes, elements: &mut Elements) {
        self.solve_somehow(nodes, elements);
        nodes.forget_trials();
        nodes.read_speeds();
        nodes.weigh_forest(elements);
    }

    /// In a crash, many stiff rows change at once, and Newton's method finds them one at a time. An
    /// unfinished solve has no meaningful impulses, so it then finishes softer problems instead,
    /// each drawn towards the answer of the one before, for the rest of the step.
    fn solve_somehow(&mut self, nodes: &mut Nodes, elements: &mut Elements) {
        if !self.is_troubled && self.minimise(nodes, elements, MAX_STEPS) {
            return self.accept(elements);
        }
        self.is_troubled = true;
        self.fallback.clone_from(&nodes.starts);
        for (rung, (firmness, steps)) in LADDER.into_iter().enumerate() {
            nodes.velocities[..self.fallback.len()].copy_from_slice(&self.fallback);
            elements.list.iter_mut().for_each(|element| element.soften(firmness));
            if !self.minimise(nodes, elements, steps) && rung > 0 {
                break;
            }
            self.accept(elements);
            self.fallback.copy_from_slice(&nodes.velocities[..nodes.starts.len()]);
            nodes.read_speeds();
        }
        nodes.velocities[..self.fallback.len()].copy_from_slice(&self.fallback);
    }

    fn accept(&self, elements: &mut Elements) {
        for (element, reaction) in elements.list.iter_mut().zip(&self.reactions) {
            (element.impulse, element.is_free) = (reaction.impulse, reaction.is_free);
        }
    }

    /// Says whether it reached the minimum.
    fn minimise(&mut self, nodes: &mut Nodes, elements: &Elements, steps: usize) -> bool {
        nodes.follow_speeds();
        // Stiff rows tell nothing by their rates until those are nearly right, so the first step
        // takes each to be as free as it was.
        self.reactions.clear();
        self.reactions.extend(elements.list.iter().map(|element| match element.is_free {
            true => {
                let impulse = element.unbounded(element.rate(&elements.terms, &nodes.velocities));
                Reaction { impulse, is_free: true, slope: element.slope(), direction: None }
            }
            false => Reaction {
                impulse: element.on_bound(),
                is_free: false,
                slope: 0.0,
                direction: None,
            },
        }));
        self.find_step(nodes, elements);
        self.take_step(nodes, 1.0);

        let lightest = nodes.dynamic.iter().map(|body| body.weight.0).fold(f64::INFINITY, f64::min);
        let tolerance = TOLERANCE * nodes.length_scale;
        let (mut is_whole_step, mut is_negligible) = (true, false);
        for step in 0.. {
            let is_as_foreseen = self.react(nodes, elements);
            if is_negligible || (is_whole_step && is_as_foreseen) {
                return true;
            } else if step == steps {
                break;
            }
            self.find_step(nodes, elements);
            let (length, descent) = self.search_line(nodes, elements);
            self.take_step(nodes, length);
            is_whole_step = length == 1.0;
            // A descent that is not a number ends it too; the fault is caught when it is stored.
            is_negligible = descent.partial_cmp(&(lightest * tolerance * tolerance))
                != Some(std::cmp::Ordering::Greater);
        }

        false
    }

    /// Finds the impulses at the present velocities, and says whether the last step foresaw them.
    fn react(&mut self, nodes: &Nodes, elements: &Elements) -> bool {
        const RELATIVE_TURN: f64 = 1e-4;
        let mut is_as_foreseen = true;
        self.rates.clear();
        for (element, old) in elements.list.iter().zip(&mut self.reactions) {
            let velocities = if element.is_idle() { &[] } else { &nodes.velocities[..] };
            let rate = element.rate(&elements.terms, velocities);
            let new = element.react(rate);
            is_as_foreseen &= new.is_free == old.is_free
                && (new.is_free
                    || new.impulse.distance_squared(old.impulse)
                        <= RELATIVE_TURN.powi(2) * new.impulse.length_squared());
            *old = new;
            self.rates.push(rate);
        }
        is_as_foreseen
    }

    fn find_step(&mut self, nodes: &Nodes, elements: &Elements) {
        self.step.resize(nodes.starts.len(), [0.0; 6]);
        widened(
            #[inline(always)]
            || {
                for (index, step) in self.step.iter_mut().enumerate() {
                    let mut lost = nodes.starts[index];
                    add_scaled(&mut lost, &nodes.velocities[index], -1.0);
                    *step = times(&nodes.masses[index], &lost);
                }
                for (element, reaction) in elements.list.iter().zip(&self.reactions) {
                    element.apply(&elements.terms, reaction.impulse - element.held, &mut self.step);
                }
            },
        );
        let slopes = self
            .reactions
            .iter()
            .map(|it| if it.direction.is_some() { f64::NAN } else { it.slope });
        if self.factored.is_empty() || !slopes.clone().eq(self.factored.iter().copied()) {
            self.factored.clear();
            self.factored.extend(slopes);
            self.factor(nodes, elements);
        }
        self.matrix.solve(&mut self.step, &nodes.forest.restrictions);
    }

    fn factor(&mut self, nodes: &Nodes, elements: &Elements) {
        let Self { matrix, batch, reactions, .. } = self;
        matrix.reset(&nodes.masses);
        let mut pair = [NONE; 2];
        batch.clear();
        for (element, reaction) in
            elements.list.iter().zip(&*reactions).filter(|it| it.1.slope > 0.0)
        {
            let terms = &elements.terms[element.terms.clone()];
            for row in 0..if reaction.direction.is_some() { 1 } else { element.row_count() } {
                if let [a, b] = terms {
                    if pair != [a.node, b.node] {
                        matrix.add_rows(std::mem::replace(&mut pair, [a.node, b.node]), batch);
                        batch.clear();
                    }
                    batch.push((reaction.slope, [reaction.part(a, row), reaction.part(b, row)]));
                    continue;
                }
                let moving = terms.iter().filter(|term| (term.node as usize) < nodes.masses.len());
                for (index, term) in moving.clone().enumerate() {
                    let own = reaction.part(term, row);
                    matrix.add_square(term.node, &own, reaction.slope);
                    for other in moving.clone().take(index) {
                        let parts = [&own, &reaction.part(other, row)];
                        matrix.add_product([term.node, other.node], parts, reaction.slope);
                    }
                }
            }
        }
        matrix.add_rows(pair, batch);
        matrix.factor(&nodes.forest.restrictions);
    }

    fn take_step(&self, nodes: &mut Nodes, length: f64) {
        nodes
            .velocities
            .iter_mut()
            .zip(&self.step)
            .for_each(|(velocity, step)| add_scaled(velocity, step, length));
    }

    /// Returns the share of the step that leads to the minimum along it, and the slope at its start.
    fn search_line(&mut self, nodes: &Nodes, elements: &Elements) -> (f64, f64) {
        const ROUNDS: usize = 40;
        const FLATNESS: f64 = 1e-6;
        // The part of the function that is quadratic all along the step.
        let (mut smooth_slope, mut smooth_curve, mut descent) = (0.0, 0.0, 0.0);
        for (index, (step, mass)) in self.step.iter().zip(&nodes.masses).enumerate() {
            let (momentum, mut gained) = (times(mass, step), nodes.velocities[index]);
            add_scaled(&mut gained, &nodes.starts[index], -1.0);
            smooth_slope += dot(&momentum, &gained);
            smooth_curve += dot(&momentum, step);
        }
        self.kinked.clear();
        for (index, (element, reaction)) in elements.list.iter().zip(&self.reactions).enumerate() {
            if element.is_idle() {
                continue;
            }
            let change = element.rate(&elements.terms, &self.step);
            let work = change.dot(reaction.impulse - element.held);
            if element.is_unbounded() {
                smooth_slope -= work;
                smooth_curve += reaction.slope * change.x * change.x;
            } else {
                descent += work;
                self.kinked.push((index, change));
            }
        }
        descent -= smooth_slope;
        let derivatives = |length: f64| {
            let (mut slope, mut curve) = (smooth_slope + length * smooth_curve, smooth_curve);
            for &(index, change) in &self.kinked {
                let element = &elements.list[index];
                let reaction = element.react(self.rates[index] + change * length);
                slope -= change.dot(reaction.impulse - element.held);
                curve += reaction.slope
                    * reaction
                        .direction
                        .map_or(change.length_squared(), |it| it.dot(change).powi(2));
            }
            (slope, curve)
        };

        let (mut length, mut low, mut high) = (1.0, 0.0, 1.0);
        for _ in 0..ROUNDS {
            let (slope, curve) = derivatives(length);
            if slope.abs() <= FLATNESS * descent || (length == 1.0 && slope < 0.0) || descent <= 0.0
            {
                break;
            }
            *if slope > 0.0 { &mut high } else { &mut low } = length;
            let guess = length - slope / curve;
            length = if low < guess && guess < high { guess } else { (low + high) / 2.0 };
        }
        (length, descent)
    }
}

impl Reaction {
    /// A node's part of one of the rows along which it yields.
    #[inline(always)]
    fn part(&self, Term { rows, .. }: &Term, row: usize) -> Vector6 {
        let Some(along) = self.direction else { return rows[row] };
        let mut part = [0.0; 6];
        add_scaled(&mut part, &rows[0], along.x);
        add_scaled(&mut part, &rows[1], along.y);
        part
    }
}

impl Element {
    /// The nearest impulse to the last that is on the bounds as they are now.
    fn on_bound(&self) -> DVec2 {
        match self.bounds {
            Bounds::Range(low, high) => {
                let nearer = if self.impulse.x - low <= high - self.impulse.x { low } else { high };
                DVec2::X * if nearer.is_finite() { nearer } else { 0.0 }
            }
            Bounds::Disc(radius) => self.impulse.normalize_or_zero() * radius,
        }
    }
}
