//! A hard blow on a stiff solid.
//!
//! A touch moves only its own vertices, and the rest of a solid learns of that a substep later. In a
//! blow that would drive a dent of many cells. So the impulses are applied through the solid's matrix
//! instead, and scaled until they do as much along themselves as they had. That is a projection onto
//! a half-space which holds every state that the touches allow, and so adds no energy.

use super::meeting::{Meeting, Other};
use super::member::{Arrays, Member};
use super::obstacle::Obstacle;
use super::touch::Touch;
use glam::DVec3;

/// The most such projections for one meeting in a substep. What is left then stays as a dent.
const MOST_ROUNDS: usize = 8;
/// Dents of this many times the tolerance make a blow. Shorter substeps take care of lesser ones.
const HARD: f64 = 1.5;

/// Buffers.
#[derive(Debug, Default)]
pub(super) struct Blows {
    touches: Vec<Touch>,
    /// Of each side: the ends before the touches were solved, and what those did to them.
    ends: [Vec<DVec3>; 2],
    moves: [Vec<DVec3>; 2],
}

/// All that the touches of a meeting change.
pub(super) struct Encounter<'a> {
    pub meeting: &'a mut Meeting,
    pub touches: &'a mut [Touch],
    pub arrays: &'a mut Arrays,
    pub obstacle: Option<&'a mut Obstacle>,
}

impl Blows {
    /// Calls `solve` until it leaves no deep dent in a stiff solid.
    pub fn absorb(
        &mut self,
        members: &mut [Member],
        mut encounter: Encounter<'_>,
        mut solve: impl FnMut(&mut Encounter<'_>),
    ) {
        let both = match (encounter.meeting.member, &encounter.meeting.other) {
            (own, &Other::Soft(other)) => &[own, other][..],
            (own, _) => &[own][..],
        };
        if encounter.touches.is_empty() || !both.iter().any(|&it| members[it].is_stiff) {
            return solve(&mut encounter);
        }
        self.touches.clear();
        self.touches.extend_from_slice(encounter.touches);
        for round in 0..=MOST_ROUNDS {
            for (ends, &member) in self.ends.iter_mut().zip(both) {
                ends.clear();
                ends.extend(&encounter.arrays.ends[members[member].range()]);
            }
            let (tally, obstacle) =
                (encounter.meeting.tally, encounter.obstacle.as_deref().cloned());
            solve(&mut encounter);
            if round == MOST_ROUNDS || !self.is_hard(members, both, encounter.arrays) {
                return;
            }
            let of_obstacle = obstacle.as_ref().zip(encounter.obstacle.as_deref());
            let work = of_obstacle.map_or(0.0, |(before, after)| after.work_since(before));
            let scale = self.spread(members, both, encounter.arrays, work);
            encounter.meeting.tally.scale_since(&tally, scale);
            if let Some((before, after)) = obstacle.zip(encounter.obstacle.as_deref_mut()) {
                after.scale_since(&before, scale);
            }
            encounter.touches.copy_from_slice(&self.touches);
        }
    }

    /// Finds the moves, and says whether any is too deep.
    fn is_hard(&mut self, members: &[Member], both: &[usize], arrays: &Arrays) -> bool {
        let mut is_hard = false;
        for ((moves, before), &member) in self.moves.iter_mut().zip(&self.ends).zip(both) {
            let member @ Member { tissue, .. } = &members[member];
            moves.clear();
            moves.extend(arrays.ends[member.range()].iter().zip(before).map(|(end, it)| end - it));
            let deep = HARD * tissue.recipe.tolerance * tissue.surface.spacing;
            is_hard |= member.is_stiff && moves.iter().any(|it| it.length_squared() > deep * deep);
        }
        is_hard
    }

    /// Puts the solids' responses in place of the moves, and returns the scale. `work` is that of
    /// the impulses on the obstacle's move.
    fn spread(
        &mut self,
        members: &mut [Member],
        both: &[usize],
        arrays: &mut Arrays,
        work: f64,
    ) -> f64 {
        let (mut wanted, mut done) = (work, work);
        for (moves, &member) in self.moves.iter_mut().zip(both) {
            let Member { tissue, soft, mass, is_stiff, .. } = &mut members[member];
            let masses = tissue.shares.iter().map(|share| share * *mass);
            let work_on = |way: &[DVec3]| {
                let all = moves.iter().zip(way).zip(masses.clone());
                all.map(|((own, way), mass)| own.dot(*way) * mass).sum::<f64>()
            };
            wanted += work_on(moves);
            if *is_stiff {
                let response = soft.scratch.search.respond(moves, masses.clone());
                done += work_on(response);
                moves.copy_from_slice(response);
            } else {
                done += work_on(moves);
            }
        }
        let scale = wanted / done;
        for ((moves, before), &member) in self.moves.iter().zip(&self.ends).zip(both) {
            for (index, (way, before)) in members[member].range().zip(moves.iter().zip(before)) {
                arrays.ends[index] = before + way * scale;
                arrays.solved[index] += way * scale;
            }
        }
        scale
    }
}
