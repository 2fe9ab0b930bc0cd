//! Walks over a tree whose root is its first node. None allocates.

use super::Bounds;
use super::node::{Child, LANES, Node, lanes_of};
use arrayvec::ArrayVec;
use glam::{DVec3, Vec3A, Vec4};
use std::ops::ControlFlow;

/// A level leaves at most three entries behind, and no tree is taller than 36 levels.
const STACK_SIZE: usize = 128;

/// Shortens a distance by more than the few roundings in its computation can have added.
const ROUNDING_ALLOWANCE: f32 = 1.0 - 8.0 * f32::EPSILON;

/// Calls `visit` with each leaf that overlaps `bounds`.
#[inline]
pub(super) fn overlapping(
    nodes: &[Node],
    bounds: Bounds,
    mut visit: impl FnMut(u32) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let region = Region::new(bounds);
    let mut stack = [0; STACK_SIZE];
    let mut pending = usize::from(!nodes.is_empty());
    while pending > 0 {
        pending -= 1;
        let node = &nodes[stack[pending % STACK_SIZE] as usize];
        let (hits, leaves) = (region.overlapping_lanes(node), node.leaf_lanes());
        // Writing every child and keeping some costs less than mispredicting which.
        for lane in 0..LANES {
            stack[pending % STACK_SIZE] = node.children[lane].0;
            pending += ((hits & !leaves) >> lane & 1) as usize;
        }
        for lane in lanes_of(hits & leaves) {
            visit(node.children[lane].id())?;
        }
    }
    ControlFlow::Continue(())
}

/// Something that has a distance to a box.
pub(crate) trait Probe {
    /// For each child a lower bound on the distance, not negative; and a bit for each child
    /// that is within `limit`, which is finite.
    fn measure(&self, node: &Node, limit: f32) -> (Vec4, u32);
}

/// Calls `visit` with each leaf within `max` of the probe, tree after tree, taking the nearer
/// children of a node first. `visit` gets the current `max` and may return a smaller one; a
/// negative one ends the walk.
#[inline]
pub(super) fn nearest_first<const TREES: usize>(
    trees: [&[Node]; TREES],
    probe: &impl Probe,
    mut max: f64,
    mut visit: impl FnMut(u32, f64) -> f64,
) {
    if max.is_nan() || max < 0.0 {
        return;
    }
    let limit_for = |max: f64| (max as f32 * (2.0 - ROUNDING_ALLOWANCE)).min(f32::MAX);
    let mut limit = limit_for(max);
    let mut queue = Deferred(ArrayVec::new());
    for nodes in trees.into_iter().filter(|nodes| !nodes.is_empty()) {
        let mut next = Some(Child::node(0));
        while let Some(child) = next.or_else(|| queue.pop_within(limit)) {
            if let Some(index) = child.as_node() {
                // Which comes next is seldom predicted, so all set out now.
                for child in nodes[index].children {
                    s2utils::prefetch(
                        nodes.as_ptr(),
                        child.as_node().unwrap_or(0),
                        0..size_of::<Node>(),
                    );
                }
                let (distances, hits) = probe.measure(&nodes[index], limit);
                next = queue.keep_all_but_nearest(&nodes[index], distances, hits);
            } else {
                max = max.min(visit(child.id(), max));
                if max < 0.0 {
                    return;
                }
                limit = limit_for(max);
                next = None;
            }
        }
    }
}

/// Children that wait for their turn. An entry is a distance's bits above a child's, so that
/// entries compare as their distances do.
struct Deferred(ArrayVec<u64, STACK_SIZE>);

impl Deferred {
    #[inline]
    fn push(&mut self, entry: u64) {
        // There is always room.
        _ = self.0.try_push(entry);
    }

    #[inline]
    fn pop_within(&mut self, limit: f32) -> Option<Child> {
        loop {
            let entry = self.0.pop()?;
            if f32::from_bits((entry >> 32) as u32) <= limit {
                return Some(Child(entry as u32));
            }
        }
    }

    /// Pushes the children in `hits`, farthest first, except the nearest, which it returns.
    #[inline(always)]
    fn keep_all_but_nearest(&mut self, node: &Node, distances: Vec4, hits: u32) -> Option<Child> {
        let distances = distances.abs().to_array();
        let entry = |lane: usize| {
            u64::from(distances[lane].to_bits()) << 32 | u64::from(node.children[lane].0)
        };
        let order = |a: u64, b: u64| (a.min(b), a.max(b));
        let mut lanes = lanes_of(hits);
        let first = lanes.next()?;
        let Some(second) = lanes.next() else { return Some(node.children[first]) };
        let (mut a, mut b) = order(entry(first), entry(second));
        if let Some(third) = lanes.next() {
            let mut c;
            (b, c) = order(b, entry(third));
            (a, b) = order(a, b);
            if let Some(fourth) = lanes.next() {
                let farthest;
                (c, farthest) = order(c, entry(fourth));
                (b, c) = order(b, c);
                (a, b) = order(a, b);
                self.push(farthest);
            }
            self.push(c);
        }
        self.push(b);
        Some(Child(a as u32))
    }
}

