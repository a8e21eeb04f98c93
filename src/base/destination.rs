//! The one way to write a file: whole or not at all, through any symbolic link, and with no access widened and no permission
//! overridden.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::base::access::{create_like, denied, is_unsupported};

/// As in Linux.
const MOST_LINKS: usize = 40;
const LONGEST_NAME: usize = 255;

/// Where some output goes. The command shares it with the library, and it is no part of the API.
#[derive(Debug)]
pub struct Destination {
    /// With every link followed, even one to a file that is still to be made.
    path: PathBuf,
    /// A pipe, a device, or a file that the shell has opened for us. It is written to, and never replaced.
    stream: Option<File>,
    /// Under a lock the draft has a fixed name, so that killed runs leave at most one behind.
    pub(crate) is_locked: bool,
}

/// Whether what was written is sure to outlast a power cut.
#[derive(Clone, Copy, Debug)]
pub enum Synced {
    Yes,
    No,
}

pub(crate) fn hidden_sibling(path: &Path, extension: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    if name.len() + extension.len() > LONGEST_NAME {
        name = format!(".{:08x}", crc32fast::hash(name.as_encoded_bytes())).into();
    }
    name.push(extension);
    path.with_file_name(name)
}

#[expect(clippy::missing_errors_doc, reason = "each fails as the file system does")]
impl Destination {
    /// It makes no file yet.
    pub fn new(given: &Path) -> io::Result<Self> {
        let mut path = std::env::current_dir().unwrap_or_default().join(given);
        let mut is_descriptor = false;
        for _ in 0..MOST_LINKS {
            // `Path` takes `name/` and `name/.` for `name`.
            let name = path.file_name().map(|name| name.as_encoded_bytes());
            if !name.is_some_and(|name| path.as_os_str().as_encoded_bytes().ends_with(name)) {
                return Err(io::Error::new(ErrorKind::IsADirectory, "that is the name of a folder"));
            }
            let folder = fs::canonicalize(path.parent().unwrap_or(&path))?;
            is_descriptor =
                folder.ends_with("fd") && ["/proc", "/dev"].iter().any(|root| folder.starts_with(root));
            path = folder.join(path.file_name().unwrap_or_default());
            match fs::read_link(&path) {
                Ok(target) if !is_descriptor => path = folder.join(target),
                _ => break,
            }
        }
        let stream = match fs::metadata(given) {
            Err(error) if error.kind() == ErrorKind::NotFound => None,
            Err(error) => return Err(error),
            Ok(existing) if !existing.is_file() => Some(File::options().write(true).open(given)?),
            Ok(_) => match own_stream(given) {
                None if is_descriptor => Some(File::options().append(true).open(given)?),
                stream => stream,
            },
        };
        Ok(Self { path, stream, is_locked: false })
    }

    /// `None` for a stream.
    pub fn file(&self) -> Option<&Path> {
        self.stream.is_none().then_some(&self.path)
    }

    /// `None` for a file.
    pub fn stream(&self) -> Option<&File> {
        self.stream.as_ref()
    }

