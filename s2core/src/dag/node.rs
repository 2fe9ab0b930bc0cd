//! Declaring blocks and running them.
//!
//! Blocks that run together borrow fields of one context through a raw pointer. That is sound
//! because `block!` derives both the borrows and the declaration from the same field names, and
//! [`Graph::new`] puts two blocks in one wave only if neither writes a field that the other uses.
#![allow(unsafe_code)]

use super::{GraphError, order};
use s2utils::Pool;
use tracing::level_filters::LevelFilter;

/// A struct whose fields are data blocks.
pub(crate) trait Context: Send + Sync + Sized + 'static {
    /// What every block may read, and none can change.
    type Env<'a>: Sync;
}

/// One block's use of one data block.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Access {
    pub data: &'static str,
    /// The version that it needs; none if it fills the data block afresh.
    pub reads: Option<&'static str>,
    /// The version that it leaves; none if it only reads.
    pub writes: Option<&'static str>,
}

/// Lists accesses: `read: version, ...; written: from => to, ...`, with `_` for a fresh write.
macro_rules! accesses {
    (@from _) => { None };
    (@from $version:ident) => { Some(stringify!($version)) };
    ($($read:ident: $version:ident),*; $($written:ident: $from:tt => $to:ident),* $(,)?) => {
        vec![
            $($crate::dag::Access {
                data: stringify!($read),
                reads: Some(stringify!($version)),
                writes: None,
            },)*
            $($crate::dag::Access {
                data: stringify!($written),
                reads: $crate::dag::accesses!(@from $from),
                writes: Some(stringify!($to)),
            },)*
        ]
    };
}

/// Makes a block of `function(env, &read..., &mut written...)`; the lists are those of `accesses!`.
macro_rules! block {
    ($function:ident; $($read:ident: $version:ident),*; $($written:ident: $from:tt => $to:ident),* $(,)?) => {{
        let accesses = $crate::dag::accesses!($($read: $version),*; $($written: $from => $to),*);
        #[allow(unsafe_code)]
        // SAFETY: the closure borrows the declared fields alone, and mutably only those written.
        unsafe {
            $crate::dag::Node::block(stringify!($function), accesses, |context, env| {
                $function(env, $(&(*context).$read,)* $(&mut (*context).$written,)*)
            })
        }
    }};
}

pub(crate) use {accesses, block};

