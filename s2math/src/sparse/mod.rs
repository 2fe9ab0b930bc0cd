//! Cholesky factors of a sparse matrix of 6 × 6 blocks. Internal to the engine.

mod block;
mod restriction;
#[cfg(test)]
mod tests;

pub use block::{Matrix6, Vector6, WeightedRow, add_scaled, dot};
pub use restriction::Restriction;

use crate::lanes::widened;
use block::{add_outer, add_outers, divide_rows, factor_block, subtract_product};
use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

/// Where the block between two nodes is kept.
#[derive(Clone, Copy, Debug)]
struct Coupling {
    block: u32,
    /// Whether its rows are the first node's.
    is_upright: bool,
}

/// A symmetric positive definite matrix with a block row per node, and then its factors UᵀU.
///
/// Nodes are eliminated fewest neighbours first, so a tree has no fill, and costs linear time.
/// Some may have a [`Restriction`]. They go before their parents, with fewer unknowns, which on a
/// tree is Featherstone's articulated-body algorithm.
#[derive(Clone, Debug, Default)]
pub struct BlockMatrix {
    /// The nodes in the order of elimination, each with its blocks right of the diagonal.
    order: Vec<(u32, Range<u32>)>,
    /// Each node's place in `order`.
    ranks: Vec<u32>,
    /// The node of each block's columns, by ascending rank within a row.
    columns: Vec<u32>,
    blocks: Vec<Matrix6>,
    /// By node. Once factored, with the inverse of each pivot in its place.
    diagonal: Vec<Matrix6>,
    neighbours: Vec<Vec<u32>>,
    /// By node, how many that are restricted by it are still to be eliminated.
    waiting: Vec<u32>,
    queue: BinaryHeap<Reverse<(usize, u32)>>,
}

const UNRANKED: u32 = u32::MAX;

impl BlockMatrix {
    /// Lays the matrix out for nodes that are coupled in these pairs, which include each restricted
    /// node and its parent. Nodes past the end of `restrictions` have none.
    pub fn arrange(
        &mut self,
        nodes: usize,
        pairs: impl Iterator<Item = [u32; 2]>,
        restrictions: &[Option<Restriction>],
    ) {
        let parent = |node: usize| {
            Some(restrictions.get(node)?.as_ref()?.parent as usize).filter(|&it| it < nodes)
        };
        self.waiting.clear();
        self.waiting.resize(nodes, 0);
        (0..nodes).filter_map(parent).for_each(|parent| self.waiting[parent] += 1);
        self.neighbours.resize_with(self.neighbours.len().max(nodes), Vec::new);
        self.neighbours.iter_mut().for_each(Vec::clear);
        pairs.for_each(|[a, b]| self.connect(a, b));
        self.ranks.clear();
        self.ranks.resize(nodes, UNRANKED);
        self.order.clear();
        self.columns.clear();
        let degrees = self.neighbours[..nodes].iter().map(Vec::len);
        self.queue.extend(degrees.zip(0..).map(Reverse));
        while let Some(Reverse((degree, node))) = self.queue.pop() {
            let is_current = degree == self.neighbours[node as usize].len();
            if is_current
                && self.ranks[node as usize] == UNRANKED
                && self.waiting[node as usize] == 0
            {
                parent(node as usize).into_iter().for_each(|parent| self.waiting[parent] -= 1);
                self.eliminate(node);
            }
        }
        for (_, row) in &self.order {
            let columns = &mut self.columns[row.start as usize..row.end as usize];
            columns.sort_unstable_by_key(|&node| self.ranks[node as usize]);
        }
        self.blocks.resize(self.columns.len(), Matrix6::default());
        self.diagonal.resize(nodes, Matrix6::default());
    }

    fn connect(&mut self, a: u32, b: u32) {
        let [of_a, of_b] = [a, b].map(|node| &self.neighbours[node as usize]);
        if !(if of_a.len() < of_b.len() { of_a.contains(&b) } else { of_b.contains(&a) }) {
            self.neighbours[a as usize].push(b);
            self.neighbours[b as usize].push(a);
        }
    }

