//! The command line. The doc comments here are its help text.

use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};
use std::path::PathBuf;

/// Simulates and describes Saphyre2 scenes, URDF robots and snapshots, and reads recordings.
#[derive(Parser)]
#[command(name = "s2", version)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Simulate, and print a short summary
    Run(Run),
    /// List Systems, Objects, Models, DOF and masses, without simulating
    Info {
        #[command(flatten)]
        input: Input,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Print the step's graph of processing blocks as DOT
    Graph {
        #[command(flatten)]
        input: Input,
    },
    /// Make a replay page from a recording
    View(View),
    /// Name the first difference between two recordings; exit with 1 if there is one
    Diff(Diff),
}

#[derive(Args)]
pub struct View {
    /// What `s2 run --record` or an application wrote
    pub recording: PathBuf,
    /// The page to write
    #[arg(long, value_name = "FILE")]
    pub html: PathBuf,
    /// Leave out the frames before this time, in seconds
    #[arg(long, value_name = "T", value_parser = amount, allow_negative_numbers = true)]
    pub from: Option<f64>,
    /// Leave out the frames after this time
    #[arg(long, value_name = "T", value_parser = amount, allow_negative_numbers = true)]
    pub to: Option<f64>,
    /// Keep only the Universe of this name
    #[arg(long, value_name = "NAME")]
    pub universe: Option<String>,
    /// Megabytes of the page that contacts and other details may take [default: up to a page of 5]
    #[arg(long, value_name = "MB", value_parser = amount, allow_negative_numbers = true)]
    pub detail_mb: Option<f64>,
}

#[derive(Args)]
pub struct Diff {
    /// A recording
    pub first: PathBuf,
    /// Another
    pub second: PathBuf,
    /// Take numbers that are no further apart as the same [default: compare their bits]
    #[arg(long, value_name = "X", value_parser = amount, allow_negative_numbers = true)]
    pub tolerance: Option<f64>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub struct Run {
    /// Simulated time [default: 5]
    #[arg(long, value_name = "T", value_parser = amount, allow_negative_numbers = true)]
    pub seconds: Option<f64>,
    /// Number of steps, in place of --seconds
    #[arg(long, value_name = "N", conflicts_with = "seconds")]
    pub steps: Option<u64>,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Add the time spent in each processing block to the summary
    #[arg(long)]
    pub profile: bool,
    #[command(flatten)]
    pub input: Input,
    #[command(flatten)]
    pub outputs: OutputPaths,
}

#[derive(Args)]
#[command(next_help_heading = "Input (each option overrides the file)")]
pub struct Input {
    /// A scene file, a URDF or a snapshot
    #[arg(value_name = "INPUT", help_heading = "Arguments")]
    pub path: PathBuf,
    /// Time step of every System, in seconds
    #[arg(long, value_name = "H", allow_negative_numbers = true)]
    pub dt: Option<f64>,
    /// Arithmetic of every System's solver
    #[arg(long)]
    pub precision: Option<Precision>,
    /// Integrator of every System
    #[arg(long)]
    pub integrator: Option<Integrator>,
    /// Model of every Object that has joints
    #[arg(long)]
    pub model: Option<Model>,
    /// Number of threads [default: one per core]
    #[arg(long, value_name = "N")]
    pub threads: Option<usize>,
    /// URDF: how the root link is held [default: fixed if it is named `world`, else free]
    #[arg(long)]
    pub base: Option<Base>,
    /// URDF: servos hold the joints where they start
    #[arg(long)]
    pub hold: bool,
}

#[derive(Args)]
#[command(next_help_heading = "Outputs")]
pub struct OutputPaths {
    /// Write a replay page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write the pose and velocity of each part at each kept step
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Write a recording as the run goes, for `s2 view` and `s2 diff`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// What the recording and the page hold besides poses [default: all]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    pub details: Vec<Detail>,
    /// Write a profile that Perfetto opens
    #[arg(long, value_name = "FILE")]
    pub trace: Option<PathBuf>,
    /// Write a snapshot at the end; running it goes on bit for bit
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Keep each Nth step in the page, the recording and the CSV
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    pub every: u64,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Detail {
    None,
    Velocities,
    States,
    Joints,
    Contacts,
    Energy,
    Timings,
    All,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Precision {
    F32,
    F64,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Integrator {
    Euler,
    Verlet,
    Implicit,
    Rk4,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Model {
    Maximal,
    Reduced,
    Rigid,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Base {
    Fixed,
    Free,
}

fn amount(text: &str) -> Result<f64, &'static str> {
    let amount = text.parse().ok().filter(|amount: &f64| amount.is_finite() && *amount >= 0.0);
    amount.ok_or("it must be a finite number, zero or more")
}