type Process<C> = unsafe fn(*mut C, &<C as Context>::Env<'_>);
type Count<C> = fn(&<C as Context>::Env<'_>) -> usize;

enum Action<C: Context> {
    Process(Process<C>),
    Repeat(Count<C>, Graph<C>),
}

/// A processing block, or a graph that is repeated.
pub(crate) struct Node<C: Context> {
    name: &'static str,
    accesses: Vec<Access>,
    action: Action<C>,
    is_alone: bool,
}

impl<C: Context> Node<C> {
    /// For `block!` alone.
    ///
    /// # Safety
    /// `process` may use only the fields in `accesses`, and change only those that it writes.
    pub unsafe fn block(name: &'static str, accesses: Vec<Access>, process: Process<C>) -> Self {
        Self { name, accesses, action: Action::Process(process), is_alone: false }
    }

    /// Runs `body` `count` times. `accesses` must cover all that the body uses.
    pub fn repeat(
        name: &'static str,
        count: Count<C>,
        body: Graph<C>,
        accesses: Vec<Access>,
    ) -> Self {
        Self { name, accesses, action: Action::Repeat(count, body), is_alone: false }
    }

    /// Has no other block run beside it, as it may share out its own work. It would otherwise get
    /// one thread, which would drag the others' data into its cache.
    pub fn alone(self) -> Self {
        Self { is_alone: true, ..self }
    }

    pub(super) fn name(&self) -> &'static str {
        self.name
    }

    pub(super) fn accesses(&self) -> &[Access] {
        &self.accesses
    }

    pub(super) fn body(&self) -> Option<&Graph<C>> {
        match &self.action {
            Action::Process(_) => None,
            Action::Repeat(_, body) => Some(body),
        }
    }
}

/// Blocks whose declarations have been checked.
pub(crate) struct Graph<C: Context> {
    nodes: Vec<Node<C>>,
    /// For each node, those that it directly waits for.
    predecessors: Vec<Vec<usize>>,
    /// Nodes that may run together, in the order of running.
    waves: Vec<Vec<usize>>,
    /// The same, one after another.
    order: Vec<usize>,
    /// For spans: the names of the blocks around it, each with a `/` after it.
    within: String,
}

struct Shared<C>(*mut C);

// SAFETY: the context is `Send + Sync`, and the blocks of a wave use it without conflict.
unsafe impl<C: Context> Sync for Shared<C> {}

impl<C: Context> Graph<C> {
    /// Orders the nodes. `inputs` are the data blocks that have a version `start`.
    pub fn new<const N: usize>(inputs: &[&str], nodes: [Node<C>; N]) -> Result<Self, GraphError> {
        let nodes = Vec::from(nodes);
        let (predecessors, waves) = order::check(inputs, &nodes)?;
        let go_together = |&a: &usize, &b: &usize| !nodes[a].is_alone && !nodes[b].is_alone;
        let waves: Vec<_> =
            waves.iter().flat_map(|wave| wave.chunk_by(go_together)).map(Vec::from).collect();
        Ok(Self { nodes, predecessors, order: waves.concat(), waves, within: String::new() }
            .within(""))
    }

    /// Says which blocks run it, as `outer/inner/`. Names repeat from graph to graph, and a span on
    /// a worker thread has no parent to tell them apart by.
    pub fn within(mut self, blocks: &str) -> Self {
        self.set_within(blocks.to_owned());
        self
    }

    fn set_within(&mut self, blocks: String) {
        for node in &mut self.nodes {
            if let Action::Repeat(_, body) = &mut node.action {
                body.set_within(format!("{blocks}{}/", node.name));
            }
        }
        self.within = blocks;
    }

    /// Runs every block: independent ones together on the pool, or, without one, in turn.
    pub fn run(&self, context: &mut C, env: &C::Env<'_>, pool: Option<&Pool>) {
        // SAFETY: the context is borrowed whole.
        unsafe { self.run_on(&Shared(context), env, pool) }
    }

    /// # Safety
    /// The caller may use the fields of the context as this graph's nodes declare.
    unsafe fn run_on(&self, context: &Shared<C>, env: &C::Env<'_>, pool: Option<&Pool>) {
        let act = |node: &Node<C>| match &node.action {
            // SAFETY: no other node of the wave conflicts with this one's declaration.
            Action::Process(process) => unsafe { process(context.0, env) },
            Action::Repeat(count, body) => {
                // SAFETY: likewise, and `new` checked that the declaration covers the body's.
                (0..count(env)).for_each(|_| unsafe { body.run_on(context, env, pool) });
            }
        };
        // Even spans that nothing listens to are a twentieth of a small Universe's step.
        if pool.is_none() && LevelFilter::current() < LevelFilter::TRACE {
            return self.order.iter().for_each(|&index| act(&self.nodes[index]));
        }
        let run_node = |&index: &usize| {
            let node = &self.nodes[index];
            let _span =
                tracing::trace_span!("block", name = node.name, within = &*self.within).entered();
            act(node);
        };
        for wave in &self.waves {
            match pool {
                Some(pool) => pool.for_each_range(wave.len(), 1, |at| run_node(&wave[at.start])),
                None => wave.iter().for_each(run_node),
            }
        }
    }

    pub(super) fn nodes(&self) -> &[Node<C>] {
        &self.nodes
    }

    pub(super) fn predecessors(&self, node: usize) -> &[usize] {
        &self.predecessors[node]
    }

    /// The same graph, run one block at a time in a random valid order.
    pub fn shuffled(mut self, mut seed: u64) -> Self {
        let mut done: Vec<usize> = Vec::new();
        while done.len() < self.nodes.len() {
            let is_ready = |node: &usize| {
                !done.contains(node) && self.predecessors[*node].iter().all(|p| done.contains(p))
            };
            let ready: Vec<_> = (0..self.nodes.len()).filter(is_ready).collect();
            seed = seed.wrapping_mul(0x9E37_79B9_7F4A_7C15).wrapping_add(0x1234_5678_9ABC_DEF1);
            done.push(ready[(seed >> 33) as usize % ready.len()]);
        }
        self.waves = done.iter().map(|&node| vec![node]).collect();
        self.order = done;
        self
    }
}
