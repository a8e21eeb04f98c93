//! Checkpoints on disk: read with a limit, locked while in use, and replaced atomically.

use std::fmt::Display;
use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::thread::sleep;
use std::time::{Duration, Instant};

use super::checkpoint::{Checkpoint, Refusal};
use super::count::Count;
use crate::base::decode::read_text;
use crate::base::destination::{Destination, Synced, hidden_sibling};
use crate::base::error::{Error, Variant};
use crate::base::monitor::{Event, Monitor};

const LARGEST_FILE: u64 = 64 << 20;
/// A process that was killed a moment ago holds its lock until its memory has been freed.
const PATIENCE: Duration = Duration::from_secs(1);
const BUSY_PATIENCE: Duration = Duration::from_secs(20);

pub(super) fn refused(path: &Path, cause: impl Display) -> Error {
    refused_for(Error::Checkpoint, path, cause)
}

pub(super) fn refused_for(variant: Variant, path: &Path, details: impl Display) -> Error {
    variant(format!("cannot use {}: {details}", path.display()))
}

pub(super) fn unreadable(path: &Path, refusal: Refusal) -> Error {
    refused_for(refusal.variant(), path, refusal)
}

fn failed(doing: &str, path: &Path) -> impl Fn(io::Error) -> Error {
    move |error| Error::io(format_args!("cannot {doing} {}", path.display()), &error)
}

fn read(path: &Path) -> Result<Result<Checkpoint, Refusal>, Error> {
    match File::open(path).and_then(|file| read_text(file, LARGEST_FILE)) {
        Ok(text) => Ok(Checkpoint::parse(&text)),
        Err(error) if error.kind() == ErrorKind::InvalidData => Ok(Err(Refusal::Foreign)),
        Err(error) if error.kind() == ErrorKind::NotFound && path.is_symlink() => {
            Err(refused(path, "it is a link to a file that does not exist"))
        }
        Err(error) => Err(failed("read", path)(error)),
    }
}

pub(super) fn load(path: &Path) -> Result<Checkpoint, Error> {
    read(path)?.map_err(|refusal| unreadable(path, refusal))
}

/// Logs often share a folder with the shards, so the inner error says why to pass over a file. A shard
/// that is passed over shows as missing.
pub(super) fn load_from_folder(path: &Path) -> Result<Result<Checkpoint, Error>, Error> {
    match read(path) {
        Ok(Err(Refusal::Foreign | Refusal::NoHeader)) => Ok(Err(unreadable(path, Refusal::Foreign))),
        Ok(parsed) => parsed.map(Ok).map_err(|refusal| unreadable(path, refusal)),
        Err(error) => Ok(Err(error)),
    }
}

fn not_a_file(path: &Path) -> Error {
    let cause = "it is not an nq-fast checkpoint, which is read back and so must be a file of its own";
    refused_for(Error::NotACheckpoint, path, cause)
}

/// `None` if there is no such file yet.
pub(super) fn load_if_present(path: &Path) -> Result<Option<Checkpoint>, Error> {
    match fs::metadata(path) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Ok(metadata) if !metadata.is_file() => Err(not_a_file(path)),
        _ => load(path).map(Some),
    }
}

/// Locks and half-written saves are hidden. An empty file is a log: a save never leaves one.
pub(super) fn visible_files(folder: &Path) -> Result<Vec<PathBuf>, Error> {
    let entries = fs::read_dir(folder).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = entries.map_err(failed("read", folder))?;
    let is_hidden =
        |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
    paths.retain(|path| {
        !is_hidden(path) && fs::metadata(path).map_or(true, |file| file.is_file() && file.len() > 0)
    });
    paths.sort();
    Ok(paths)
}

/// How the name of a breakdown's first checkpoint ends.
pub(crate) const TOTAL_OF_BREAKDOWN: &str = ".breakdown-total.nq";

/// What each checkpoint in a folder counts. There are none if it does not exist yet.
pub(crate) fn counts_in(folder: &Path) -> Result<Vec<(PathBuf, Count)>, Error> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    if !folder.is_dir() {
        return Err(refused_for(
            Error::OtherCount,
            folder,
            "it is a file, and a breakdown is saved in a folder",
        ));
    }
    let mut counts = Vec::new();
    for path in visible_files(folder)? {
        counts.extend(load_from_folder(&path)?.ok().map(|checkpoint| (path, checkpoint.count)));
    }
    Ok(counts)
}

/// Whether Windows has refused because some other program, such as a virus scanner, has the file open.
fn is_busy(error: &io::Error) -> bool {
    const ACCESS_DENIED: i32 = 5;
    const SHARING_VIOLATION: i32 = 32;
    cfg!(windows) && matches!(error.raw_os_error(), Some(ACCESS_DENIED | SHARING_VIOLATION))
}

/// What a save does about a file that is busy.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum IfBusy {
    /// After a while, in case it is really read-only.
    Fail,
    /// The next save will do.
    Skip,
    /// For as long as the count is not cancelled.
    Wait,
}

