//! Tests of the public interface, and of what the engine uses beside it.

mod broad_phase;
mod contacts;
mod contrasts;
mod decomposition;
mod dependencies;
mod geometry;
mod hulls;
mod impacts;
mod oracle;
mod query;
mod world;
