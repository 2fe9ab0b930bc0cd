//! Snapshots as bytes and as files.

use super::envelope::{self, damaged};
use super::format::{Portable, flawed};
use super::{Snapshot, UserCode};
use crate::error::guarded;
use crate::limits::MAX_SNAPSHOT_BYTES;
use crate::{Error, ErrorKind, Result};
use s2core::universe::Universe as Core;
use s2utils::codec::{self, Shelf};
use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};

/// Names the builds that can read this one's caches.
fn release() -> String {
    format!("{} {:016x}", env!("CARGO_PKG_VERSION"), Core::CACHE_LAYOUT)
}

/// Files.
///
/// A file has a *portable* section, with the physical state and all descriptions, which every later
/// release opens. It also has the *solver caches* of the release that wrote it, with which that
/// release goes on bit for bit. Any other makes them anew.
impl Snapshot {
    /// What every snapshot file starts with.
    pub const MAGIC: [u8; 8] = *envelope::MAGIC;

    /// The bytes of a file.
    ///
    /// # Errors
    /// If they would pass the [limit](MAX_SNAPSHOT_BYTES), or the user's `save_state` panics.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        self.encode(self.is_exact)
    }

    /// The same without solver caches: a fraction of the size, and not [exact](Self::is_exact).
    pub fn to_portable_bytes(&self) -> Result<Vec<u8>> {
        self.encode(false)
    }

    fn encode(&self, has_caches: bool) -> Result<Vec<u8>> {
        let lost = || Error::new(ErrorKind::Unsupported, "no file can hold a part of the Universe");
        let (portable, tables) = Portable::of(&self.universe)?;
        let portable = codec::encode(&portable, &Shelf::default()).ok_or_else(lost)?;
        if !has_caches {
            return envelope::seal([&portable, &[], &[]]);
        }
        let caches = self.universe.core.caches(&tables).ok_or_else(lost)?;
        envelope::seal([&portable, release().as_bytes(), &caches])
    }

    /// The snapshot in the bytes of a file, given any of the user's own code that it needs.
    ///
    /// The checksum finds damage, but not forgery, and the caches are taken on trust. For bytes
    /// that a stranger may have made, use [`from_portable_bytes`](Self::from_portable_bytes).
    ///
    /// # Errors
    /// [`Syntax`](ErrorKind::Syntax) if they are damaged, cut short or no snapshot;
    /// [`TooLarge`](ErrorKind::TooLarge); [`Unsupported`](ErrorKind::Unsupported) if they are of a
    /// later version; [`UnknownName`](ErrorKind::UnknownName) if code is missing; and whatever the
    /// user's `load_state` returns.
    pub fn from_bytes(bytes: &[u8], code: &UserCode) -> Result<Self> {
        let [portable, tag, caches] = envelope::open(bytes)?;
        Self::decode(portable, (tag == release().as_bytes()).then_some(caches), code)
    }

    /// The same, but that any solver caches are ignored, as another release would ignore them.
    pub fn from_portable_bytes(bytes: &[u8], code: &UserCode) -> Result<Self> {
        Self::decode(envelope::open(bytes)?[0], None, code)
    }

    fn decode(portable: &[u8], caches: Option<&[u8]>, code: &UserCode) -> Result<Self> {
        let portable: Portable = codec::decode(portable, &Shelf::default()).map_err(flawed)?;
        // Only content that was forged, checksum and all, can get past the checks to a panic.
        let built = guarded(|| Ok(portable.build(caches, code)));
        let universe = built.map_err(|error| damaged(error.cause()))??;
        Ok(Self::of(universe, caches.is_some()))
    }

    /// Writes a file. One that is there already is replaced only once the new one is whole.
    pub fn write(&self, path: impl AsRef<Path>) -> Result<()> {
        let path = path.as_ref();
        let written =
            self.to_bytes().and_then(|bytes| replace(path, &bytes).map_err(io("written")));
        written.map_err(|error| error.within(path.display()))
    }

    /// Reads a file, as [`from_bytes`](Self::from_bytes) does.
    pub fn read(path: impl AsRef<Path>, code: &UserCode) -> Result<Self> {
        let path = path.as_ref();
        let read = contents(path).and_then(|bytes| Self::from_bytes(&bytes, code));
        read.map_err(|error| error.within(path.display()))
    }
}

fn io(verb: &str) -> impl Fn(io::Error) -> Error {
    move |cause| Error::new(ErrorKind::Io, format_args!("it can't be {verb}: {cause}"))
}

fn contents(path: &Path) -> Result<Vec<u8>> {
    let file = File::open(path).map_err(io("read"))?;
    envelope::check_size(file.metadata().map_err(io("read"))?.len())?;
    // A pipe has no length, and may have no end.
    let (mut file, mut bytes) = (file.take(MAX_SNAPSHOT_BYTES + 1), Vec::new());
    (&mut file).take(Snapshot::MAGIC.len() as u64).read_to_end(&mut bytes).map_err(io("read"))?;
    if bytes == Snapshot::MAGIC {
        file.read_to_end(&mut bytes).map_err(io("read"))?;
    }
    Ok(bytes)
}

/// Writes a draft beside the file that `path` leads to, and then renames it.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    static DRAFTS: AtomicU64 = AtomicU64::new(0);
    let (target, old) = (fs::canonicalize(path).unwrap_or(path.into()), fs::metadata(path).ok());
    if old.as_ref().is_some_and(|old| !old.is_file() || old.permissions().readonly()) {
        return Err(io::Error::other("it is read-only, or not a plain file"));
    }
    let (draft, mut file) = loop {
        let serial = DRAFTS.fetch_add(1, Ordering::Relaxed);
        let draft = target.with_file_name(format!(".snapshot-{serial}.tmp"));
        match File::create_new(&draft) {
            Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => {}
            created => break (draft, created?),
        }
    };
    let written = (old.map_or(Ok(()), |old| file.set_permissions(old.permissions())))
        .and_then(|()| file.write_all(bytes))
        .and_then(|()| file.sync_all());
    drop(file);
    written.and_then(|()| fs::rename(&draft, target)).inspect_err(|_| {
        // The first error is the one to report.
        let _ = fs::remove_file(&draft);
    })
}
