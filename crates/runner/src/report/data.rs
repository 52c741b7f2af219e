//! The results of a run, and their JSON form.

use std::path::Path;
use std::process::ExitCode;
use std::{fmt, io};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use super::diagnosis;
use crate::environment::{Driver, Environment, Sharing};
use crate::error::Error;
use crate::files;
use crate::selection::Selection;

/// The `format_version` that this release writes. Adding a field does not change it.
pub const FORMAT_VERSION: u32 = 1;

/// The exit status of a run with a failure.
pub const FAILURE: i32 = 1;
/// The exit status that means a skip, as Automake and CTest know it.
pub const SKIPPED: i32 = 77;
/// How the error of a run with no passed and no failed test begins.
const NOTHING_TESTED: &str = "nothing was tested";

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// How one test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// It ran and found nothing wrong.
    Passed,
    /// It ran and found something wrong.
    Failed,
    /// It did not apply here.
    Skipped,
    /// Its process ended before it gave a verdict.
    Crashed,
    /// It was stopped at the time limit.
    TimedOut,
}

impl Outcome {
    /// Whether this outcome fails the run.
    pub fn is_failure(self) -> bool {
        !matches!(self, Self::Passed | Self::Skipped)
    }
}

/// One test.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case {
    /// Its name in the suite.
    pub name: String,
    /// How it ended.
    pub outcome: Outcome,
    /// Its wall-clock time.
    pub seconds: f64,
    /// Why it failed or was skipped, in a line; may be empty.
    pub message: String,
    /// What it printed, or the end of that; may be empty.
    pub output: String,
    /// It failed, and passed when it ran again. The message and output are the failure's.
    #[serde(default, skip_serializing_if = "is_default")]
    pub flaky: bool,
    /// It was to run, and has no result. Its outcome is a failure that no baseline excuses.
    #[serde(default, skip_serializing_if = "is_default")]
    pub missing: bool,
    /// It failed as the baseline says.
    #[serde(default, skip_serializing_if = "is_default")]
    pub known_failure: bool,
    /// Its suite records a pass, though the test said that it did not run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub claimed_pass: bool,
    /// The command that runs a failed test again; may be empty.
    #[serde(default, skip_serializing_if = "is_default")]
    pub repeat: String,
    /// What a failure looks like.
    #[serde(default, skip_serializing_if = "is_default")]
    pub pictures: Vec<Picture>,
    /// What groups it with other tests into a finding.
    #[serde(flatten)]
    pub diagnosis: diagnosis::Diagnosis,
}

/// A picture that is part of a report.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Picture {
    /// What it shows.
    pub title: String,
    /// A PNG file, in Base64.
    pub png: String,
}

impl Picture {
    /// A picture from the bytes of a PNG file.
    pub fn new(title: impl Into<String>, png: &[u8]) -> Self {
        Self { title: title.into(), png: BASE64_STANDARD.encode(png) }
    }
}

impl Case {
    /// A case with no time, message or output yet.
    pub fn new(name: impl Into<String>, outcome: Outcome) -> Self {
        let (message, output, repeat, pictures) = Default::default();
        let (flaky, missing, known_failure, claimed_pass) = Default::default();
        let (name, seconds) = (name.into(), 0.0);
        Self {
            name,
            outcome,
            seconds,
            message,
            output,
            flaky,
            missing,
            known_failure,
            claimed_pass,
            repeat,
            pictures,
            diagnosis: diagnosis::Diagnosis::default(),
        }
    }

    /// A case with the reason for its outcome.
    pub fn because(name: impl Into<String>, outcome: Outcome, why: impl fmt::Display) -> Self {
        Self { message: why.to_string(), ..Self::new(name, outcome) }
    }

    /// A test that was to run, and has no result.
    pub fn missing(name: impl Into<String>, why: impl fmt::Display) -> Self {
        let message = format!("no result: {why}");
        Self { missing: true, message, ..Self::new(name, Outcome::Crashed) }
    }

