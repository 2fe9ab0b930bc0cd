//! Times each scene of the gallery against real time.

use std::time::Instant;

use bench_runner::Result;
use s2api::prelude::*;

/// Prints a line for each scene: its name, the seconds that it simulates, and those that it takes
/// on one thread, with its set-up.
pub fn run() -> Result<()> {
    // The scenes use the default pool, which has a thread for each core that this one may run on.
    let core = core_affinity::get_core_ids().and_then(|cores| cores.last().copied());
    core.map(core_affinity::set_for_current);
    if std::thread::available_parallelism()?.get() != 1 {
        return Err("the gallery can't be kept to one thread here".into());
    }
    let cloth = examples::Scene { name: "cloth-64", summary: "", play: drape_sphere };
    for scene in examples::SCENES.iter().chain([&cloth]) {
        let (start, mut simulated) = (Instant::now(), 0.0);
        let played = (scene.play)(&mut |universe| simulated = universe.time());
        played.map_err(|error| format!("{}: {error}", scene.name))?;
        println!("{} {simulated} {}", scene.name, start.elapsed().as_secs_f64());
    }
    Ok(())
}

/// A cloth of 64 × 64 vertices, 2 m wide, falls 10 cm onto a sphere on the ground, and hangs for 5 s.
fn drape_sphere(watch: examples::Watch) -> s2api::Result<()> {
    let mut universe = Universe::new();
    universe.allow_sleep(false);
    universe.add(Object::fixed(Shape::half_space(DVec3::Y)))?;
    universe.add(Object::fixed(Shape::sphere(0.5)).at([0.0, 0.5, 0.0]))?;
    universe.add(Object::dynamic(Cloth::grid([2.0; 2], [63; 2])).at([0.0, 1.1, 0.0]))?;
    universe.step_n(300)?;
    watch(&universe);
    Ok(())
}
