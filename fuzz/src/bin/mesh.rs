//! An input is read as an STL and as an OBJ, and its hull is dropped on its triangles.
#![no_main]

use s2api::scene::Scene;

const SCENE: &str = r#"(version: 1, objects: [
    (motion: Fixed, shape: Mesh("FILE")),
    (shape: Hull("FILE"), at: (0.1, 0.2, 0)),
])"#;

libfuzzer_sys::fuzz_target!(|input: &[u8]| fuzz::watch(input, || {
    for path in ["input.stl", "input.obj"] {
        let text = SCENE.replace("FILE", fuzz::file(path, input));
        match Scene::parse(&text, "meshes.ron").and_then(|scene| scene.build()) {
            Ok(universe) => fuzz::exercise(universe),
            Err(error) => fuzz::check_refusal(&error, "meshes.ron"),
        }
    }
}));

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    fuzz::mutate::with(fuzz::mutate::text, data, size, most, seed)
});
