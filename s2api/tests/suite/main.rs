//! Tests through the public API.

mod animation;
mod api;
mod chaos;
mod files;
mod forces;
mod layers;
mod mechanism;
mod movers;
mod physics;
mod snapshots;
mod soft;
mod systems;
