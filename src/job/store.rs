//! Checkpoints on disk: read with a limit, locked while in use, and replaced atomically.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::checkpoint::{Checkpoint, Refusal};
use crate::notation::read_text;

const LARGEST_FILE: u64 = 64 << 20;
/// A process that was killed a moment ago holds its lock until its memory has been freed.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Debug, thiserror::Error)]
pub(crate) enum StoreError {
    #[error("cannot use {0}: {1}")]
    Refused(PathBuf, Refusal),
    #[error("cannot use {0}: another nq-fast process is working on it")]
    InUse(PathBuf),
    #[error("cannot read {0}: {1}")]
    Read(PathBuf, io::Error),
    #[error("cannot write {0}: {1}")]
    Write(PathBuf, io::Error),
}

pub(crate) fn load(path: &Path) -> Result<Checkpoint, StoreError> {
    let refused = |refusal| StoreError::Refused(path.into(), refusal);
    match File::open(path).and_then(|file| read_text(file, LARGEST_FILE)) {
        Ok(text) => Checkpoint::parse(&text).map_err(refused),
        Err(error) if error.kind() == io::ErrorKind::InvalidData => Err(refused(Refusal::Foreign)),
        Err(error) => Err(StoreError::Read(path.into(), error)),
    }
}

/// `None` if there is no such file yet.
pub(crate) fn load_if_present(path: &Path) -> Result<Option<Checkpoint>, StoreError> {
    match fs::metadata(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        // A save would replace a device or a pipe with a file.
        Ok(metadata) if !metadata.is_file() => Err(StoreError::Refused(path.into(), Refusal::Foreign)),
        _ => load(path).map(Some),
    }
}

/// The sole right to write one checkpoint, for as long as this value lives.
///
/// Each save replaces the file, so the lock is on a hidden file beside it.
pub(crate) struct Store {
    path: PathBuf,
    _lock: File,
}

fn hidden_sibling(path: &Path, extension: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(extension);
    path.with_file_name(name)
}

impl Store {
    pub(crate) fn lock(path: &Path) -> Result<Self, StoreError> {
        let failed = |error| StoreError::Write(path.into(), error);
        // Through any link, so that two names for one file share one lock.
        let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path)).map_err(failed)?;
        let lock_path = hidden_sibling(&target, ".lock");
        let start = Instant::now();
        loop {
            let lock =
                File::options().create(true).append(true).read(true).open(&lock_path).map_err(failed)?;
            match lock.try_lock() {
                Err(TryLockError::WouldBlock) if start.elapsed() < PATIENCE => sleep(PATIENCE / 50),
                Err(TryLockError::WouldBlock) => return Err(StoreError::InUse(path.into())),
                Err(TryLockError::Error(error)) => return Err(failed(error)),
                Ok(()) if is_still_at(&lock, &lock_path) => return Ok(Self { path: target, _lock: lock }),
                // Its last holder removed it between the open and the lock.
                Ok(()) => {}
            }
        }
    }

    /// Either the whole new file is on disk afterwards, or the old one is untouched.
    pub(crate) fn save(&self, checkpoint: &Checkpoint) -> Result<(), StoreError> {
        // A fixed name, so that killed runs leave at most one behind.
        let draft = hidden_sibling(&self.path, ".tmp");
        let replace = || {
            let _ = fs::remove_file(&draft);
            let mut file = File::create_new(&draft)?;
            file.write_all(checkpoint.render().as_bytes())?;
            file.sync_all()?;
            drop(file);
            fs::rename(&draft, &self.path)?;
            #[cfg(unix)]
            File::open(self.path.parent().unwrap_or(&self.path))?.sync_all()?;
            Ok(())
        };
        replace().map_err(|error| {
            let _ = fs::remove_file(&draft);
            StoreError::Write(self.path.clone(), error)
        })
    }
}

#[cfg(unix)]
impl Drop for Store {
    fn drop(&mut self) {
        let _ = fs::remove_file(hidden_sibling(&self.path, ".lock"));
    }
}

#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |metadata: io::Result<fs::Metadata>| metadata.ok().map(|m| (m.dev(), m.ino()));
    identity(file.metadata()) == identity(fs::metadata(path))
}

/// Elsewhere lock files are never removed.
#[cfg(not(unix))]
fn is_still_at(_: &File, _: &Path) -> bool {
    true
}