/// A box at rest, repeated across the lanes.
pub(crate) struct Region([[Vec4; 2]; 3]);

impl Region {
    #[inline]
    pub fn new(bounds: Bounds) -> Self {
        Self([0, 1, 2].map(|axis| [Vec4::splat(bounds.min[axis]), Vec4::splat(bounds.max[axis])]))
    }

    #[inline]
    fn overlapping_lanes(&self, node: &Node) -> u32 {
        let along = |axis: usize| {
            let ([min, max], [lower, upper]) = (self.0[axis], node.faces[axis]);
            lower.cmple(max) & min.cmple(upper)
        };
        (along(0) & along(1) & along(2)).bitmask()
    }
}

impl Probe for Region {
    #[inline]
    fn measure(&self, node: &Node, limit: f32) -> (Vec4, u32) {
        let squared_gap = |axis: usize| {
            let ([min, max], [lower, upper]) = (self.0[axis], node.faces[axis]);
            let gap = (lower - max).max(min - upper).max(Vec4::ZERO);
            gap * gap
        };
        let distances = (squared_gap(0) + squared_gap(1) + squared_gap(2)).sqrt();
        (distances, distances.cmple(Vec4::splat(limit)).bitmask())
    }
}

/// A box that moves along a line, for the slab test. A ray is a box of no size.
pub(crate) struct Beam([BeamAxis; 3]);

struct BeamAxis {
    /// Whether the beam meets a box's upper face first.
    backward: bool,
    /// The moving box's front face.
    leading: Vec4,
    /// The moving box's rear face.
    trailing: Vec4,
    /// Distance along the beam per metre along this axis.
    slowness: Vec4,
}

impl Beam {
    /// Stands for the infinite slowness along an axis that the beam doesn't move on, as zero
    /// times infinity would be NaN.
    const SLOWEST: f32 = 1e30;

    /// Keeps a beam that runs along a box's face strictly inside the box. Times
    /// [`Self::SLOWEST`], it exceeds any distance of interest.
    const PADDING: f64 = 1e-12;

    /// `None` if a number isn't finite, an extent is negative or the direction absurdly long.
    #[inline]
    pub fn new(origin: DVec3, direction: DVec3, half_extents: DVec3) -> Option<Self> {
        let reach = half_extents + (origin.abs() + half_extents + 1.0) * Self::PADDING;
        let valid = reach.is_finite()
            & half_extents.cmpge(DVec3::ZERO).all()
            & direction.abs().cmplt(DVec3::splat(Self::SLOWEST.into())).all();
        if !valid {
            return None;
        }
        // Rounding to the nearest f32 alone would shift the beam, by metres far away.
        let corner = |side: f64| {
            let exact = origin + reach * side;
            (exact + exact.abs() * (side * f64::from(f32::EPSILON)))
                .as_vec3a()
                .clamp(Vec3A::MIN, Vec3A::MAX)
        };
        let (lower, upper) = (corner(-1.0), corner(1.0));
        let slowest = Vec3A::splat(Self::SLOWEST);
        let slowness = direction.as_vec3a().recip().clamp(-slowest, slowest);
        let backward = slowness.cmplt(Vec3A::ZERO);
        let leading = Vec3A::select(backward, lower, upper);
        let trailing = Vec3A::select(backward, upper, lower);
        let along = |axis: usize| BeamAxis {
            backward: backward.test(axis),
            leading: Vec4::splat(leading[axis]),
            trailing: Vec4::splat(trailing[axis]),
            slowness: Vec4::splat(slowness[axis]),
        };
        Some(Self([along(0), along(1), along(2)]))
    }
}

impl Probe for Beam {
    #[inline]
    fn measure(&self, node: &Node, limit: f32) -> (Vec4, u32) {
        let (mut entry, mut exit) = (Vec4::ZERO, Vec4::splat(limit));
        for (axis, faces) in self.0.iter().zip(&node.faces) {
            entry = entry.max((faces[usize::from(axis.backward)] - axis.leading) * axis.slowness);
            exit = exit.min((faces[usize::from(!axis.backward)] - axis.trailing) * axis.slowness);
        }
        (entry, (entry * ROUNDING_ALLOWANCE).cmple(exit).bitmask())
    }
}
