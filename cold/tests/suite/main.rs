//! Tests of the public interface.

mod broad_phase;
mod contacts;
mod geometry;
mod query;
