//! How a command ends when it does not simply succeed.

use std::fmt::Display;
use std::io;

use nq_fast::Error;

#[derive(Debug)]
pub(crate) struct Failure {
    pub code: u8,
    pub message: Option<String>,
}

impl Failure {
    pub(super) fn silent(code: u8) -> Self {
        Self { code, message: None }
    }

    /// The answer is no.
    pub(super) fn no(message: impl Display) -> Self {
        Self { code: 1, message: Some(message.to_string()) }
    }

    /// Bad usage, bad input or an I/O error.
    pub(super) fn usage(message: impl Display) -> Self {
        Self { code: 2, message: Some(message.to_string()) }
    }

    /// A reader that has had enough is not an error.
    pub(super) fn from_output(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::silent(0),
            _ => Self::usage(format!("cannot write the output: {error}")),
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        match error {
            Error::Io { kind: io::ErrorKind::BrokenPipe, .. } => Self::silent(0),
            Error::CheckFailed(message) => Self { code: 3, message: Some(message) },
            _ => Self::usage(error),
        }
    }
}
