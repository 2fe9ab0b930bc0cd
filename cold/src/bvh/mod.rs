//! Bounding volume hierarchies with four children to a node.
//!
//! [`StaticBvh`] and [`DynamicBvh`] share the node, the rule that splits boxes among a node's
//! lanes, and the traversals.

mod bounds;
mod dynamic;
mod fixed;
mod node;
mod rebuild;
mod split;
#[cfg(test)]
mod tests;
mod traverse;

pub(crate) use bounds::Bounds;
pub(crate) use dynamic::DynamicBvh;
pub(crate) use fixed::StaticBvh;
pub(crate) use traverse::{Beam, Region};