    /// Ranks a node, and couples its remaining neighbours with each other.
    fn eliminate(&mut self, node: u32) {
        let start = self.columns.len();
        self.columns.append(&mut self.neighbours[node as usize]);
        self.ranks[node as usize] = self.order.len() as u32;
        self.order.push((node, start as u32..self.columns.len() as u32));
        for index in start..self.columns.len() {
            let neighbour = self.columns[index];
            self.neighbours[neighbour as usize].retain(|&other| other != node);
            (start..index).for_each(|earlier| self.connect(self.columns[earlier], neighbour));
        }
        for &neighbour in &self.columns[start..] {
            self.queue.push(Reverse((self.neighbours[neighbour as usize].len(), neighbour)));
        }
    }

    /// The block between two nodes that were arranged as a pair.
    #[inline]
    fn coupling(&self, [a, b]: [u32; 2]) -> Coupling {
        let rank = |node: u32| self.ranks[node as usize];
        let (row, column) = (rank(a).min(rank(b)), rank(a).max(rank(b)));
        let blocks = &self.order[row as usize].1;
        let columns = &self.columns[blocks.start as usize..blocks.end as usize];
        let place = columns.partition_point(|&node| rank(node) < column);
        Coupling { block: blocks.start + place as u32, is_upright: rank(a) == row }
    }

    /// Starts a matrix that has only these diagonal blocks.
    pub fn reset(&mut self, diagonal: &[Matrix6]) {
        self.diagonal.copy_from_slice(diagonal);
        self.blocks.fill(Matrix6::default());
    }

    /// Starts a matrix of zeros.
    pub fn clear(&mut self) {
        self.diagonal.fill(Matrix6::default());
        self.blocks.fill(Matrix6::default());
    }

    /// Adds a 3 × 3 block, and its mirror image, between halves of nodes: two halves to a node.
    pub fn add_quarter(&mut self, [a, b]: [u32; 2], quarter: &glam::DMat3) {
        let add = |block: &mut Matrix6, [row, column]: [u32; 2], quarter: glam::DMat3| {
            for (index, entry) in quarter.to_cols_array().into_iter().enumerate() {
                block[row as usize % 2 * 3 + index % 3][column as usize % 2 * 3 + index / 3] +=
                    entry;
            }
        };
        if a / 2 == b / 2 {
            add(&mut self.diagonal[a as usize / 2], [a, b], *quarter);
            if a != b {
                add(&mut self.diagonal[a as usize / 2], [b, a], quarter.transpose());
            }
            return;
        }
        match self.coupling([a / 2, b / 2]) {
            Coupling { block, is_upright: true } => {
                add(&mut self.blocks[block as usize], [a, b], *quarter)
            }
            Coupling { block, .. } => {
                add(&mut self.blocks[block as usize], [b, a], quarter.transpose())
            }
        }
    }

    /// Adds `weight * row * rowᵀ` to a node's diagonal block.
    #[inline]
    pub fn add_square(&mut self, node: u32, row: &Vector6, weight: f64) {
        add_outer(&mut self.diagonal[node as usize], row, row, weight);
    }

    /// Adds `weight * a * bᵀ` between two nodes.
    #[inline]
    pub fn add_product(&mut self, nodes: [u32; 2], [a, b]: [&Vector6; 2], weight: f64) {
        let coupling = self.coupling(nodes);
        let (left, right) = if coupling.is_upright { (a, b) } else { (b, a) };
        add_outer(&mut self.blocks[coupling.block as usize], left, right, weight);
    }

    /// Adds `weight * row * rowᵀ` for rows that are all between the same two nodes, which is much
    /// faster than one at a time. A node that is not among the matrix's counts as still.
    pub fn add_rows(&mut self, nodes: [u32; 2], rows: &[WeightedRow]) {
        let moves = nodes.map(|node| (node as usize) < self.diagonal.len());
        let coupling = (moves == [true; 2]).then(|| self.coupling(nodes));
        widened(
            #[inline(always)]
            || {
                for (end, node) in nodes.into_iter().enumerate() {
                    if let Some(block) = self.diagonal.get_mut(node as usize) {
                        add_outers(block, rows, [end; 2]);
                    }
                }
                if let Some(Coupling { block, is_upright }) = coupling {
                    let ends = if is_upright { [0, 1] } else { [1, 0] };
                    add_outers(&mut self.blocks[block as usize], rows, ends);
                }
            },
        );
    }

    /// Replaces the matrix with its factors.
    pub fn factor(&mut self, restrictions: &[Option<Restriction>]) {
        widened(
            #[inline(always)]
            || self.factor_rows(restrictions),
        );
    }

