#![doc = include_str!("../README.md")]

mod aabb;
mod broad_phase;
mod bvh;
mod contact;
mod error;
mod filter;
mod geometry;
#[doc(hidden)]
pub mod probe;
pub mod query;

pub use aabb::Aabb;
pub use broad_phase::BroadPhase;
pub use contact::{
    ContactPoint, ContactQuery, ContactScratch, Manifold, PairCache, Sweep, manifolds,
};
pub use error::GeometryError;
pub use filter::Filter;
pub use geometry::{Geometry, GeometryView};
pub use glam;
pub use s2math::{MassProperties, Pose};
