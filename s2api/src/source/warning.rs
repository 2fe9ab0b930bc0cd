//! What a reader has to say about a file that it accepts.

use std::fmt;

/// Something in a file that was accepted, but that its author should know about. It displays as
/// `file:line: message`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(super) file: String,
    pub(super) line: usize,
    pub(super) message: String,
}

impl Warning {
    /// The file's path, or the name that its text was given.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The line concerned, from 1: the first one, if the warning sums up several.
    pub fn line(&self) -> usize {
        self.line
    }

    /// What was found and what was done about it, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}: {}", self.file, self.line, self.message)
    }
}
