//! How each engine is built and started. Each is the package `bench-NAME`, built on its own so
//! that no feature or flag of one reaches another.

use std::process::{Command, Stdio};

use bench_runner::{Report, Result};
use bench_scenes::Scene;

pub struct Engine {
    pub name: &'static str,
    /// Whether ratios may be taken against it.
    pub is_peer: bool,
    profile: &'static str,
    rust_flags: &'static str,
    target_folder: &'static str,
}

const SAPHYRE2: Engine = Engine {
    name: "saphyre2",
    is_peer: false,
    profile: "release",
    rust_flags: "",
    target_folder: "target/plain",
};

/// The runner of the comparisons.
pub const COMPARER: Engine = Engine { name: "comparisons", ..SAPHYRE2 };

pub static ENGINES: &[Engine] = &[
    SAPHYRE2,
    Engine {
        name: "rapier",
        is_peer: true,
        profile: "peer",
        rust_flags: "-C target-cpu=native",
        target_folder: "target/rapier",
    },
];

impl Engine {
    pub fn named(name: &str) -> std::result::Result<&'static Self, String> {
        ENGINES.iter().find(|engine| engine.name == name).ok_or_else(|| {
            let names: Vec<_> = ENGINES.iter().map(|engine| engine.name).collect();
            format!("the engines are {}", names.join(", "))
        })
    }

    pub fn build(&self) -> Result<()> {
        let status = Command::new("cargo")
            .args(["build", "--package", &format!("bench-{}", self.name)])
            .args(["--profile", self.profile, "--target-dir", self.target_folder])
            // Set even when empty, to override the flags of the user's own configuration.
            .env("RUSTFLAGS", self.rust_flags)
            .env_remove("CARGO_ENCODED_RUSTFLAGS")
            .status()
            .map_err(|error| format!("can't start cargo: {error}"))?;
        if !status.success() {
            return Err(format!("the runner for {} did not build", self.name).into());
        }
        Ok(())
    }

    /// Only collects the runner's output while it runs: judging it would take a core away.
    pub fn run(&self, scene: &Scene, threads: usize) -> Result<Report> {
        self.start(scene.name, threads, &["--report"], Report::decode)
    }

    /// Runs the scene or comparison called `name` to its end, and reads what it has printed.
    pub fn start<T>(
        &self,
        name: &str,
        threads: usize,
        flags: &[&str],
        read: impl FnOnce(&[u8]) -> Option<T>,
    ) -> Result<T> {
        let path = format!("{}/{}/bench-{}", self.target_folder, self.profile, self.name);
        let output = Command::new(&path)
            .args([name, "--threads", &threads.to_string()])
            .args(flags)
            .stderr(Stdio::inherit())
            .output()
            .map_err(|error| format!("can't start {path}: {error}"))?;
        let report = read(&output.stdout).filter(|_| output.status.success());
        report.ok_or_else(|| {
            let (engine, status) = (self.name, output.status);
            format!("{engine} did not finish {name} with --threads {threads} ({status})").into()
        })
    }
}