    /// How it ended, for people.
    pub(crate) fn word(&self) -> &'static str {
        match self.outcome {
            _ if self.flaky => "flaky",
            _ if self.missing => "missing",
            Outcome::Passed => "passed",
            Outcome::Failed => "failed",
            Outcome::Skipped => "skipped",
            Outcome::Crashed => "crashed",
            Outcome::TimedOut => "timed out",
        }
    }
}

/// How a test, or the environment, differs from the baseline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    /// Another OpenCL platform ran.
    OtherPlatform,
    /// The sharing is no longer the driver's own.
    LostSharing,
    /// The device no longer has some extensions.
    LostExtension,
    /// It fails, or fails worse.
    NewFailure,
    /// The program no longer has it.
    Vanished,
    /// It skips.
    NowSkipped,
    /// It leaves out a format.
    FormatSkipped,
    /// It passes.
    UnexpectedPass,
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::OtherPlatform => "other platform",
            Self::LostSharing => "lost sharing",
            Self::LostExtension => "lost extension",
            Self::NewFailure => "new failure",
            Self::Vanished => "vanished",
            Self::NowSkipped => "now skipped",
            Self::FormatSkipped => "format now skipped",
            Self::UnexpectedPass => "unexpected pass",
        })
    }
}

/// One difference from the baseline. Each fails the run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct News {
    /// The test's name, or `(environment)`.
    pub test: String,
    /// What differs.
    pub change: Change,
    /// The test's message, or the format; may be empty.
    pub detail: String,
}

/// One of the programs of a list.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ListedProgram {
    /// What the names of its cases begin with.
    pub prefix: String,
    /// The program and its arguments.
    pub command: Vec<String>,
}

/// An image format that a test left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SkippedFormat {
    /// The test's name.
    pub test: String,
    /// The format, in the suite's words.
    pub format: String,
}

/// One run of one program.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    /// The program's name.
    pub suite: String,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// The OpenCL device's name, where known.
    pub device: Option<String>,
    /// Who provided sharing, where known.
    pub sharing: Option<Sharing>,
    /// The device's driver, as far as it is known.
    #[serde(skip_serializing_if = "is_default")]
    pub driver: Driver,
    /// When the run began, in UTC and in the form of RFC 3339.
    #[serde(skip_serializing_if = "is_default")]
    pub date: Option<String>,
    /// The wall-clock time of the whole run.
    pub seconds: f64,
    /// The status that the run ended with.
    pub exit_status: i32,
    /// Why the run failed, where no case says so: it tested nothing, or found no device.
    pub error: Option<String>,
    /// Whether that error is that no test passed or failed.
    #[serde(skip_serializing_if = "is_default")]
    pub tested_nothing: bool,
    /// The tests, in the order that they ended.
    pub cases: Vec<Case>,
    /// The formats that tests left out.
    pub skipped_formats: Vec<SkippedFormat>,
    /// Whether an emulated device was presented as a GPU.
    #[serde(skip_serializing_if = "is_default")]
    pub as_gpu: bool,
    /// What a reader should know before trusting the results.
    #[serde(skip_serializing_if = "is_default")]
    pub notes: Vec<String>,
    /// The file that the results were compared with.
    #[serde(skip_serializing_if = "is_default")]
    pub baseline: Option<String>,
    /// How they differ from it.
    #[serde(skip_serializing_if = "is_default")]
    pub news: Vec<News>,
    /// What was left out on purpose.
    #[serde(skip_serializing_if = "Selection::is_everything")]
    pub selection: Selection,
    /// The programs, where a list ran.
    #[serde(skip_serializing_if = "is_default")]
    pub programs: Vec<ListedProgram>,
    /// The programs whose tests could not be listed, and so may not all have run.
    #[serde(skip_serializing_if = "is_default")]
    pub unlisted: Vec<String>,
    /// The failures, grouped by cause.
    #[serde(skip_serializing_if = "is_default")]
    pub findings: Vec<diagnosis::Finding>,
}

/// The number of cases by outcome.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Totals {
    /// Cases that passed.
    pub passed: usize,
    /// Cases that failed, crashed or timed out.
    pub failed: usize,
    /// Cases that were skipped.
    pub skipped: usize,
    /// Those of the passed cases that failed first.
    #[serde(skip_serializing_if = "is_default")]
    pub flaky: usize,
}

