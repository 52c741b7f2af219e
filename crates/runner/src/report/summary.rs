//! The form for a terminal or a CI log.

use std::collections::{BTreeSet, HashSet};

use super::{Case, Outcome, Report, Sharing};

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
    /// The lines that sum up the run.
    pub fn summary(&self) -> Vec<String> {
        let mut lines = vec![format!("{}: {} in {:.1} s", self.suite, self.totals(), self.seconds)];
        let with_news: HashSet<_> = self.news.iter().map(|news| &news.test).collect();
        let mut cases = |word: &str, wanted: fn(&Case) -> bool| {
            let cases = self.cases.iter().filter(|c| wanted(c) && !with_news.contains(&c.name));
            lines.extend(list(cases.map(|case| item(word, &case.name, &case.message))));
        };
        cases("failed", |case| case.outcome.is_failure() && !case.known_failure && !case.missing);
        cases("missing", |case| case.missing);
        cases("flaky", |case| case.flaky);
        if self.baseline.is_none() {
            cases("skipped", |case| case.outcome == Outcome::Skipped);
            let formats: BTreeSet<_> = self.skipped_formats.iter().map(|s| &s.format).collect();
            lines.extend(list(formats.iter().map(|format| format!("skipped format {format}"))));
            lines.push(format!("formats skipped: {}", formats.len()));
        }
        lines.extend(self.news_summary());
        lines.extend(self.sharing_summary());
        lines.extend(self.notes.iter().cloned());
        lines.extend(self.error.as_ref().map(|error| format!("error: {error}")));
        lines
    }

    /// The lines about the baseline, if there is one.
    pub(crate) fn news_summary(&self) -> Vec<String> {
        let Some(baseline) = &self.baseline else { return Vec::new() };
        let known = self.cases.iter().filter(|case| case.known_failure).count();
        let news = match self.news.len() {
            0 => "no news".to_owned(),
            1 => "1 difference".to_owned(),
            count => format!("{count} differences"),
        };
        let items = self.news.iter().map(|news| item(news.change, &news.test, &news.detail));
        [vec![format!("against {baseline}: {news}; known failures: {known}")], list(items)].concat()
    }

    pub(super) fn sharing_summary(&self) -> Option<String> {
        let mut device = self.device.clone().unwrap_or_else(|| "the device".into());
        if self.as_gpu {
            device += ", presented as a GPU";
        }
        Some(match self.sharing? {
            Sharing::Emulated => {
                format!(
                    "sharing was emulated on {device}: no evidence for the driver's own sharing"
                )
            }
            sharing => format!("sharing was {sharing} on {device}"),
        })
    }
}
