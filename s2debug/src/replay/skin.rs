//! The vertices of a deformable shape, frame after frame. `page/src/skin.js` decodes them.
//!
//! A vertex is three whole counts of a quantum from an origin. A frame is a bit for whether any
//! count changed. If so there follow a bit for whether neighbours are subtracted, an order in five
//! bits, and a number for each count: how far its change differs from its last change, less the
//! same for the vertex before. Those are small where motion is smooth in time and along the surface.
//! Each is its high bits as a count, and then as many low bits as the order says.

use super::bits::{BitWriter, fold};
use super::motion::{nearest_count, power_of_two};
use s2api::glam::DVec3;

/// Quanta in a mean edge, at least.
const RESOLUTION: f64 = 100.0;
/// In metres.
const COARSEST: f64 = 5e-4;
const LARGEST_COUNT: i64 = 1 << 40;

pub(super) struct Skin {
    pub bits: BitWriter,
    pub origin: DVec3,
    pub quantum: f64,
    /// Empty before the first frame.
    counts: Vec<i64>,
    changes: Vec<i64>,
}

impl Skin {
    /// `row` has the bits of x, y and z for each vertex that the triangles name.
    pub fn new(row: &[u64], triangles: &[[u32; 3]]) -> Self {
        let vertex = |index: u32| {
            let words = row.as_chunks::<3>().0.get(index as usize);
            words.map_or(DVec3::ZERO, |words| words.map(f64::from_bits).into())
        };
        let edges = triangles.iter().map(|&[a, b, _]| vertex(a).distance(vertex(b)));
        let quantum = edges.sum::<f64>() / triangles.len() as f64 / RESOLUTION;
        let quantum = power_of_two(if quantum > 1e-12 { quantum.min(COARSEST) } else { COARSEST });
        let (bits, counts) = Default::default();
        Self { bits, origin: vertex(0), quantum, counts, changes: vec![0; row.len()] }
    }

    /// The length of its rows.
    pub fn words(&self) -> usize {
        self.changes.len()
    }

    /// `row` must be as long as the first.
    pub fn add(&mut self, row: &[u64]) {
        let count = |(index, &word): (usize, &u64)| {
            let count =
                nearest_count((f64::from_bits(word) - self.origin[index % 3]) / self.quantum);
            count.clamp(-LARGEST_COUNT, LARGEST_COUNT)
        };
        let counts: Vec<i64> = row.iter().enumerate().map(count).collect();
        self.bits.push((counts != self.counts).into(), 1);
        if counts == self.counts {
            return;
        }
        let mut plain = counts.clone();
        // The first frame is no change to go on from.
        for ((residual, old), change) in plain.iter_mut().zip(&self.counts).zip(&mut self.changes) {
            let now = *residual - old;
            *residual = now - std::mem::replace(change, now);
        }
        self.counts = counts;

        let before = [0; 3].iter().chain(&plain);
        let relative: Vec<_> =
            plain.iter().zip(before).map(|(it, before)| fold(it - before)).collect();
        let plain: Vec<_> = plain.into_iter().map(fold).collect();
        let [plain_plan, relative_plan] = [&plain, &relative].map(|it| best_order(it));
        let is_relative = relative_plan < plain_plan;
        let (_, order) = plain_plan.min(relative_plan);
        self.bits.push(is_relative.into(), 1);
        self.bits.push(order.into(), 5);
        for value in if is_relative { relative } else { plain } {
            self.bits.push_count(value >> order);
            self.bits.push(value & ((1 << order) - 1), order);
        }
    }
}

/// About the bits that the values take at the best order, and that order.
fn best_order(values: &[u64]) -> (u64, u32) {
    let cost = |order: u32| -> u64 {
        values.iter().map(|value| u64::from(2 * ((value >> order) + 1).ilog2() + 1 + order)).sum()
    };
    let mut best = (cost(0), 0);
    for order in 1..32 {
        match cost(order) {
            bits if bits < best.0 => best = (bits, order),
            _ => break,
        }
    }
    best
}
