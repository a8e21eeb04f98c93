//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::failure::Failure;

/// Until it is [kept](Self::keep) it has no name, so that not even a kill leaves any of it behind.
pub(crate) struct Draft {
    target: PathBuf,
    file: File,
    /// A device or a pipe must not be replaced, and is written to directly.
    is_direct: bool,
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn cannot_write(path: &Path, error: io::Error) -> Failure {
    Failure::usage(format!("cannot write {}: {error}", path.display()))
}

impl Draft {
    pub(crate) fn new(path: &Path) -> Result<Self, Failure> {
        let is_direct = fs::metadata(path).is_ok_and(|existing| !existing.is_file());
        // Through any link.
        let target = fs::canonicalize(path).ok().filter(|_| !is_direct).unwrap_or_else(|| path.to_owned());
        let file = if is_direct {
            File::options().write(true).open(path)
        } else {
            tempfile::tempfile_in(folder_of(&target))
        };
        Ok(Self { file: file.map_err(|error| cannot_write(path, error))?, target, is_direct })
    }

    pub(crate) fn replace(path: &Path, text: &str) -> Result<(), Failure> {
        let mut draft = Self::new(path)?;
        draft.file.write_all(text.as_bytes()).map_err(|error| draft.failed(error))?;
        draft.keep()
    }

    pub(crate) fn file(&self) -> &File {
        &self.file
    }

    pub(crate) fn keep(self) -> Result<(), Failure> {
        let copy = || {
            let mut hidden = tempfile::Builder::new()
                .prefix(".nq-fast-")
                .make_in(folder_of(&self.target), |path| File::create_new(path))?;
            (&self.file).rewind()?;
            io::copy(&mut &self.file, hidden.as_file_mut())?;
            hidden.persist(&self.target).map(drop).map_err(|failure| failure.error)
        };
        if self.is_direct { Ok(()) } else { copy().map_err(|error| self.failed(error)) }
    }

    pub(crate) fn failed(&self, error: io::Error) -> Failure {
        cannot_write(&self.target, error)
    }
}
