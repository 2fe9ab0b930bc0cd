//! Arenas, sets and the worker pool of the Saphyre2 physics engine.
//!
//! Internal to the engine: anything here may change in any release.

mod arena;

pub use arena::{Arena, Key};
