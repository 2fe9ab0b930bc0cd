//! Prints the mean microseconds of each block in a step of a scene, on one thread and on two.

use std::collections::BTreeMap;
use std::time::Instant;

use bench_runner::{Engine, Result};
use bench_saphyre2::Saphyre2;
use bench_scenes::Scene;
use s2debug::Profiler;
use tracing_subscriber::prelude::*;

/// The thread counts take turns, so that a slow spell of the machine falls on both.
const STEPS_PER_TURN: usize = 20;
const WHOLE_STEP: &str = "the whole step";

fn main() -> Result<()> {
    let scene = Scene::named(&std::env::args().nth(1).ok_or("usage: bench-blocks SCENE")?)?;
    let profiler = Profiler::with_trace_capacity(0);
    tracing_subscriber::registry().with(profiler.clone()).try_init()?;
    let mut sides = [Saphyre2::build(&scene.world(), 1)?, Saphyre2::build(&scene.world(), 2)?];
    for side in &mut sides {
        side.universe.step_n(scene.warm_up)?;
    }
    let mut seconds = BTreeMap::<String, [f64; 2]>::new();
    for done in (0..scene.steps).step_by(STEPS_PER_TURN) {
        for (index, side) in sides.iter_mut().enumerate() {
            let (before, start) = (profiler.blocks(), Instant::now());
            side.universe.step_n(STEPS_PER_TURN.min(scene.steps - done))?;
            seconds.entry(WHOLE_STEP.into()).or_default()[index] += start.elapsed().as_secs_f64();
            for (place, block) in profiler.blocks().into_iter().enumerate() {
                let time = block.total - before.get(place).map(|it| it.total).unwrap_or_default();
                seconds.entry(block.name).or_default()[index] += time.as_secs_f64();
            }
        }
    }
    println!("{:<40}{:>10}{:>10}", "block, in µs", "1 thread", "2 threads");
    for path in profiler.blocks().iter().map(|it| it.name.as_str()).chain([WHOLE_STEP]) {
        let [one, two] = seconds[path].map(|it| 1e6 * it / scene.steps as f64);
        println!("{path:<40}{one:>10.1}{two:>10.1}");
    }
    Ok(())
}
