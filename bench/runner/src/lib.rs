//! Runs and times one benchmark scene on one engine.
//!
//! An engine's binary implements [`Engine`] and calls [`main`]. It measures nothing but time and
//! memory: the states go to the driver, so that judging them costs this process neither.

mod options;
mod report;
mod threads;
mod workloads;
mod worlds;

use std::io::{self, BufWriter};
use std::process::ExitCode;

use bench_scenes::{Ray, State, World};
use glam::DVec3;

use options::{Options, USAGE};
pub use report::{Report, Sample, Summary};
pub use worlds::{Separate, Worlds};

/// Any engine's error, or the runner's.
pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// One world, in one engine.
pub trait Engine: Sized + Send + Sync {
    /// How it steps many worlds: [`Separate<Self>`], unless it has a way of its own.
    type Worlds: Worlds;

    /// Runs `work`, which builds or steps worlds on `threads` threads. An engine whose steps are
    /// fastest when called from inside its thread pool enters the pool here.
    fn enter<R: Send>(_threads: usize, work: impl FnOnce() -> Result<R> + Send) -> Result<R> {
        work()
    }

    /// Builds `world`, to be stepped by `threads` threads in all.
    fn build(world: &World, threads: usize) -> Result<Self>;

    /// Advances by the world's time step. This is the call that is timed.
    fn step(&mut self) -> Result<()>;

    /// The states of the bodies, in the world's order.
    fn states(&self) -> impl ExactSizeIterator<Item = Result<State>>;

    /// The distance to the closest hit within [`RAY_RANGE`](bench_scenes::RAY_RANGE), and the
    /// normal there.
    fn cast(&self, ray: Ray) -> Result<Option<(f64, DVec3)>>;

    /// Removes the body that had this index in the world, and has no joints. After that, only
    /// steps and other removals are asked for.
    fn remove(&mut self, body: usize) -> Result<()>;
}

/// Runs the scene that the command line names.
pub fn main<E: Engine>() -> ExitCode {
    let options = match Options::parse(std::env::args().skip(1)) {
        Ok(options) => options,
        Err(error) => {
            eprintln!("error: {error}\n\n{USAGE}");
            return ExitCode::from(2);
        }
    };
    match run::<E>(&options) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run<E: Engine>(options: &Options) -> Result<()> {
    if options.report {
        let mut writer = report::Writer::new(Some(BufWriter::new(io::stdout())));
        let summary = workloads::run::<E>(options, &mut writer)?;
        return Ok(writer.finish(summary)?);
    }
    let summary = workloads::run::<E>(options, &mut report::Writer::new(None::<io::Sink>))?;
    let (name, milliseconds) = (options.scene.label(), 1e3 * summary.step_seconds);
    let memory = peak_bytes().map(|bytes| format!(", {:.1} MB", bytes as f64 / 1e6));
    println!("{name}: {milliseconds:.4} ms a step{}", memory.unwrap_or_default());
    Ok(())
}

/// The most memory that this process has had resident, where the system tells.
fn peak_bytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(1024 * line.trim_end_matches("kB").trim().parse::<u64>().ok()?)
}
