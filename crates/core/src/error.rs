//! The one error type.

use std::fmt;
use std::panic::Location;

/// The result of every fallible operation in this crate.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The cause of an [`Error`], for callers that react to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// An argument makes no sense, whatever the driver.
    InvalidArgument,
    /// No GL context is current on this thread.
    NoContext,
    /// A library, function, device or extension is not to be had here.
    Unavailable,
    /// A size is above the driver's limit.
    OverLimit,
    /// The host has no memory for the data.
    OutOfMemory,
    /// A GL call raised an error.
    Gl {
        /// The function, such as `glTexImage2D`.
        call: &'static str,
        /// What `glGetError` returned.
        code: u32,
    },
    /// An OpenCL call returned an error.
    Cl {
        /// The function, such as `clBuildProgram`.
        call: &'static str,
        /// The status that it returned.
        code: i32,
    },
    /// A framebuffer is not complete.
    IncompleteFramebuffer {
        /// What `glCheckFramebufferStatus` returned.
        status: u32,
    },
    /// A call succeeded, but gave what cannot be true, such as no object or a pitch of 0.
    BadAnswer {
        /// The function, such as `clEnqueueMapImage`.
        call: &'static str,
    },
    /// GL refused a shader of this library.
    Shader,
    /// Data is not what it should be.
    Mismatch,
    /// A test chose not to run.
    Skipped,
}

impl ErrorKind {
    /// Whether GL refused the size or the format of a new texture with that many sides. The CTS's
    /// GLES helpers take that for a skip.
    pub fn refuses_texture(self, dimensions: usize) -> bool {
        match self {
            Self::Gl { call, .. } => call.starts_with("glTexImage") || dimensions == 3,
            other => other == Self::OverLimit,
        }
    }
}

/// A failure, with its cause and the source line that made the failing call.
#[derive(Clone)]
pub struct Error(Box<Details>);

#[derive(Clone)]
struct Details {
    kind: ErrorKind,
    message: String,
    location: &'static Location<'static>,
}

impl Error {
    /// An error located at the caller.
    #[track_caller]
    #[cold]
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), location: Location::caller() }))
    }

    /// An [`ErrorKind::InvalidArgument`] located at the caller.
    #[track_caller]
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    /// An [`ErrorKind::Unavailable`] located at the caller.
    #[track_caller]
    pub fn unavailable(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Unavailable, message)
    }

    /// An [`ErrorKind::BadAnswer`] located at the caller: `call` succeeded, but gave `answer`.
    #[track_caller]
    pub fn bad_answer(call: &'static str, answer: impl fmt::Display) -> Self {
        Self::new(ErrorKind::BadAnswer { call }, format!("{call} succeeded, but gave {answer}"))
    }

    /// Puts `subject` before the message.
    #[must_use]
    pub fn about(mut self, subject: impl fmt::Display) -> Self {
        self.0.message = format!("{subject}: {}", self.0.message);
        self
    }

    /// Moves the location to the caller, so that a user sees their own line rather than ours.
    #[must_use]
    pub fn at(mut self, location: &'static Location<'static>) -> Self {
        self.0.location = location;
        self
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The description, without the location.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The file and line of the failing call.
    pub fn location(&self) -> &'static Location<'static> {
        self.0.location
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let at = self.location();
        write!(f, "{} ({}:{})", self.message(), at.file(), at.line())
    }
}

// Tests that return `Result`, and `unwrap`, print this form.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}
