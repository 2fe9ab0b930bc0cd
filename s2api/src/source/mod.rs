//! What the scene and URDF readers share: files read with care, text in any encoding, meshes, and
//! errors that name a line.

mod decode;
pub(crate) mod mesh;
mod warning;
pub(crate) mod wording;

pub use warning::Warning;

use crate::{Error, ErrorKind, Result};
use std::cell::RefCell;
use std::fmt::Display;
use std::io::Read;
use std::path::{Path, PathBuf};

/// The most bytes in a scene file or a URDF.
pub(crate) const MAX_TEXT_BYTES: usize = 16 << 20;

/// The most warnings kept of one file.
const MAX_WARNINGS: usize = 100;

/// The text of one file, and the warnings that reading it has raised.
pub(crate) struct Source {
    name: String,
    /// Where the paths that the file mentions start from.
    folder: PathBuf,
    /// With no byte order mark, and `\n` at the end of each line.
    text: String,
    line_starts: Vec<usize>,
    warnings: RefCell<Vec<Warning>>,
}

impl Source {
    pub fn load(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = read_file(path, MAX_TEXT_BYTES)?;
        let decoded = decode::decode(&bytes, &name)?;
        let source = Self::new(&decoded.text, path)?;
        if let Some(line) = decoded.guessed_at {
            source.warn(line, "the text is not UTF-8, so it is read as Windows-1252");
        }
        Ok(source)
    }

    /// Takes `text` as the content of a file at `path`, which need not exist.
    pub fn new(text: &str, path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        if text.len() > MAX_TEXT_BYTES {
            return Err(too_large(&name, MAX_TEXT_BYTES));
        }
        let text = decode::tidy(text);
        let breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let source = Self {
            name,
            folder: path.parent().unwrap_or(Path::new("")).to_owned(),
            line_starts: std::iter::once(0).chain(breaks).collect(),
            text,
            warnings: RefCell::default(),
        };
        match source.text.find('\0') {
            Some(offset) => {
                let cause = "this is not a text file: it holds a zero byte";
                Err(source.error(ErrorKind::Syntax, source.line_at(offset), cause))
            }
            None => Ok(source),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// Where a path written in this file leads. Either kind of slash parts its folders.
    pub fn resolve(&self, written: &str) -> PathBuf {
        self.folder.join(written.replace('\\', "/"))
    }

    /// The line, from 1, of a byte of the text.
    pub fn line_at(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn error(&self, kind: ErrorKind, line: usize, cause: impl Display) -> Error {
        Error::new(kind, cause).within(place(&self.name, line))
    }

    pub fn warn(&self, line: usize, message: impl Display) {
        let mut warnings = self.warnings.borrow_mut();
        let message = match warnings.len() {
            ..MAX_WARNINGS => message.to_string(),
            MAX_WARNINGS => "further warnings are left out".to_owned(),
            _ => return,
        };
        warnings.push(Warning { file: self.name.clone(), line, message });
    }

    /// The warnings so far, in the order of their lines.
    pub fn warnings(&self) -> Vec<Warning> {
        let mut warnings = self.warnings.borrow().clone();
        warnings.sort_by_key(Warning::line);
        warnings
    }
}

/// A line of a file, as errors name it.
pub(crate) fn place(file: &str, line: usize) -> String {
    format!("{file}:{line}")
}

/// Reads an ordinary file of at most `limit` bytes.
fn read_file(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let name = path.display().to_string();
    let unreadable = |cause: &dyn Display| Error::new(ErrorKind::Io, cause).within(&name);
    // Look before opening: a pipe would block, and a device might never end.
    let metadata = path.metadata().map_err(|error| unreadable(&error))?;
    if metadata.is_dir() {
        return Err(unreadable(&"this is a directory, not a file"));
    }
    if !metadata.is_file() {
        return Err(unreadable(&"this is a device, a pipe or a socket, not an ordinary file"));
    }
    if metadata.len() > limit as u64 {
        return Err(too_large(&name, limit));
    }
    let mut bytes = Vec::new();
    std::fs::File::open(path)
        .and_then(|file| file.take(limit as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| unreadable(&error))?;
    if bytes.len() > limit { Err(too_large(&name, limit)) } else { Ok(bytes) }
}

fn too_large(name: &str, limit: usize) -> Error {
    let cause = format!("the file is larger than the limit of {} MiB", limit >> 20);
    Error::new(ErrorKind::TooLarge, cause).within(name)
}
