//! The `s2` command: simulates and describes scenes and robots. `docs/command.md` is its manual.

mod arguments;
mod failure;
mod info;
mod input;
mod outputs;
mod run;
mod summary;
mod text;

use arguments::{Arguments, Command};
use clap::Parser;
use failure::Failure;
use std::process::ExitCode;

fn main() -> ExitCode {
    match execute(Arguments::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => failure.report(),
    }
}

fn execute(command: Command) -> Result<(), Failure> {
    match command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Info { input, json } => info::info(&input::load(&input)?, json),
        Command::Graph { input } => {
            let universe = input::load(&input)?;
            text::print(|out| s2debug::write_dot(&universe, out))
        }
    }
}
