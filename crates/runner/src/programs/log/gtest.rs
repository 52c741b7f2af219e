//! GoogleTest's output.

use std::collections::HashSet;

use crate::process::End;
use crate::programs::evidence::{Logged, SET_UP};
use crate::report::{Case, Outcome};

pub const RUN: &str = "[ RUN      ] ";
const BORDER: &str = "[==========] ";
const FAILED: &str = "[  FAILED  ] ";
const VERDICTS: [(&str, Outcome); 3] = [
    ("[       OK ] ", Outcome::Passed),
    (FAILED, Outcome::Failed),
    ("[  SKIPPED ] ", Outcome::Skipped),
];

/// Whether a line is one of those that `--gtest_brief` leaves.
pub fn is_marked(line: &str) -> bool {
    line.contains(BORDER) || line.contains(FAILED)
}

/// One run.
#[derive(Default)]
pub struct Tests {
    running: Option<String>,
    failed: HashSet<String>,
    /// The line that says that the run failed.
    failure_count: Option<String>,
}

impl Tests {
    /// Takes a line, and says whether the tests are over. A test's last line may lack its end, so a
    /// mark can be anywhere.
    pub fn read(&mut self, line: &str, logged: &mut Logged) -> bool {
        let verdict =
            VERDICTS.iter().find_map(|&(mark, outcome)| Some((line.split_once(mark)?.1, outcome)));
        let is_about = |rest: &str, name: &str| {
            rest.strip_prefix(name)
                .is_some_and(|rest| rest.is_empty() || rest.starts_with([' ', ',']))
        };
        let (name, outcome) = match (self.running.take(), verdict) {
            (Some(name), Some((rest, outcome))) if is_about(rest, &name) => (name, outcome),
            (Some(name), _) => {
                self.running = Some(name);
                if line.ends_with(": Failure") {
                    logged.error.get_or_insert_with(|| line.into());
                }
                return false;
            }
            (None, Some((rest, Outcome::Failed))) if rest.ends_with(", listed below:") => {
                self.failure_count = Some(line.into());
                return false;
            }
            (None, Some((rest, Outcome::Failed))) => {
                let suite = rest.strip_suffix(": SetUpTestSuite or TearDownTestSuite");
                let test = rest.split(", where ").next().and_then(|rest| rest.split(" (").next());
                let name =
                    suite.map_or(test.unwrap_or(rest).into(), |suite| format!("{suite}{SET_UP}"));
                if self.failed.contains(&name) {
                    return false;
                }
                (name, Outcome::Failed)
            }
            (None, _) => {
                if let Some((_, name)) = line.split_once(RUN) {
                    (self.running, logged.error, logged.output) =
                        (Some(name.into()), None, Default::default());
                }
                return line.contains(BORDER) && line.contains(" ran.");
            }
        };
        self.failed.extend(outcome.is_failure().then(|| name.clone()));
        logged.add(Case::new(name, outcome));
        false
    }

    pub fn end(self, end: Option<End>, logged: &mut Logged) {
        self.running.iter().for_each(|name| logged.abandon(name, end));
        if let Some(line) = self.failure_count.filter(|_| self.failed.is_empty()) {
            logged.ensure_failure(logged.cases.len(), &line);
        }
    }
}
