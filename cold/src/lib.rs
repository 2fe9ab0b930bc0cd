#![doc = include_str!("../README.md")]

mod aabb;
mod broad_phase;
mod bvh;
mod contact;
mod error;
mod filter;
mod geometry;
mod world;

pub use aabb::Aabb;
pub use error::GeometryError;
pub use filter::Filter;
pub use geometry::{Decomposition, Geometry, GeometryView};
pub use glam;
pub use s2math::{MassProperties, Pose, PrincipalAxes, convert};
pub use world::{
    Collider, ColliderId, ColliderRef, CollisionWorld, Contact, ContactPoint, Error, Hit, Impact,
    Motion, Nearest, Query,
};

// What follows is for the engine, which checks its own input. It may change in any release.
#[doc(hidden)]
pub mod probe;
#[doc(hidden)]
pub mod query;

#[doc(hidden)]
pub use broad_phase::BroadPhase;
#[doc(hidden)]
pub use contact::{
    ContactQuery, ContactScratch, Manifold, ManifoldPoint, PairCache, Sweep, manifolds,
};
