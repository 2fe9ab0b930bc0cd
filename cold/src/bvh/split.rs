//! Divides boxes among the lanes of a node, by the surface area heuristic over bins (Wald,
//! "On fast construction of SAH-based bounding volume hierarchies", 2007).

use super::Bounds;
use super::node::{Child, LANES};
use glam::Vec3A;
use std::ops::Range;

const BINS: usize = 16;

/// A leaf or a finished subtree that is to be placed in a tree.
#[derive(Clone, Copy, Debug)]
pub(super) struct Item {
    pub bounds: Bounds,
    pub child: Child,
}

impl Item {
    /// Finite even for an empty box.
    #[inline]
    fn centre(&self) -> Vec3A {
        self.bounds.min.min(Vec3A::MAX) * 0.5 + self.bounds.max.max(Vec3A::MIN) * 0.5
    }
}

/// Reorders `items` and returns a range of them for each lane; unused lanes come last.
///
/// No range holds more than half of the items, rounded up. So whatever the boxes are, a tree over
/// n of them is at most log₂ n levels tall, rounded up.
pub(super) fn into_lanes(items: &mut [Item]) -> [Range<usize>; LANES] {
    let total = items.len();
    let mut groups = [0..total, 0..0, 0..0, 0..0];
    let mut used = 1;
    while used < LANES {
        let largest = (0..used).max_by_key(|&lane| groups[lane].len()).unwrap_or(0);
        let (lane, first_part) = if groups[largest].len() > LANES {
            let group = &mut items[groups[largest].clone()];
            let must_halve = used + 1 == LANES && 2 * group.len() > total;
            (largest, if must_halve { at_median(group) } else { at_least_cost(group) })
        } else {
            // A group that fits in the spare lanes needs no node of its own.
            let fits = |lane: &usize| (2..=LANES - used + 1).contains(&groups[*lane].len());
            let too_large = (2 * groups[largest].len() > total + 1).then_some(largest);
            let Some(lane) = too_large.or((0..used).find(fits)) else { break };
            (lane, 1)
        };
        let middle = groups[lane].start + first_part;
        groups[used] = middle..groups[lane].end;
        groups[lane].end = middle;
        used += 1;
    }
    groups
}

/// The axis along which the centres spread most, with their least and greatest coordinate.
fn widest_spread(items: &[Item]) -> (usize, f32, f32) {
    let centres = items.iter().map(Item::centre);
    let spread = centres.fold(Bounds::EMPTY, |all, at| all.union(Bounds { min: at, max: at }));
    let axis = (spread.max - spread.min).max_position();
    (axis, spread.min[axis], spread.max[axis])
}

fn at_median(items: &mut [Item]) -> usize {
    let (axis, ..) = widest_spread(items);
    let middle = items.len() / 2;
    // A full sort under a total order has one result, whatever the library's algorithm is.
    items.sort_unstable_by(|a, b| {
        let along = |item: &Item| item.centre()[axis] + 0.0;
        along(a).total_cmp(&along(b)).then(a.child.0.cmp(&b.child.0))
    });
    middle
}

/// Moves the items on the lower side of the cheapest plane to the front, and counts them.
fn at_least_cost(items: &mut [Item]) -> usize {
    let (axis, low, high) = widest_spread(items);
    let bin_count = items.len().min(BINS);
    let scale = bin_count as f32 / (high - low);
    let bin_of =
        |item: &Item| (((item.centre()[axis] - low) * scale) as u8).min(bin_count as u8 - 1);
    let mut bins = [Bin::EMPTY; BINS];
    for item in &*items {
        bins[usize::from(bin_of(item)) % BINS].add(Bin { bounds: item.bounds, count: 1 });
    }
    let Some(plane) = cheapest_plane(&bins[..bin_count], items.len()) else {
        return at_median(items);
    };
    let mut below = 0;
    for index in 0..items.len() {
        let is_below = usize::from(bin_of(&items[index])) < plane;
        items.swap(below, index);
        below += usize::from(is_below);
    }
    below
}

#[derive(Clone, Copy)]
struct Bin {
    bounds: Bounds,
    count: usize,
}

impl Bin {
    const EMPTY: Self = Self { bounds: Bounds::EMPTY, count: 0 };

    fn add(&mut self, other: Self) {
        self.bounds = self.bounds.union(other.bounds);
        self.count += other.count;
    }

    /// A node costs as much to test when it is part full, so leaves count in fours.
    fn cost(&self) -> f64 {
        f64::from(self.bounds.area()) * self.count.div_ceil(LANES) as f64
    }
}

/// The number of bins below the best plane that has items on both sides.
fn cheapest_plane(bins: &[Bin], total: usize) -> Option<usize> {
    let mut costs_above = [0.0; BINS];
    let mut above = Bin::EMPTY;
    for plane in (1..bins.len()).rev() {
        above.add(bins[plane]);
        costs_above[plane] = above.cost();
    }
    let (mut best, mut least) = (None, f64::INFINITY);
    let mut below = Bin::EMPTY;
    for plane in 1..bins.len() {
        below.add(bins[plane - 1]);
        let cost = below.cost() + costs_above[plane];
        if cost < least && 0 < below.count && below.count < total {
            (best, least) = (Some(plane), cost);
        }
    }
    best
}
