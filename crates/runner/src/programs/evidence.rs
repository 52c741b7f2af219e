//! What one process leaves behind.

use std::collections::HashSet;

use crate::environment::Environment;
use crate::process::End;
use crate::report::{Case, Outcome, SkippedFormat};
use crate::tail::Tail;

/// The most results of one process, and the most bytes in them.
pub const MOST_RESULTS: usize = 500_000;
const MOST_BYTES: usize = 256 << 20;
/// The name of a test that a suite counts and does not name.
pub const UNNAMED: &str = "(unnamed)";
/// Follows the name of a GoogleTest suite that fails outside its tests.
pub const SET_UP: &str = ".SetUpTestSuite";

#[derive(Clone, Debug)]
pub struct Evidence {
    pub end: End,
    pub recorded: Recorded,
    pub logged: Logged,
}

/// What its result files say.
#[derive(Clone, Debug, Default)]
pub struct Recorded {
    /// `None` if it wrote no file.
    pub cases: Option<Vec<Case>>,
    /// Why they cannot be trusted: one is unreadable, or reports an error of the run.
    pub fault: Option<String>,
    /// Whether a GoogleTest program began and never came to its end.
    pub ended_early: bool,
    /// Only our own harnesses record it.
    pub environment: Option<Environment>,
    /// The options of a CTS program, by which its `golden.json` knows a run.
    pub cts_options: Option<String>,
}

/// What its output says.
#[derive(Clone, Debug, Default)]
pub struct Logged {
    pub cases: Vec<Case>,
    pub skipped_formats: Vec<SkippedFormat>,
    /// The lines with which the CTS starts a test, less their dots.
    pub started: HashSet<String>,
    /// Whether a known kind of suite spoke. It must then have results to pass.
    pub is_suite: bool,
    /// Whether that was CTest, whose tests' files are not its own.
    pub has_ctest: bool,
    /// Whether the last suite came to its closing count.
    pub is_closed: bool,
    /// Whether any suite broke off.
    pub was_cut: bool,
    /// The device that the CTS harness named last.
    pub device: Option<String>,
    /// Whether the layer said that it was emulating, and how often it spoke of misuse.
    pub emulated: bool,
    pub misuses: usize,
    /// The suite's own words for why it ran nothing.
    pub not_run: Option<String>,
    /// Whether the program complained of a missing X display.
    pub wants_display: bool,
    /// The first line that has `FAILED` in it.
    pub failed_line: Option<String>,
    /// A cause of failure that is no test's verdict: a sanitizer's report, or a crash that cargo saw.
    pub other_cause: Option<String>,
    /// The first error, and the output, since the last verdict.
    pub error: Option<String>,
    pub output: Tail,
    pub bytes: usize,
}

impl Logged {
    /// Counts a piece of text that is kept.
    pub fn keep(&mut self, text: &str) -> String {
        self.bytes += text.len() + 64;
        text.to_owned()
    }

    pub fn is_over_limit(&self) -> bool {
        self.cases.len() > MOST_RESULTS || self.bytes > MOST_BYTES
    }

    /// Records a verdict, and gives a failure the output since the one before.
    pub fn add(&mut self, mut case: Case) {
        let (output, error) = (self.output.take_text(), self.error.take());
        if case.outcome.is_failure() {
            if self.bytes < MOST_BYTES / 2 && case.output.is_empty() {
                case.output = output;
            }
            if let Some(error) = error.filter(|error| !case.message.contains(error)) {
                case.message +=
                    &format!("{}{error}", if case.message.is_empty() { "" } else { "; " });
            }
        }
        self.bytes += case.name.len() + case.message.len() + case.output.len();
        self.cases.push(case);
    }

    /// Records a test that started and has no verdict, in a suite that came to this `end`.
    pub fn abandon(&mut self, name: &str, end: Option<End>) {
        let is_late = matches!(end, Some(End::TimedOut(_)));
        let outcome = if is_late { Outcome::TimedOut } else { Outcome::Crashed };
        let why = end.map_or("its suite ended".into(), |end| end.to_string());
        self.was_cut = true;
        self.add(Case::because(name, outcome, format!("{why} before its verdict")));
    }

    /// Records a failure that a suite has counted, unless one since the case `first` has a name.
    pub fn ensure_failure(&mut self, first: usize, line: &str) {
        if !self.cases.iter().skip(first).any(|case| case.outcome.is_failure()) {
            self.add(Case::because(UNNAMED, Outcome::Failed, line));
        }
    }

    /// Records the passes that a suite has counted since the case `first`, and not named.
    pub fn ensure_passes(&mut self, first: usize, count: usize) {
        let named = self.cases.iter().skip(first).filter(|case| case.outcome == Outcome::Passed);
        let unnamed = count.saturating_sub(named.count()).min(MOST_RESULTS + 1);
        self.cases.extend(std::iter::repeat_n(Case::new(UNNAMED, Outcome::Passed), unnamed));
    }
}
