//! How a command ends when it does not simply succeed.

use std::fmt::Display;
use std::io;

use nq_fast::{Cause, Error};

#[derive(Debug)]
pub(crate) struct Failure {
    pub code: u8,
    pub message: Option<String>,
    /// If it came from the library.
    pub cause: Option<Cause>,
}

impl Failure {
    pub(crate) fn silent(code: u8) -> Self {
        Self { code, message: None, cause: None }
    }

    /// The answer is no.
    pub(crate) fn no(message: impl Display) -> Self {
        Self { code: 1, message: Some(message.to_string()), cause: None }
    }

    /// Bad usage, bad input or an I/O error.
    pub(crate) fn usage(message: impl Display) -> Self {
        Self { code: 2, message: Some(message.to_string()), cause: None }
    }

    /// The library's error about a file, with the file's name.
    pub(crate) fn in_file(name: &str, error: Error) -> Self {
        let failure = Self::from(error);
        Self { code: 2, message: failure.message.map(|message| format!("{name}: {message}")), ..failure }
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
        if let Error::Io { kind: io::ErrorKind::BrokenPipe, .. } = error {
            return Self::silent(0);
        }
        let cause = error.cause();
        let message = hint(cause).map_or(error.to_string(), |hint| format!("{error}: {hint}"));
        Self {
            code: if cause == Cause::CheckFailed { 3 } else { 2 },
            message: Some(message),
            cause: Some(cause),
        }
    }
}

/// The flag that would help. The library names none.
fn hint(cause: Cause) -> Option<&'static str> {
    Some(match cause {
        Cause::TooLargeToDraw => "use --format compact",
        Cause::TooManyToDraw => "choose how many with --limit",
        Cause::Ambiguous => "give --size or --format",
        Cause::TwoForms => "give --format compact, board or fen",
        Cause::Locked | Cause::CannotLock => "if you are sure that no other does, pass --no-lock",
        Cause::OtherFormatVersion => "redo the odd ones beside the others, or with --format-version",
        _ => return None,
    })
}