/// The sole right to write one checkpoint, for as long as this value lives.
///
/// Each save replaces the file, so the lock is on a hidden file beside it.
pub(super) struct Store<'a> {
    path: PathBuf,
    destination: Destination,
    #[cfg_attr(not(unix), expect(dead_code, reason = "it only has to stay open"))]
    lock: Option<File>,
    monitor: &'a Monitor,
    sync_warning: Once,
    busy_warning: Once,
}

impl<'a> Store<'a> {
    pub(super) fn open(path: &Path, locks: bool, monitor: &'a Monitor) -> Result<Self, Error> {
        // Two names for one file share one lock.
        let mut destination = Destination::new(path).map_err(failed("write", path))?;
        let path = destination.file().ok_or_else(|| not_a_file(path))?.to_owned();
        let lock = locks.then(|| lock(&path)).transpose()?;
        destination.is_locked = locks;
        Ok(Self { path, destination, lock, monitor, sync_warning: Once::new(), busy_warning: Once::new() })
    }

    /// Either the whole new file is on disk afterwards, or the old one is untouched.
    pub(super) fn save(&self, checkpoint: &Checkpoint, if_busy: IfBusy) -> Result<(), Error> {
        let text = checkpoint.render();
        let start = Instant::now();
        loop {
            let error = match self.destination.replace(text.as_bytes()) {
                Ok(Synced::Yes) => return Ok(()),
                Ok(Synced::No) => {
                    let path = self.path.display();
                    let warning =
                        format!("the file system of {path} cannot sync, so a power cut may lose the file");
                    self.sync_warning.call_once(|| self.monitor.tell(Event::Warning(warning)));
                    return Ok(());
                }
                Err(error) => error,
            };
            let may_wait =
                start.elapsed() < BUSY_PATIENCE || (if_busy == IfBusy::Wait && !self.monitor.is_cancelled());
            if !is_busy(&error) || !may_wait {
                return Err(failed("write", &self.path)(error));
            }
            if start.elapsed() > PATIENCE {
                let warning = format!(
                    "another program has {} open, so it cannot be saved for now",
                    self.path.display()
                );
                self.busy_warning.call_once(|| self.monitor.tell(Event::Warning(warning)));
                if if_busy == IfBusy::Skip {
                    return Ok(());
                }
            }
            sleep(PATIENCE / 20);
        }
    }
}

fn lock(path: &Path) -> Result<File, Error> {
    let (lock_path, start) = (hidden_sibling(path, ".lock"), Instant::now());
    let stale = |undone: &str, error: io::Error| {
        let cause = format!("its lock file {} cannot be {undone} ({error})", lock_path.display());
        refused_for(Error::CannotLock, path, format!("{cause}, and should be removed"))
    };
    loop {
        let (lock, is_writable) = match File::options().create(true).append(true).read(true).open(&lock_path)
        {
            // Another user left it. Reading is enough to lock it, except on NFS.
            Err(_) if fs::symlink_metadata(&lock_path).is_ok() => {
                (File::open(&lock_path).map_err(|error| stale("opened", error))?, false)
            }
            opened => (opened.map_err(failed("write", path))?, true),
        };
        // So that on NFS another user of the folder can take it over. Only its owner can see to that.
        #[cfg(unix)]
        if is_writable && is_only_name(&lock, &lock_path) {
            let _ = lock.set_permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        }
        match lock.try_lock() {
            Err(TryLockError::WouldBlock) if start.elapsed() < PATIENCE => sleep(PATIENCE / 50),
            Err(TryLockError::WouldBlock) => {
                let holder = "another nq-fast process is working on it, or a dead node of a network file system still holds its lock";
                return Err(refused_for(Error::Locked, path, holder));
            }
            Err(TryLockError::Error(error)) if !is_writable => {
                return Err(stale("opened for writing and locked", error));
            }
            Err(TryLockError::Error(error)) => {
                return Err(refused_for(
                    Error::CannotLock,
                    path,
                    format!("its file system cannot lock files ({error})"),
                ));
            }
            Ok(()) if is_still_at(&lock, &lock_path) => return Ok(lock),
            // Its last holder removed it between the open and the lock.
            Ok(()) => {}
        }
    }
}

#[cfg(unix)]
impl Drop for Store<'_> {
    fn drop(&mut self) {
        if self.lock.is_some() {
            let _ = fs::remove_file(hidden_sibling(&self.path, ".lock"));
        }
    }
}

#[cfg(unix)]
fn is_still_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let identity = |metadata: io::Result<fs::Metadata>| metadata.ok().map(|m| (m.dev(), m.ino()));
    identity(file.metadata()) == identity(fs::metadata(path))
}

/// Whether `file` is an empty one of its own at `path`, and not some other that a link leads to.
#[cfg(unix)]
fn is_only_name(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let (Ok(opened), Ok(named)) = (file.metadata(), fs::symlink_metadata(path)) else { return false };
    (opened.dev(), opened.ino()) == (named.dev(), named.ino()) && opened.nlink() == 1 && opened.len() == 0
}

/// Elsewhere lock files are never removed.
#[cfg(not(unix))]
fn is_still_at(_: &File, _: &Path) -> bool {
    true
}
