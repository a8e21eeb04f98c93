//! The one way to write a file: whole or not at all, through any link, and with its permissions kept.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

/// As in Linux.
const MOST_LINKS: usize = 40;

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
    Unsupported,
}

pub(crate) fn hidden_sibling(path: &Path, extension: &str) -> PathBuf {
    let mut name = OsString::from(".");
    name.push(path.file_name().unwrap_or_default());
    name.push(extension);
    path.with_file_name(name)
}

#[expect(clippy::missing_errors_doc, reason = "each fails as the file system does")]
impl Destination {
    /// It makes no file yet.
    pub fn new(given: &Path) -> io::Result<Self> {
        let mut path = std::path::absolute(given)?;
        let mut is_descriptor = false;
        for _ in 0..MOST_LINKS {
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

    /// Afterwards either the whole new file is there, or the old one is untouched.
    pub fn replace(&self, content: impl Read) -> io::Result<Synced> {
        if self.stream.is_some() {
            return self.append(content);
        }
        let process = if self.is_locked { String::new() } else { format!(".{}", std::process::id()) };
        let draft = hidden_sibling(&self.path, &format!("{process}.tmp"));
        if fs::symlink_metadata(&draft).is_ok() && fs::remove_file(&draft).is_err() {
            return Err(io::Error::other(format!("cannot remove the leftover {}", draft.display())));
        }
        self.replace_by(&draft, content).inspect_err(|_| drop(fs::remove_file(&draft)))
    }

    fn replace_by(&self, draft: &Path, mut content: impl Read) -> io::Result<Synced> {
        let mut file = File::create_new(draft)?;
        if let Ok(old) = fs::metadata(&self.path) {
            // Only root may give a file away, and some file systems have no permissions.
            #[cfg(unix)]
            {
                use std::os::unix::fs::{MetadataExt, fchown};
                let _ = fchown(&file, Some(old.uid()), Some(old.gid()))
                    .or_else(|_| fchown(&file, None, Some(old.gid())));
            }
            let _ = file.set_permissions(old.permissions());
        }
        io::copy(&mut content, &mut file)?;
        let synced = sync(&file)?;
        drop(file);
        fs::rename(draft, &self.path)?;
        #[cfg(unix)]
        sync(&File::open(self.path.parent().unwrap_or(&self.path))?)?;
        Ok(synced)
    }

    /// Adds to what is there.
    pub fn append(&self, mut content: impl Read) -> io::Result<Synced> {
        if let Some(mut stream) = self.stream() {
            return io::copy(&mut content, &mut stream).map(|_| Synced::Unsupported);
        }
        let mut file = File::options().create(true).append(true).open(&self.path)?;
        io::copy(&mut content, &mut file)?;
        sync(&file)
    }
}

/// Stdout or stderr, if it goes to this file. Writing through it keeps the order of all that is written.
fn own_stream(path: &Path) -> Option<File> {
    let file = Handle::from_path(path).ok()?;
    let own = [Handle::stdout(), Handle::stderr()].into_iter().flatten().find(|own| *own == file)?;
    own.as_file().try_clone().ok()
}

fn sync(file: &File) -> io::Result<Synced> {
    /// On macOS it is not the same as EOPNOTSUPP, and has no kind.
    const APPLE_ENOTSUP: i32 = 45;
    let Err(error) = file.sync_all() else { return Ok(Synced::Yes) };
    let is_unsupported = matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || (cfg!(target_vendor = "apple") && error.raw_os_error() == Some(APPLE_ENOTSUP));
    if is_unsupported { Ok(Synced::Unsupported) } else { Err(error) }
}
