//! What the fuzz targets share. They run in a folder that `run` makes, with a copy of the samples.

pub mod code;
pub mod envelopes;
pub mod mutate;

use s2api::{Error, Snapshot, Universe};
use std::backtrace::Backtrace;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::{Mutex, Once};

/// A step of more parts times substeps is slow by right, and would be taken for a hang.
const MOST_WORK: usize = 5_000;

/// The place and message of the first panic under the current input.
static PANIC: Mutex<Option<(String, String)>> = Mutex::new(None);

/// Runs `target`. An input that panics, even where the engine catches that, is kept in `faults/`:
/// one for each place. The run goes on, so that a shallow fault doesn't hide the others.
pub fn watch(input: &[u8], target: impl FnOnce()) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        panic::set_hook(Box::new(|info| {
            let place = info.location().map(ToString::to_string).unwrap_or_default();
            let message = || format!("{info}\n{}", Backtrace::capture());
            PANIC.lock().unwrap().get_or_insert_with(|| (place, message()));
        }));
    });
    _ = panic::catch_unwind(AssertUnwindSafe(target));
    let Some((place, message)) = PANIC.lock().unwrap().take() else { return };
    let mut hasher = DefaultHasher::new();
    place.hash(&mut hasher);
    let path = format!("faults/panic-{:016x}", hasher.finish());
    if !Path::new(&path).exists() {
        eprintln!("{path}: {message}");
        std::fs::write(path, input).unwrap();
    }
}

/// Writes `bytes` beside the samples, since only a file goes through the decoding of text.
pub fn file<'a>(path: &'a str, bytes: &[u8]) -> &'a str {
    // Some file systems go to the disk for a file that is overwritten.
    _ = std::fs::remove_file(path);
    std::fs::write(path, bytes).unwrap();
    path
}

/// Requires of a refusal that it names the file.
#[track_caller]
pub fn check_refusal(error: &Error, path: &str) {
    assert!(error.place().starts_with(path) && !error.cause().is_empty(), "{error:?}");
}

/// Whether its step takes a small part of a second.
pub fn is_small(universe: &Universe) -> bool {
    let parts = universe.objects().flat_map(|object| object.parts());
    let size: usize = parts.map(|part| 1 + part.shapes().count()).sum();
    let longest = universe.systems().map(|it| it.time_step()).fold(0.0, f64::max);
    let substeps = universe.systems().map(|it| f64::from(it.substeps()) * longest / it.time_step());
    (size + 1) as f64 * substeps.fold(1.0, f64::max) < MOST_WORK as f64
}

/// Takes two steps, which may report that the simulation diverged, saves it, and takes it apart.
pub fn exercise(mut universe: Universe) {
    if is_small(&universe) {
        _ = universe.step_n(2);
        std::hint::black_box(universe.state_hash());
        _ = universe.save().as_ref().map(Snapshot::to_portable_bytes);
        let objects: Vec<_> = universe.objects().map(|object| object.handle()).collect();
        _ = universe.remove_all(objects);
    }
}
