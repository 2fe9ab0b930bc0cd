//! The file that a recording replaces.
//!
//! A recording grows at its own path, where it must be found after a crash. So the old file waits
//! beside it, and comes back if a write fails.

use crate::output::names_a_descriptor;
use std::fs::{self, File, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

/// An old file that has been moved aside. Dropping removes it.
pub struct Predecessor {
    home: PathBuf,
    aside: Option<PathBuf>,
}

impl Predecessor {
    /// Opens an empty file at `path`, and gives with it any that was there.
    pub fn make_way(path: &Path) -> io::Result<(File, Option<Self>)> {
        let old = fs::metadata(path).ok().filter(|old| old.is_file() && !names_a_descriptor(path));
        let Some(old) = old else { return Ok((File::create(path)?, None)) };
        // A rename would get round a file's being read-only.
        OpenOptions::new().append(true).open(path)?;
        let home = fs::canonicalize(path)?;
        let aside = home.with_added_extension("replaced");
        fs::rename(&home, &aside)?;
        let this = Self { home, aside: Some(aside) };
        let file = File::create(&this.home);
        match file.and_then(|file| file.set_permissions(old.permissions()).map(|()| file)) {
            Ok(file) => Ok((file, Some(this))),
            Err(cause) => {
                this.restore();
                Err(cause)
            }
        }
    }

    /// Puts it back in place of the new file. If that fails too, it stays where it is.
    pub fn restore(mut self) {
        let _ = self.aside.take().map(|aside| fs::rename(aside, &self.home));
    }
}

impl Drop for Predecessor {
    fn drop(&mut self) {
        // One that can't be removed harms nothing, and `drop` has nobody to tell.
        let _ = self.aside.take().map(fs::remove_file);
    }
}
