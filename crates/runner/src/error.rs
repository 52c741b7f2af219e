//! Why a run could not start, or could not be reported.

use std::fmt;
use std::path::Path;

use crate::process::End;

/// What went wrong, which decides the command's exit status.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ErrorKind {
    /// The command line makes no sense.
    Usage,
    /// A file cannot be read or written, or holds something wrong.
    File,
    /// The machine lacks a driver, a device, the layer or another resource.
    Unavailable,
    /// The program is there, and cannot be started.
    CannotStart,
    /// The program is not there.
    NotFound,
    /// A time limit or an interrupt came first.
    Stopped(End),
}

/// An error, with its cause in words for the user.
#[derive(Clone, Debug, PartialEq)]
pub struct Error {
    /// What went wrong.
    pub kind: ErrorKind,
    message: String,
}

impl Error {
    /// An error of this kind.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into() }
    }

    pub(crate) fn file(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::File, message)
    }

    /// A fault in one line of a file.
    pub(crate) fn at_line(path: &Path, line: usize, why: &str) -> Self {
        Self::file(format!("{}, line {line}: {why}", path.display()))
    }

    /// The exit status that stands for it, as a shell, `env` and `timeout` have them.
    pub fn status(&self) -> i32 {
        match self.kind {
            ErrorKind::Usage => 2,
            ErrorKind::File | ErrorKind::Unavailable => 125,
            ErrorKind::CannotStart => 126,
            ErrorKind::NotFound => 127,
            ErrorKind::Stopped(end) => end.status(),
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<Error> for String {
    fn from(error: Error) -> Self {
        error.message
    }
}
