//! Collision detection: geometry, broad phase, contact manifolds and queries.

mod aabb;
mod bvh;
mod contact;
mod error;
mod geometry;

pub use aabb::Aabb;
pub use contact::{
    ContactPoint, ContactQuery, ContactScratch, Manifold, PairCache, Sweep, manifolds,
};
pub use error::GeometryError;
pub use geometry::{Geometry, GeometryView};
pub use glam;
pub use s2math::{MassProperties, Pose};
