//! A tree whose leaves come, go and move.
//!
//! After every edit, each lane's box encloses all below it and the tree's height is within
//! [`height_limit`], so queries are right and their stacks suffice. Keeping the boxes tight and
//! the grouping good is left to [`DynamicBvh::optimize`].

use super::Bounds;
use super::bounds::LARGEST_SIZE;
use super::node::{Child, LANES, Node};
use super::rebuild::{INSERTION_WEAR, Scratch};
use super::split::Item;
use super::traverse::{self, Probe};
use glam::Vec4;
use s2utils::{CloneInPlace, Codec, growth};
use std::ops::ControlFlow;

pub(super) const ROOT: usize = 0;

/// A leaf that stretches its node to this many times the area it had has left its neighbours.
const STRAY_AREA_RATIO: f32 = 4.0;

/// About twice the height of a full tree. A subtree that outgrows it is rebuilt, as in a
/// scapegoat tree, which happens rarely enough to keep the mean cost of an edit logarithmic.
pub(super) fn height_limit(leaves: u32) -> u8 {
    4 + (u32::BITS - leaves.leading_zeros()) as u8
}

/// A lane of a node.
#[derive(Clone, Copy, Debug, Default, PartialEq, Codec)]
pub(super) struct Place(u32);

impl Place {
    pub fn new(node: usize, lane: usize) -> Self {
        Self((node * LANES + lane) as u32)
    }

    pub fn node(self) -> usize {
        self.0 as usize / LANES
    }

    pub fn lane(self) -> usize {
        self.0 as usize % LANES
    }
}

/// What edits need to know about a node, kept apart from what queries read.
#[derive(Clone, Copy, Debug, Default, Codec)]
pub(super) struct Ledger {
    /// Where the node hangs. In a free node, the next free node, or the root if there is none.
    pub parent: Place,
    /// The number of leaves below each lane.
    pub leaves: [u32; LANES],
    /// The number of levels of nodes below each lane.
    pub heights: [u8; LANES],
    /// The node's area when its children last changed.
    pub fitted_area: f32,
    /// Counts the edits below the node since it was built.
    pub wear: u32,
    /// A bit for each lane below which a leaf has moved since the last refit.
    pub moved_lanes: u8,
    /// A bit for each lane below which a node is due to be rebuilt.
    pub worn_lanes: u8,
}

impl Ledger {
    pub fn leaf_count(&self) -> u32 {
        self.leaves.iter().sum()
    }

    pub fn height(&self) -> u8 {
        1 + self.heights.into_iter().fold(0, u8::max)
    }
}

/// A tree over boxes with small ids. The caller keeps track of which ids are in it.
#[derive(CloneInPlace, Debug, Default, Codec)]
pub(crate) struct DynamicBvh {
    pub(super) nodes: Vec<Node>,
    pub(super) ledgers: Vec<Ledger>,
    /// Where each leaf is, by id.
    pub(super) places: Vec<Place>,
    /// The head of the list of free nodes; the root if there is none.
    first_free: usize,
    /// The wear since the last `optimize`, which pays for that call's rebuilding.
    pub(super) recent_wear: u32,
    #[codec(skip)]
    pub(super) scratch: Scratch,
}

impl DynamicBvh {
    pub fn insert(&mut self, id: u32, bounds: Bounds) {
        if self.nodes.is_empty() {
            // Most trees of most small worlds never need a second node.
            (self.nodes, self.ledgers) = (vec![Node::EMPTY], vec![Ledger::default()]);
        }
        growth::extend_to(&mut self.places, id as usize + 1, Place::default());
        self.place_leaf(id, bounds, INSERTION_WEAR);
    }

    pub fn remove(&mut self, id: u32) {
        let place = self.places[id as usize];
        let mut index = place.node();
        self.attach(place, Item { bounds: Bounds::EMPTY, child: Child::NONE });
        let mut used = (0..LANES).filter(|&lane| self.nodes[index].children[lane] != Child::NONE);
        if let (Some(only), None, false) = (used.next(), used.next(), index == ROOT) {
            let parent = self.ledgers[index].parent;
            self.attach(parent, self.item_at(Place::new(index, only)));
            self.release(index);
            index = parent.node();
        }
        self.repair_upward(index, 1);
    }

    /// Changes a leaf's box in place and enlarges its ancestors, unless it has strayed.
    pub fn set_bounds(&mut self, id: u32, bounds: Bounds) {
        let mut place = self.places[id as usize];
        if self.would_stray(place.node(), bounds) {
            self.remove(id);
            return self.place_leaf(id, bounds, 1);
        }
        self.recent_wear = self.recent_wear.saturating_add(1);
        self.nodes[place.node()].set_lane_bounds(place.lane(), bounds);
        loop {
            let ledger = &mut self.ledgers[place.node()];
            let ancestors_marked = ledger.moved_lanes != 0;
            ledger.moved_lanes |= 1 << place.lane();
            if place.node() == ROOT {
                return;
            }
            place = ledger.parent;
            let node = &mut self.nodes[place.node()];
            let around = node.lane_bounds(place.lane());
            if ancestors_marked && around.contains(bounds) {
                return;
            }
            node.set_lane_bounds(place.lane(), around.union(bounds));
        }
    }

    #[inline]
    pub fn overlapping(
        &self,
        bounds: Bounds,
        visit: impl FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        traverse::overlapping(&self.nodes, bounds, visit)
    }

    /// See [`traverse::nearest_first`].
    #[inline]
    pub fn nearest_first(
        trees: [&Self; 2],
        probe: &impl Probe,
        max: f64,
        visit: impl FnMut(u32, f64) -> f64,
    ) {
        traverse::nearest_first(trees.map(|tree| &tree.nodes[..]), probe, max, visit);
    }

