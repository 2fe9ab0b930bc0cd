//! Runs the sides of one comparison, and prints the mean seconds of a step of each, one to a line.

mod gallery;
mod sides;

use std::num::NonZeroUsize;
use std::process::ExitCode;

use bench_runner::Result;
use clap::Parser;
use s2api::ThreadPool;

/// The sides take turns, so that a slow spell of the machine falls on all of them. A turn is long
/// enough that refilling the caches is a small part of it.
const STEPS_PER_TURN: usize = 20;

/// Times Saphyre2 against itself.
#[derive(Parser)]
struct Arguments {
    /// The comparison
    name: String,
    /// Threads in all
    #[arg(long, value_name = "N", default_value = "1")]
    threads: NonZeroUsize,
    /// Steps only this side, counting from 0
    #[arg(long, value_name = "N")]
    side: Option<usize>,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(Arguments { name, threads, side }: &Arguments) -> Result<()> {
    if name == "gallery" {
        return gallery::run();
    }
    let (steps, mut sides) = sides::build(name, &ThreadPool::new(threads.get())?)?;
    if let Some(side) = *side {
        sides = vec![sides.into_iter().nth(side).ok_or(format!("{name} has no side {side}"))?];
    }
    let mut totals = vec![0.0; sides.len()];
    for done in (0..steps).step_by(STEPS_PER_TURN) {
        for (side, total) in sides.iter_mut().zip(&mut totals) {
            for _ in done..steps.min(done + STEPS_PER_TURN) {
                *total += side()?;
            }
        }
    }
    totals.iter().for_each(|total| println!("{}", total / steps as f64));
    Ok(())
}
