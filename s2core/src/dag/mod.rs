//! The graph of processing blocks over data blocks that runs a step.
//!
//! A data block is a field of a [`Context`]. Its contents pass through named versions: `start` for
//! an input, and a new one at each write. A processing block is a plain function, which `block!`
//! hands the fields that it declares and nothing else. The order follows from the versions alone: a
//! block runs after the writer of each version that it reads, and before whoever overwrites one.

mod node;
mod order;
mod outline;

pub(crate) use node::{Access, Context, Graph, Node, accesses, block};
pub use outline::{BlockOutline, GraphOutline};

/// Why a set of blocks is not a graph.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum GraphError {
    #[error("block `{0}` waits on a cycle")]
    Cycle(&'static str),
    #[error("block `{block}` reads `{data}` at `{version}`, which nothing writes")]
    Unwritten { block: &'static str, data: &'static str, version: &'static str },
    #[error("blocks `{}` and `{}` both use `{data}`, and nothing orders their writes", blocks[0], blocks[1])]
    Unordered { blocks: [&'static str; 2], data: &'static str },
    #[error("block `{block}` declares `{data}` twice")]
    DeclaredTwice { block: &'static str, data: &'static str },
    #[error("the blocks inside `{block}` use `{data}` in a way that it doesn't declare")]
    Undeclared { block: &'static str, data: &'static str },
}

#[cfg(test)]
mod tests {
    use super::*;
    use s2utils::Pool;

    #[derive(Default)]
    struct Numbers {
        input: i32,
        left: i32,
        right: i32,
    }

    impl Context for Numbers {
        type Env<'a> = usize;
    }

    fn copy(_: &usize, from: &i32, to: &mut i32) {
        *to = *from;
    }

    fn add(_: &usize, from: &i32, to: &mut i32) {
        *to += *from;
    }

    fn double(_: &usize, value: &mut i32) {
        *value *= 2;
    }

    fn refusal<const N: usize>(nodes: [Node<Numbers>; N]) -> GraphError {
        Graph::new(&["input"], nodes).err().expect("the graph is refused")
    }

    #[test]
    fn blocks_run_in_the_order_of_their_data_however_they_are_listed() {
        let graph = || {
            let doubling =
                Graph::<Numbers>::new(&["left"], [block!(double; ; left: start => doubled)]);
            let nodes: [Node<Numbers>; 5] = [
                block!(double; ; input: start => spoilt),
                block!(add; left: grown; right: copied => total),
                Node::repeat("grow", |&n| n, doubling.unwrap(), accesses!(; left: copied => grown)),
                block!(copy; input: start; left: _ => copied),
                block!(copy; input: start; right: _ => copied),
            ];
            Graph::new(&["input"], nodes).unwrap()
        };
        for graph in (0..20).map(|seed| graph().shuffled(seed)).chain([graph()]) {
            let mut numbers = Numbers { input: 5, ..Numbers::default() };
            graph.run(&mut numbers, &3, Some(&Pool::new(2)));
            assert_eq!((numbers.input, numbers.left, numbers.right), (10, 40, 45));
        }
        let outline = graph().outline();
        assert_eq!(outline.blocks.iter().filter(|block| block.depth == 1).count(), 1);
        assert_eq!(outline.edges.len(), 5);
    }

    #[test]
    fn a_cycle_is_refused() {
        let nodes: [Node<Numbers>; 2] =
            [block!(copy; left: a; right: _ => b), block!(copy; right: b; left: _ => a)];
        assert_eq!(refusal(nodes), GraphError::Cycle("copy"));
    }

    #[test]
    fn a_read_that_nothing_writes_is_refused() {
        let error = refusal([block!(copy; left: start; right: _ => copied)]);
        assert_eq!(error, GraphError::Unwritten { block: "copy", data: "left", version: "start" });
    }

    #[test]
    fn unordered_writers_are_refused() {
        let both = GraphError::Unordered { blocks: ["copy", "copy"], data: "left" };
        let afresh = |_| -> Node<Numbers> { block!(copy; input: start; left: _ => copied) };
        assert_eq!(refusal([0, 1].map(afresh)), both);
        let in_place: [Node<Numbers>; 2] =
            [block!(double; ; input: start => a), block!(double; ; input: start => b)];
        assert!(matches!(refusal(in_place), GraphError::Unordered { data: "input", .. }));
    }

    #[test]
    fn a_block_gets_no_more_than_it_declares() {
        let aliased = refusal([block!(add; input: start; input: start => more)]);
        assert_eq!(aliased, GraphError::DeclaredTwice { block: "add", data: "input" });
        let body =
            Graph::<Numbers>::new(&["input"], [block!(double; ; input: start => doubled)]).unwrap();
        let sly = refusal([Node::repeat("sly", |_| 1, body, accesses!(input: start;))]);
        assert_eq!(sly, GraphError::Undeclared { block: "sly", data: "input" });
    }
}
