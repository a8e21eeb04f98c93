//! The one way to write a file: whole or not at all, through any link, and with no access widened and no permission
//! overridden.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use same_file::Handle;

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
    Unsupported,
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
        self.file().map_or(Ok(()), |_| self.with_draft(|_, draft| fs::remove_file(draft)))
    }

    /// Afterwards either the whole new file is there, or the old one is untouched.
    pub fn replace(&self, mut content: impl Read) -> io::Result<Synced> {
        if let Some(mut stream) = self.stream() {
            return io::copy(&mut content, &mut stream).map(|_| Synced::Unsupported);
        }
        self.with_draft(|mut file, draft| {
            io::copy(&mut content, &mut file)?;
            let synced = sync(&file)?;
            drop(file);
            fs::rename(draft, &self.path)?;
            #[cfg(unix)]
            match File::open(self.path.parent().unwrap_or(&self.path)) {
                // A folder that may not be listed cannot be opened to sync it.
                Err(error) if error.kind() == ErrorKind::PermissionDenied => {}
                folder => _ = sync(&folder?)?,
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

fn denied(cause: &str) -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, format!("{cause}; it has been left alone"))
}

/// A new file that those who may use `old` may use, and no others.
#[cfg(unix)]
fn create_like(old: File, path: &Path) -> io::Result<File> {
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};

    use xattr::FileExt;

    const STICKY: u32 = 0o1000;
    const ROOT: u32 = 0;
    let new = File::options().write(true).create_new(true).mode(0o600).open(path)?;
    let (was, user) = (old.metadata()?, new.metadata()?.uid());
    let folder = fs::metadata(path.parent().unwrap_or(path))?;
    if folder.mode() & STICKY != 0 && ![ROOT, was.uid(), folder.uid()].contains(&user) {
        return Err(denied("it is another user's, in a folder where only its owner may replace it"));
    }

    // Only root may give a file away, and only a member may give it to a group.
    let _ = fchown(&new, Some(was.uid()), Some(was.gid())).or_else(|_| fchown(&new, None, Some(was.gid())));
    let lists = |file: &File| {
        let names = file.list_xattr().into_iter().flatten();
        names.filter(|name| name.as_encoded_bytes().starts_with(b"system.")).collect::<Vec<_>>()
    };
    let old_lists = lists(&old);
    let does_group_matter = (was.mode() >> 3 ^ was.mode()) & 0o7 != 0 || !old_lists.is_empty();
    if does_group_matter && new.metadata()?.gid() != was.gid() {
        return Err(denied("it belongs to a group that you are not in"));
    }

    // The folder may have handed down an access control list that the old file did not have.
    for name in lists(&new).iter().filter(|name| !old_lists.contains(name)) {
        new.remove_xattr(name)?;
    }
    for name in old_lists {
        new.set_xattr(&name, &old.get_xattr(&name)?.unwrap_or_default())?;
    }
    // Some file systems have no permissions.
    let _ = new.set_permissions(fs::Permissions::from_mode(was.mode() & 0o777));
    Ok(new)
}

#[cfg(not(unix))]
fn create_like(_old: File, path: &Path) -> io::Result<File> {
    File::create_new(path)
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
