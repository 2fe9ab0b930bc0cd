//! The step's graph, for Graphviz.

use s2api::{Universe, inspect};
use std::io::{self, Write};

/// Writes the processing blocks of a step, and the order that their data forces on them, as DOT.
///
/// A block that runs others is drawn inside a frame, together with them.
pub fn write_dot(universe: &Universe, mut out: impl Write) -> io::Result<()> {
    let graph = inspect::graph(universe);
    writeln!(out, "digraph step {{\n  node [shape=box, style=rounded];")?;
    for (index, block) in graph.blocks.iter().enumerate() {
        let next_depth = graph.blocks.get(index + 1).map_or(0, |next| next.depth);
        let indent = |depth: usize| "  ".repeat(depth + 1);
        if next_depth > block.depth {
            writeln!(out, "{}subgraph cluster_{index} {{", indent(block.depth))?;
        }
        let margin = indent(block.depth.max(next_depth));
        writeln!(out, "{margin}block_{index} [label=\"{}\"];", label(block))?;
        for depth in (next_depth..block.depth).rev() {
            writeln!(out, "{}}}", indent(depth))?;
        }
    }
    for (from, to) in &graph.edges {
        writeln!(out, "  block_{from} -> block_{to};")?;
    }
    writeln!(out, "}}")
}

fn label(block: &inspect::Block) -> String {
    let mut label = block.name.to_string();
    for (verb, data) in [("reads", &block.reads), ("writes", &block.writes)] {
        if !data.is_empty() {
            label += &format!("\n{verb}: {}", data.join(", "));
        }
    }
    label.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n")
}
