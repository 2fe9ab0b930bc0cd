//! An input is a URDF. Its length chooses the base, and whether servos hold the joints.
#![no_main]

use s2api::urdf::{Base, Urdf};

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzz::watch(input, || {
    let path = fuzz::file("samples/input.urdf", input);
    let (base, hold) = ([Base::Fixed, Base::Free][input.len() % 2], input.len() % 4 < 2);
    match Urdf::load(path).and_then(|robot| robot.base(base).hold(hold).build()) {
        Ok(universe) => fuzz::exercise(universe),
        Err(error) => fuzz::check_refusal(&error, path),
    }
}));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    fuzz::mutate::with(fuzz::mutate::text, data, size, most, seed)
});