impl Totals {
    pub(crate) fn add(&mut self, case: &Case) {
        *match case.outcome {
            Outcome::Passed => &mut self.passed,
            Outcome::Skipped => &mut self.skipped,
            _ => &mut self.failed,
        } += 1;
        self.flaky += usize::from(case.flaky);
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { passed, failed, skipped, flaky } = *self;
        write!(f, "{} passed, {failed} failed, {skipped} skipped", passed - flaky)?;
        if flaky > 0 { write!(f, ", {flaky} flaky") } else { Ok(()) }
    }
}

impl Report {
    /// Counts the cases.
    pub fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        self.cases.iter().for_each(|case| totals.add(case));
        totals
    }

    /// What the run was made on.
    pub fn environment(&self) -> Environment {
        let (device, driver, date) = (self.device.clone(), self.driver.clone(), self.date.clone());
        Environment { device, sharing: self.sharing, driver, date }
    }

    pub(crate) fn set_environment(
        &mut self,
        Environment { device, sharing, driver, date }: Environment,
    ) {
        (self.device, self.sharing, self.driver) = (device, sharing, driver);
        self.date = date.or(self.date.take());
    }

    /// Whether the run would know of a test with this name, if its program had one.
    pub(crate) fn accounts_for(&self, test: &str) -> bool {
        let is_of =
            |program: &String| test.strip_prefix(program).is_some_and(|t| t.starts_with('/'));
        !self.unlisted.iter().any(|program| self.programs.is_empty() || is_of(program))
    }

    /// Fails the run, for having no passed and no failed test.
    pub fn fail_as_empty(&mut self, why: &str) {
        self.error = Some(format!("{NOTHING_TESTED}: {why} (--allow-empty accepts that)"));
        self.tested_nothing = true;
    }

    /// This report, for a run that could not begin.
    pub(crate) fn refused(self, status: i32, error: impl fmt::Display) -> Self {
        Self { error: Some(error.to_string()), exit_status: status, ..self }
    }

    /// This report, as it stays if the run never ends.
    pub(crate) fn unfinished(self) -> Self {
        let status = self.exit_status.max(FAILURE);
        self.refused(status, "the run did not finish")
    }

    /// The exit status, for `main`. Windows has statuses that a byte cannot hold.
    pub fn exit_code(&self) -> ExitCode {
        u8::try_from(self.exit_status).unwrap_or(u8::MAX).into()
    }

    /// The JSON form.
    pub fn to_json(&self) -> String {
        #[derive(Serialize)]
        struct Document<'a> {
            format_version: u32,
            totals: Totals,
            #[serde(flatten)]
            report: &'a Report,
        }
        let document =
            Document { format_version: FORMAT_VERSION, totals: self.totals(), report: self };
        serde_json::to_string_pretty(&document).expect("a report has only string keys") + "\n"
    }

    /// Reads the JSON form of this release or an earlier one.
    pub fn from_json(text: &str) -> io::Result<Self> {
        #[derive(Deserialize)]
        struct Header {
            format_version: u32,
            cases: Option<serde::de::IgnoredAny>,
        }
        let text = text.trim_start_matches('\u{feff}');
        let Header { format_version, cases } = serde_json::from_str(text)?;
        if format_version > FORMAT_VERSION {
            return Err(io::Error::other(format!(
                "the report has format version {format_version}; this release reads up to {FORMAT_VERSION}"
            )));
        }
        // `clgl info` writes a version too.
        cases.ok_or_else(|| io::Error::other("it has no list of cases"))?;
        let mut report: Self = serde_json::from_str(text)?;
        // Version 0.1, which wrote no date, had only these words for it.
        let says_so = report.error.as_ref().is_some_and(|error| error.starts_with(NOTHING_TESTED));
        report.tested_nothing |= report.date.is_none() && says_so;
        Ok(report)
    }

    /// Reads a JSON report. An error names the file.
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::from_json(&files::read_text(path)?)
            .map_err(|cause| Error::file(format!("{} is no report: {cause}", path.display())))
    }
}
