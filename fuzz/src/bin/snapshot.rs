//! An input is the portable section of a snapshot, and is also tried as a whole file.
#![no_main]

use s2api::{Snapshot, Universe};

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzz::watch(input, || {
    let sealed = fuzz::envelopes::seal_snapshot(input);
    for file in [&sealed, input] {
        if let Ok(snapshot) = Snapshot::from_portable_bytes(file, &fuzz::code::any()) {
            let mut universe = Universe::new();
            universe.restore(&snapshot).unwrap();
            fuzz::exercise(universe);
        }
    }
}));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    fuzz::mutate::with(fuzz::mutate::binary, data, size, most, seed)
});
