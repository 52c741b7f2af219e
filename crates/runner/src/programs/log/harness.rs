//! The output of the CTS harness and of Beignet's runner. Any program may print a line that looks
//! like the start of one of their tests, so such a line alone proves nothing.

use std::collections::VecDeque;
use std::mem::take;
use std::time::Instant;

use super::words;
use crate::process::End;
use crate::programs::evidence::{Logged, UNNAMED};
use crate::report::{Case, Outcome, SkippedFormat};

/// Tests that may be running at once.
const RUNNING_LIMIT: usize = 256;
/// A test that prints more lines than this beside "Skipping test", its name and its verdict
/// included, has left out only a part of itself.
const LINES_OF_A_SKIP: usize = 8;

struct Running {
    name: String,
    started: Instant,
    utest: bool,
    /// The number of cases when it started. Later ones may be steps of its own.
    first_case: usize,
}

/// What the running test has said so far.
#[derive(Default)]
struct Remarks {
    abnormal_end: Option<String>,
    skip: Option<String>,
    /// The lines that are no such remark, and the last of them.
    lines: usize,
    last_line: String,
    format: Option<String>,
    formats: usize,
    skipped_formats: Vec<String>,
}

/// One run of one such suite.
#[derive(Default)]
pub struct Tests {
    /// Whether a heading or a verdict has shown that this is such a suite.
    pub is_certain: bool,
    first_case: Option<usize>,
    running: VecDeque<Running>,
    remarks: Remarks,
    /// Tests run on several threads, so their remarks cannot be told apart.
    parallel: bool,
    /// Beignet's runner gives the reason on the line after the verdict.
    reason_follows: bool,
    /// A verdict at the end of other text. It is one if the harness speaks next.
    possible_verdict: Option<(usize, Outcome)>,
}

impl Tests {
    pub fn read(&mut self, line: &str, logged: &mut Logged) {
        let first_case = *self.first_case.get_or_insert(logged.cases.len());
        if take(&mut self.reason_follows)
            && let (Some(reason), Some(case)) = (line.strip_prefix("    "), logged.cases.last_mut())
        {
            case.outcome = words::abnormal_end(reason).unwrap_or(case.outcome);
            case.message = reason.into();
            return;
        }
        let tally =
            words::cts_tally(line).filter(|_| self.is_certain || self.possible_verdict.is_some());
        if let Some((index, outcome)) = self.possible_verdict.take()
            && (tally.is_some() || words::cts_start(line).is_some())
        {
            self.close(index, outcome, logged);
        }
        if let Some(failed) = tally {
            // What still looks like a start was some test's own output, unless a verdict is owed.
            if failed {
                for name in self.blamed(first_case, logged) {
                    logged.add(Case::because(name, Outcome::Failed, line));
                }
                logged.ensure_failure(first_case, line);
            }
            // The count of sub-tests comes first.
            if !line.contains("sub-") {
                self.running.clear();
                logged.is_closed = true;
            }
            return;
        }
        logged.is_closed |=
            line == "summary:" || line.starts_with("PASSED ") && line.ends_with(" test suites.");
        self.start(line, logged);
        self.remark(line, logged);
        let verdict = self.running.iter().enumerate().find_map(|(index, test)| {
            let outcome = if test.utest {
                words::utest_verdict(line)
            } else if line.starts_with("ERROR: Unable to create testing ") {
                Some(Outcome::Failed)
            } else {
                words::cts_verdict(line, &test.name)
            };
            Some((index, outcome?))
        });
        match verdict {
            Some((index, outcome)) => {
                self.reason_follows = self.running[index].utest && outcome != Outcome::Passed;
                self.close(index, outcome, logged);
            }
            None => {
                if words::cts_start(line).is_none() {
                    line.clone_into(&mut self.remarks.last_line);
                }
                let mut tests = self.running.iter().enumerate();
                self.possible_verdict = tests.find_map(|(index, test)| {
                    Some((index, words::cts_verdict_at_end(line, &test.name)?))
                });
            }
        }
    }

    /// Ends the suite, at the `end` of its process or at the start of another suite.
    pub fn end(mut self, end: Option<End>, logged: &mut Logged) {
        if let Some((index, Outcome::Failed)) = self.possible_verdict {
            self.close(index, Outcome::Failed, logged);
        }
        if self.is_certain || !matches!(end, None | Some(End::Exited(_))) && !logged.is_suite {
            self.blamed(logged.cases.len(), logged)
                .iter()
                .for_each(|name| logged.abandon(name, end));
        }
    }

