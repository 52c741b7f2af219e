//! The one test runner: processes, scheduling, baselines and reports. It knows nothing of GL.
//!
//! A program with tests of its own implements [`Suite`] and calls [`run`]. Tests in other
//! programs are for [`run_programs`].

mod baseline;
mod command;
mod console;
mod environment;
mod error;
mod files;
mod guard;
mod options;
mod os;
mod outputs;
mod pictures;
pub mod process;
mod programs;
mod report;
mod run;
mod schedule;
mod selection;
mod stored;
mod suite;
mod tail;
mod verdict;

pub use baseline::Baseline;
pub use command::{OUR_FAILURE, say};
pub use environment::{Driver, Environment, Sharing};
pub use error::{Error, ErrorKind};
pub use guard::Guard;
pub use options::Options;
pub use outputs::Files;
#[cfg(feature = "fuzzing")]
pub use programs::fuzzing;
pub use programs::{Drivers, Host, Request, run_programs};
pub use report::diagnosis::*;
pub use report::{
    Case, Change, FAILURE, ListedProgram, News, Outcome, Picture, Report, SKIPPED, SkippedFormat,
    Totals,
};
pub use run::never_started;
pub use selection::{Selection, Shard, matching};
pub use stored::{Judging, compare, merge};
pub use suite::{Log, REPORT_FOLDER, Setup, Suite, USAGE, Verdict, is_worker, run, run_quietly};
