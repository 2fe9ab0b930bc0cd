//! Tests of the library, and of the `s2` command.

#[cfg(feature = "cli")]
mod command;
mod csv;
mod deformables;
mod differences;
mod folder;
mod output;
mod pages;
mod profiler;
mod recordings;
mod rendering;
mod replay;
#[cfg(feature = "cli")]
mod robots;
#[cfg(feature = "cli")]
mod snapshots;
mod streams;
mod sundries;
#[cfg(feature = "cli")]
mod viewing;
mod workshop;
