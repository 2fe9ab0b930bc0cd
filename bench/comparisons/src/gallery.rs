//! Times each scene of the gallery against real time.

use std::time::Instant;

use bench_runner::Result;

/// Prints a line for each scene: its name, the seconds that it simulates, and those that it takes
/// on one thread, with its set-up.
pub fn run() -> Result<()> {
    // The scenes use the default pool, which has a thread for each core that this one may run on.
    let core = core_affinity::get_core_ids().and_then(|cores| cores.last().copied());
    core.map(core_affinity::set_for_current);
    if std::thread::available_parallelism()?.get() != 1 {
        return Err("the gallery can't be kept to one thread here".into());
    }
    for scene in examples::SCENES {
        let (start, mut simulated) = (Instant::now(), 0.0);
        let played = (scene.play)(&mut |universe| simulated = universe.time());
        played.map_err(|error| format!("{}: {error}", scene.name))?;
        println!("{} {simulated} {}", scene.name, start.elapsed().as_secs_f64());
    }
    Ok(())
}
