//! A graph as plain data, for tools.

use super::{Context, Graph};

/// A processing block.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BlockOutline {
    /// Also the `name` of its tracing span.
    pub name: &'static str,
    /// How many blocks it is nested in. It belongs to the last block before it of lesser depth.
    pub depth: usize,
    /// The data blocks whose contents it needs.
    pub reads: Vec<&'static str>,
    /// The data blocks that it changes.
    pub writes: Vec<&'static str>,
}

/// The blocks of a step, each followed by those nested in it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct GraphOutline {
    /// The blocks.
    pub blocks: Vec<BlockOutline>,
    /// Indices of a block and of one that waits for it.
    pub edges: Vec<(usize, usize)>,
}

impl GraphOutline {
    /// Puts another graph inside the block at `parent`.
    pub(crate) fn nest(&mut self, parent: usize, inner: GraphOutline) {
        let (depth, first, added) = (self.blocks[parent].depth + 1, parent + 1, inner.blocks.len());
        let shift = |index| if index < first { index } else { index + added };
        self.edges.iter_mut().for_each(|(from, to)| (*from, *to) = (shift(*from), shift(*to)));
        self.edges.extend(inner.edges.iter().map(|(from, to)| (from + first, to + first)));
        let deepen = |block: BlockOutline| BlockOutline { depth: block.depth + depth, ..block };
        self.blocks.splice(first..first, inner.blocks.into_iter().map(deepen));
    }
}

impl<C: Context> Graph<C> {
    pub fn outline(&self) -> GraphOutline {
        let mut outline = GraphOutline::default();
        for (index, node) in self.nodes().iter().enumerate() {
            let accesses = node.accesses().iter();
            outline.blocks.push(BlockOutline {
                name: node.name(),
                depth: 0,
                reads: accesses.clone().filter_map(|it| it.reads.and(Some(it.data))).collect(),
                writes: accesses.filter_map(|it| it.writes.and(Some(it.data))).collect(),
            });
            outline.edges.extend(self.predecessors(index).iter().map(|&from| (from, index)));
        }
        for (index, node) in self.nodes().iter().enumerate().rev() {
            if let Some(body) = node.body() {
                outline.nest(index, body.outline());
            }
        }
        outline
    }
}
