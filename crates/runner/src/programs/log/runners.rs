//! The output of CTest and of cargo-nextest, which give each test a process and a line.

use std::collections::HashMap;

use super::words::count_before;
use crate::programs::evidence::Logged;
use crate::report::{Case, Outcome};

/// One run of either.
pub struct Runner {
    is_ctest: bool,
    first_case: usize,
    /// The index of each test's case. One that is repeated has several lines.
    places: HashMap<(usize, String), usize>,
}

impl Runner {
    pub fn begin(line: &str, logged: &mut Logged) -> Option<Self> {
        let is_ctest = line.starts_with("Test project ");
        let is_nextest = line.starts_with("    Starting ")
            && line.contains(" across ")
            && line.contains(" binar");
        logged.has_ctest |= is_ctest;
        (is_ctest || is_nextest).then(|| Self {
            is_ctest,
            first_case: logged.cases.len(),
            places: HashMap::new(),
        })
    }

    /// Takes a line, and says whether it was the last.
    pub fn read(&mut self, line: &str, logged: &mut Logged) -> bool {
        if let Some((number, case)) =
            if self.is_ctest { ctest_result(line) } else { nextest_result(line) }
        {
            let place =
                *self.places.entry((number, logged.keep(&case.name))).or_insert(logged.cases.len());
            match logged.cases.get_mut(place) {
                None => logged.cases.push(case),
                Some(first) if first.outcome.is_failure() && case.outcome == Outcome::Passed => {
                    *first =
                        Case { flaky: true, message: "passed when it was repeated".into(), ..case };
                }
                Some(first)
                    if case.outcome.is_failure() || !first.outcome.is_failure() && !first.flaky =>
                {
                    *first = case
                }
                Some(_) => {}
            }
        }
        if self.is_ctest {
            let is_count =
                line.split_once("% tests passed").is_some_and(|(n, _)| n.parse::<u8>().is_ok());
            return is_count
                || line.starts_with("No tests were found")
                || line.starts_with("Total Tests: ");
        }
        let Some((_, counts)) =
            line.strip_prefix("     Summary [").and_then(|rest| rest.split_once("] "))
        else {
            return false;
        };
        // `2/5 tests run`.
        logged.was_cut |= counts.split(' ').next().is_some_and(|run| run.contains('/'));
        logged.ensure_passes(self.first_case, count_before(counts, " passed"));
        if count_before(counts, " failed") + count_before(counts, " timed out") > 0 {
            logged.ensure_failure(self.first_case, counts);
        }
        true
    }
}

/// `2/5 Test #2: NAME .....   Passed    0.01 sec`. A repeat has no count in front.
fn ctest_result(line: &str) -> Option<(usize, Case)> {
    let (count, rest) = line.split_once(" Test ")?;
    let (number, rest) = rest.trim_start().strip_prefix('#')?.split_once(": ")?;
    let (rest, seconds) = rest.strip_suffix(" sec")?.rsplit_once(' ')?;
    let (name, verdict) = rest.rsplit_once(" ..")?;
    let verdict = verdict.trim_matches(['.', '*', ' ']);
    let outcome = match verdict.split([' ', ':']).next()? {
        _ if !count.chars().all(|c| c.is_ascii_digit() || " /".contains(c)) => return None,
        "Passed" => Outcome::Passed,
        "Timeout" => Outcome::TimedOut,
        "Exception" | "Subprocess" => Outcome::Crashed,
        _ if verdict.starts_with("Skipped") || verdict.contains("(Disabled)") => Outcome::Skipped,
        _ => Outcome::Failed,
    };
    let message = if matches!(verdict, "Passed" | "Failed" | "Skipped") { "" } else { verdict };
    let (seconds, missing) =
        (seconds.parse::<f64>().ok().filter(|s| s.is_finite())?, verdict == "Not Run");
    Some((number.parse().ok()?, Case { seconds, missing, ..Case::because(name, outcome, message) }))
}

/// `  TRY 2 PASS [   0.004s] (1/3) PROGRAM NAME`, with the word right-aligned in 12 columns.
fn nextest_result(line: &str) -> Option<(usize, Case)> {
    let (word, rest) = line.split_once(" [").filter(|(word, _)| word.len() == 12)?;
    let (seconds, name) = rest.split_once("s] ")?;
    let name = name
        .strip_prefix('(')
        .and_then(|name| name.split_once(") "))
        .map_or(name, |(_, name)| name);
    let outcome = match word.rsplit(' ').next()? {
        _ if word.contains("FAIL") => Outcome::Failed,
        "PASS" | "LEAK" => Outcome::Passed,
        "TIMEOUT" | "TMT" => Outcome::TimedOut,
        word if word.starts_with("SIG") || ["ABORT", "ABRT", "SEGV"].contains(&word) => {
            Outcome::Crashed
        }
        _ => return None,
    };
    let seconds = seconds.trim().parse::<f64>().ok().filter(|seconds| seconds.is_finite())?;
    Some((0, Case { seconds, ..Case::new(name.trim(), outcome) }))
}
