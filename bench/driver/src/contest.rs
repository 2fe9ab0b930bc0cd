//! Running the engines against each other.

use bench_runner::Result;
use bench_scenes::{Purpose, Scene};

use crate::arguments::Arguments;
use crate::engines::{ENGINES, Engine};
use crate::outcome::Outcome;
use crate::output;

/// What the scenes' runs have given.
#[derive(Default)]
pub struct Results {
    pub outcomes: Vec<Outcome>,
    /// The number of results that failed runs have left out.
    pub missing: usize,
}

/// Builds the engines that the scenes need, runs them, and prints each row when it is known.
pub fn run(arguments: &Arguments, scenes: &[Scene]) -> Result<Results> {
    let engines = build(arguments, scenes)?;
    if !arguments.json {
        println!("{}", output::heading());
    }
    let mut results = Results::default();
    for scene in scenes {
        let entrants: Vec<_> =
            engines.iter().copied().filter(|it| enters(arguments, it, scene)).collect();
        if entrants.is_empty() {
            eprintln!("note: none of these engines runs {}", scene.label());
        }
        for threads in arguments.threads.iter().map(|threads| threads.get()) {
            let outcomes = compare(&entrants, scene, threads, arguments.repeats.get());
            results.missing += entrants.len() - outcomes.len();
            for outcome in &outcomes {
                if arguments.json {
                    println!("{}", output::json(outcome));
                } else {
                    println!("{}", output::row(outcome, &outcomes));
                }
            }
            results.outcomes.extend(outcomes);
        }
    }
    Ok(results)
}

/// Growth is judged on Saphyre2 alone, and takes the peers long, so they enter only when named.
fn enters(arguments: &Arguments, engine: &Engine, scene: &Scene) -> bool {
    let is_chosen = match arguments.engines.as_slice() {
        [] => !engine.is_peer || scene.purpose != Purpose::Growth,
        named => named.iter().any(|named| named.name == engine.name),
    };
    is_chosen && (engine.runs)(scene)
}

/// Returns the engines that are ready. A peer that can't be built is skipped, unless it was named.
fn build(arguments: &Arguments, scenes: &[Scene]) -> Result<Vec<&'static Engine>> {
    let is_needed = |engine: &&Engine| scenes.iter().any(|scene| enters(arguments, engine, scene));
    let (mut ready, mut skipped) = (Vec::new(), Vec::new());
    for engine in ENGINES.iter().filter(is_needed) {
        match engine.build() {
            Ok(()) => ready.push(engine),
            Err(error) if engine.is_peer && arguments.engines.is_empty() => {
                skipped.push(format!("warning: skipping {}: {error}", engine.name));
            }
            Err(error) => return Err(error),
        }
    }
    // Here they stand by the table, where the later builds' output can't bury them.
    skipped.iter().for_each(|warning| eprintln!("{warning}"));
    Ok(ready)
}

/// Runs the engines in turn, so that a slow spell of the machine falls on all of them. An engine
/// that fails is named, and has no outcome.
fn compare(
    engines: &[&'static Engine],
    scene: &Scene,
    threads: usize,
    repeats: usize,
) -> Vec<Outcome> {
    let mut entries: Vec<_> = engines.iter().map(|&engine| (engine, vec![])).collect();
    for _ in 0..repeats {
        entries.retain_mut(|(engine, runs)| {
            let run = engine.run(scene, threads).map(|report| runs.push(report));
            run.inspect_err(|error| eprintln!("error: {error}")).is_ok()
        });
    }
    entries.iter().filter_map(|(engine, runs)| Outcome::of(*scene, threads, engine, runs)).collect()
}
