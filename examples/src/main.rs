//! Runs a scene of the gallery, or lists them all.

use clap::Parser;
use clap::builder::PossibleValuesParser;
use examples::{SCENES, Scene};
use s2debug::{OutputFile, Replay};
use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Runs a scene of the Saphyre2 gallery.
#[derive(Parser)]
struct Arguments {
    /// The scene; without it, they are listed
    #[arg(value_parser = PossibleValuesParser::new(SCENES.iter().map(|scene| scene.name)))]
    name: Option<String>,
    /// Write a replay page
    #[arg(long, value_name = "FILE", requires = "name")]
    html: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Arguments { name, html } = Arguments::parse();
    let report = match SCENES.iter().find(|scene| Some(scene.name) == name.as_deref()) {
        Some(scene) => run(scene, html.as_deref()),
        None => Ok(list()),
    };
    // Unlike `println!`, these don't panic on a closed pipe.
    match report {
        Ok(report) => {
            let _ = io::stdout().write_all(report.as_bytes());
            ExitCode::SUCCESS
        }
        Err(error) => {
            let _ = writeln!(io::stderr(), "error: {error}");
            ExitCode::FAILURE
        }
    }
}

fn list() -> String {
    SCENES.iter().map(|scene| format!("{:14}{}\n", scene.name, scene.summary)).collect()
}

fn run(scene: &Scene, html: Option<&Path>) -> Result<String, Box<dyn Error>> {
    let file = html.map(OutputFile::create).transpose()?;
    let mut replay = Replay::new(scene.name);
    let (mut recorded, mut time) = (Ok(()), 0.0);
    (scene.play)(&mut |universe| {
        time = universe.time();
        if file.is_some() {
            recorded = replay.record(universe);
        }
    })?;
    if let Some(file) = file {
        file.commit_with(|file| replay.write_html(file))?;
    }
    recorded?;
    Ok(format!("Simulated {time:.1} s of {}\n", scene.name))
}