    #[inline(always)]
    fn factor_rows(&mut self, restrictions: &[Option<Restriction>]) {
        for rank in 0..self.order.len() {
            let (node, row) = self.order[rank].clone();
            let row = row.start as usize..row.end as usize;
            let restriction = restrictions.get(node as usize).and_then(Option::as_ref);
            if let Some(restriction) = restriction {
                self.restrict(node, row.clone(), restriction);
            }
            // The commonest sizes get their loops unrolled.
            match restriction.map_or(6, |it| it.count) {
                1 => self.factor_row(node, row, 1),
                6 => self.factor_row(node, row, 6),
                size => self.factor_row(node, row, size.min(6)),
            }
        }
    }

    #[inline(always)]
    fn factor_row(&mut self, node: u32, row: Range<usize>, size: usize) {
        let pivot = &mut self.diagonal[node as usize];
        factor_block(pivot, size);
        for block in &mut self.blocks[row.clone()] {
            divide_rows(block, pivot, size);
        }
        for first in row.clone() {
            let (left, row_node) = (self.blocks[first], self.columns[first]);
            subtract_product(&mut self.diagonal[row_node as usize], &left[..size], &left);
            for second in first + 1..row.end {
                let (right, target) =
                    (self.blocks[second], self.coupling([row_node, self.columns[second]]));
                subtract_product(&mut self.blocks[target.block as usize], &left[..size], &right);
            }
        }
    }

    /// Finds the x, among those that the restrictions allow, at which ½·xᵀAx − `vector`ᵀx is least.
    /// With none, that is A⁻¹·`vector`.
    pub fn solve(&self, vector: &mut [Vector6], restrictions: &[Option<Restriction>]) {
        widened(
            #[inline(always)]
            || self.substitute(vector, restrictions),
        );
    }

    #[inline(always)]
    fn substitute(&self, vector: &mut [Vector6], restrictions: &[Option<Restriction>]) {
        let restriction = |node: u32| restrictions.get(node as usize).and_then(Option::as_ref);
        for (node, row) in &self.order {
            let mut own = vector[*node as usize];
            vector[*node as usize] = match restriction(*node) {
                None => self.substitute_forwards(*node, row, own, vector, 6),
                Some(restriction) => {
                    if let Some(parent) = vector.get_mut(restriction.parent as usize) {
                        add_scaled(parent, &restriction.gather(&own), 1.0);
                    }
                    own = restriction.project(&own);
                    self.substitute_forwards(*node, row, own, vector, restriction.count.min(6))
                }
            };
        }
        for (node, row) in self.order.iter().rev() {
            vector[*node as usize] = match restriction(*node) {
                None => self.substitute_back(*node, row, vector, 6),
                Some(restriction) => {
                    let own = self.substitute_back(*node, row, vector, restriction.count.min(6));
                    restriction
                        .follow(vector.get(restriction.parent as usize).unwrap_or(&[0.0; 6]), &own)
                }
            };
        }
    }

    fn blocks_of(&self, row: &Range<u32>) -> impl Iterator<Item = (&Matrix6, usize)> {
        let row = row.start as usize..row.end as usize;
        self.blocks[row.clone()].iter().zip(self.columns[row].iter().map(|&it| it as usize))
    }

    #[inline(always)]
    fn substitute_forwards(
        &self,
        node: u32,
        row: &Range<u32>,
        mut own: Vector6,
        vector: &mut [Vector6],
        size: usize,
    ) -> Vector6 {
        let pivot = &self.diagonal[node as usize];
        for index in 0..size {
            own[index] *= pivot[index][index];
            for later in index + 1..size {
                own[later] -= pivot[index][later] * own[index];
            }
        }
        for (block, column) in self.blocks_of(row) {
            let mut sum = vector[column];
            for index in 0..size {
                add_scaled(&mut sum, &block[index], -own[index]);
            }
            vector[column] = sum;
        }
        own
    }

    #[inline(always)]
    fn substitute_back(
        &self,
        node: u32,
        row: &Range<u32>,
        vector: &[Vector6],
        size: usize,
    ) -> Vector6 {
        let (pivot, mut own) = (&self.diagonal[node as usize], vector[node as usize]);
        for (block, column) in self.blocks_of(row) {
            for index in 0..size {
                own[index] -= dot(&block[index], &vector[column]);
            }
        }
        for index in (0..size).rev() {
            for later in index + 1..size {
                own[index] -= pivot[index][later] * own[later];
            }
            own[index] *= pivot[index][index];
        }
        own
    }
}
