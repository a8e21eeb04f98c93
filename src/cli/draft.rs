//! A file that appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::failure::Failure;

/// Until it is [kept](Self::keep) it is a hidden file beside its target, which dropping removes.
pub(super) struct Draft {
    target: PathBuf,
    /// `None` for a device or a pipe, which must not be replaced, and is written to directly.
    hidden: Option<NamedTempFile>,
}

impl Draft {
    pub(super) fn new(path: &Path) -> Result<Self, Failure> {
        let target = path.to_owned();
        let mut draft = Self { target, hidden: None };
        match fs::metadata(path) {
            Ok(existing) if existing.is_dir() => return Err(draft.failed(io::ErrorKind::IsADirectory.into())),
            Ok(existing) if !existing.is_file() => return Ok(draft),
            // Through any link.
            Ok(_) => draft.target = fs::canonicalize(path).map_err(|error| draft.failed(error))?,
            Err(_) => {}
        }
        let folder =
            draft.target.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let hidden =
            tempfile::Builder::new().prefix(".nq-fast-").make_in(folder, |path| File::create_new(path));
        draft.hidden = Some(hidden.map_err(|error| draft.failed(error))?);
        Ok(draft)
    }

    pub(super) fn replace(path: &Path, text: &str) -> Result<(), Failure> {
        let draft = Self::new(path)?;
        draft.file()?.write_all(text.as_bytes()).map_err(|error| draft.failed(error))?;
        draft.keep()
    }

    pub(super) fn file(&self) -> Result<File, Failure> {
        let file = match &self.hidden {
            Some(hidden) => hidden.as_file().try_clone(),
            None => File::options().write(true).open(&self.target),
        };
        file.map_err(|error| self.failed(error))
    }

    pub(super) fn keep(mut self) -> Result<(), Failure> {
        let kept = self.hidden.take().map(|hidden| hidden.persist(&self.target));
        kept.transpose().map(drop).map_err(|failure| self.failed(failure.error))
    }

    fn failed(&self, error: io::Error) -> Failure {
        Failure::usage(format!("cannot write {}: {error}", self.target.display()))
    }
}
