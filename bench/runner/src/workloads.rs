//! The timed loops, which are the same for every engine.

use std::hint::black_box;
use std::io::Write;
use std::ops::Range;
use std::thread;
use std::time::Instant;

use bench_scenes::{RAY_COUNT, Ray, SAMPLE_INTERVAL, Workload, World};

use crate::options::Options;
use crate::report::{Summary, Writer};
use crate::{Engine, Result, peak_bytes};

/// The batch of rays is short, so it is cast this often and the best time kept.
const RAY_PASSES: usize = 3;

/// The steps that each of many worlds takes before all wait.
const STEPS_PER_ROUND: usize = 10;

pub(crate) fn run<E: Engine>(
    options: &Options,
    writer: &mut Writer<impl Write + Send>,
) -> Result<Summary> {
    let mut step = |build| E::enter(options.threads, || step_world::<E>(options, build, writer));
    let summary = match options.scene.workload {
        Workload::Steps(build) => Summary { step_seconds: step(build)?.1, ..Summary::default() },
        Workload::Rays(build) => cast_batches(&step(build)?.0, options.threads)?,
        Workload::Worlds { count, build } => {
            let worlds = (0..count).map(|index| E::build(&build(index, count), 1));
            let mut worlds = worlds.collect::<Result<Vec<_>>>()?;
            let step_seconds = step_worlds(options, &mut worlds)?;
            for world in &worlds {
                writer.sample(options.scene.steps, world.states())?;
            }
            Summary { step_seconds, ..Summary::default() }
        }
    };
    Ok(Summary { peak_bytes: peak_bytes(), ..summary })
}

/// Returns the world at its end, and the mean time of a step.
fn step_world<E: Engine>(
    options: &Options,
    build: fn() -> World,
    writer: &mut Writer<impl Write>,
) -> Result<(E, f64)> {
    let scene = &options.scene;
    // The description is freed here, before the engine's memory grows with its contacts.
    let mut engine = E::build(&build(), options.threads)?;
    for _ in 0..scene.warm_up {
        engine.step()?;
    }
    let mut total = 0.0;
    for step in 1..=scene.steps {
        total += timed(options, step, 1, || engine.step())?;
        if step == scene.steps || (step % SAMPLE_INTERVAL == 0 && scene.needs_history()) {
            writer.sample(step, engine.states())?;
        }
    }
    Ok((engine, total / scene.steps as f64))
}

/// Returns the mean time of one step of one world.
fn step_worlds<E: Engine>(options: &Options, worlds: &mut [E]) -> Result<f64> {
    let steps = options.scene.steps;
    let share = worlds.len().div_ceil(options.threads);
    let mut total = 0.0;
    for done in (0..steps).step_by(STEPS_PER_ROUND) {
        let round = STEPS_PER_ROUND.min(steps - done);
        let advance = |world: &mut E| (0..round).try_for_each(|_| world.step());
        total += timed(options, done + round, round * worlds.len(), || {
            let work = |share: &mut [E]| E::enter(1, || share.iter_mut().try_for_each(advance));
            on_threads(worlds.chunks_mut(share), work).map(drop)
        })?;
    }
    Ok(total / (steps * worlds.len()) as f64)
}

fn cast_batches(engine: &impl Engine, threads: usize) -> Result<Summary> {
    let mut summary = Summary { step_seconds: f64::INFINITY, ..Summary::default() };
    let boundary = |thread| RAY_COUNT * thread / threads;
    for _ in 0..RAY_PASSES {
        let shares = (0..threads).map(|thread| boundary(thread)..boundary(thread + 1));
        let start = Instant::now();
        let totals = on_threads(shares, |rays| cast_rays(engine, rays))?;
        summary.step_seconds = summary.step_seconds.min(start.elapsed().as_secs_f64());
        summary.hits = totals.iter().map(|total| total.0).sum();
        summary.hit_distance = totals.iter().map(|total| total.1).sum();
    }
    Ok(summary)
}

/// Returns the number of hits and the sum of their distances.
fn cast_rays(engine: &impl Engine, rays: Range<usize>) -> Result<(usize, f64)> {
    let (mut hits, mut total) = (0, 0.0);
    for index in rays {
        if let Some((distance, normal)) = engine.cast(Ray::numbered(index))? {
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

/// Gives each share a thread, and waits for them all.
fn on_threads<S: Send, R: Send>(
    shares: impl Iterator<Item = S>,
    work: impl Fn(S) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    thread::scope(|scope| {
        let threads: Vec<_> = shares.map(|share| scope.spawn(|| work(share))).collect();
        threads.into_iter().map(|thread| thread.join().map_err(|_| "a thread panicked")?).collect()
    })
}
