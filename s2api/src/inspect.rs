//! The inside of a Universe as plain, read-only data, for debuggers.
//!
//! The names and the number of blocks are no promise, and nor is how islands are cut. The items that
//! the documentation hides are the recorder's short cuts, and may change in any release.

use crate::view::Cursor;
use crate::{CoordinateState, JointKind, JointRef, PartHandle, PartRef, Pose, Universe};
use glam::DVec3;
use s2core::universe::{JointRecord, Standing};
use s2utils::Key;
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

/// The engine's inner invariants that don't hold. It is for the engine's own tests.
#[doc(hidden)]
pub fn audit(universe: &Universe) -> Vec<&'static str> {
    universe.core.audit()
}

/// The parts of each island that the last step solved: awake bodies that touch or are joined. A
/// large one may also have bodies that parted from it in the last 32 steps.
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

/// Numbers what a handle names, the same in every run of a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
#[doc(hidden)]
pub struct Slot {
    /// Small, and unique among what is present of its kind. It is reused after a removal.
    pub index: u32,
    /// Tells apart those that have had the index.
    pub generation: u32,
}

/// The slot of a handle, from its `to_bits()`.
#[inline]
#[doc(hidden)]
pub fn slot(handle_bits: u128) -> Slot {
    Slot { index: handle_bits as u32, generation: (handle_bits >> 32) as u32 }
}

/// An inner joint or a Constraint.
#[derive(Clone, Copy, Debug)]
pub struct Link<'a>(JointRef<'a>);

/// Every inner joint and every Constraint.
pub fn links(universe: &Universe) -> impl Iterator<Item = Link<'_>> {
    universe.core.joints().iter().map(move |(key, _)| Link(Cursor::at(universe, key)))
}

impl<'a> Link<'a> {
    fn record(&self) -> &'a JointRecord {
        &self.0.universe.core.joints()[self.0.key]
    }

    /// Unique among joints and Constraints together.
    #[doc(hidden)]
    pub fn slot(&self) -> Slot {
        slot(self.0.key.to_bits().into())
    }

    /// Its name, which is empty if it has none.
    pub fn name(&self) -> &'a str {
        self.0.name()
    }

    /// What it leaves free.
    pub fn kind(&self) -> JointKind {
        self.0.kind()
    }

    /// Whether it is a Constraint, and not part of an Object.
    pub fn is_constraint(&self) -> bool {
        !self.record().inner
    }

    /// Whether it is meant to hold: it is neither disabled nor broken.
    pub fn is_enabled(&self) -> bool {
        self.record().standing == Standing::Enabled
    }

    /// Whether it has broken, and has not been enabled since.
    pub fn is_broken(&self) -> bool {
        self.record().standing == Standing::Broken
    }

    /// Each end as its part, or none for the world, and its frame in the frame of that.
    pub fn ends(&self) -> impl ExactSizeIterator<Item = (Option<PartRef<'a>>, Pose)> + use<'a> {
        let part = {
            let universe = self.0.universe;
            move |key: Key| Cursor::at(universe, key)
        };
        self.record().sites.iter().map(move |site| (site.part.map(part), site.frame))
    }

    /// Its coordinates, in the order in which [`JointKind`] lists them.
    pub fn coordinates(&self) -> impl ExactSizeIterator<Item = CoordinateState> + use<'a> {
        self.0.coordinates()
    }

    /// The limits of each, which cost far less to read alone.
    #[doc(hidden)]
    pub fn limits(&self) -> impl Iterator<Item = Option<[f64; 2]>> + use<'a> {
        let JointRef { universe, key } = self.0;
        (0..self.coordinates().len()).map(move |index| universe.core.joint_axis(key, index).limits)
    }

    /// The force on its second end and the torque about that, in world axes: means over the last
    /// step.
    pub fn load(&self) -> (DVec3, DVec3) {
        (self.0.force(), self.0.torque())
    }

    /// How far it is from holding what it locks: a length in metres, and an angle in radians.
    /// Both are zero while it isn't being solved. Limits aren't counted.
    pub fn error(&self) -> (f64, f64) {
        let (record, mut squares) = (self.record(), [0.0; 2]);
        if record.is_live() {
            let rows = self.0.universe.core.joint_rows(self.0.key);
            for lock in 0..record.law.locks() {
                let is_angle = rows.gradient(lock).iter().all(|it| it.linear == DVec3::ZERO);
                squares[usize::from(is_angle)] += rows.value(lock) * rows.value(lock);
            }
        }
        (squares[0].sqrt(), squares[1].sqrt())
    }
}

/// Stands for what a Universe's Objects are made of. See [`makeup`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[doc(hidden)]
pub struct Makeup([u64; 4]);

/// While this stays equal, no Object, part or shape has come or gone, or changed its name, settings
/// or form; they may have moved. It may also differ when nothing has changed.
#[doc(hidden)]
pub fn makeup(universe: &Universe) -> Makeup {
    Makeup(universe.core.stamps())
}

/// The index of each part's [`Slot`], and its pose, by the shortest way.
#[doc(hidden)]
pub fn poses(universe: &Universe) -> impl Iterator<Item = (u32, Pose)> {
    let core = &universe.core;
    core.parts().iter().map(|(key, _)| (key.index() as u32, core.part_pose(key)))
}
