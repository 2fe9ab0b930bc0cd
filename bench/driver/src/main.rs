//! Builds the benchmark's engines, runs each in a process of its own, and judges the results.
//! It expects to be started in the benchmark's folder, as `bench/run` does.

mod comparisons;
mod engines;
mod gallery;
mod output;
mod quality;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use bench_runner::{Report, Result};
use bench_scenes::{COMPARISONS, Check, Comparison, SCENES, Scene};
use clap::Parser;

use engines::{COMPARER, ENGINES, Engine};

/// Times Saphyre2 and its peers on the same scenes, and measures the quality of the results.
#[derive(Parser)]
#[command(name = "bench/run", bin_name = "bench/run")]
struct Arguments {
    /// The scenes and comparisons to run [default: all]
    #[arg(value_name = "NAME", value_parser = Task::named)]
    tasks: Vec<Task>,
    /// The thread counts to run at
    #[arg(long, value_delimiter = ',', default_value = "1,2")]
    threads: Vec<NonZeroUsize>,
    /// Runs of each engine; the fastest counts
    #[arg(long, value_name = "N", default_value = "3")]
    repeats: NonZeroUsize,
    /// The engines to run the scenes on [default: all]
    #[arg(long, value_delimiter = ',', value_parser = Engine::named)]
    engines: Vec<&'static Engine>,
    /// Prints a line of JSON for each row, in place of the tables
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy)]
enum Task {
    Scene(&'static Scene),
    Comparison(&'static Comparison),
    Gallery,
}

impl Task {
    fn named(name: &str) -> std::result::Result<Self, String> {
        if name == gallery::NAME {
            return Ok(Self::Gallery);
        }
        if let Some(comparison) = Comparison::named(name) {
            return Ok(Self::Comparison(comparison));
        }
        Scene::named(name).map(Self::Scene).map_err(|error| {
            let names: Vec<_> = COMPARISONS.iter().map(|comparison| comparison.name).collect();
            format!("{error}; the comparisons are {}, gallery", names.join(", "))
        })
    }
}

/// An engine's best run of one scene at one thread count.
struct Outcome {
    engine: &'static Engine,
    step_seconds: f64,
    peak_bytes: Option<u64>,
    figures: Vec<(Check, f64)>,
}

impl Outcome {
    fn of(scene: &Scene, engine: &'static Engine, runs: Vec<Report>) -> Option<Self> {
        let time = |report: &Report| report.summary.step_seconds;
        let best = runs.into_iter().min_by(|a, b| time(a).total_cmp(&time(b)))?;
        let run = quality::Run::new(scene.world(), &best);
        let figures = scene.checks.iter().map(|&check| (check, run.figure(check.figure))).collect();
        Some(Self {
            engine,
            step_seconds: time(&best),
            peak_bytes: best.summary.peak_bytes,
            figures,
        })
    }

    fn passes(&self) -> bool {
        self.figures.iter().all(|(check, value)| check.passes(*value))
    }
}

fn main() -> ExitCode {
    let mut arguments = Arguments::parse();
    if arguments.tasks.is_empty() {
        arguments.tasks.extend(SCENES.iter().map(Task::Scene));
        arguments.tasks.extend(COMPARISONS.iter().map(Task::Comparison));
        arguments.tasks.push(Task::Gallery);
    }
    if arguments.engines.is_empty() {
        arguments.engines.extend(ENGINES);
    }
    match benchmark(&arguments) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn benchmark(arguments: &Arguments) -> Result<()> {
    let (mut scenes, mut comparisons) = (Vec::new(), Vec::new());
    for task in &arguments.tasks {
        match *task {
            Task::Scene(scene) => scenes.push(scene),
            Task::Comparison(comparison) => comparisons.push(comparison),
            Task::Gallery => {}
        }
    }
    let mut missing = 0;
    if !scenes.is_empty() {
        arguments.engines.iter().try_for_each(|engine| engine.build())?;
        missing += run_scenes(arguments, &scenes);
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

/// Returns the number of results that are missing.
fn run_scenes(arguments: &Arguments, scenes: &[&Scene]) -> usize {
    if !arguments.json {
        println!("{}", output::heading());
    }
    let mut missing = 0;
    for scene in scenes {
        for threads in arguments.threads.iter().map(|threads| threads.get()) {
            let outcomes = compare(arguments, scene, threads);
            missing += arguments.engines.len() - outcomes.len();
            for outcome in &outcomes {
                if arguments.json {
                    println!("{}", output::json(scene, threads, outcome));
                } else {
                    println!("{}", output::row(scene, threads, outcome, &outcomes));
                }
            }
        }
    }
    missing
}

/// Runs the engines in turn, so that a slow spell of the machine falls on all of them. An engine
/// that fails is named, and has no outcome.
fn compare(arguments: &Arguments, scene: &Scene, threads: usize) -> Vec<Outcome> {
    let mut entries: Vec<_> = arguments.engines.iter().map(|&engine| (engine, vec![])).collect();
    for _ in 0..arguments.repeats.get() {
        entries.retain_mut(|(engine, runs)| {
            let run = engine.run(scene, threads).map(|report| runs.push(report));
            run.inspect_err(|error| eprintln!("error: {error}")).is_ok()
        });
    }
    entries.into_iter().filter_map(|(engine, runs)| Outcome::of(scene, engine, runs)).collect()
}
