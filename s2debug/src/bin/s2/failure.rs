//! How the command ends when it can't do its job.

use crate::text;
use std::fmt::Display;
use std::process::ExitCode;

pub struct Failure {
    message: String,
    exit_code: u8,
}

impl Failure {
    /// Bad arguments or input, found before anything is simulated.
    pub fn refused(message: impl Display) -> Self {
        Self { message: message.to_string(), exit_code: 2 }
    }

    /// A run that began, and went wrong.
    pub fn failed(message: impl Display) -> Self {
        Self { message: message.to_string(), exit_code: 1 }
    }

    pub fn report(&self) -> ExitCode {
        text::notify("error", &self.message);
        ExitCode::from(self.exit_code)
    }
}
