//! Tests through the public API.

mod layers;
mod physics;
