//! The form for a terminal or a CI log. What matters most comes last, where a reader looks.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::data::{Case, Outcome, Report};
use crate::environment::Sharing;

/// The items of one kind that the summary names; the reports have them all.
const LISTED: usize = 20;

fn list(items: impl Iterator<Item = String>) -> Vec<String> {
    let mut items = items.map(|item| format!("  {item}"));
    let mut lines: Vec<_> = items.by_ref().take(LISTED).collect();
    lines.extend(Some(items.count()).filter(|&more| more > 0).map(|n| format!("  and {n} more")));
    lines
}

fn item(kind: impl std::fmt::Display, name: &str, detail: &str) -> String {
    let words: Vec<&str> = detail.split_whitespace().collect();
    match words.join(" ") {
        detail if detail.is_empty() => format!("{kind} {name}"),
        detail => format!("{kind} {name}: {detail:.300}"),
    }
}

impl Report {
    /// The lines that sum up the run. The last is its verdict.
    pub fn summary(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if self.baseline.is_none() {
            lines.extend(self.skip_summary());
        }
        let in_findings = self.findings.iter().flat_map(|finding| &finding.tests);
        let told: HashSet<_> = self.news.iter().map(|news| &news.test).chain(in_findings).collect();
        let mut cases = |word: &str, wanted: fn(&Case) -> bool| {
            // A set-up that failed gives its reason to every case, and to the run.
            let is_error = |c: &Case| {
                !c.message.is_empty()
                    && self.error.as_ref().is_some_and(|e| e.ends_with(&c.message))
            };
            let cases =
                self.cases.iter().filter(|c| wanted(c) && !told.contains(&c.name) && !is_error(c));
            lines.extend(list(cases.map(|case| item(word, &case.name, &case.message))));
        };
        cases("flaky", |case| case.flaky);
        cases("missing", |case| case.missing);
        cases("failed", |case| case.outcome.is_failure() && !case.known_failure && !case.missing);
        lines.extend(self.findings_summary());
        lines.extend(self.news_summary());
        lines.extend(self.sharing_summary());
        lines.extend(self.notes.iter().cloned());
        lines.extend(self.error.as_ref().map(|error| format!("error: {error}")));
        let verdict = if self.exit_status == 0 { "PASS" } else { "FAIL" };
        lines.push(format!(
            "{}: {} in {:.1} s: {verdict}",
            self.suite,
            self.totals(),
            self.seconds
        ));
        lines
    }

    /// The skipped tests by reason, the commonest first, and the skipped formats.
    fn skip_summary(&self) -> Vec<String> {
        let mut by_reason: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for case in self.cases.iter().filter(|case| case.outcome == Outcome::Skipped) {
            by_reason.entry(&case.message).or_default().push(&case.name);
        }
        let mut by_reason = Vec::from_iter(by_reason);
        by_reason.sort_by_key(|(_, tests)| std::cmp::Reverse(tests.len()));
        let mut lines = list(by_reason.iter().map(|(reason, tests)| match tests[..] {
            [test] => item("skipped", test, reason),
            _ => item("skipped", &format!("{} and {} more", tests[0], tests.len() - 1), reason),
        }));
        let formats: BTreeSet<_> = self.skipped_formats.iter().map(|s| &s.format).collect();
        lines.extend(list(formats.iter().map(|format| format!("skipped format {format}"))));
        lines.extend((!formats.is_empty()).then(|| format!("formats skipped: {}", formats.len())));
        lines
    }

    /// The lines about the baseline, if there is one.
    pub(crate) fn news_summary(&self) -> Vec<String> {
        let Some(baseline) = &self.baseline else { return Vec::new() };
        let known = match self.cases.iter().filter(|case| case.known_failure).count() {
            0 => String::new(),
            count => format!("; known failures: {count}"),
        };
        let news = match self.news.len() {
            0 => "no news".to_owned(),
            1 => "1 difference".to_owned(),
            count => format!("{count} differences"),
        };
        let items = self.news.iter().map(|news| item(news.change, &news.test, &news.detail));
        [vec![format!("against {baseline}: {news}{known}")], list(items)].concat()
    }

    /// Whose sharing it was, if any test ran.
    pub(super) fn sharing_summary(&self) -> Option<String> {
        let mut device = self.device.clone().unwrap_or_else(|| "the device".into());
        if self.as_gpu {
            device += ", presented as a GPU";
        }
        let has_run = self.cases.iter().any(|c| c.outcome != Outcome::Skipped && !c.missing);
        Some(match self.sharing.filter(|_| has_run)? {
            Sharing::Emulated => {
                format!(
                    "sharing was emulated on {device}: no evidence for the driver's own sharing"
                )
            }
            Sharing::Unavailable if self.cases.iter().all(|c| c.outcome == Outcome::Passed) => {
                return None;
            }
            sharing => format!("sharing was {sharing} on {device}"),
        })
    }
}
