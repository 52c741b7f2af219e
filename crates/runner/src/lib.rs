//! The one test runner: processes, scheduling, baselines and reports. It knows nothing of GL.
//!
//! A program with tests of its own implements [`Suite`] and calls [`run`]. The `clgl run` command,
//! whose tests are in other programs, drives a [`Run`] with a [`Launcher`].

mod baseline;
mod command;
mod console;
pub mod files;
mod options;
mod os;
mod pictures;
pub mod process;
mod report;
mod run;
mod schedule;
mod selection;
mod suite;
mod tail;

pub use baseline::Baseline;
pub use command::{OUR_FAILURE, say};
pub use options::{Files, Options};
pub use report::findings::*;
pub use report::{
    Case, Change, FAILURE, ListedProgram, News, Outcome, Picture, Report, SKIPPED, Sharing,
    SkippedFormat, Totals,
};
pub use run::{LISTED_CASE, Run};
pub use schedule::{Launcher, Lines, Results};
pub use selection::{Selection, Shard, matching};
pub use suite::{Log, REPORT_FOLDER, Setup, Suite, USAGE, Verdict, is_worker, run, run_quietly};
pub use tail::Tail;
