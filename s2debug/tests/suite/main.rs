//! Tests of the library, and of the `s2` command.

#[cfg(feature = "cli")]
mod command;
mod csv;
mod folder;
mod output;
mod profiler;
mod replay;
#[cfg(feature = "cli")]
mod robots;
#[cfg(feature = "cli")]
mod snapshots;
