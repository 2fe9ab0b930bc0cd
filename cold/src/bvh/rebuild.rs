//! Keeps a dynamic tree good, at a cost in proportion to the edits.
//!
//! Each edit wears the nodes above it, and a node is rebuilt when its wear is large for its number
//! of leaves. Wear is a better guide than growth in area, which misses a heap that shrinks while it
//! mixes. A large subtree is not rebuilt whole: only its widest nodes are opened and regrouped.

use super::dynamic::{DynamicBvh, Ledger, Place, ROOT, with_lane};
use super::node::{Child, LANES, lanes_of};
use super::split::{self, Item};
use s2utils::CloneInPlace;
use std::collections::BinaryHeap;

/// A subtree is rebuilt once its leaves have moved this many times each.
const MOVES_PER_REBUILD: u32 = 4;

/// Enough for a batch of insertions that doubles a tree to have all of it rebuilt at once.
pub(super) const INSERTION_WEAR: u32 = 2 * MOVES_PER_REBUILD;

/// Small subtrees wait as if they had this many more leaves. There is little to gain in them,
/// and when all leaves move, the rebuilding of an ancestor comes first and takes care of them.
const PATIENCE: u32 = 64;

/// A rebuild may regroup this many items, however few the edits that pay for it.
const LEAST_REBUILD_LIMIT: usize = 512;

/// A rebuild may regroup this many times the items that the latest edits pay for. One that opens a
/// whole subtree lets its leaves mix, and clears all its wear, so the next is that much further off.
const BORROWING: usize = 64;

/// But no more than this, which bounds the pause.
const MOST_BORROWED: usize = 8192;

/// Buffers that are empty between rebuilds.
#[derive(CloneInPlace, Debug, Default)]
pub(super) struct Scratch {
    items: Vec<Item>,
    /// The nodes that may yet be opened: the area's bits, which sort as it does, and the index.
    frontier: BinaryHeap<(u32, u32)>,
}

impl Ledger {
    fn is_worn(&self) -> bool {
        let leaves = self.leaf_count();
        leaves > 2 * LANES as u32 && self.wear / MOVES_PER_REBUILD >= leaves + PATIENCE
    }

    /// Whether this node or one below it is due to be rebuilt.
    pub fn needs_work(&self) -> bool {
        self.worn_lanes != 0 || self.is_worn()
    }
}

impl DynamicBvh {
    /// Tightens the boxes above the leaves that moved, and rebuilds some worn subtrees.
    pub fn optimize(&mut self) {
        if self.recent_wear == 0 {
            return;
        }
        self.refit(ROOT);
        // Twice the rate at which wear falls due, so that a backlog drains.
        let mut budget = self.recent_wear.div_ceil(MOVES_PER_REBUILD / 2) as usize;
        let borrowed = budget.saturating_mul(BORROWING).min(MOST_BORROWED);
        let limit = budget.max(borrowed).max(LEAST_REBUILD_LIMIT);
        while budget > 0
            && let Some(index) = self.highest_worn_node()
        {
            budget = budget.saturating_sub(self.rebuild(index, limit));
            self.repair_upward(index, 0);
        }
        self.recent_wear = 0;
    }

    /// Returns the number of leaves below the node that have moved.
    fn refit(&mut self, index: usize) -> u32 {
        let moved = u32::from(std::mem::take(&mut self.ledgers[index].moved_lanes));
        let leaves = self.nodes[index].leaf_lanes();
        let mut moves = (moved & leaves).count_ones();
        for lane in lanes_of(moved & !leaves) {
            let below = self.nodes[index].children[lane].0 as usize;
            moves += self.refit(below);
            let (bounds, worn) = (self.nodes[below].bounds(), self.ledgers[below].needs_work());
            self.nodes[index].set_lane_bounds(lane, bounds);
            self.ledgers[index].worn_lanes = with_lane(self.ledgers[index].worn_lanes, lane, worn);
        }
        self.ledgers[index].wear = self.ledgers[index].wear.saturating_add(moves);
        moves
    }

    fn highest_worn_node(&self) -> Option<usize> {
        let mut index = ROOT;
        while !self.ledgers[index].is_worn() {
            let lane = lanes_of(self.ledgers[index].worn_lanes.into()).next()?;
            index = self.nodes[index].children[lane].as_node()?;
        }
        Some(index)
    }

    /// Breaks a subtree into about `limit` items at most and regroups them under the same node.
    /// Returns the number of items.
    pub(super) fn rebuild(&mut self, index: usize, limit: usize) -> usize {
        let mut scratch = std::mem::take(&mut self.scratch);
        // Sizing for the largest rebuild that moves can pay for keeps later ones from allocating.
        let leaves = self.ledgers[ROOT].leaf_count() as usize;
        let largest = leaves.min(MOST_BORROWED.max(leaves / 2) + LANES);
        scratch.items.reserve(largest);
        scratch.frontier.reserve(largest);

        self.open(index, &mut scratch);
        while let Some((_, widest)) = scratch.frontier.pop() {
            let widest = widest as usize;
            if scratch.items.len() + scratch.frontier.len() < limit {
                self.open(widest, &mut scratch);
                self.release(widest);
            } else {
                scratch.items.push(self.item_at(self.ledgers[widest].parent));
            }
        }
        self.clear(index);
        self.fill(index, &mut scratch.items);

        let count = scratch.items.len();
        scratch.items.clear();
        self.scratch = scratch;
        count
    }

    fn open(&self, index: usize, scratch: &mut Scratch) {
        for lane in 0..LANES {
            let item = self.item_at(Place::new(index, lane));
            if item.child.as_node().is_some() {
                scratch.frontier.push((item.bounds.area().abs().to_bits(), item.child.0));
            } else if item.child != Child::NONE {
                scratch.items.push(item);
            }
        }
    }

    /// Builds a subtree over `items` under an empty node.
    fn fill(&mut self, index: usize, items: &mut [Item]) {
        let mut inherited_wear = 0u32;
        for (lane, group) in split::into_lanes(items).into_iter().enumerate() {
            let item = match &mut items[group] {
                [] => break,
                [item] => *item,
                group => {
                    let below = self.allocate();
                    self.fill(below, group);
                    self.fit(below)
                }
            };
            self.attach(Place::new(index, lane), item);
            let wear = item.child.as_node().map_or(0, |below| self.ledgers[below].wear);
            inherited_wear = inherited_wear.saturating_add(wear);
        }
        // Subtrees that stayed closed are as worn as they were. A node that is small enough to be
        // rebuilt whole takes on their wear, so that their leaves get to mix.
        let ledger = &mut self.ledgers[index];
        if ledger.leaf_count() as usize <= LEAST_REBUILD_LIMIT {
            ledger.wear = inherited_wear;
        }
    }
}
