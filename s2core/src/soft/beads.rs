//! Cloth against cloth, its own or another's.
//!
//! A sheet has no inside, so a vertex that has once slipped through a triangle can't tell that it
//! has, and is then held on the wrong side. So here each vertex is a bead, too large to pass between
//! the others. That never snags, and is cheap; but layers lie about half a cell apart.

use super::member::Member;
use super::obstacle::Tally;
use super::touch::{Pace, Vertices};
use super::tree::Bounds;
use glam::DVec3;

/// The gap that two vertices keep, in lengths of a thread. The middle of a square is 0.71 from its corners.
pub(super) const GAP: f64 = 0.8;
/// How much nearer than that, as a share of it, they are watched.
pub(super) const MARGIN: f64 = 0.5;
/// Those that are fewer gaps apart at rest are neighbours, which threads keep apart.
const NEIGHBOURHOOD: f64 = 1.4;

/// Of the speed at which other overlaps are undone. These are often deep, and would make a cloth seethe.
const GENTLY: f64 = 0.03;

/// Two vertices that may meet.
#[derive(Clone, Copy, Debug)]
pub(super) struct Beads {
    ends: [u32; 2],
    gap: f64,
}

/// Lists those of two cloths, or of one, that may meet in so much time.
pub(super) fn find(
    [first, second]: [&Member; 2],
    [places, velocities]: [&[DVec3]; 2],
    time: f64,
    found: &mut Vec<Beads>,
) {
    let is_one = std::ptr::eq(first, second);
    let (least, rest) = (first.tissue.radius + second.tissue.radius, &first.tissue.recipe.rest);
    let mut consider = |a: u32, b: u32| {
        let gap = first.tissue.surface.gaps[a as usize]
            .max(second.tissue.surface.gaps[b as usize])
            .max(least);
        if is_one
            && rest[a as usize].distance_squared(rest[b as usize]) < (NEIGHBOURHOOD * gap).powi(2)
        {
            return;
        }
        let ends = [first.first + a, second.first + b];
        let apart = |all: &[DVec3]| all[ends[0] as usize] - all[ends[1] as usize];
        let (offset, path) = (apart(places), apart(velocities) * time);
        let share =
            (-offset.dot(path) / path.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        if (offset + path * share).length_squared() < (gap * (1.0 + MARGIN)).powi(2) {
            found.push(Beads { ends, gap });
        }
    };
    if is_one {
        first.beads().against_itself(&mut consider);
    } else {
        // The trees allow for half of each gap, and the greater one counts.
        let spare = first.tissue.surface.spacing.max(second.tissue.surface.spacing) * GAP / 2.0;
        let path = (second.drift - first.drift) * time;
        let shift = Bounds::new(path.min(DVec3::ZERO) - spare, path.max(DVec3::ZERO) + spare);
        first.beads().against(second.beads(), shift, &mut consider);
    }
}

/// Moves the ends of a substep so that they keep their gaps.
pub(super) fn solve(
    all: &[Beads],
    vertices: &mut Vertices<'_>,
    friction: f64,
    pace: Pace,
    tally: &mut Tally,
) {
    for &Beads { ends: [a, b], gap } in all {
        let (a, b) = (a as usize, b as usize);
        let offset = vertices.ends[a] - vertices.ends[b];
        if offset.length_squared() >= gap * gap {
            continue;
        }
        let (start, (normal, distance)) =
            (vertices.starts[a] - vertices.starts[b], offset.normalize_and_length());
        let opening = normal.dot(offset - start);
        let (depth, give) = (
            (gap - distance).min(GENTLY * pace.most_push - opening),
            vertices.inverse_masses[a] + vertices.inverse_masses[b],
        );
        if depth > 0.0 && give > 0.0 {
            let slip = (offset - start - normal * opening).clamp_length_max(friction * depth);
            let impulse = (normal * depth - slip) / give;
            vertices.ends[a] += impulse * vertices.inverse_masses[a];
            vertices.ends[b] -= impulse * vertices.inverse_masses[b];
            tally.add(impulse, normal, vertices.ends[a]);

            tally.first.get_or_insert(([0; 2], -opening / pace.substep));
        }
    }
}
