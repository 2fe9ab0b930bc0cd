//! `s2 run`.

use crate::arguments::Run;
use crate::summary::{Summary, Tally};
use crate::{failure::Failure, input, outputs::Outputs, text};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use s2api::Universe;
use s2debug::Profiler;
use std::time::Instant;
use tracing_subscriber::prelude::*;

const DEFAULT_SECONDS: f64 = 5.0;
/// Days of work for even an empty Universe, so more is surely a slip.
const MOST_STEPS: u64 = 1_000_000_000_000;

pub fn run(arguments: &Run) -> Result<(), Failure> {
    let mut universe = input::load(&arguments.input)?;
    let steps = step_count(arguments, &universe)?;
    let mut outputs = Outputs::open(&arguments.outputs, &arguments.input.path)?;

    let is_traced = arguments.outputs.trace.is_some();
    let profiler = if is_traced { Profiler::new() } else { Profiler::with_trace_capacity(0) };
    let (profiling, timings) =
        ((is_traced || arguments.profile).then(|| profiler.clone()), outputs.timings());
    if profiling.is_some() || timings.is_some() {
        let subscriber = tracing_subscriber::registry().with(timings).with(profiling);
        subscriber.try_init().map_err(Failure::failed)?;
    }

    let outcome = simulate(&mut universe, steps, arguments.outputs.every, &mut outputs);
    // What led up to a failure is worth a look, so the files are written either way.
    let written = outputs.commit(&profiler, outcome.is_ok().then_some(&universe));
    if let (Err(_), Err(failure)) = (&outcome, &written) {
        failure.report();
    }
    let tally = outcome?;
    written?;

    let summary = Summary::new(&universe, tally, arguments.profile.then_some(&profiler));
    text::print(
        |out| if arguments.json { text::write_json(out, &summary) } else { summary.write(out) },
    )
}

/// The fewest steps that cover the time asked for.
fn step_count(arguments: &Run, universe: &Universe) -> Result<u64, Failure> {
    let time_step = universe.systems().map(|system| system.time_step()).fold(0.0, f64::max);
    let exact = arguments.seconds.unwrap_or(DEFAULT_SECONDS) / time_step;
    // The margin keeps a time step written as 0.0166666 from adding a step to a whole second.
    let steps = arguments.steps.unwrap_or((exact - 0.01).ceil() as u64);
    if steps > MOST_STEPS {
        return Err(Failure::refused(format!("a run may have at most {MOST_STEPS} steps")));
    }
    Ok(steps)
}

fn simulate(
    universe: &mut Universe,
    steps: u64,
    every: u64,
    outputs: &mut Outputs,
) -> Result<Tally, Failure> {
    let progress = progress_bar(steps);
    let mut tally = Tally::default();
    outputs.record(universe)?;
    for step in 1..=steps {
        let start = Instant::now();
        let stepped = universe.step();
        tally.stepping += start.elapsed();
        tally.departures += universe.departures().len();
        if let Err(error) = stepped {
            outputs.record_fault(universe);
            return Err(Failure::failed(format!("step {step}: {error}")));
        } else if step % every == 0 {
            outputs.record(universe)?;
        }
        progress.inc(1);
    }
    Ok(tally)
}

/// It draws on standard error, and only if that is a terminal.
fn progress_bar(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} steps, {eta} left");
    ProgressBar::new(steps)
        .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
        .with_finish(ProgressFinish::AndClear)
}
