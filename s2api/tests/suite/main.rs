//! Tests through the public API.

mod api;
mod files;
mod layers;
mod mechanism;
mod physics;
mod snapshots;
mod systems;
