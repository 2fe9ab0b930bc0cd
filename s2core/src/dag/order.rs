//! Deriving the edges of a graph from its declarations, and checking them.

use super::{Access, Context, GraphError, Node};

type NodeLists = Vec<Vec<usize>>;

/// Returns each node's predecessors, and the waves. Two nodes that conflict are never in one wave.
pub(super) fn check<C: Context>(
    inputs: &[&str],
    nodes: &[Node<C>],
) -> Result<(NodeLists, NodeLists), GraphError> {
    nodes.iter().try_for_each(check_declaration)?;
    let predecessors = (0..nodes.len())
        .map(|node| predecessors(inputs, nodes, node))
        .collect::<Result<NodeLists, _>>()?;
    let waves = waves(nodes, &predecessors)?;
    check_conflicts_are_ordered(nodes, &predecessors, &waves)?;
    Ok((predecessors, waves))
}

fn access<'a, C: Context>(node: &'a Node<C>, data: &str) -> Option<&'a Access> {
    node.accesses().iter().find(|access| access.data == data)
}

fn check_declaration<C: Context>(node: &Node<C>) -> Result<(), GraphError> {
    let block = node.name();
    for (index, &Access { data, .. }) in node.accesses().iter().enumerate() {
        if node.accesses()[..index].iter().any(|earlier| earlier.data == data) {
            return Err(GraphError::DeclaredTwice { block, data });
        }
    }
    let inner_nodes = node.body().into_iter().flat_map(|body| body.nodes());
    for &Access { data, writes, .. } in inner_nodes.flat_map(Node::accesses) {
        if !access(node, data).is_some_and(|outer| outer.writes.is_some() || writes.is_none()) {
            return Err(GraphError::Undeclared { block, data });
        }
    }
    Ok(())
}

/// The writer of each version that the node needs, and the readers of each that it overwrites.
fn predecessors<C: Context>(
    inputs: &[&str],
    nodes: &[Node<C>],
    node: usize,
) -> Result<Vec<usize>, GraphError> {
    let mut found = Vec::new();
    for &Access { data, reads, writes } in nodes[node].accesses() {
        let Some(version) = reads else { continue };
        let mut exists = version == "start" && inputs.contains(&data);
        for (index, other) in nodes.iter().enumerate() {
            let Some(other) = access(other, data) else { continue };
            let makes_it = other.writes == reads;
            let only_reads_it = other.reads == reads && other.writes.is_none();
            exists |= makes_it;
            if (makes_it || (only_reads_it && writes.is_some())) && !found.contains(&index) {
                found.push(index);
            }
        }
        if !exists {
            return Err(GraphError::Unwritten { block: nodes[node].name(), data, version });
        }
    }
    Ok(found)
}

fn waves<C: Context>(nodes: &[Node<C>], predecessors: &NodeLists) -> Result<NodeLists, GraphError> {
    let mut waiting: Vec<usize> = (0..nodes.len()).collect();
    let mut waves = Vec::new();
    while let Some(&first) = waiting.first() {
        let is_ready = |&&node: &&usize| !predecessors[node].iter().any(|p| waiting.contains(p));
        let (ready, rest): (Vec<usize>, _) = waiting.iter().partition(is_ready);
        if ready.is_empty() {
            return Err(GraphError::Cycle(nodes[first].name()));
        }
        waves.push(ready);
        waiting = rest;
    }
    Ok(waves)
}

fn check_conflicts_are_ordered<C: Context>(
    nodes: &[Node<C>],
    predecessors: &NodeLists,
    waves: &NodeLists,
) -> Result<(), GraphError> {
    let order = waves.concat();
    let mut ancestors: NodeLists = vec![Vec::new(); nodes.len()];
    for (position, &node) in order.iter().enumerate() {
        for &earlier in &order[..position] {
            if predecessors[node].iter().any(|&p| p == earlier || ancestors[p].contains(&earlier)) {
                ancestors[node].push(earlier);
                continue;
            }
            let conflicts = |mine: &&Access| {
                access(&nodes[earlier], mine.data)
                    .is_some_and(|theirs| mine.writes.is_some() || theirs.writes.is_some())
            };
            if let Some(&Access { data, .. }) = nodes[node].accesses().iter().find(conflicts) {
                let blocks = [nodes[earlier].name(), nodes[node].name()];
                return Err(GraphError::Unordered { blocks, data });
            }
        }
    }
    Ok(())
}
