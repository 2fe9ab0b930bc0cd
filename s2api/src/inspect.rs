//! The inside of a Universe as plain, read-only data, for debuggers.
//!
//! The names and the number of blocks are no promise, and nor is how islands are cut.

use crate::{PartHandle, Universe};
use std::collections::BTreeMap;

/// The graph that a step runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Graph {
    /// In an order in which they can run.
    pub blocks: Vec<Block>,
    /// Pairs of indices of blocks, of which the first must run before the second.
    pub edges: Vec<(usize, usize)>,
}

/// A processing block of a [`Graph`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Block {
    /// Also the name of its tracing span.
    pub name: String,
    /// How many graphs it is nested in.
    pub depth: usize,
    /// The data blocks that it reads.
    pub reads: Vec<String>,
    /// The data blocks that it writes.
    pub writes: Vec<String>,
}

/// The graph of a step.
pub fn graph(universe: &Universe) -> Graph {
    let outline = universe.core.sim().graph();
    let blocks = outline.blocks.iter().map(|block| Block {
        name: block.name.to_string(),
        depth: block.depth,
        reads: block.reads.iter().map(ToString::to_string).collect(),
        writes: block.writes.iter().map(ToString::to_string).collect(),
    });
    Graph { blocks: blocks.collect(), edges: outline.edges }
}

/// The parts of each island that the last step solved: awake bodies that touch or are joined.
pub fn islands(universe: &Universe) -> Vec<Vec<PartHandle>> {
    let mut islands = BTreeMap::<_, Vec<_>>::new();
    let sim = universe.core.sim();
    for (key, part) in universe.core.parts().iter() {
        if let Some(island) = part.body().and_then(|body| Some((sim.host(body), sim.island(body)?)))
        {
            islands.entry(island).or_default().push(PartHandle { lineage: universe.lineage, key });
        }
    }
    islands.into_values().collect()
}
