//! Damped least squares with few rows, in time linear in the columns.

use glam::DVec3;
use std::ops::Range;

/// Each diagonal entry grows by this share, so that rows may repeat each other.
const RIDGE: f64 = 1e-12;

/// Finds the x that makes |J x − e|² + λ |x|² least, as x = Jᵀ (J Jᵀ + λ)⁻¹ e.
#[derive(Clone, Debug, Default)]
pub(super) struct LeastSquares {
    columns: usize,
    /// J, row by row.
    matrix: Vec<f64>,
    /// e.
    errors: Vec<f64>,
    /// The part of x that has been fixed.
    fixed: Vec<f64>,
    /// The Cholesky factor of J Jᵀ + λ, row by row.
    lower: Vec<f64>,
    multipliers: Vec<f64>,
}

pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

impl LeastSquares {
    /// Starts a problem that has no rows yet.
    pub fn start(&mut self, columns: usize) {
        self.columns = columns;
        self.matrix.clear();
        self.errors.clear();
        self.fixed.clear();
        self.fixed.resize(columns, 0.0);
    }

    /// Adds three rows, from those of their columns that aren't zero. Those of one index add up.
    pub fn push(&mut self, error: DVec3, columns: impl Iterator<Item = (usize, DVec3)>) {
        let start = self.matrix.len();
        self.matrix.resize(start + 3 * self.columns, 0.0);
        self.errors.extend(error.to_array());
        for (column, entries) in columns {
            for row in 0..3 {
                self.matrix[start + row * self.columns + column] += entries[row];
            }
        }
    }

    /// Fixes how far some columns of x go along a unit direction, and leaves the rest to be found.
    pub fn fix(&mut self, columns: Range<usize>, direction: &[f64], distance: f64) {
        let add = |values: &mut [f64], amount: f64| {
            values.iter_mut().zip(direction).for_each(|(value, part)| *value += part * amount);
        };
        let more = distance - dot(&self.fixed[columns.clone()], direction);
        add(&mut self.fixed[columns.clone()], more);
        for (row, error) in self.matrix.chunks_exact_mut(self.columns).zip(&mut self.errors) {
            let along = dot(&row[columns.clone()], direction);
            *error -= along * more;
            add(&mut row[columns.clone()], -along);
        }
    }

    /// Writes x for a λ above zero. Returns about how many products that took.
    pub fn solve(&mut self, damping: f64, solution: &mut [f64]) -> usize {
        self.factor(damping);
        let rows = self.errors.len();
        self.multipliers.clear();
        for (index, row) in self.lower.chunks_exact(rows).enumerate() {
            self.multipliers.push((self.errors[index] - dot(row, &self.multipliers)) / row[index]);
        }
        solution.copy_from_slice(&self.fixed);
        for (index, row) in self.lower.chunks_exact(rows).enumerate().rev() {
            let multiplier = self.multipliers[index] / row[index];
            for (earlier, entry) in self.multipliers[..index].iter_mut().zip(row) {
                *earlier -= entry * multiplier;
            }
            for (value, entry) in solution.iter_mut().zip(&self.matrix[index * self.columns..]) {
                *value += entry * multiplier;
            }
        }
        rows * rows * (self.columns + rows) / 2
    }

    fn factor(&mut self, damping: f64) {
        let rows = self.errors.len();
        self.lower.resize(rows * rows, 0.0);
        let row = |index: usize| &self.matrix[index * self.columns..][..self.columns];
        for i in 0..rows {
            for j in 0..=i {
                let product = dot(row(i), row(j));
                let known = dot(&self.lower[i * rows..][..j], &self.lower[j * rows..][..j]);
                self.lower[i * rows + j] = if i == j {
                    ((product - known).max(0.0) + product * RIDGE + damping).sqrt()
                } else {
                    (product - known) / self.lower[j * rows + j]
                };
            }
        }
    }
}
