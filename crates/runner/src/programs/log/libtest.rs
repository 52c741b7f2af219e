//! The output of a Rust test program. It writes no file, so its closing list and counts decide: the
//! lines before them may be mixed with what the tests print.

use std::collections::HashSet;

use super::words::count_before;
use crate::process::End;
use crate::programs::evidence::Logged;
use crate::report::{Case, Outcome};

/// One test program.
#[derive(Default)]
pub struct Tests {
    /// The tests that have started, each with the verdict on its line if that has one.
    named: Vec<(String, Option<Outcome>)>,
    /// The closing list, from its heading on.
    failures: Option<Vec<String>>,
}

impl Tests {
    pub fn begin(line: &str) -> Option<Self> {
        let (count, noun) = line.strip_prefix("running ")?.split_once(' ')?;
        (count.parse::<usize>().is_ok() && matches!(noun, "test" | "tests")).then(Self::default)
    }

    /// Takes a line, and says whether it was the last.
    pub fn read(&mut self, line: &str, logged: &mut Logged) -> bool {
        if let Some((_, counts)) =
            line.split_once("test result: ").filter(|_| line.contains(" passed; "))
        {
            std::mem::take(self).conclude(counts, logged);
            return true;
        } else if line == "failures:" {
            self.failures = Some(Vec::new());
        } else if let Some(failures) = &mut self.failures {
            failures.extend(line.strip_prefix("    ").map(|name| logged.keep(name)));
        } else if let Some((name, verdict)) =
            line.strip_prefix("test ").and_then(|l| l.split_once(" ..."))
        {
            self.named
                .push((logged.keep(name.trim_end_matches(" - should panic")), outcome(verdict)));
        } else if let Some((_, verdict @ None)) = self.named.last_mut() {
            *verdict = outcome(line);
        }
        false
    }

    fn conclude(self, counts: &str, logged: &mut Logged) {
        let (first, output) = (logged.cases.len(), logged.output.take_text());
        let failures = self.failures.unwrap_or_default();
        let failed: HashSet<_> = failures.iter().collect();
        let others = self.named.iter().filter(|(name, _)| !failed.contains(name));
        let (skipped, passed): (Vec<_>, _) =
            others.partition(|test| test.1 == Some(Outcome::Skipped));
        for (tests, outcome, word) in
            [(passed, Outcome::Passed, " passed;"), (skipped, Outcome::Skipped, " ignored;")]
        {
            logged.cases.extend(
                tests
                    .iter()
                    .take(count_before(counts, word))
                    .map(|test| Case::new(&test.0, outcome)),
            );
        }
        logged.ensure_passes(first, count_before(counts, " passed;"));
        for name in failures.iter().take(count_before(counts, " failed;")) {
            let own = output
                .split_once(&format!("---- {name} stdout ----\n"))
                .map_or(&*output, |(_, own)| own);
            let (own, panic) =
                (own.split("\n---- ").next().unwrap_or(own), format!("thread '{name}'"));
            let cause = own.lines().skip_while(|line| !line.contains(&panic)).nth(1);
            logged.output.push(own.as_bytes());
            logged.add(Case::because(name, Outcome::Failed, cause.unwrap_or_default()));
        }
        if !counts.starts_with("ok") {
            logged.ensure_failure(first, counts);
        }
    }

    pub fn end(self, end: Option<End>, logged: &mut Logged) {
        for (name, verdict) in self.named {
            match verdict {
                Some(outcome) => logged.cases.push(Case::new(name, outcome)),
                None => logged.abandon(&name, end),
            }
        }
    }
}

/// Whether a line is what follows the count of tests: a test's, or the dots of `--quiet`.
pub fn is_progress(line: &str) -> bool {
    line.starts_with("test ") && line.contains(" ...")
        || !line.is_empty() && line.chars().all(|c| ".Fi".contains(c))
}

fn outcome(verdict: &str) -> Option<Outcome> {
    match verdict.trim().split(',').next()? {
        "ok" => Some(Outcome::Passed),
        "FAILED" => Some(Outcome::Failed),
        "ignored" => Some(Outcome::Skipped),
        _ => None,
    }
}
