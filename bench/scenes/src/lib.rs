//! The benchmark's scenes, as data that no engine owns.
//!
//! A [`Scene`] says which [`World`]s to build, how long to run them, and which [`Check`]s judge the
//! result. Units are SI, with Y up. Every pair has a friction of [`FRICTION`] and no restitution,
//! nothing is damped, and joined bodies don't collide.

mod catalog;
mod comparisons;
mod layouts;
mod ragdolls;
mod rays;
mod variation;
mod world;

pub use catalog::{Check, Figure, Layout, Purpose, SCENES, Scene, Workload};
pub use comparisons::{COMPARISONS, Comparison, Target};
pub use rays::{RAY_COUNT, RAY_RANGE, Rain, Ray};
pub use variation::{Crowd, Variation};
pub use world::{Body, Frame, Joint, JointKind, Mesh, Shape, State, World};

/// The coefficient of friction between any two bodies.
pub const FRICTION: f64 = 0.6;

/// "Worst" figures look at the state after each step whose number is a multiple of this.
pub const SAMPLE_INTERVAL: usize = 10;
