//! The simulation core of the Saphyre2 physics engine (internal: use s2api).

mod audit;
pub mod constraint;
mod dag;
pub mod field;
pub mod model;
pub mod sim;
pub mod soft;
mod solver;
mod stamped;
mod step;
pub mod tree;
pub mod universe;
