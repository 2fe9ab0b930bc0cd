//! A few rows with bounds, solved together.
//!
//! A joint's rows are tightly coupled wherever its arm is long beside its body, so one pass over
//! them would leave it open. Those without bounds are eliminated exactly, and the rest iterated.

use super::nodes::NEGLIGIBLE;

/// It asks that `softness` times its impulse, and the rate that all the impulses add, come to `miss`.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Row {
    pub miss: f64,
    /// The compliance over the square of the substep.
    pub softness: f64,
    /// On its impulse, unless it is met exactly. Of two rows with bounds, the later wins.
    pub bounds: Option<[f64; 2]>,
}

#[derive(Clone, Copy, Debug)]
struct Unknown {
    row: Row,
    /// A smaller pivot means that it can't act, or that earlier rows do all that it could.
    least_pivot: f64,
    impulse: f64,
    /// In the last round.
    change: f64,
}

#[derive(Debug, Default)]
pub(super) struct Block {
    unknowns: Vec<Unknown>,
    /// Row by row, each one's rate per unit of each one's impulse.
    responses: Vec<f64>,
    size: usize,
}

impl Block {
    /// Begins a problem of so many rows, which are to be [added](Self::add) in order.
    pub fn begin(&mut self, size: usize, response: impl Fn(usize, usize) -> f64) {
        self.size = size;
        self.unknowns.clear();
        self.responses.resize(size * size, 0.0);
        for row in 0..size {
            for column in 0..=row {
                let entry = response(row, column);
                self.responses[row * size + column] = entry;
                self.responses[column * size + row] = entry;
            }
        }
    }

    #[inline]
    pub fn responses(&self, row: usize) -> &[f64] {
        &self.responses[row * self.size..][..self.size]
    }

    /// `free_response` is about what its response would be if its bodies had no locks.
    pub fn add(&mut self, row: Row, free_response: f64) {
        let diagonal = &mut self.responses[self.unknowns.len() * (self.size + 1)];
        let least_pivot = NEGLIGIBLE * diagonal.max(free_response);
        *diagonal += row.softness;
        let impulse = row.bounds.map_or(0.0, |[low, high]| 0f64.max(low).min(high));
        self.unknowns.push(Unknown { row, least_pivot, impulse, change: 0.0 });
    }

    /// A row's impulse, and whether that is at a bound.
    pub fn result(&self, row: usize) -> (f64, bool) {
        let Unknown { row, impulse, .. } = self.unknowns[row];
        (impulse, row.bounds.is_some_and(|[low, high]| impulse <= low || impulse >= high))
    }

    fn pivot(&self, row: usize) -> Option<f64> {
        Some(self.responses(row)[row]).filter(|&it| it > self.unknowns[row].least_pivot)
    }

    /// What a row lacks, with the impulses as they are.
    fn residual(&self, row: usize) -> f64 {
        let each = self.responses(row).iter().zip(&self.unknowns);
        self.unknowns[row].row.miss - each.map(|(by, it)| by * it.impulse).sum::<f64>()
    }

    pub fn solve(&mut self) {
        const MOST_ROUNDS: usize = 16;
        (0..self.size).for_each(|row| self.eliminate(row));
        for round in 1..=MOST_ROUNDS {
            if self.sweep() || round == MOST_ROUNDS {
                break;
            }
            if round > 1 {
                self.extrapolate();
            }
        }
        for row in 0..self.size {
            if let (None, Some(pivot)) = (self.unknowns[row].row.bounds, self.pivot(row)) {
                self.unknowns[row].impulse = self.residual(row) / pivot;
            }
        }
    }

    /// Takes a row that has no bounds out of all the others.
    fn eliminate(&mut self, row: usize) {
        let (None, Some(pivot)) = (self.unknowns[row].row.bounds, self.pivot(row)) else {
            self.unknowns[row].row.bounds.get_or_insert([0.0; 2]);
            return;
        };
        let size = self.size;
        for other in (0..size).filter(|&other| other != row) {
            let factor = self.responses[other * size + row] / pivot;
            for column in 0..size {
                self.responses[other * size + column] -=
                    factor * self.responses[row * size + column];
            }
            self.responses[other * size + row] = 0.0;
            self.unknowns[other].row.miss -= factor * self.unknowns[row].row.miss;
        }
    }

    /// Solves each row that has bounds on its own, and says whether little has changed.
    fn sweep(&mut self) -> bool {
        const TOLERANCE: f64 = 1e-6;
        let (mut changed, mut given) = (0.0, 0.0);
        for row in 0..self.size {
            if let (Some([low, high]), Some(pivot)) =
                (self.unknowns[row].row.bounds, self.pivot(row))
                && low < high
            {
                let old = self.unknowns[row].impulse;
                let new = (old + self.residual(row) / pivot).max(low).min(high);
                (self.unknowns[row].impulse, self.unknowns[row].change) = (new, new - old);
                changed += (new - old) * (new - old) * pivot;
                given += new * new * pivot;
            }
        }
        changed <= TOLERANCE * TOLERANCE * given
    }

    /// Goes on the way of the last round, for as long as that helps. A motor that presses on a limit
    /// would otherwise reach its cap only a little at a time.
    fn extrapolate(&mut self) {
        let (mut slope, mut curvature, mut room) = (0.0, 0.0, f64::INFINITY);
        for (row, it) in self.unknowns.iter().enumerate().filter(|(_, it)| it.change != 0.0) {
            let each = self.responses(row).iter().zip(&self.unknowns);
            curvature += it.change * each.map(|(by, other)| by * other.change).sum::<f64>();
            slope += it.change * self.residual(row);
            let bound = it.row.bounds.unwrap_or_default()[usize::from(it.change > 0.0)];
            room = room.min((bound - it.impulse) / it.change);
        }
        if slope > 0.0 && room.is_finite() {
            let length = if curvature > 0.0 { room.min(slope / curvature) } else { room };
            self.unknowns.iter_mut().for_each(|it| it.impulse += it.change * length);
        }
    }
}
