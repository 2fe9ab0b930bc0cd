//! The timed loops, which are the same for every engine.

use std::hint::black_box;
use std::io::Write;
use std::ops::Range;
use std::time::Instant;

use bench_scenes::{RAY_COUNT, Rain, SAMPLE_INTERVAL, Workload};

use crate::options::Options;
use crate::report::{Summary, Writer};
use crate::threads::on_threads;
use crate::{Engine, Result, Worlds, peak_bytes};

/// The batch of rays is short, so it is cast this often and the best time kept.
const RAY_PASSES: usize = 3;

/// The steps that each of many worlds takes before all wait.
const STEPS_PER_ROUND: usize = 10;

pub(crate) fn run<E: Engine>(
    options: &Options,
    writer: &mut Writer<impl Write + Send>,
) -> Result<Summary> {
    let (scene, threads) = (&options.scene, options.threads);
    let timing = |step_seconds| Summary { step_seconds, ..Summary::default() };
    let summary = match scene.workload {
        Workload::Steps(_) => timing(E::enter(threads, || step_world::<E>(options, writer))?.1),
        Workload::Rays(_) => {
            let rain = Rain::over(&scene.world());
            let (engine, _) = E::enter(threads, || step_world::<E>(options, writer))?;
            cast_batches(&engine, &rain, threads)?
        }
        Workload::Worlds { .. } => timing(step_worlds::<E::Worlds>(options, writer)?),
        Workload::Lifetime(_) => {
            timing(E::enter(threads, || build_and_remove::<E>(options, writer))?)
        }
    };
    Ok(Summary { peak_bytes: peak_bytes(), ..summary })
}

/// Returns the world at its end, and the mean time of a step.
fn step_world<E: Engine>(options: &Options, writer: &mut Writer<impl Write>) -> Result<(E, f64)> {
    let scene = &options.scene;
    // The description is freed here, before the engine's memory grows with its contacts.
    let mut engine = E::build(&scene.world(), options.threads)?;
    for _ in 0..scene.warm_up {
        engine.step()?;
    }
    for step in 1..=scene.steps {
        writer.step_times.push(timed(options, step, 1, || engine.step())?);
        if step == scene.steps || (step % SAMPLE_INTERVAL == 0 && scene.needs_history()) {
            writer.sample(step, engine.states())?;
        }
    }
    Ok((engine, writer.step_times.iter().sum::<f64>() / scene.steps as f64))
}

/// Returns the mean time of one step of one world.
fn step_worlds<W: Worlds>(options: &Options, writer: &mut Writer<impl Write>) -> Result<f64> {
    let (steps, count) = (options.scene.steps, options.scene.world_count());
    let mut worlds = W::build(options.scene.worlds(), options.threads)?;
    let mut total = 0.0;
    for done in (0..steps).step_by(STEPS_PER_ROUND) {
        let round = STEPS_PER_ROUND.min(steps - done);
        total += timed(options, done + round, round * count, || worlds.advance(round))?;
    }
    (0..count).try_for_each(|world| writer.sample(steps, worlds.states(world)))?;
    Ok(total / (steps * count) as f64)
}

/// Returns the whole time. `--each-step` shows its parts: building, a step, removing, a step.
fn build_and_remove<E: Engine>(options: &Options, writer: &mut Writer<impl Write>) -> Result<f64> {
    let world = options.scene.world();
    let mut built = None;
    let mut total = timed(options, 1, 1, || {
        built = Some(E::build(&world, options.threads)?);
        Ok(())
    })?;
    let mut engine = built.expect("building has succeeded");
    total += timed(options, 2, 1, || engine.step())?;
    writer.sample(1, engine.states())?;
    let mut dynamic = (0..world.bodies.len()).filter(|&body| world.bodies[body].dynamic);
    total += timed(options, 3, 1, || dynamic.try_for_each(|body| engine.remove(body)))?;
    Ok(total + timed(options, 4, 1, || engine.step())?)
}

fn cast_batches(engine: &impl Engine, rain: &Rain, threads: usize) -> Result<Summary> {
    let mut summary = Summary { step_seconds: f64::INFINITY, ..Summary::default() };
    let boundary = |thread| RAY_COUNT * thread / threads;
    for _ in 0..RAY_PASSES {
        let shares = (0..threads).map(|thread| boundary(thread)..boundary(thread + 1));
        let start = Instant::now();
        let totals = on_threads(shares, |rays| cast_rays(engine, rain, rays))?;
        summary.step_seconds = summary.step_seconds.min(start.elapsed().as_secs_f64());
        summary.hits = totals.iter().map(|total| total.0).sum();
        summary.hit_distance = totals.iter().map(|total| total.1).sum();
    }
    Ok(summary)
}

/// Returns the number of hits and the sum of their distances.
fn cast_rays(engine: &impl Engine, rain: &Rain, rays: Range<usize>) -> Result<(usize, f64)> {
    let (mut hits, mut total) = (0, 0.0);
    for index in rays {
        if let Some((distance, normal)) = engine.cast(rain.ray(index))? {
            black_box(normal);
            hits += 1;
            total += distance;
        }
    }
    Ok((hits, total))
}

/// Returns the seconds taken by `work`, which does `count` steps and ends at step `step`.
fn timed(
    options: &Options,
    step: usize,
    count: usize,
    work: impl FnOnce() -> Result<()>,
) -> Result<f64> {
    let start = Instant::now();
    work()?;
    let seconds = start.elapsed().as_secs_f64();
    if options.each_step {
        eprintln!("{step} {:.4}", 1e3 * seconds / count as f64);
    }
    Ok(seconds)
}
