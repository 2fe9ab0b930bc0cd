//! Runs a scene of the gallery, or lists them all.

use clap::Parser;
use clap::builder::PossibleValuesParser;
use examples::{SCENES, Scene};
use s2api::Universe;
use s2debug::{DebugStream, OutputFile, Recorder, Replay};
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
    /// Write a recording, for `s2 view` and `s2 diff`
    #[arg(long, value_name = "FILE", requires = "name")]
    record: Option<PathBuf>,
}

fn main() -> ExitCode {
    let Arguments { name, html, record } = Arguments::parse();
    let report = match SCENES.iter().find(|scene| Some(scene.name) == name.as_deref()) {
        Some(scene) => run(scene, html.as_deref(), record.as_deref()),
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

fn run(
    scene: &Scene,
    html: Option<&Path>,
    record: Option<&Path>,
) -> Result<String, Box<dyn Error>> {
    let file = html.map(OutputFile::create).transpose()?;
    let mut recorder = record.map(|path| Recorder::create_titled(path, scene.name)).transpose()?;
    let mut page = file.map(|file| (file, Replay::new(scene.name)));
    let timings = DebugStream::new();
    recorder.iter().for_each(|recorder| timings.add_sink(recorder.sink()));
    page.iter().for_each(|(_, replay)| timings.add_sink(replay.sink()));

    let mut timings = Some(timings).filter(|timings| timings.is_enabled("blocks"));
    let mut record = |universe: &Universe| {
        // Not before now, as a scene may run much that it doesn't show.
        timings.take().map_or(Ok(()), |timings| timings.time_blocks())?;
        recorder.iter_mut().try_for_each(|recorder| recorder.record(universe))?;
        page.iter_mut().try_for_each(|(_, replay)| replay.record(universe))
    };
    let (mut recorded, mut time) = (Ok(()), 0.0);
    let played = (scene.play)(&mut |universe| {
        time = universe.time();
        if recorded.is_ok() {
            recorded = record(universe);
        }
    });
    // What led up to a failure is worth a look.
    if let Some((file, replay)) = page {
        file.commit_with(|file| replay.write_html(file))?;
    }
    played?;
    recorded?;
    recorder.map(Recorder::finish).transpose()?;
    Ok(format!("Simulated {time:.1} s of {}\n", scene.name))
}