    /// Fails now if [`replace`](Self::replace) would fail later, for any cause but the size of its content.
    pub fn rehearse(&self) -> io::Result<()> {
        let Some(path) = self.file() else { return Ok(()) };
        self.with_draft(|_, draft| {
            fs::remove_file(draft)?;
            // No link to a mount point can be made beside it, and no rename can replace it.
            match fs::hard_link(path, draft) {
                Ok(()) => fs::remove_file(draft),
                Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                    Err(denied("it is a mount point, so mount its folder instead"))
                }
                Err(_) => Ok(()),
            }
        })
    }

    /// Fails now if [`append`](Self::append) would fail later, for any cause but the size of its lines. Nobody appends
    /// while the result lives.
    pub fn rehearse_append(&self) -> io::Result<Option<File>> {
        match self.file().map(|path| open_locked(path, false)) {
            Some(Err(error)) if error.kind() == ErrorKind::NotFound => self.rehearse().map(|()| None),
            file => file.transpose(),
        }
    }

    /// Adds lines to the file itself, the first on a line of its own. Afterwards all are there, or none. Processes take turns.
    pub fn append(&self, lines: &str) -> io::Result<()> {
        let Some(path) = self.file() else { return self.replace(lines.as_bytes()).map(drop) };
        let mut file = open_locked(path, true)?;
        let len = file.metadata()?.len();
        let mut last = [b'\n'];
        if len > 0 {
            file.seek(SeekFrom::End(-1))?;
            file.read_exact(&mut last)?;
        }
        let text = if last == [b'\n'] { lines.into() } else { format!("\n{lines}") };
        let written = file.write_all(text.as_bytes()).and_then(|()| sync(&file));
        written.map(drop).inspect_err(|_| drop(file.set_len(len)))
    }

    /// Afterwards either the whole new file is there, or the old one is untouched.
    pub fn replace(&self, mut content: impl Read) -> io::Result<Synced> {
        if let Some(mut stream) = self.stream() {
            return io::copy(&mut content, &mut stream).map(|_| Synced::No);
        }
        self.with_draft(|mut file, draft| {
            io::copy(&mut content, &mut file)?;
            let synced = sync(&file)?;
            drop(file);
            fs::rename(draft, &self.path)?;
            // The file is in place by now, so nothing that follows is a failure to write it.
            #[cfg(unix)]
            match File::open(self.path.parent().unwrap_or(&self.path)).and_then(|folder| sync(&folder)) {
                // A folder that may not be listed cannot be opened to sync it.
                Err(error) if error.kind() != ErrorKind::PermissionDenied => return Ok(Synced::No),
                _ => {}
            }
            Ok(synced)
        })
    }

    /// Gives `work` an empty file that may take this one's place, and removes it if that fails.
    fn with_draft<T>(&self, work: impl FnOnce(File, &Path) -> io::Result<T>) -> io::Result<T> {
        let process = if self.is_locked { String::new() } else { format!(".{}", std::process::id()) };
        let draft = hidden_sibling(&self.path, &format!("{process}.tmp"));
        if fs::symlink_metadata(&draft).is_ok() && fs::remove_file(&draft).is_err() {
            return Err(io::Error::other(format!("cannot remove the leftover {}", draft.display())));
        }
        // A rename asks only the folder, so the file is asked here.
        let file = match File::options().write(true).open(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => File::create_new(&draft),
            Err(error) => return Err(error),
            Ok(old) if old.metadata()?.permissions().readonly() => return Err(denied("it is read-only")),
            Ok(old) => create_like(old, &draft),
        };
        file.and_then(|file| work(file, &draft)).inspect_err(|_| drop(fs::remove_file(&draft)))
    }
}

/// One that is to be written is made if need be, and has the lock to itself.
fn open_locked(path: &Path, is_to_write: bool) -> io::Result<File> {
    let file = File::options().read(true).write(true).create(is_to_write).truncate(false).open(path)?;
    if file.metadata()?.permissions().readonly() {
        return Err(denied("it is read-only"));
    }
    let locked = if is_to_write { file.lock() } else { file.lock_shared() };
    locked.map_err(|error| io::Error::other(format!("it cannot be locked: {error}")))?;
    Ok(file)
}

/// Stdout or stderr, if it goes to this file. Writing through it keeps the order of all that is written.
fn own_stream(path: &Path) -> Option<File> {
    let file = Handle::from_path(path).ok()?;
    let own = [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|own| *own == file)?;
    own.as_file().try_clone().ok()
}

fn sync(file: &File) -> io::Result<Synced> {
    match file.sync_all() {
        Err(error) if is_unsupported(&error) => Ok(Synced::No),
        outcome => outcome.map(|()| Synced::Yes),
    }
}
