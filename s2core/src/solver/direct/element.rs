//! The one form that every row takes in the direct Solver.

use super::node::Nodes;
use crate::solver::split;
use glam::DVec2;
use s2math::sparse::{Vector6, add_scaled, dot};
use std::ops::Range;

/// How many times the island's own mass a row's stiffness is. A row gives, in velocity, by its
/// change of impulse over that, which is what lets redundant rows share a load.
pub(super) mod firmness {
    /// A joint's locks: under its island's weight, one opens by a nanometre.
    pub const LOCK: f64 = 1e6;
    /// The same where joints make a loop. In a singular pose, a firmer lock would turn the least gap
    /// into a sharp corner, at which the mechanism stops or folds.
    pub const LOOP: f64 = 3e3;
    /// The same for the Runge-Kutta method, which leaves smaller gaps.
    pub const SMOOTH_LOOP: f64 = 3e4;
    /// Contacts and limits: softer, since Newton's method must find which of them push.
    pub const STOP: f64 = 1e5;
    /// Friction and motors. They give only as their impulse changes, so they don't creep.
    pub const GRIP: f64 = 1e3;
    /// The most for a drive, against the mass of its own bodies.
    pub const MOST: f64 = 1e10;
}

/// One node's part of an element's rows: a rate is the sum of each part times its node's velocity.
#[derive(Clone, Copy, Debug)]
pub(super) struct Term {
    pub node: u32,
    pub rows: [Vector6; 2],
}

impl AsMut<Vector6> for Term {
    fn as_mut(&mut self) -> &mut Vector6 {
        &mut self.rows[0]
    }
}

/// The rows of an island.
#[derive(Debug, Default)]
pub(super) struct Elements {
    pub list: Vec<Element>,
    pub terms: Vec<Term>,
}

impl Elements {
    /// The terms are of different nodes.
    pub fn add(
        &mut self,
        terms: impl IntoIterator<Item = Term>,
        bounds: Bounds,
        impulse: DVec2,
    ) -> (&mut Element, &mut [Term]) {
        let (first, index) = (self.terms.len(), self.list.len());
        self.terms.extend(terms);
        self.list.push(Element::new(first..self.terms.len(), bounds, impulse));
        (&mut self.list[index], &mut self.terms[first..])
    }

