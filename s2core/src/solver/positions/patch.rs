//! All the rows of one contact, solved together.
//!
//! It works in the contact's frame, where a motion or an impulse is six numbers: along the two
//! tangents and the normal, and then about them. Rows taken one at a time would tip a box that
//! lands flat, and let one creep on a slope.

use crate::sim::contact::MAX_POINTS;
use crate::sim::tread::Give;
use glam::{DMat2, DVec2};
use s2math::sparse::{Matrix6, Vector6, add_scaled, dot};

pub(super) const NORMAL: usize = 2;
/// The first axis of sliding and of rolling, which have two each, and that of twisting.
pub(super) const SLIDE: usize = 0;
pub(super) const ROLL: usize = 3;
pub(super) const TWIST: usize = 5;

/// A number for each row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PerRow {
    pub points: [f64; MAX_POINTS],
    /// By axis; that of the normal is unused.
    pub friction: Vector6,
}

impl PerRow {
    #[inline]
    pub fn add_scaled(mut self, other: &Self, factor: f64) -> Self {
        self.points.iter_mut().zip(other.points).for_each(|(sum, it)| *sum += it * factor);
        add_scaled(&mut self.friction, &other.friction, factor);
        self
    }

    #[inline]
    pub fn load(&self) -> f64 {
        self.points.iter().sum()
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct Patch {
    pub count: usize,
    /// See [`Point::levers`](crate::sim::contact::Point::levers).
    pub levers: [DVec2; MAX_POINTS],
    pub friction: f64,
    /// Against rolling and spinning, in metres.
    pub resistances: [f64; 2],
    /// Of a tyre.
    pub give: Give,
    /// The relative velocity per unit of impulse.
    pub response: Matrix6,
    /// A point that responds less than this can't be moved.
    pub least_response: f64,
    /// In this substep, on B.
    pub impulses: PerRow,
    /// By axis, whether friction was at its bound in the last solve.
    pub is_slipping: [bool; 6],
}

impl Patch {
    /// How a motion opens a point.
    #[inline]
    pub fn opening(&self, point: usize, motion: &Vector6) -> f64 {
        let lever = self.levers[point];
        motion[NORMAL] + lever.x * motion[ROLL] + lever.y * motion[ROLL + 1]
    }

    /// What impulses on the rows add up to.
    #[inline]
    pub fn wrench(&self, impulses: &PerRow) -> Vector6 {
        let mut wrench = impulses.friction;
        for (lever, push) in self.levers.iter().zip(impulses.points) {
            wrench[NORMAL] += push;
            wrench[ROLL] += lever.x * push;
            wrench[ROLL + 1] += lever.y * push;
        }
        wrench
    }

    /// Starts from the share of the last substep's impulses that best meets the rates, and returns
    /// the velocity that it gives. The share follows from the present errors alone.
    pub fn guess(&mut self, rates: &PerRow) -> Vector6 {
        let (last, wrench) = (self.impulses, self.wrench(&self.impulses));
        let velocity = self.response.map(|row| dot(&row, &wrench));
        let pushes = last.points.iter().zip(rates.points).filter(|it| *it.0 > 0.0);
        let work = pushes.map(|(push, rate)| push * rate).sum::<f64>()
            + dot(&last.friction, &rates.friction);
        let cost = dot(&wrench, &velocity);
        let share = if cost > 0.0 { (-work / cost).clamp(0.0, 1.0) } else { 0.0 };
        self.impulses = PerRow::default().add_scaled(&last, share);
        velocity.map(|it| it * share)
    }

    /// Changes the impulses until no point's rate is negative, and friction's are zero as far as
    /// its bounds allow. A row's rate is its entry in `rates`, and what `gained` adds to that.
    pub fn solve(&mut self, rates: &PerRow, mut gained: Vector6) {
        const MOST_ROUNDS: usize = 12;
        /// It is done when a round changes the impulses by less than this share.
        const TOLERANCE: f64 = 1e-4;
        for _ in 0..MOST_ROUNDS {
            let mut change = 0.0;
            for point in 0..self.count {
                change += self.push(point, rates.points[point], &mut gained);
            }
            let (load, [rolling, spinning]) = (self.impulses.load(), self.resistances);
            let creep =
                if load > 0.0 { DVec2::from(self.give.creep()) / load } else { DVec2::ZERO };
            let mut twist = spinning * load;
            if self.count > 1 {
                let each = self.levers.iter().zip(self.impulses.points);
                twist += self.friction
                    * self.give.twist_share()
                    * each.map(|(it, push)| it.length() * push).sum::<f64>();
            }
            change += self.grip(SLIDE, (self.friction * load, creep), rates, &mut gained);
            change += self.grip(ROLL, (rolling * load, DVec2::ZERO), rates, &mut gained);
            change += self.grip_twist(twist, rates, &mut gained);
            if change <= (TOLERANCE * load).powi(2) * self.response[NORMAL][NORMAL] {
                break;
            }
        }
    }

    /// This and the next two each solve for some rows alone, and return twice the energy of the change.
    #[inline]
    fn push(&mut self, point: usize, rate: f64, gained: &mut Vector6) -> f64 {
        let (old, rate) = (self.impulses.points[point], rate + self.opening(point, gained));
        if old == 0.0 && rate >= 0.0 {
            return 0.0;
        }
        let mut column = self.response[NORMAL];
        add_scaled(&mut column, &self.response[ROLL], self.levers[point].x);
        add_scaled(&mut column, &self.response[ROLL + 1], self.levers[point].y);
        let response = self.opening(point, &column);
        let new =
            if response > self.least_response { (old - rate / response).max(0.0) } else { 0.0 };
        self.impulses.points[point] = new;
        add_scaled(gained, &column, new - old);
        (new - old) * (new - old) * response
    }

    #[inline]
    fn grip(
        &mut self,
        axis: usize,
        (bound, creep): (f64, DVec2),
        rates: &PerRow,
        gained: &mut Vector6,
    ) -> f64 {
        let pair = |vector: &Vector6| DVec2::new(vector[axis], vector[axis + 1]);
        let old = pair(&self.impulses.friction);
        self.is_slipping[axis..axis + 2].fill(true);
        if bound == 0.0 && old == DVec2::ZERO {
            return 0.0;
        }
        let response = DMat2::from_cols(pair(&self.response[axis]), pair(&self.response[axis + 1]))
            + DMat2::from_diagonal(creep);
        let most = response.x_axis.x.max(response.y_axis.y) + response.x_axis.y.abs();
        if most == 0.0 {
            return 0.0;
        }
        let rate = pair(&rates.friction) + pair(gained) + creep * old;
        let stuck = (response.determinant() > 1e-9 * most * most)
            .then(|| old - response.inverse() * rate)
            .filter(|it| it.length_squared() < bound * bound);
        // A step along the rate itself, so that what slips is resisted straight against its motion.
        let wanted = stuck.unwrap_or(old - rate / most);
        let is_slipping = wanted.length_squared() > bound * bound;
        let new = if is_slipping { wanted * (bound / wanted.length()) } else { wanted };
        self.is_slipping[axis..axis + 2].fill(is_slipping || creep != DVec2::ZERO);
        [self.impulses.friction[axis], self.impulses.friction[axis + 1]] = new.into();
        add_scaled(gained, &self.response[axis], new.x - old.x);
        add_scaled(gained, &self.response[axis + 1], new.y - old.y);
        (new - old).length_squared() * most
    }

    #[inline]
    fn grip_twist(&mut self, bound: f64, rates: &PerRow, gained: &mut Vector6) -> f64 {
        let (old, response) = (self.impulses.friction[TWIST], self.response[TWIST][TWIST]);
        let rate = rates.friction[TWIST] + gained[TWIST];
        let wanted = if response > 0.0 { old - rate / response } else { 0.0 };
        let new = wanted.max(-bound).min(bound);
        (self.impulses.friction[TWIST], self.is_slipping[TWIST]) = (new, wanted.abs() >= bound);
        add_scaled(gained, &self.response[TWIST], new - old);
        (new - old) * (new - old) * response
    }
}