    /// The tests that owe a verdict, unless a failure since the case `first` explains it all.
    fn blamed(&mut self, first: usize, logged: &Logged) -> Vec<String> {
        if logged.cases.iter().skip(first).any(|case| case.outcome.is_failure()) {
            return Vec::new();
        }
        let latest = self.running.iter().position(|test| test.first_case == logged.cases.len());
        let (skipped, count) =
            if self.parallel { (0, usize::MAX) } else { (latest.unwrap_or(0), 1) };
        take(&mut self.running)
            .into_iter()
            .skip(skipped)
            .take(count)
            .map(|test| test.name)
            .collect()
    }

    fn start(&mut self, line: &str, logged: &mut Logged) {
        let mut names = words::utest_starts(line);
        self.parallel |= names.len() > 1;
        // Threads can garble a name, and that must not lose a failure.
        if names.is_empty() && line.ends_with("    [FAILED]") && self.running.is_empty() {
            names.push(UNNAMED);
        }
        if let Some(start) =
            line.strip_suffix("...").filter(|start| !logged.started.contains(*start))
        {
            let start = logged.keep(start);
            logged.started.insert(start);
        }
        let cts = words::cts_start(line).map(|name| (name, false));
        for (name, utest) in names.into_iter().map(|name| (name, true)).chain(cts) {
            if self.running.is_empty() {
                (self.remarks, logged.error) = (Remarks::default(), None);
            } else if self.running.len() == RUNNING_LIMIT {
                self.running.remove(1);
            }
            let (name, started, first_case) = (name.into(), Instant::now(), logged.cases.len());
            self.running.push_back(Running { name, started, utest, first_case });
        }
    }

    fn remark(&mut self, line: &str, logged: &mut Logged) {
        let remarks = &mut self.remarks;
        remarks.lines += usize::from(!words::says_skip(line));
        self.parallel |= line.starts_with("Spawning worker thread");
        if let Some(rest) = line.strip_prefix("Compute Device Name = ") {
            logged.device = rest.split(", Compute Device").next().map(str::to_owned);
            (self.is_certain, logged.is_suite) = (true, true);
        } else if line.contains("Test not run") && self.running.is_empty()
            || line.starts_with("Test skipped while")
            || self.running.is_empty() && words::lacks_spir(line)
        {
            logged.not_run = Some(line.into());
        } else if let Some(format) = words::format_start(line) {
            remarks.format = Some(format.into());
            remarks.formats += 1;
        } else if words::says_skip(line) {
            match remarks.format.clone().or_else(|| words::refused_format(line)) {
                Some(format) if remarks.skipped_formats.contains(&format) => {}
                Some(format) => remarks.skipped_formats.push(logged.keep(&format)),
                None => {
                    let reason = words::utest_start(line).map_or(line, |(_, rest)| rest);
                    remarks.skip = Some(reason.trim_end_matches("[SUCCESS]").trim().into());
                }
            }
        } else if line.starts_with("ERROR") && words::abnormal_end(line).is_some() {
            remarks.abnormal_end = Some(line.into());
        }
    }

    fn close(&mut self, index: usize, said: Outcome, logged: &mut Logged) {
        let test = self.running.remove(index).expect("the index is of a running test");
        let mut remarks = take(&mut self.remarks);
        (self.is_certain, logged.is_suite, logged.is_closed) = (true, true, false);
        if self.parallel {
            (remarks.skip, logged.error, remarks.formats) = (None, None, 0);
        } else {
            // What else looked like a start, or like a pass, was this test's own output.
            self.running.truncate(index);
            let steps = logged.cases.split_off(test.first_case.min(logged.cases.len()));
            logged.cases.extend(steps.into_iter().filter(|step| step.outcome.is_failure()));
        }
        let has_worked = remarks.lines > LINES_OF_A_SKIP;
        remarks.skip.take_if(|reason| has_worked && !reason.contains("Test not run"));
        if remarks.formats > 0 {
            let none_tested = remarks.skipped_formats.len() >= remarks.formats;
            remarks.skip = none_tested.then(|| "every format was skipped".into());
        }
        let mut case = Case::new(&test.name, said);
        case.seconds = test.started.elapsed().as_secs_f64();
        if let Some(line) = remarks.abnormal_end.filter(|_| said.is_failure()) {
            case.outcome = words::abnormal_end(&line).unwrap_or(said);
            logged.error = Some(line);
        } else if let Some(reason) = remarks.skip.filter(|_| !said.is_failure()) {
            case.claimed_pass = said == Outcome::Passed;
            (case.outcome, case.message) = (Outcome::Skipped, reason);
        } else if said.is_failure() && !test.utest && !self.parallel {
            // Not every test begins its complaint with "ERROR".
            logged.error.get_or_insert(remarks.last_line);
        }
        for format in remarks.skipped_formats {
            let test = logged.keep(&test.name);
            logged.skipped_formats.push(SkippedFormat { test, format });
        }
        logged.add(case);
    }
}