    fn would_stray(&self, index: usize, bounds: Bounds) -> bool {
        let Ledger { parent, fitted_area, .. } = self.ledgers[index];
        let stretched = self.nodes[parent.node()].lane_bounds(parent.lane()).union(bounds);
        index != ROOT && stretched.area() > STRAY_AREA_RATIO * fitted_area
    }

    /// Descends to a free lane, or else pairs the leaf with the child that suits it best.
    fn place_leaf(&mut self, id: u32, bounds: Bounds, wear: u32) {
        let mut index = ROOT;
        let lane = loop {
            let node = &self.nodes[index];
            if let Some(free) = node.children.iter().position(|&child| child == Child::NONE) {
                break free;
            }
            let place = Place::new(index, cheapest_lane(node, bounds));
            let sibling = self.item_at(place);
            match sibling.child.as_node() {
                // A box that dwarfs a subtree would spoil every node on its way down.
                Some(below) if bounds.area() <= 2.0 * sibling.bounds.area() => index = below,
                _ => {
                    index = self.allocate();
                    self.ledgers[index].parent = place;
                    self.attach(Place::new(index, 0), sibling);
                    break 1;
                }
            }
        };
        self.attach(Place::new(index, lane), Item { bounds, child: Child::leaf(id) });
        self.repair_upward(index, wear);
    }

    /// Brings a node whose children changed, and its ancestors, up to date, adding `wear` to each.
    pub(super) fn repair_upward(&mut self, mut index: usize, wear: u32) {
        self.recent_wear = self.recent_wear.saturating_add(wear);
        loop {
            let ledger = &mut self.ledgers[index];
            ledger.wear = ledger.wear.saturating_add(wear);
            if ledger.height() > height_limit(ledger.leaf_count()) {
                self.rebuild(index, usize::MAX);
            }
            let item = self.fit(index);
            if index == ROOT {
                return;
            }
            let parent = self.ledgers[index].parent;
            self.attach(parent, item);
            index = parent.node();
        }
    }

    /// Measures a node whose children changed.
    pub(super) fn fit(&mut self, index: usize) -> Item {
        let bounds = self.nodes[index].bounds();
        self.ledgers[index].fitted_area = bounds.area();
        Item { bounds, child: Child::node(index) }
    }

    pub(super) fn item_at(&self, place: Place) -> Item {
        let node = &self.nodes[place.node()];
        Item { bounds: node.lane_bounds(place.lane()), child: node.children[place.lane()] }
    }

    /// Puts `item` in a lane, and records there what lies below it.
    pub(super) fn attach(&mut self, place: Place, item: Item) {
        let (leaves, height, moved, worn) = match item.child.as_node() {
            Some(index) => {
                let below = &mut self.ledgers[index];
                below.parent = place;
                (below.leaf_count(), below.height(), below.moved_lanes != 0, below.needs_work())
            }
            None if item.child == Child::NONE => (0, 0, false, false),
            None => {
                self.places[item.child.id() as usize] = place;
                (1, 0, false, false)
            }
        };
        let lane = place.lane();
        let (node, ledger) = (&mut self.nodes[place.node()], &mut self.ledgers[place.node()]);
        node.children[lane] = item.child;
        node.set_lane_bounds(lane, item.bounds);
        ledger.leaves[lane] = leaves;
        ledger.heights[lane] = height;
        ledger.moved_lanes = with_lane(ledger.moved_lanes, lane, moved);
        ledger.worn_lanes = with_lane(ledger.worn_lanes, lane, worn);
    }

    /// An empty node.
    pub(super) fn allocate(&mut self) -> usize {
        let index = self.first_free;
        if index == ROOT {
            growth::push(&mut self.nodes, Node::EMPTY);
            growth::push(&mut self.ledgers, Ledger::default());
            return self.nodes.len() - 1;
        }
        self.first_free = self.ledgers[index].parent.node();
        self.clear(index);
        index
    }

    /// Empties a node, and leaves it where it hangs.
    pub(super) fn clear(&mut self, index: usize) {
        self.nodes[index] = Node::EMPTY;
        self.ledgers[index] = Ledger { parent: self.ledgers[index].parent, ..Ledger::default() };
    }

    pub(super) fn release(&mut self, index: usize) {
        self.ledgers[index].parent = Place::new(self.first_free, 0);
        self.first_free = index;
    }
}

pub(super) fn with_lane(mask: u8, lane: usize, set: bool) -> u8 {
    mask & !(1 << lane) | u8::from(set) << lane
}

/// The lane of a full node where `bounds` adds the least area to the tree.
fn cheapest_lane(node: &Node, bounds: Bounds) -> usize {
    let areas_with = |extra: Bounds| {
        let [x, y, z] = [0, 1, 2].map(|axis| {
            let [lower, upper] = node.faces[axis];
            let (min, max) = (Vec4::splat(extra.min[axis]), Vec4::splat(extra.max[axis]));
            (upper.max(max) - lower.min(min)).clamp(Vec4::ZERO, Vec4::splat(LARGEST_SIZE))
        });
        x * y + y * z + z * x
    };
    // Joining a leaf makes a whole new node. Joining a node costs its growth, and further down
    // a share of its area: without that share, all would go into the lane that has the ground.
    let refund = node.children.map(|child| if child.as_node().is_some() { 0.875 } else { 0.0 });
    (areas_with(bounds) - areas_with(Bounds::EMPTY) * Vec4::from_array(refund)).min_position()
}
