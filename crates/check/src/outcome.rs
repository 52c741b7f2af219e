//! How a check ends early.

use std::fmt::{Debug, Display};

use clgl_helpers::Error;
use clgl_runner::Picture;

/// The start of a skip's reason when GL lacks something.
pub const NOT_IN_GL: &str = "not in this GL: ";
/// The same when OpenCL does.
pub const NOT_IN_OPENCL: &str = "not in this OpenCL: ";

/// Why a check did not pass.
#[derive(Clone, Debug)]
pub enum Stop {
    /// The drivers lack something that the specification leaves optional.
    Skip(String),
    Fail(Failure),
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub text: String,
    pub pictures: Vec<Picture>,
}

pub type Outcome<T = ()> = Result<T, Stop>;

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fail(Failure { text: error.message().to_owned(), pictures: Vec::new() })
    }
}

pub fn not_in_gl<T>(what: impl Display) -> Outcome<T> {
    Err(Stop::Skip(format!("{NOT_IN_GL}{what}")))
}

pub fn not_in_opencl<T>(what: impl Display) -> Outcome<T> {
    Err(Stop::Skip(format!("{NOT_IN_OPENCL}{what}")))
}

pub fn fail<T>(complaint: impl Display) -> Outcome<T> {
    Err(Stop::Fail(Failure { text: complaint.to_string(), pictures: Vec::new() }))
}

/// Fails with `complaint` unless `holds`.
pub fn require(holds: bool, complaint: impl Display) -> Outcome {
    if holds { Ok(()) } else { fail(complaint) }
}

/// Fails unless the answer to `query` is the expected one.
pub fn equal<T: PartialEq + Debug>(query: &str, actual: T, expected: T) -> Outcome {
    require(actual == expected, format_args!("{query} is {actual:?}, not {expected:?}"))
}

/// Says in which `step` a failure came.
pub fn during<T>(step: impl Display, outcome: Outcome<T>) -> Outcome<T> {
    outcome.map_err(|stop| match stop {
        Stop::Fail(failure) => {
            Stop::Fail(Failure { text: format!("{step}: {}", failure.text), ..failure })
        }
        skip => skip,
    })
}
