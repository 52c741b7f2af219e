//! The output of `cargo test`. It writes no file, so its closing list and counts decide: the lines
//! before them may be mixed with what the tests print.

use std::collections::{HashMap, HashSet};

use clgl_runner::{Case, Outcome, Tail};

use super::{Cut, Findings, UNNAMED};

/// One test program.
#[derive(Default)]
pub struct Reader {
    planned: usize,
    /// The tests that have started, each with the verdict on its line if that has one.
    named: Vec<(String, Option<Outcome>)>,
    /// The closing list, from its heading on.
    failures: Option<Vec<String>>,
    logs: HashMap<String, Tail>,
    logging: Option<String>,
}

impl Reader {
    pub fn begin(line: &str) -> Option<Self> {
        let (count, noun) = line.strip_prefix("running ")?.split_once(' ')?;
        let planned = count.parse().ok().filter(|_| noun == "test" || noun == "tests")?;
        Some(Self { planned, ..Self::default() })
    }

    /// Takes a line, and says whether it was the last.
    pub fn read(&mut self, line: &str, found: &mut Findings) -> bool {
        if let Some((_, counts)) =
            line.split_once("test result: ").filter(|_| line.contains(" passed; "))
        {
            std::mem::take(self).conclude(counts, found);
            return true;
        }
        if line == "failures:" {
            (self.failures, self.logging) = (Some(Vec::new()), None);
        } else if let Some(name) =
            line.strip_prefix("---- ").and_then(|l| l.strip_suffix(" stdout ----"))
        {
            self.logging = Some(name.into());
        } else if let Some(name) = &self.logging {
            self.logs.entry(name.clone()).or_default().push(format!("{line}\n").as_bytes());
        } else if let Some((name, failures)) = line.strip_prefix("    ").zip(self.failures.as_mut())
        {
            failures.push(name.into());
        } else if let Some((name, verdict)) =
            line.strip_prefix("test ").and_then(|l| l.split_once(" ..."))
        {
            self.named.push((name.trim_end_matches(" - should panic").into(), outcome(verdict)));
        } else if let Some((_, verdict @ None)) = self.named.last_mut() {
            *verdict = outcome(line);
        }
        false
    }

    fn conclude(mut self, counts: &str, found: &mut Findings) {
        let count = |word: &str| {
            let before = counts.split_once(&format!(" {word};")).map_or("", |(before, _)| before);
            before.rsplit(' ').next().and_then(|number| number.parse().ok()).unwrap_or(0)
        };
        let (first, output) = (found.cases.len(), found.output.take_text());
        let failures = self.failures.unwrap_or_default();
        let failed: HashSet<_> = failures.iter().collect();
        let others = self.named.iter().filter(|(name, _)| !failed.contains(name));
        let (skipped, passed): (Vec<_>, _) =
            others.partition(|test| test.1 == Some(Outcome::Skipped));
        for (tests, outcome, count) in [
            (passed, Outcome::Passed, count("passed")),
            (skipped, Outcome::Skipped, count("ignored")),
        ] {
            let names = tests.iter().map(|test| &*test.0).chain(std::iter::repeat(UNNAMED));
            found
                .cases
                .extend(names.take(self.planned.min(count)).map(|name| Case::new(name, outcome)));
        }
        for name in failures.iter().take(count("failed")) {
            let output = self.logs.get_mut(name).map_or_else(|| output.clone(), Tail::take_text);
            let panic = format!("thread '{name}'");
            let cause = output.lines().skip_while(|line| !line.contains(&panic)).nth(1);
            let message = cause.unwrap_or_default().to_owned();
            found.cases.push(Case { message, output, ..Case::new(name, Outcome::Failed) });
        }
        if !counts.starts_with("ok") {
            found.ensure_failure(first, counts);
        }
    }

    pub fn end(self, cut: &Cut, found: &mut Findings) {
        let left = self.planned.saturating_sub(self.named.len());
        let mut has_failure = left > 0;
        for (name, verdict) in self.named {
            has_failure |= verdict.is_none();
            match verdict {
                Some(outcome) => found.cases.push(Case::new(name, outcome)),
                None => found.abandon(&name, cut),
            }
        }
        if left > 0 {
            found
                .add(Case::missing(UNNAMED, format!("{left} more tests were to run; {}", cut.why)));
        } else if !has_failure {
            found.abandon(UNNAMED, cut);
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
