//! What the layer says, and how a call is refused.

use std::fmt::Arguments;
use std::io::Write;

use clgl_core::ErrorKind;
use opencl_sys::{CL_OUT_OF_HOST_MEMORY, CL_OUT_OF_RESOURCES, CL_SUCCESS, cl_int};

/// Writes one line to standard error: an application's standard output may be its data.
pub fn line(text: Arguments<'_>) {
    // A closed stream is no reason to fail an OpenCL call.
    let _ = std::io::stderr().write_all(format!("clgl-sharing: {text}\n").as_bytes());
}

/// Logs a line.
macro_rules! say {
    ($($format:tt)*) => { $crate::report::line(format_args!($($format)*)) };
}

/// Logs a line under `CLGL_LOG=debug`.
macro_rules! trace {
    ($($format:tt)*) => {
        if clgl_core::settings::debug() {
            say!($($format)*);
        }
    };
}

/// Returns an error code, with the cause for the log.
macro_rules! refuse {
    ($code:expr, $($format:tt)*) => {
        return Err($crate::report::Refusal::new($code, format!($($format)*)))
    };
}

/// An OpenCL error code, and its cause. Only a code that the driver gave has none.
#[derive(Debug)]
pub struct Refusal {
    pub code: cl_int,
    pub cause: Option<String>,
}

pub type Result<T = ()> = std::result::Result<T, Refusal>;

impl Refusal {
    pub fn new(code: cl_int, cause: impl Into<String>) -> Self {
        Self { code, cause: Some(cause.into()) }
    }

    /// Gives a code of the driver's the cause that the layer knows.
    pub fn or_because(self, cause: &str) -> Self {
        let code = self.code;
        Self::new(code, self.cause.unwrap_or_else(|| format!("{cause} (error {code})")))
    }

    /// Logs the cause, if there is one, and gives the code.
    pub fn logged(self, subject: &str) -> cl_int {
        if let Some(cause) = self.cause {
            say!("{subject}: {cause}");
        }
        self.code
    }
}

impl From<clgl_core::Error> for Refusal {
    fn from(error: clgl_core::Error) -> Self {
        let code = match error.kind() {
            ErrorKind::OutOfMemory => CL_OUT_OF_HOST_MEMORY,
            _ => CL_OUT_OF_RESOURCES,
        };
        Self::new(code, error.message())
    }
}

/// A driver's status as a result.
pub fn check(code: cl_int) -> Result {
    if code == CL_SUCCESS { Ok(()) } else { Err(Refusal { code, cause: None }) }
}
