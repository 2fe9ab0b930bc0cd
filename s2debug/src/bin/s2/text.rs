//! Writes to the terminal, or to a pipe that may close.

use crate::failure::Failure;
use std::fmt::Display;
use std::io::{self, BufWriter, Write};

/// Lets `write` fill standard output. A reader that stops early, like `head`, is no failure.
pub fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Failure::failed(format!("cannot write to standard output: {cause}")))
        }
        _ => Ok(()),
    }
}

/// Writes a line to standard error. If that fails, there is nowhere left to say so.
pub fn notify(severity: &str, message: impl Display) {
    let _ = writeln!(io::stderr(), "{severity}: {}", printable(&message.to_string()));
}

/// Spells out control characters, so that a name from a file can't drive the terminal.
pub fn printable(text: &str) -> String {
    let mut printable = String::new();
    for character in text.chars() {
        if character.is_control() {
            printable.extend(character.escape_default());
        } else {
            printable.push(character);
        }
    }
    printable
}

/// "1 step", "2 steps".
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// To six significant digits, with no trailing zeros.
pub fn rounded(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value)
}

/// Aligns columns under their headings: the first `text_columns` to the left, the rest to the right.
pub fn write_table<const N: usize>(
    out: &mut dyn Write,
    headings: [&str; N],
    text_columns: usize,
    rows: impl Iterator<Item = [String; N]>,
) -> io::Result<()> {
    /// Longer cells stick out, and don't widen the other rows.
    const WIDEST: usize = 60;
    let rows: Vec<[String; N]> = std::iter::once(headings.map(str::to_owned))
        .chain(rows.map(|row| row.map(|cell| printable(&cell))))
        .collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].chars().count()).fold(0, usize::max).min(WIDEST)
    });
    for row in &rows {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
            if column < text_columns {
                format!("{cell:<width$}")
            } else {
                format!("{cell:>width$}")
            }
        });
        writeln!(out, "{}", cells.collect::<Vec<_>>().join("  "))?;
    }
    Ok(())
}

pub fn write_json(out: &mut dyn Write, value: &impl serde::Serialize) -> io::Result<()> {
    serde_json::to_writer(&mut *out, value)?;
    writeln!(out)
}
