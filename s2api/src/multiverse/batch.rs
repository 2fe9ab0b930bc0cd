//! Reading and writing all the Universes through flat slices.

use super::{Layout, Multiverse, blame};
use crate::mechanism::dof::check_length;
use crate::{Error, Result};
use std::sync::{Mutex, PoisonError};

/// Fewer rows are not worth handing to another thread.
const ROWS_PER_TASK: usize = 64;

/// The error of the lowest row, whichever thread came to it first.
#[derive(Default)]
struct FirstError(Mutex<Option<(usize, Error)>>);

impl FirstError {
    fn note(&self, row: usize, outcome: Result<()>) {
        if let Err(error) = outcome {
            let mut first = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            first.take_if(|(other, _)| row < *other);
            first.get_or_insert((row, error));
        }
    }

    fn finish(self) -> Result<()> {
        let first = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        first.map_or(Ok(()), |(row, error)| Err(blame(row, error)))
    }
}

/// Flat slices, with a [row](Self::row) for each Universe. The work is done in parallel, and
/// allocates nothing.
impl Multiverse {
    /// Fills `states` with the [state](crate::Universe::read_state) of every Universe, active or
    /// not. It must have [`len`](Self::len) × [`Layout::state_len`] numbers.
    pub fn read_states(&self, layout: &Layout, states: &mut [f64]) -> Result<()> {
        let (width, first) = (layout.state_len(), FirstError::default());
        check_length("the states", states, self.len() * width)?;
        self.pool.0.for_each_zip(self.len(), states, ROWS_PER_TASK, |start, states: &mut [f64]| {
            for (row, state) in (start..).zip(states.chunks_exact_mut(width.max(1))) {
                first.note(row, self.in_row(row).universe.read_state(layout, state));
            }
        });
        first.finish()
    }

    /// [Sets the controls](crate::Universe::write_controls) of every active Universe, and ignores
    /// the other rows. `values` must have [`len`](Self::len) × [`Layout::control_len`] numbers. If
    /// one is refused, none is set.
    pub fn write_controls(&mut self, layout: &Layout, values: &[f64]) -> Result<()> {
        let (width, first) = (layout.control_len(), FirstError::default());
        check_length("the controls", values, self.len() * width)?;
        let of_row = |row: usize| &values[row * width..][..width];
        let active = &mut self.members[..self.active];
        self.pool.0.for_each_range(active.len(), ROWS_PER_TASK, |places| {
            for member in &active[places] {
                first.note(member.row, member.universe.check_controls(layout, of_row(member.row)));
            }
        });
        first.finish()?;
        self.pool.0.for_each_mut(active, ROWS_PER_TASK, |_, members| {
            members.iter_mut().for_each(|it| it.universe.put_controls(layout, of_row(it.row)));
        });
        Ok(())
    }
}
