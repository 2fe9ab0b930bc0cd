//! Prints the mean microseconds of each block in a step of a scene, on one thread and on two.

mod clock;

use std::collections::BTreeMap;
use std::time::Instant;

use bench_runner::{Engine, Result};
use bench_saphyre2::Saphyre2;
use bench_scenes::Scene;
use clock::Clock;

/// The thread counts take turns, so that a slow spell of the machine falls on both.
const STEPS_PER_TURN: usize = 20;
const WHOLE_STEP: &str = "the whole step";

fn main() -> Result<()> {
    let scene = Scene::named(&std::env::args().nth(1).ok_or("usage: bench-blocks SCENE")?)?;
    let clock = Clock::default();
    tracing::subscriber::set_global_default(clock.clone())?;
    let mut sides = [Saphyre2::build(&scene.world(), 1)?, Saphyre2::build(&scene.world(), 2)?];
    for side in &mut sides {
        side.universe.step_n(scene.warm_up)?;
    }
    let mut seconds = BTreeMap::<String, [f64; 2]>::new();
    for done in (0..scene.steps).step_by(STEPS_PER_TURN) {
        for (index, side) in sides.iter_mut().enumerate() {
            clock.totals().iter_mut().for_each(|it| it.1 = 0.0);
            let start = Instant::now();
            side.universe.step_n(STEPS_PER_TURN.min(scene.steps - done))?;
            let whole = (WHOLE_STEP.to_owned(), start.elapsed().as_secs_f64());
            for (path, time) in clock.totals().iter().cloned().chain([whole]) {
                seconds.entry(path).or_default()[index] += time;
            }
        }
    }
    println!("{:<40}{:>10}{:>10}", "block, in µs", "1 thread", "2 threads");
    for path in clock.totals().iter().map(|it| it.0.as_str()).chain([WHOLE_STEP]) {
        let [one, two] = seconds[path].map(|it| 1e6 * it / scene.steps as f64);
        println!("{path:<40}{one:>10.1}{two:>10.1}");
    }
    Ok(())
}
