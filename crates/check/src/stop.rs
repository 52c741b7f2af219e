//! How a check ends early.

use std::fmt::{Debug, Display};

use clap::ValueEnum;
use clgl_helpers::{Error, ErrorKind, format, opencl};
use clgl_runner::Picture;
use serde::{Deserialize, Serialize};

use super::journal;

/// One API, without the other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
pub enum Side {
    Gl,
    Opencl,
}

impl Side {
    pub fn name(self) -> &'static str {
        ["GL", "OpenCL"][self as usize]
    }
}

/// Why a check did not pass.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Stop {
    /// That side lacks something that the specification leaves optional.
    Skip(Side, String),
    Fail(Box<Failure>),
}

pub type Checked<T = ()> = Result<T, Stop>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Kind {
    /// A driver gave a wrong result.
    Wrong,
    /// The result is lawful, but not what programs rely on.
    NotPromised,
    /// This program made a mistake.
    Ours,
    /// The process ended, or hung, in this call.
    Ended { is_hang: bool, call: Option<String> },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Failure {
    pub kind: Kind,
    /// What went wrong, with nothing in it that depends on the object or the step.
    pub symptom: String,
    /// The same in full.
    pub text: String,
    pub pictures: Vec<Picture>,
    pub calls: Vec<String>,
}

impl Failure {
    /// A wrong result of the calls so far.
    pub fn new(symptom: impl Display, text: impl Display) -> Self {
        let (symptom, text) = (symptom.to_string(), text.to_string());
        Self { kind: Kind::Wrong, symptom, text, pictures: Vec::new(), calls: journal::calls() }
    }

    /// Whether `other`, of one API alone, is the same fault as this one.
    pub fn is_like(&self, other: &Self) -> bool {
        match (&self.kind, &other.kind) {
            // A driver's own thread can end the process during any call. No side has a sharing call.
            (Kind::Ended { is_hang, call }, Kind::Ended { is_hang: also_hangs, .. }) => {
                let is_sharing = |call: &String| call.starts_with("cl") && call.contains("GL");
                is_hang == also_hangs && !call.as_ref().is_some_and(is_sharing)
            }
            _ => self.symptom == other.symptom,
        }
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Self::Fail(Box::new(failure))
    }
}

pub fn status_name(code: i32) -> String {
    opencl::error_name(code).map_or_else(|| code.to_string(), str::to_owned)
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        let (kind, symptom) = match error.kind() {
            ErrorKind::Cl { call, code } => {
                (Kind::Wrong, format!("{call} gives {}", status_name(code)))
            }
            ErrorKind::Gl { call, code } => {
                (Kind::Wrong, format!("{call} raises {}", format::name(code)))
            }
            ErrorKind::BadAnswer { call } => {
                let symptom = format!("{call} gives an impossible answer");
                journal::note_impossible([&symptom, error.message()]);
                (Kind::Wrong, symptom)
            }
            ErrorKind::Mismatch => (Kind::Wrong, "wrong data".into()),
            ErrorKind::InvalidArgument | ErrorKind::OutOfMemory | ErrorKind::Shader => {
                (Kind::Ours, error.message().lines().next().unwrap_or_default().into())
            }
            _ => (Kind::Wrong, error.message().lines().next().unwrap_or_default().into()),
        };
        Failure { kind, ..Failure::new(symptom, error.message()) }.into()
    }
}

pub fn not_in_gl<T>(what: impl Display) -> Checked<T> {
    Err(Stop::Skip(Side::Gl, what.to_string()))
}

pub fn not_in_opencl<T>(what: impl Display) -> Checked<T> {
    Err(Stop::Skip(Side::Opencl, what.to_string()))
}

/// Fails unless `holds`. The `symptom` is the same for every object; the `detail` need not be.
pub fn require_that(holds: bool, symptom: impl Display, detail: impl Display) -> Checked {
    if holds { Ok(()) } else { Err(Failure::new(symptom, detail).into()) }
}

/// Fails with `symptom` unless `holds`.
pub fn require(holds: bool, symptom: impl Display) -> Checked {
    require_that(holds, &symptom, &symptom)
}

/// Fails unless the answer to `query` is the expected one.
pub fn equal<T: PartialEq + Debug>(query: &str, actual: T, expected: T) -> Checked {
    let detail = format_args!("{query} is {actual:?}, not {expected:?}");
    require_that(actual == expected, format_args!("{query} is wrong"), detail)
}

fn amended<T>(checked: Checked<T>, amend: impl FnOnce(&mut Failure)) -> Checked<T> {
    checked.map_err(|mut stop| {
        if let Stop::Fail(failure) = &mut stop {
            amend(failure);
        }
        stop
    })
}

/// Says in which `step` a failure came.
pub fn during<T>(step: impl Display, checked: Checked<T>) -> Checked<T> {
    amended(checked, |failure| failure.text = format!("{step}: {}", failure.text))
}

/// Gives failures with several faces one `symptom`.
pub fn known_as<T>(symptom: &str, checked: Checked<T>) -> Checked<T> {
    amended(checked, |failure| failure.symptom = symptom.into())
}

/// For a step that programs rely on, and that the specification does not promise.
pub fn not_promised<T>(checked: Checked<T>) -> Checked<T> {
    amended(checked, |failure| {
        if failure.kind != Kind::Ours {
            failure.kind = Kind::NotPromised;
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ended(is_hang: bool, call: &str) -> Failure {
        Failure { kind: Kind::Ended { is_hang, call: Some(call.into()) }, ..Failure::new(call, "") }
    }

    #[test]
    fn a_side_takes_the_blame_only_for_the_same_fault() {
        let wrong = |symptom| Failure::new(symptom, "");
        assert!(wrong("wrong data").is_like(&wrong("wrong data")));
        assert!(!wrong("the size is wrong").is_like(&wrong("wrong data")));
        assert!(!wrong("wrong data").is_like(&ended(false, "clFinish")));
        assert!(ended(false, "clWaitForEvents").is_like(&ended(false, "clFinish")));
        assert!(!ended(true, "clFinish").is_like(&ended(false, "clFinish")));
        assert!(!ended(false, "clCreateFromGLTexture").is_like(&ended(false, "clFinish")));
    }
}
