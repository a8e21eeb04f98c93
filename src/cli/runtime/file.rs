//! A file that a flag names for output. It is checked before any work starts, so that nothing in it is lost.

use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use nq_fast::Destination;
use same_file::Handle;

use super::failure::Failure;

/// What a flag writes.
pub(crate) struct Kind {
    /// As in "it is not a proof".
    pub name: &'static str,
    /// Whether a file that is there already is one too.
    pub is_in: fn(&Path) -> bool,
    /// Whether it is added to, and not replaced.
    pub is_appended: bool,
}

pub(crate) struct OutputFile {
    name: PathBuf,
    destination: Destination,
}

/// How a file begins, which tells its kind.
pub(crate) fn head(path: &Path) -> String {
    let mut bytes = Vec::new();
    // One that cannot be read is of no kind.
    let _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into()
}

fn cannot_write(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::usage(format!("cannot write {}: {cause}", path.display()))
}

impl OutputFile {
    /// Refuses one of `inputs`, where `-` is stdin, and a file of another kind.
    pub(crate) fn claim(path: &Path, kind: &Kind, inputs: &[PathBuf]) -> Result<Self, Failure> {
        let refuse = |cause: &str| Err(cannot_write(path, format!("{cause}; it has been left alone")));
        let existing = fs::metadata(path).ok().filter(fs::Metadata::is_file);
        let is_input = |input: &PathBuf| {
            // Opening a pipe could wait for ever.
            let input = if input == Path::new("-") {
                Handle::stdin().ok()
            } else {
                input.is_file().then(|| Handle::from_path(input).ok()).flatten()
            };
            input.is_some() && input == Handle::from_path(path).ok()
        };
        if existing.is_some() && inputs.iter().any(is_input) {
            return refuse("this command reads it");
        }
        let destination = Destination::new(path).map_err(|error| cannot_write(path, error))?;
        let rehearsal = if kind.is_appended {
            destination.rehearse_append()
        } else {
            destination.rehearse().map(|()| None)
        };
        let _lock = rehearsal.map_err(|error| cannot_write(path, error))?;
        let has_content = existing.is_some_and(|existing| existing.len() > 0) && destination.file().is_some();
        if has_content && !(kind.is_in)(path) {
            return refuse(&format!("it is not {}", kind.name));
        }
        Ok(Self { name: path.into(), destination })
    }

    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        self.destination.file().is_some() && self.destination.file() == other.destination.file()
    }

    /// Where to write content that is too large to hold, until it is [kept](Self::keep). It has no name, so that not
    /// even a kill leaves any of it behind.
    pub(crate) fn spool(&self) -> Result<File, Failure> {
        let spool = match (self.destination.stream(), self.destination.file().and_then(Path::parent)) {
            (Some(stream), _) => stream.try_clone(),
            (None, folder) => tempfile::tempfile_in(folder.unwrap_or(Path::new("."))),
        };
        spool.map_err(|error| self.failed(error))
    }

    pub(crate) fn keep(&self, mut spool: File) -> Result<(), Failure> {
        if self.destination.stream().is_some() {
            return Ok(());
        }
        spool.rewind().map_err(|error| self.failed(error))?;
        self.replace(spool)
    }

    pub(crate) fn replace(&self, content: impl Read) -> Result<(), Failure> {
        self.destination.replace(content).map(drop).map_err(|error| self.failed(error))
    }

    /// Adds some lines, the first on a line of its own.
    pub(crate) fn append(&self, lines: &str) -> Result<(), Failure> {
        self.destination.append(lines).map_err(|error| self.failed(error))
    }

    pub(crate) fn failed(&self, error: io::Error) -> Failure {
        cannot_write(&self.name, error)
    }
}
