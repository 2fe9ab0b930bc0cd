//! Tests through the public API.

mod api;
mod layers;
mod physics;
