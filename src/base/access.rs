//! Makes a new file that those who may use an old one may use, and no others.

use std::io::{self, ErrorKind};

#[cfg(unix)]
pub(super) use unix::create_like;

pub(super) fn denied(cause: &str) -> io::Error {
    io::Error::new(ErrorKind::PermissionDenied, format!("{cause}; it has been left alone"))
}

/// Whether the file system lacks the operation.
pub(super) fn is_unsupported(error: &io::Error) -> bool {
    /// On macOS it is not the same as EOPNOTSUPP, and has no kind.
    const APPLE_ENOTSUP: i32 = 45;
    matches!(error.kind(), ErrorKind::Unsupported | ErrorKind::InvalidInput)
        || (cfg!(target_vendor = "apple") && error.raw_os_error() == Some(APPLE_ENOTSUP))
}

#[cfg(not(unix))]
pub(super) fn create_like(_old: std::fs::File, path: &std::path::Path) -> io::Result<std::fs::File> {
    std::fs::File::create_new(path)
}

#[cfg(unix)]
mod unix {
    use std::ffi::{OsStr, OsString};
    use std::fs::{self, File, Metadata, Permissions};
    use std::io;
    use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt, fchown};
    use std::path::Path;
    use std::process::Command;

    use xattr::FileExt;

    use super::{denied, is_unsupported};

    const STICKY: u32 = 0o1000;
    const ROOT: u32 = 0;

    pub(in crate::base) fn create_like(old: File, path: &Path) -> io::Result<File> {
        let new = File::options().write(true).create_new(true).mode(0o600).open(path)?;
        let (was, user) = (old.metadata()?, new.metadata()?.uid());
        let folder = fs::metadata(path.parent().unwrap_or(path))?;
        if folder.mode() & STICKY != 0 && ![ROOT, was.uid(), folder.uid()].contains(&user) {
            return Err(denied("it is another user's, in a folder where only its owner may replace it"));
        }

        // Only root may give a file away, and only a member may give it to a group.
        let _ =
            fchown(&new, Some(was.uid()), Some(was.gid())).or_else(|_| fchown(&new, None, Some(was.gid())));
        let now = new.metadata()?;
        let mut names = attributes(&old)?;
        let has_list = names.iter().any(|name| name == "system.posix_acl_access");
        let does_group_matter = (was.mode() >> 3 ^ was.mode()) & 0o7 != 0 || has_list;
        if does_group_matter && now.gid() != was.gid() {
            return Err(denied("it belongs to a group that you are not in"));
        }
        if ![ROOT, now.uid()].contains(&was.uid()) && !owner_needs_no_ownership(&was) {
            return Err(denied("it is another user's, who would lose access to it"));
        }

        // The folder may have handed down an access control list that the old file did not have.
        names.extend(attributes(&new)?.into_iter().filter(|name| governs_access(name)));
        for name in &names {
            let _ = match old.get_xattr(name) {
                Ok(Some(value)) => new.set_xattr(name, &value),
                _ => new.remove_xattr(name),
            };
        }
        // On NFSv4 that would rewrite the list. Some file systems have no permissions.
        if new.metadata()?.mode() != was.mode() {
            let _ = new.set_permissions(Permissions::from_mode(was.mode() & 0o777));
        }
        // What could not be copied may be the same anyway.
        for name in names.iter().filter(|name| governs_access(name)) {
            if new.get_xattr(name)? != old.get_xattr(name)? {
                return Err(denied(&format!("its attribute {} cannot be kept", name.display())));
            }
        }
        Ok(new)
    }

    fn governs_access(name: &OsStr) -> bool {
        name.as_encoded_bytes().starts_with(b"system.") || name == "security.selinux"
    }

    /// The other `security` attributes vouch for the old content.
    fn attributes(file: &File) -> io::Result<Vec<OsString>> {
        let is_kept =
            |name: &OsString| governs_access(name) || !name.as_encoded_bytes().starts_with(b"security.");
        match file.list_xattr() {
            Err(error) if is_unsupported(&error) => Ok(Vec::new()),
            names => Ok(names?.filter(is_kept).collect()),
        }
    }

    /// Whether a file's owner could read and write it as well if it were someone else's.
    fn owner_needs_no_ownership(file: &Metadata) -> bool {
        let [owner, group, others] = [6, 3, 0].map(|shift| file.mode() >> shift & 0o6);
        let is_member = || {
            let groups = Command::new("id").args(["-G", &file.uid().to_string()]).output();
            let groups =
                groups.map(|groups| String::from_utf8_lossy(&groups.stdout).into_owned()).unwrap_or_default();
            groups.split_whitespace().any(|group| group.parse() == Ok(file.gid()))
        };
        owner & !group == 0 && (owner & !others == 0 || is_member())
    }
}
