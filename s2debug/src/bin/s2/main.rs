//! The `s2` command: simulates and describes scenes and robots. `docs/command.md` is its manual.

mod arguments;
mod failure;
mod info;
mod input;
mod outputs;
mod recordings;
mod run;
mod summary;
mod text;

use arguments::{Arguments, Command};
use clap::Parser;
use failure::Failure;
use std::process::ExitCode;

fn main() -> ExitCode {
    match execute(Arguments::parse().command) {
        Ok(code) => code,
        Err(failure) => failure.report(),
    }
}

fn execute(command: Command) -> Result<ExitCode, Failure> {
    let outcome = match command {
        Command::Diff(arguments) => return recordings::diff(&arguments),
        Command::View(arguments) => recordings::view(&arguments),
        Command::Run(arguments) => run::run(&arguments),
        Command::Info { input, json } => info::info(&input::load(&input)?, json),
        Command::Graph { input } => {
            let universe = input::load(&input)?;
            text::print(|out| s2debug::write_dot(&universe, out))
        }
    };
    outcome.map(|()| ExitCode::SUCCESS)
}
