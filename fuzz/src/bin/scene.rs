//! An input is a scene file.
#![no_main]

use s2api::scene::Scene;

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzz::watch(input, || {
    let path = fuzz::file("samples/input.ron", input);
    match Scene::load(path).and_then(|scene| scene.build()) {
        Ok(universe) => fuzz::exercise(universe),
        Err(error) => fuzz::check_refusal(&error, path),
    }
}));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    fuzz::mutate::with(fuzz::mutate::text, data, size, most, seed)
});
