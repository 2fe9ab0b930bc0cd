//! Arenas, sets and the worker pool of the Saphyre2 physics engine.
//!
//! Internal to the engine: anything here may change in any release.

mod arena;
mod disjoint;
mod id_set;
mod pool;
mod prefetch;
mod slab;
mod sort;

pub use arena::{Arena, Key};
pub use disjoint::{Disjoint, Zip};
pub use id_set::IdSet;
pub use pool::{Pool, Spawner};
pub use slab::Slab;
pub use sort::Buckets;
