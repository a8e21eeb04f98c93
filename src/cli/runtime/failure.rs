//! How a command ends when it does not simply succeed.

use std::fmt::Display;
use std::io;

use nq_fast::Error;

use crate::cli::values::is_given;

/// The exit code of a result that failed a check.
pub(crate) const CHECK_FAILED: u8 = 3;

#[derive(Debug)]
pub(crate) struct Failure {
    pub code: u8,
    pub message: Option<String>,
}

impl Failure {
    pub(crate) fn silent(code: u8) -> Self {
        Self { code, message: None }
    }

    /// The answer is no.
    pub(crate) fn no(message: impl Display) -> Self {
        Self { code: 1, message: Some(message.to_string()) }
    }

    /// Bad usage, bad input or an I/O error.
    pub(crate) fn usage(message: impl Display) -> Self {
        Self { code: 2, message: Some(message.to_string()) }
    }

    /// The library's error about a file, with the file's name.
    pub(crate) fn in_file(name: &str, error: Error) -> Self {
        let failure = Self::from(error);
        Self { code: 2, message: failure.message.map(|message| format!("{name}: {message}")) }
    }

    /// A reader that has had enough is not an error.
    pub(crate) fn from_output(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::silent(0),
            _ => Self::usage(format!("cannot write the output: {error}")),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let message = hint(&error).map_or(error.to_string(), |hint| format!("{error}: {hint}"));
        match error {
            Error::Io { kind: io::ErrorKind::BrokenPipe, .. } => Self::silent(0),
            // Whatever cancelled the work has the message.
            Error::Cancelled => Self::silent(2),
            Error::CheckFailed(_) => Self { code: CHECK_FAILED, message: Some(message) },
            _ => Self::usage(message),
        }
    }
}

/// The flags that would help, less those that were given. The library names none.
fn hint(error: &Error) -> Option<String> {
    const IGNORE: &str = "skip lines with --ignore REGEX";
    let remedies: &[&str] = match error {
        Error::TooLargeToDraw(_) => return Some("use --format compact".into()),
        Error::TooManyToDraw(_) => &["choose how many with --limit"],
        Error::Ambiguous(_) => &["give --size", "give --format", IGNORE],
        Error::Unaccounted(_) => &["to skip such lines, give --ignore REGEX"],
        Error::Unmarked(_) if is_given("--size") => &["give --format stream", IGNORE],
        Error::Unmarked(_) if is_given("--format") => &["give --size N", IGNORE],
        Error::Unmarked(_) => &["give --format stream --size N", IGNORE],
        Error::TwoForms(_) => &["give --format compact, board or fen", IGNORE],
        Error::OtherMarks { likely, .. } => {
            &[&format!("name the marks for free, blocked and queen, as in --marks '{likely}'")]
        }
        Error::Locked(_) | Error::CannotLock(_) => &["if you are sure that no other does, pass --no-lock"],
        Error::OtherFormatVersion(_) => &["redo the odd ones beside the others, or with --format-version"],
        _ => &[],
    };
    let is_new = |remedy: &&str| !remedy.split(' ').any(|word| word.starts_with("--") && is_given(word));
    let remedies: Vec<_> = remedies.iter().copied().filter(is_new).collect();
    (!remedies.is_empty()).then(|| remedies.join(", or "))
}
