//! Tests through the public API.

mod api;
mod files;
mod forces;
mod layers;
mod mechanism;
mod physics;
mod snapshots;
mod systems;
