//! Builds the benchmark's engines, runs each in a process of its own, and judges the results.

mod arguments;
mod chart;
mod comparisons;
mod contest;
mod engines;
mod gallery;
mod outcome;
mod output;
mod quality;
mod targets;
mod wheels;

use std::process::ExitCode;
use std::{env, fs, path};

use bench_runner::Result;
use bench_scenes::{COMPARISONS, Comparison, Purpose, SCENES, Scene};
use clap::Parser;

use arguments::{Arguments, Task};
use engines::COMPARER;

fn main() -> ExitCode {
    let mut arguments = Arguments::parse();
    if arguments.tasks.is_empty() {
        arguments.tasks.extend(SCENES.iter().map(Task::Scene));
        if !arguments.varies() {
            arguments.tasks.extend(COMPARISONS.iter().map(Task::Comparison));
            arguments.tasks.push(Task::Gallery);
        }
    }
    let scenes = arguments.scenes();
    if (arguments.varies() || arguments.chart.is_some())
        && scenes.iter().all(|scene| scene.purpose != Purpose::Speed)
    {
        eprintln!("error: --vary and --chart need a speed scene");
        return ExitCode::from(2);
    }
    match benchmark(&arguments, &scenes) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn benchmark(arguments: &Arguments, scenes: &[Scene]) -> Result<()> {
    let comparisons = arguments.tasks.iter().filter_map(|task| match task {
        Task::Comparison(comparison) => Some(*comparison),
        _ => None,
    });
    let comparisons: Vec<_> = comparisons.collect();
    // A relative path is the user's, so it is fixed before leaving their folder.
    let chart_path = arguments.chart.as_ref().map(path::absolute).transpose()?;
    if let Some(folder) = chart_path.as_ref().and_then(|it| it.parent()).filter(|it| !it.is_dir()) {
        return Err(format!("there is no folder {} for the chart", folder.display()).into());
    }
    env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
    let mut missing = 0;
    if !scenes.is_empty() {
        let results = contest::run(arguments, scenes)?;
        missing += results.missing;
        print_targets(arguments, &targets::standings(&results.outcomes));
        if let Some(path) = chart_path {
            fs::write(&path, chart::svg(&results.outcomes)?)
                .map_err(|error| format!("can't write {}: {error}", path.display()))?;
        }
    }
    if !comparisons.is_empty() {
        COMPARER.build()?;
        missing += run_comparisons(arguments, &comparisons);
    }
    if arguments.tasks.iter().any(|task| matches!(task, Task::Gallery)) {
        COMPARER.build()?;
        run_gallery(arguments)?;
    }
    if missing > 0 {
        return Err(format!("failed runs left out {missing} of the results").into());
    }
    Ok(())
}

/// Scripts expect a line for each scene and no more, so JSON has the targets only on request.
fn print_targets(arguments: &Arguments, standings: &[targets::Standing]) {
    if !arguments.json && !standings.is_empty() {
        println!("\n{}", targets::heading());
        standings.iter().for_each(|standing| println!("{}", standing.row()));
        println!();
    } else if arguments.asks_for_targets() {
        standings.iter().for_each(|standing| println!("{}", standing.json()));
    }
}

fn run_gallery(arguments: &Arguments) -> Result<()> {
    if !arguments.json {
        println!("{}", gallery::heading());
    }
    for pace in gallery::Pace::best(arguments.repeats.get())? {
        println!("{}", if arguments.json { pace.json().to_string() } else { pace.row() });
    }
    Ok(())
}

/// Returns the number of results that are missing.
fn run_comparisons(arguments: &Arguments, all: &[&'static Comparison]) -> usize {
    if !arguments.json {
        println!("{}", comparisons::heading());
    }
    let mut missing = 0;
    for comparison in all {
        for threads in &arguments.threads {
            match comparisons::Outcome::best(comparison, threads.get(), arguments.repeats.get()) {
                Ok(outcome) if arguments.json => println!("{}", outcome.json()),
                Ok(outcome) => println!("{}", outcome.row()),
                Err(error) => {
                    eprintln!("error: {error}");
                    missing += 1;
                }
            }
        }
    }
    missing
}
