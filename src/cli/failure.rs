//! How a command ends when it does not simply succeed.

use std::fmt::Display;
use std::io;

use crate::Error;
use crate::job::merge::MergeError;
use crate::job::store::StoreError;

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
        Self {
            code: if matches!(error, Error::CheckFailed(_)) { 3 } else { 2 },
            message: Some(error.to_string()),
        }
    }
}

impl From<StoreError> for Failure {
    fn from(error: StoreError) -> Self {
        Self::usage(error)
    }
}

impl From<MergeError> for Failure {
    fn from(error: MergeError) -> Self {
        Self {
            code: if matches!(error, MergeError::Disagreement(..)) { 3 } else { 2 },
            message: Some(error.to_string()),
        }
    }
}
