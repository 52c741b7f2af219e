//! The one test runner: processes, scheduling, baselines and reports. It knows nothing of GL.
//!
//! A program with tests of its own implements [`Suite`] and calls [`run`]. The `clgl run` command,
//! whose tests are in other programs, drives a [`Run`] with a [`Launcher`].

mod baseline;
mod command;
mod console;
mod environment;
mod error;
pub mod files;
mod guard;
mod options;
mod os;
mod outputs;
mod pictures;
pub mod process;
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
pub use outputs::{Files, Inputs};
pub use report::diagnosis::*;
pub use report::{
    Case, Change, FAILURE, ListedProgram, News, Outcome, Picture, Report, SKIPPED, SkippedFormat,
    Totals,
};
pub use run::{LISTED_CASE, Run, never_started};
pub use schedule::{Launcher, Lines, Results};
pub use selection::{Selection, Shard, matching};
pub use stored::judge_stored;
pub use suite::{
    Log, REPORT_FOLDER, Setup, Suite, USAGE, Verdict, in_call, is_worker, run, run_quietly,
};
pub use tail::Tail;
