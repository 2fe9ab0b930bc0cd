//! How each engine is built and started. Each is the package `bench-NAME`, built on its own so
//! that no feature or flag of one reaches another.

use std::process::{Command, Stdio};

use bench_runner::{Report, Result};
use bench_scenes::Scene;

use crate::wheels::{self, Wheel};

pub struct Engine {
    pub name: &'static str,
    /// Whether ratios may be taken against it.
    pub is_peer: bool,
    /// Whether it takes part in a scene.
    pub runs: fn(&Scene) -> bool,
    profile: &'static str,
    rust_flags: &'static str,
    /// For the C and C++ compilers.
    native_flags: &'static str,
    wheel: Option<Wheel>,
    target_folder: &'static str,
}

const SAPHYRE2: Engine = Engine {
    name: "saphyre2",
    is_peer: false,
    runs: |_| true,
    profile: "release",
    rust_flags: "",
    native_flags: "",
    wheel: None,
    target_folder: "target/plain",
};

/// The runner of the comparisons.
pub const COMPARER: Engine = Engine { name: "comparisons", ..SAPHYRE2 };

const RAPIER: Engine = Engine {
    name: "rapier",
    is_peer: true,
    profile: "peer",
    rust_flags: "-C target-cpu=native",
    target_folder: "target/rapier",
    ..SAPHYRE2
};

const BOX3D: Engine = Engine {
    name: "box3d",
    runs: |scene| !scene.world().is_reduced,
    // Its crate leaves the assertions in, and has room for 128 worlds.
    native_flags: "-O3 -march=native -DNDEBUG -DB3_MAX_WORLDS=2048",
    target_folder: "target/box3d",
    ..RAPIER
};

const JOLT: Engine = Engine {
    name: "jolt",
    native_flags: "-march=native -DNDEBUG -flto -ffat-lto-objects",
    wheel: Some(wheels::CMAKE),
    target_folder: "target/jolt",
    ..BOX3D
};

const MUJOCO: Engine = Engine {
    name: "mujoco",
    // It is made for robots, and not for thousands of loose bodies.
    runs: |scene| ["chain-32", "chain-320", "many-worlds", "double-pendulum"].contains(&scene.name),
    rust_flags: "-C target-cpu=native -L target/wheels/mujoco-core-4.2.0/mujoco \
        -C link-arg=-Wl,-rpath,$ORIGIN/../../wheels/mujoco-core-4.2.0/mujoco",
    wheel: Some(wheels::MUJOCO),
    target_folder: "target/mujoco",
    ..RAPIER
};

pub static ENGINES: &[Engine] = &[SAPHYRE2, RAPIER, BOX3D, JOLT, MUJOCO];

impl Engine {
    pub fn named(name: &str) -> std::result::Result<&'static Self, String> {
        ENGINES.iter().find(|engine| engine.name == name).ok_or_else(|| {
            let names: Vec<_> = ENGINES.iter().map(|engine| engine.name).collect();
            format!("the engines are {}", names.join(", "))
        })
    }

    pub fn build(&self) -> Result<()> {
        let mut cargo = Command::new("cargo");
        if let Some(wheel) = &self.wheel {
            wheel.provide(&mut cargo)?;
        }
        let status = cargo
            .args(["build", "--package", &format!("bench-{}", self.name)])
            .args(["--profile", self.profile, "--target-dir", self.target_folder])
            // Set even when empty, to override the flags of the user's own configuration.
            .env("RUSTFLAGS", self.rust_flags)
            .envs([("CFLAGS", self.native_flags), ("CXXFLAGS", self.native_flags)])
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
        let mut flags = vec!["--report"];
        flags.extend(scene.variation.iter().flat_map(|variation| ["--vary", variation.name()]));
        self.start(scene.name, threads, &flags, Report::decode)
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
            let flags = flags.join(" ");
            format!("{engine} did not finish `{name} --threads {threads} {flags}` ({status})")
                .into()
        })
    }
}
