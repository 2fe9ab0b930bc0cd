//! The slopes that give a cubic spline continuous curvature.

use glam::DVec3;

/// Each sweep at least halves the error, as the equations are diagonally dominant.
const SWEEPS: usize = 54;

/// At each point, the derivative by the sum of the chords.
pub(super) fn of_spline(chords: &[DVec3], is_closed: bool) -> Vec<DVec3> {
    let count = chords.len();
    let spans: Vec<_> = chords.iter().map(|chord| chord.length()).collect();
    let mut slopes = vec![DVec3::ZERO; count + usize::from(!is_closed)];
    if !is_closed {
        slopes[0] = at_end(chords.iter());
        slopes[count] = at_end(chords.iter().rev());
    }
    for _ in 0..SWEEPS {
        for index in usize::from(!is_closed)..count {
            let (before, after) = ((index + count - 1) % count, (index + 1) % slopes.len());
            let (left, right) = (spans[before], spans[index]);
            slopes[index] = ((3.0 * chords[before] / left - slopes[before]) * right
                + (3.0 * chords[index] / right - slopes[after]) * left)
                / (2.0 * (left + right));
        }
    }
    slopes
}

/// That of the polynomial through the four points nearest to an end, or all if there are fewer.
/// An end with no curvature would be simpler, and wrong to second order.
fn at_end<'a>(chords: impl Iterator<Item = &'a DVec3>) -> DVec3 {
    let (mut knots, mut differences) = (vec![0.0], Vec::new());
    for chord in chords.take(3) {
        knots.push(knots[knots.len() - 1] + chord.length());
        differences.push(chord.normalize());
    }
    let (mut slope, mut factor) = (differences[0], 1.0);
    for order in 1..differences.len() {
        for at in 0..differences.len() - order {
            differences[at] =
                (differences[at + 1] - differences[at]) / (knots[at + order + 1] - knots[at]);
        }
        factor *= -knots[order];
        slope += differences[0] * factor;
    }
    slope
}
