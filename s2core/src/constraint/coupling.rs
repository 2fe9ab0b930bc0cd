//! A sum of multiples of other joints' coordinates stays the same.

use super::{Law, Relation, Rows, nearest_turn};
use s2math::Pose;
use smallvec::SmallVec;
use std::ops::Range;

/// What a [`Coupling`] is called. All act alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum CouplingKind {
    Gear,
    RackAndPinion,
    General,
}

/// One coordinate in a [`Coupling`], which reads it from its own copy of that joint's frames.
#[derive(Clone, Debug)]
pub struct Term {
    /// That joint's.
    pub law: Law,
    /// Its index there.
    pub coordinate: usize,
    /// What it is multiplied by.
    pub factor: f64,
    /// For each of that joint's ends, its index among the coupling's.
    pub ends: SmallVec<[usize; 4]>,
    /// Where that joint's memory is in the coupling's.
    pub memory: Range<usize>,
}

/// It remembers the sum that it keeps, each coordinate with its whole turns, and then what each
/// joint remembers.
#[derive(Debug)]
pub struct Coupling {
    /// What it is called.
    pub kind: CouplingKind,
    /// At least two.
    pub terms: Vec<Term>,
    /// With none, it keeps the sum that it finds whenever it engages.
    pub sum: Option<f64>,
}

impl Term {
    fn poses(&self, ends: &[Pose]) -> SmallVec<[Pose; 4]> {
        self.ends.iter().map(|&end| ends[end]).collect()
    }

    fn row(&self) -> usize {
        self.law.locks() + self.coordinate
    }

    /// Writes its joint's rows, and gives its value with the turns that are nearest to `near`.
    fn read(&self, ends: &[Pose], memory: &mut [f64], near: f64, rows: &mut Rows) -> f64 {
        let memory = &mut memory[self.memory.clone()];
        self.law.try_at(&self.poses(ends), self.coordinate + 1, memory, rows);
        let value = rows.value(self.row());
        if self.law.coordinates()[self.coordinate].winds {
            nearest_turn(value, near)
        } else {
            value
        }
    }
}

impl Relation for Coupling {
    fn name(&self) -> &'static str {
        "coupling"
    }

    fn locks(&self) -> usize {
        1
    }

    fn first_memory(&self, ends: &[Pose]) -> Vec<f64> {
        let mut memory = vec![0.0; 1 + self.terms.len()];
        memory.extend(self.terms.iter().flat_map(|term| term.law.first_memory(&term.poses(ends))));
        self.engage(ends, &mut memory);
        memory
    }

    fn engage(&self, ends: &[Pose], memory: &mut [f64]) {
        self.follow(ends, memory);
        let each = self.terms.iter().zip(&memory[1..]).map(|(term, value)| term.factor * value);
        memory[0] = self.sum.unwrap_or_else(|| each.sum());
    }

    fn follow(&self, ends: &[Pose], memory: &mut [f64]) {
        let mut rows = Rows::default();
        for (slot, term) in (1..).zip(&self.terms) {
            term.law.follow(&term.poses(ends), &mut memory[term.memory.clone()]);
            memory[slot] = term.read(ends, memory, memory[slot], &mut rows);
        }
    }

    fn write(&self, ends: &[Pose], memory: &mut [f64], rows: &mut Rows) {
        let mut own = Rows::default();
        rows.add_value(0, -memory[0]);
        for (slot, term) in (1..).zip(&self.terms) {
            rows.add_value(0, term.factor * term.read(ends, memory, memory[slot], &mut own));
            for (&end, by) in term.ends.iter().zip(own.gradient(term.row())) {
                rows.add_gradient(0, end, by.linear * term.factor, by.angular * term.factor);
            }
        }
    }
}
