//! Tests of the public interface.

mod broad_phase;
mod query;
