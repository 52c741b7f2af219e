//! GoogleTest's output.

use std::collections::HashSet;

use clgl_runner::{Case, Outcome};

use super::{Cut, Findings, UNNAMED};

const BORDER: &str = "[==========] ";
const RUN: &str = "[ RUN      ] ";
const FAILED: &str = "[  FAILED  ] ";
const PASSED: &str = "[  PASSED  ] ";
const VERDICTS: [(&str, Outcome); 3] = [
    ("[       OK ] ", Outcome::Passed),
    (FAILED, Outcome::Failed),
    ("[  SKIPPED ] ", Outcome::Skipped),
];

/// What follows a mark. A test's last line may lack its end, so the mark can be anywhere.
fn after<'a>(line: &'a str, mark: &str) -> Option<&'a str> {
    Some(line.split_once(mark)?.1)
}

fn first_word(text: &str) -> &str {
    text.split([' ', ',']).next().unwrap_or_default()
}

/// Whether a line is one of those that `--gtest_brief` leaves.
pub fn is_marked(line: &str) -> bool {
    [BORDER, FAILED, PASSED].iter().any(|mark| line.contains(mark))
}

/// One run. The default is for a brief one, which does not say that it begins.
#[derive(Default)]
pub struct Reader {
    planned: Option<usize>,
    ended: usize,
    is_over: bool,
    running: Option<String>,
    /// The lines after the first `FILE:LINE: Failure` of the running test.
    cause: Option<Vec<String>>,
    failed: HashSet<String>,
    /// The line that says that the run failed.
    failure_count: Option<String>,
}

impl Reader {
    pub fn begin(line: &str) -> Option<Self> {
        let planned = first_word(after(line, BORDER)?.strip_prefix("Running ")?).parse().ok()?;
        Some(Self { planned: Some(planned), ..Self::default() })
    }

    /// Takes a line, and says whether the tests are over.
    pub fn read(&mut self, line: &str, found: &mut Findings) -> bool {
        let verdict =
            VERDICTS.iter().find_map(|&(mark, outcome)| Some((after(line, mark)?, outcome)));
        match (&self.running, verdict) {
            (Some(name), Some((rest, outcome))) if first_word(rest) == name => {
                self.close(rest, outcome, found);
            }
            (Some(_), _) => match &mut self.cause {
                Some(cause) if cause.len() < 6 => cause.push(line.into()),
                None if line.ends_with(": Failure") || line.ends_with(": Skipped") => {
                    self.cause = Some(vec![line.into()]);
                }
                _ => {}
            },
            (None, Some((rest, Outcome::Failed))) => match rest
                .strip_suffix(": SetUpTestSuite or TearDownTestSuite")
            {
                Some(suite) => {
                    self.close(&format!("{suite}.SetUpTestSuite"), Outcome::Failed, found)
                }
                None if rest.ends_with(", listed below:") => self.failure_count = Some(line.into()),
                None if self.failed.contains(first_word(rest)) => {}
                None => self.close(rest, Outcome::Failed, found),
            },
            (None, _) => {
                if let Some(name) = after(line, RUN) {
                    found.output.take_text();
                    self.running = Some(name.into());
                } else if let Some(count) = after(line, PASSED) {
                    if self.planned.take().is_none() {
                        found.unnamed_passes += first_word(count).parse().unwrap_or(0);
                    }
                } else if after(line, BORDER).is_some_and(|rest| rest.contains(" ran.")) {
                    (found.is_suite, self.is_over) = (true, true);
                }
            }
        }
        self.is_over
    }

    fn close(&mut self, rest: &str, outcome: Outcome, found: &mut Findings) {
        let mut case = Case::new(first_word(rest), outcome);
        let time = rest.strip_suffix(" ms)").and_then(|rest| rest.rsplit_once('('));
        case.seconds = time.and_then(|(_, ms)| ms.parse::<f64>().ok()).unwrap_or(0.) / 1e3;
        case.message = self.cause.take().unwrap_or_default().join("\n");
        if outcome.is_failure() {
            self.failed.insert(case.name.clone());
        }
        (self.running, self.ended) = (None, self.ended + 1);
        found.add(case);
    }

    pub fn end(self, cut: &Cut, found: &mut Findings) {
        if let Some(name) = &self.running {
            found.abandon(name, cut);
        }
        let started = self.ended + usize::from(self.running.is_some());
        if let Some(left @ 1..) =
            self.planned.filter(|_| !self.is_over).and_then(|n| n.checked_sub(started))
        {
            found
                .add(Case::missing(UNNAMED, format!("{left} more tests were to run; {}", cut.why)));
        } else if self.planned.is_some() && !self.is_over && self.running.is_none() {
            // In the last `TearDownTestSuite`, or in that of an environment.
            found.abandon(UNNAMED, cut);
        }
        if let Some(line) = self.failure_count.filter(|_| self.failed.is_empty()) {
            found.ensure_failure(found.cases.len(), &line);
        }
    }
}
