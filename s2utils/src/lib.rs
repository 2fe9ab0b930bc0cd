//! Arenas, sets, the snapshot codec and the worker pool of the Saphyre2 physics engine.
//!
//! Internal to the engine: anything here may change in any release.

// The derives name this crate.
extern crate self as s2utils;

mod arena;
pub mod codec;
mod disjoint;
pub mod growth;
mod id_set;
mod pool;
mod prefetch;
mod slab;
mod sort;
mod spare;

pub use arena::{Arena, Key};
pub use codec::Codec;
pub use disjoint::{Disjoint, Zip};
pub use id_set::IdSet;
pub use pool::{Pool, Spawner, Stages};
pub use prefetch::prefetch;
pub use s2derive::{CloneInPlace, Codec};
pub use slab::Slab;
pub use sort::Buckets;
pub use spare::Spare;