    pub fn terms_mut(&mut self, element: usize) -> &mut [Term] {
        &mut self.terms[self.list[element].terms.clone()]
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Bounds {
    /// On one row.
    Range(f64, f64),
    /// On the length of the impulse along two.
    Disc(f64),
}

/// One or two rows, whose impulse is `centre + stiffness * (target - rate)`, held within bounds.
/// That is the slope of a convex function of the rate. With one row, each vector's y is zero.
#[derive(Clone, Debug)]
pub(super) struct Element {
    /// Among the island's.
    pub terms: Range<usize>,
    pub bounds: Bounds,
    /// In N·s per m/s.
    pub stiffness: f64,
    /// The mass that it moves were its bodies free, in the same unit.
    mass: f64,
    /// The most impulse that the next step may start from.
    most_kept: f64,
    /// Once it is softened: the share of its law that holds, and the impulse that is added.
    softening: (f64, DVec2),
    pub centre: DVec2,
    pub target: DVec2,
    /// The part of the impulse that the velocities hold already.
    pub held: DVec2,
    /// The last solve's, and the next one's guess.
    pub impulse: DVec2,
    /// Whether that is inside the bounds.
    pub is_free: bool,
    /// The impulse at the end of the last substep.
    pub last: DVec2,
    /// Summed over the substeps.
    pub total: DVec2,
}

/// An impulse, and how it falls as the rate rises: by `slope`, along `direction` alone if given.
#[derive(Debug)]
pub(super) struct Reaction {
    pub impulse: DVec2,
    pub is_free: bool,
    pub slope: f64,
    pub direction: Option<DVec2>,
}

/// Whether an impulse is inside its range by more than rounding could have moved it off a bound.
pub(super) fn is_within(impulse: f64, [low, high]: [f64; 2]) -> bool {
    const INSIDE: f64 = 1.0 - 1e-6;
    low * INSIDE < impulse && impulse < high * INSIDE
}

impl Element {
    fn new(terms: Range<usize>, bounds: Bounds, impulse: DVec2) -> Self {
        let zero = DVec2::ZERO;
        let mut element = Self {
            terms,
            bounds,
            stiffness: 0.0,
            mass: 0.0,
            most_kept: 0.0,
            softening: (1.0, zero),
            centre: zero,
            target: zero,
            held: zero,
            impulse,
            is_free: false,
            last: impulse,
            total: zero,
        };
        element.guess_freedom();
        element
    }

    /// Judges from the impulse alone.
    pub fn guess_freedom(&mut self) {
        self.is_free = match self.bounds {
            Bounds::Range(low, high) => is_within(self.impulse.x, [low, high]),
            Bounds::Disc(radius) => is_within(self.impulse.length(), [-radius, radius]),
        };
    }

    /// Aims a row that pushes to one side only so far to the other that it doesn't.
    pub fn slacken(&mut self, side: f64) {
        (self.target.x, self.centre, self.is_free) =
            (-side * crate::sim::settings::DIVERGED_SPEED, DVec2::ZERO, false);
    }

    pub fn switch_off(&mut self) {
        self.bounds = match self.bounds {
            Bounds::Range(..) => Bounds::Range(0.0, 0.0),
            Bounds::Disc(_) => Bounds::Disc(0.0),
        };
        self.is_free = false;
    }

    /// Makes it `firmness` times as stiff as the whole island is heavy along it.
    pub fn stiffen(&mut self, firmness: f64, own_terms: &[Term], nodes: &Nodes) {
        let ([mass, inertia], mut of_island, mut own) = (nodes.bulk, 0.0, 0.0);
        for term in own_terms {
            if let Some(body) = nodes.dynamic.get(term.node as usize) {
                let half = split(&term.rows[0]);
                of_island +=
                    half.linear.length_squared() / mass + half.angular.length_squared() / inertia;
                own += body.response(half);
            }
        }
        let most_kept = crate::solver::PUSH_SPEED * nodes.length_scale * (mass / of_island).sqrt();
        [self.stiffness, self.mass, self.most_kept] =
            [firmness / of_island, own.recip(), most_kept]
                .map(|it| if it.is_finite() { it } else { 0.0 });
    }

    /// The impulse for the next step to start from. Rows that can't all be met, as in a body that
    /// is crushed, push on each other without limit. Were one of them then gone, the rest would throw
    /// the body. So it is no more than would move the whole island as fast as an overlap is undone.
    pub fn kept(&self) -> DVec2 {
        let is_capped = matches!(self.bounds, Bounds::Range(low, high) if (high - low).is_finite());
        if is_capped { self.last } else { self.tempered() }
    }

    /// The same, even if its bounds are finite: those of friction follow the load.
    pub fn tempered(&self) -> DVec2 {
        self.last.clamp_length_max(self.most_kept)
    }

    /// If the last step had to temper its impulse, starts from that step's `mean` one. Or else what
    /// holds a heavy load by friction would creep. This Solver is not thrown by a bad start, but an
    /// iterated neighbour would be.
    pub fn resume(&mut self, mean: DVec2, nodes: &Nodes) {
        const NEARLY: f64 = 0.9;
        let start = self.impulse.length();
        if start >= NEARLY * self.most_kept && mean.length() > start && !nodes.has_shared {
            (self.impulse, self.last) = (mean, mean);
            self.guess_freedom();
        }
    }

    /// If it is bounded, caps its stiffness at `firmness` times its mass, and leans on its present
    /// impulse for the rest. Not wholly, or closing its error would feed an oscillation.
    pub fn soften(&mut self, firmness: f64) {
        const TRUST: f64 = 0.95;
        if !self.is_unbounded() && self.stiffness > firmness * self.mass {
            let share = firmness * self.mass / self.stiffness;
            self.softening = (share, self.impulse * (TRUST * (1.0 - share)));
        } else {
            self.softening = (1.0, DVec2::ZERO);
        }
    }

    #[inline]
    pub fn row_count(&self) -> usize {
        1 + usize::from(matches!(self.bounds, Bounds::Disc(_)))
    }

    /// `terms` are the island's. Nodes past the end of `velocities` count as still.
    #[inline(always)]
    pub fn rate(&self, terms: &[Term], velocities: &[Vector6]) -> DVec2 {
        let (mut rate, is_pair) = (DVec2::ZERO, self.row_count() == 2);
        for term in &terms[self.terms.clone()] {
            if let Some(velocity) = velocities.get(term.node as usize) {
                rate.x += dot(&term.rows[0], velocity);
                if is_pair {
                    rate.y += dot(&term.rows[1], velocity);
                }
            }
        }
        rate
    }

    /// Adds Jᵀ·`impulse` to the momenta of the dynamic nodes.
    #[inline(always)]
    pub fn apply(&self, terms: &[Term], impulse: DVec2, momenta: &mut [Vector6]) {
        if impulse == DVec2::ZERO {
            return;
        }
        for term in &terms[self.terms.clone()] {
            if let Some(momentum) = momenta.get_mut(term.node as usize) {
                let mut sum = *momentum;
                add_scaled(&mut sum, &term.rows[0], impulse.x);
                if self.row_count() == 2 {
                    add_scaled(&mut sum, &term.rows[1], impulse.y);
                }
                *momentum = sum;
            }
        }
    }

    #[inline]
    pub fn is_unbounded(&self) -> bool {
        matches!(self.bounds, Bounds::Range(f64::NEG_INFINITY, f64::INFINITY))
    }

    /// Whether it gives no impulse at any rate, and has none to take back.
    #[inline]
    pub fn is_idle(&self) -> bool {
        matches!(self.bounds, Bounds::Range(0.0, 0.0) | Bounds::Disc(0.0))
            && self.held == DVec2::ZERO
    }

    #[inline]
    pub fn unbounded(&self, rate: DVec2) -> DVec2 {
        (self.centre + (self.target - rate) * self.stiffness) * self.softening.0 + self.softening.1
    }

    #[inline]
    pub fn slope(&self) -> f64 {
        self.stiffness * self.softening.0
    }

    #[inline]
    pub fn react(&self, rate: DVec2) -> Reaction {
        self.bound(self.unbounded(rate))
    }

    #[inline]
    pub fn bound(&self, wanted: DVec2) -> Reaction {
        let free =
            Reaction { impulse: wanted, is_free: true, slope: self.slope(), direction: None };
        let pinned = |impulse| Reaction { impulse, is_free: false, slope: 0.0, direction: None };
        match self.bounds {
            Bounds::Range(low, _) if wanted.x <= low => pinned(DVec2::X * low),
            Bounds::Range(_, high) if wanted.x >= high => pinned(DVec2::X * high),
            Bounds::Disc(radius) if radius <= 0.0 => pinned(DVec2::ZERO),
            Bounds::Disc(radius) if wanted.length_squared() >= radius * radius => {
                // On the rim it can still turn.
                let (along, length) = wanted.normalize_and_length();
                Reaction {
                    slope: self.slope() * radius / length,
                    direction: Some(along.perp()),
                    ..pinned(along * radius)
                }
            }
            _ => free,
        }
    }
}

/// The least rate of a row that must keep a gap from going below zero: while there is one, it may
/// just close in the substep. `recovery` is the share of an overlap that is undone in it.
pub(super) fn least_rate(gap: f64, unit: f64, recovery: Recovery, substep: f64) -> f64 {
    if gap > 0.0 { -gap / substep } else { recovery.rate(-gap, unit, substep) }
}

/// How eagerly errors of position are undone, from 0 to 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recovery(pub f64);

impl Recovery {
    pub const NONE: Self = Self(0.0);
    pub const FULL: Self = Self(1.0);

    /// `unit` is the length scale for an error in metres, and 1 for one in radians.
    pub fn rate(self, error: f64, unit: f64, substep: f64) -> f64 {
        const SHARE_PER_SUBSTEP: f64 = 0.5;
        let limit = crate::solver::PUSH_SPEED * unit;
        self.0 * (error * SHARE_PER_SUBSTEP / substep).clamp(-limit, limit)
    }
}
