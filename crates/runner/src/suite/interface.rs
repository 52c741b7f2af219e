//! What a program with tests of its own gives the runner.

use std::ffi::OsString;

use serde::{Deserialize, Serialize};

use crate::environment::{Driver, Sharing};
use crate::process::command_line;
use crate::report::diagnosis::Diagnosis;
use crate::report::{Case, Outcome, Picture, Report};

/// The exit status for a command line that makes no sense.
pub const USAGE: i32 = 2;
/// Names a folder where each run leaves a JSON report, for the `clgl run` that started it.
pub const REPORT_FOLDER: &str = "CLGL_REPORT_FOLDER";

/// How a case ended, and why.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Verdict {
    /// How it ended.
    pub outcome: Outcome,
    /// Why; may be empty.
    pub message: String,
    /// What a failure looks like.
    pub pictures: Vec<Picture>,
    /// Whether the process is unfit for another case. After a failure it is stopped, not waited for.
    pub restart: bool,
    /// What groups it with other cases into a finding.
    pub diagnosis: Box<Diagnosis>,
}

impl Verdict {
    /// A verdict with its reason.
    pub fn new(outcome: Outcome, message: impl Into<String>) -> Self {
        let (pictures, diagnosis) = Default::default();
        Self { outcome, message: message.into(), pictures, restart: false, diagnosis }
    }

    pub(super) fn into_case(self, name: &str) -> Case {
        let Self { outcome, message, pictures, diagnosis, .. } = self;
        Case { message, pictures, diagnosis: *diagnosis, ..Case::new(name, outcome) }
    }
}

/// What the cases run on.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Setup {
    /// The device's name.
    pub device: String,
    /// Who provides sharing, where the suite uses it.
    pub sharing: Option<Sharing>,
    /// Whether an emulated device is presented as a GPU.
    pub as_gpu: bool,
    /// The device's driver.
    pub driver: Driver,
}

impl Setup {
    /// Notes this in a report.
    pub fn record(self, report: &mut Report) {
        (report.device, report.sharing) = (Some(self.device), self.sharing);
        (report.as_gpu, report.driver) = (self.as_gpu, self.driver);
    }
}

/// A program's cases.
pub trait Suite {
    /// The names of all cases. A case is known by its index here.
    fn names(&self) -> Vec<&str>;
    /// Readies this process for cases. An error is the verdict of every case that needed it.
    fn set_up(&mut self) -> Result<Setup, Verdict>;
    /// Runs one case in this process. What it prints is its log.
    fn run(&mut self, index: usize) -> Verdict;
    /// The suite's name in reports, where that is not the program's.
    fn title(&self) -> Option<String> {
        None
    }
    /// How many cases a worker runs before it is replaced. `--isolate` makes it 1.
    fn cases_per_process(&self) -> usize {
        1
    }
    /// Variables to set for the workers.
    fn environment(&self) -> Vec<(&str, OsString)> {
        Vec::new()
    }
    /// The words of the command that runs one case again.
    fn repeat(&self, _name: &str) -> Vec<String> {
        Vec::new()
    }
    /// A last look at a case, with its output, in the process that makes the report.
    fn review(&self, _case: &mut Case) {}
    /// The suite's own form of log. Without one, failures are printed, and then a summary.
    fn log(&self) -> Option<&dyn Log> {
        None
    }
}

/// A log with every case's output in it, in the words of an existing suite.
pub trait Log {
    /// What it says before a case's own output.
    fn opening(&self, name: &str) -> String;
    /// What it says after that.
    fn closing(&self, case: &Case) -> String;
    /// Its last lines.
    fn conclusion(&self, report: &Report) -> String;
    /// Writes any report of the suite's own.
    fn save(&self, _report: &Report) -> Result<(), String> {
        Ok(())
    }
    /// Empties the buffer that the cases print to.
    fn flush(&self);
}

/// Adds to a case what only the suite knows.
pub fn complete(suite: &dyn Suite, case: &mut Case) {
    suite.review(case);
    if case.outcome.is_failure() {
        case.repeat = command_line(suite.repeat(&case.name));
    }
}
