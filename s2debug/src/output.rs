//! Files that replace their predecessors only once they are whole.

use crate::{Error, Result};
use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

/// A buffered file that appears at its path on [`commit`](Self::commit), whole or not at all.
///
/// Until then the bytes go to a hidden draft in the same folder, which dropping removes. Devices
/// and pipes, such as `/dev/stdout`, can't be replaced, and are written directly.
#[derive(Debug)]
pub struct OutputFile {
    path: PathBuf,
    /// Opened by the first write, so that a process that is killed before then leaves no draft.
    writer: Option<BufWriter<File>>,
    /// The file that `path` leads to, unless that is written directly.
    target: Option<PathBuf>,
    draft: Option<PathBuf>,
    /// Set by a failed write, after which the draft has a hole.
    failure: Option<io::ErrorKind>,
}

impl OutputFile {
    /// Checks that `path` can be written, and changes nothing there.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let mut file = Self { path, writer: None, target: None, draft: None, failure: None };
        file.prepare().map_err(|cause| file.error(cause))?;
        Ok(file)
    }

    /// The file that a commit replaces or makes, with links resolved; `None` for a device or a pipe.
    pub fn target(&self) -> Option<&Path> {
        self.target.as_deref()
    }

    /// Puts the file in place. It refuses if any write has failed.
    pub fn commit(mut self) -> Result<()> {
        self.finish().map_err(|cause| self.error(cause))
    }

    /// Lets `write` fill the file, then commits it.
    pub fn commit_with(mut self, write: impl FnOnce(&mut Self) -> io::Result<()>) -> Result<()> {
        write(&mut self).map_err(|cause| self.error(cause))?;
        self.commit()
    }

    pub(crate) fn error(&self, cause: io::Error) -> Error {
        Error::Write { path: self.path.clone(), cause }
    }

    fn prepare(&mut self) -> io::Result<()> {
        let target = match fs::metadata(&self.path) {
            Ok(metadata) => {
                // Opening finds folders and read-only files, and appending keeps the contents.
                let existing = OpenOptions::new().append(true).open(&self.path)?;
                if !metadata.is_file() || names_a_descriptor(&self.path) {
                    self.writer = Some(BufWriter::new(existing));
                    return Ok(());
                }
                fs::canonicalize(&self.path)?
            }
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => resolve_new(&self.path)?,
            Err(cause) => return Err(cause),
        };
        self.target = Some(target);
        self.writer()?;
        self.discard();
        Ok(())
    }

    fn writer(&mut self) -> io::Result<&mut BufWriter<File>> {
        let writer = match self.writer.take() {
            Some(writer) => writer,
            None => BufWriter::with_capacity(1 << 16, self.open_draft()?),
        };
        Ok(self.writer.insert(writer))
    }

    fn open_draft(&mut self) -> io::Result<File> {
        static DRAFTS: AtomicU64 = AtomicU64::new(0);
        let target = self.target.as_ref().unwrap_or(&self.path);
        loop {
            let serial = DRAFTS.fetch_add(1, Ordering::Relaxed);
            let draft = target.with_file_name(format!(".s2-{}-{serial}.tmp", std::process::id()));
            match File::create_new(&draft) {
                Ok(file) => {
                    self.draft = Some(draft);
                    if let Ok(metadata) = fs::metadata(target) {
                        file.set_permissions(metadata.permissions())?;
                    }
                    return Ok(file);
                }
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
                Err(cause) => return Err(cause),
            }
        }
    }

    fn finish(&mut self) -> io::Result<()> {
        if let Some(kind) = self.failure {
            return Err(kind.into());
        }
        self.flush()?;
        if let (Some(writer), Some(draft), Some(target)) = (&self.writer, &self.draft, &self.target)
        {
            writer.get_ref().sync_all()?;
            self.writer = None;
            fs::rename(draft, target)?;
            self.draft = None;
        }
        Ok(())
    }

    fn discard(&mut self) {
        self.writer = None;
        if let Some(draft) = self.draft.take() {
            // A draft that can't be removed harms nothing, and `drop` has nobody to tell.
            let _ = fs::remove_file(draft);
        }
    }

    fn note_failure(&mut self, cause: &io::Error) {
        if cause.kind() != io::ErrorKind::Interrupted {
            self.failure = Some(cause.kind());
        }
    }
}

impl Write for OutputFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.writer().and_then(|writer| writer.write(bytes));
        written.inspect_err(|cause| self.note_failure(cause))
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer().and_then(Write::flush).inspect_err(|cause| self.note_failure(cause))
    }
}

impl Drop for OutputFile {
    fn drop(&mut self) {
        self.discard();
    }
}

/// Such a path may lead to a regular file, but to one that the shell has opened and owns.
pub(crate) fn names_a_descriptor(path: &Path) -> bool {
    ["/dev/stdout", "/dev/stderr", "/dev/fd"].iter().any(|prefix| path.starts_with(prefix))
}

/// The absolute path of a file that doesn't exist yet.
fn resolve_new(path: &Path) -> io::Result<PathBuf> {
    let names_a_folder = path.to_string_lossy().ends_with(std::path::is_separator);
    let name =
        path.file_name().filter(|_| !names_a_folder).ok_or(io::ErrorKind::InvalidFilename)?;
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    Ok(fs::canonicalize(folder.unwrap_or(Path::new(".")))?.join(name))
}
