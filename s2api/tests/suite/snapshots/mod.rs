//! Snapshots, in memory and as files.

mod busy;
mod damage;
mod partial;
mod portable;
mod rollback;
mod user_code;

use s2api::prelude::*;
use std::fmt::Write;
use std::path::{Path, PathBuf};

type Outcome = s2api::Result<()>;

fn restored(snapshot: &Snapshot) -> s2api::Result<Universe> {
    let mut universe = Universe::new();
    universe.restore(snapshot).map(|()| universe)
}

fn through_bytes(universe: &Universe) -> s2api::Result<Snapshot> {
    Snapshot::from_bytes(&universe.save()?.to_bytes()?, &busy::code())
}

/// The state and all that the last step reported, with every digit.
fn moment(universe: &Universe) -> String {
    let mut text = format!("{} {} {}", universe.steps(), universe.time(), universe.state_hash());
    universe.events().for_each(|it| _ = write!(text, "{it:?}"));
    universe.switches().for_each(|it| _ = write!(text, "{it:?}"));
    universe.breaks().for_each(|it| _ = write!(text, "{it:?}"));
    universe.departures().for_each(|it| _ = write!(text, "{it:?}"));
    universe.moved().for_each(|it| _ = write!(text, "{:?}", it.handle()));
    text
}

/// An empty folder under the build's folder for tests' files.
fn folder(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("snapshots").join(name);
    _ = std::fs::remove_dir_all(&path);
    std::fs::create_dir_all(&path).unwrap();
    path
}
