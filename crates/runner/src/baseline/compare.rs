//! How a run differs from a baseline.

use std::collections::{HashMap, HashSet};

use super::expected::Expected;
use super::known::{Baseline, Source, loose};
use crate::environment::Environment;
use crate::report::{Case, Change, News, Outcome, Report};

/// Stands for a test's name in a difference of the environment.
const ENVIRONMENT: &str = "(environment)";

fn news(test: &str, change: Change, detail: &str) -> News {
    News { test: test.into(), change, detail: detail.into() }
}

impl Baseline {
    /// Gives `report` its differences, and marks its known failures.
    pub fn compare(&self, report: &mut Report) {
        let (mut found, notes) = self.compare_environment(&report.environment());
        found.extend(self.compare_tests(report));
        found.sort_by_key(|news| news.change as u8);
        report.notes.retain(|note| !notes.contains(note));
        report.notes.extend(notes);
        (report.news, report.baseline) = (found, Some(self.file.clone()));
    }

    /// The differences that fail a run, and those that are only shown.
    fn compare_environment(&self, now: &Environment) -> (Vec<News>, Vec<String>) {
        let (then, mut found, mut notes) = (&self.environment, Vec::new(), Vec::new());
        let mut fail = |change, detail: String| found.push(news(ENVIRONMENT, change, &detail));
        if let Some((was, is)) = then.difference(now, "platform") {
            fail(Change::OtherPlatform, format!("{is}, and in the baseline {was}"));
        } else if let (Some(was), None) = (&then.driver.platform, &now.driver.platform) {
            match now.date {
                Some(_) => {
                    fail(Change::OtherPlatform, format!("unknown, and in the baseline {was}"))
                }
                None => {
                    notes.push("the results record no driver to compare with the baseline's".into())
                }
            }
        } else if let lost @ [_, ..] = &then.extensions_beyond(now)[..] {
            fail(Change::LostExtension, lost.join(" "));
        }
        if then.is_native() && !now.is_native() && *now != Environment::default() {
            let is = now.sharing.map_or("not used".into(), |sharing| sharing.to_string());
            fail(Change::LostSharing, format!("the driver's own in the baseline, and now {is}"));
        }
        for part in ["device", "driver_version", "gl_renderer"] {
            let note = |(was, is)| format!("{part} is {is}, and in the baseline {was}");
            notes.extend(then.difference(now, part).map(note));
        }
        (found, notes)
    }

    /// How a case differs from what is `expected`. Of cases with one name only the `worst` can
    /// have skipped or passed unexpectedly.
    fn change(&self, case: &Case, expected: Option<Expected>, worst: Expected) -> Option<Change> {
        let is_pass_to_the_cts = case.claimed_pass && self.source == Source::Golden;
        match (Expected::of(case), expected) {
            _ if case.outcome.is_failure() && !case.known_failure => Some(Change::NewFailure),
            (found, _) if found != worst => None,
            (Expected::Skip, Some(Expected::Pass)) if is_pass_to_the_cts => None,
            (Expected::Skip, Some(known)) if known != Expected::Skip => Some(Change::NowSkipped),
            (Expected::Pass, Some(Expected::Pass | Expected::Flake) | None) => None,
            (Expected::Pass, _) => Some(Change::UnexpectedPass),
            _ => None,
        }
    }

    fn compare_tests(&self, report: &mut Report) -> Vec<News> {
        let worst = Self::of(report).tests;
        let (mut found, mut seen, mut passed_before) = (Vec::new(), HashSet::new(), HashSet::new());
        for case in &mut report.cases {
            let entry = self.entry(&case.name, |name| worst.contains_key(name));
            seen.extend(entry.map(|(name, _)| name));
            let unlisted = (self.source == Source::List).then_some(Expected::Pass);
            let expected = entry.map(|(_, &expected)| expected).or(unlisted);
            case.known_failure =
                case.outcome.is_failure() && expected.is_some_and(|known| known.covers(case));
            let change = self.change(case, expected, worst[&case.name]);
            found.extend(change.map(|change| news(&case.name, change, &case.message)));
            // A test that failed before may only now come as far as a format that it skips.
            if case.outcome == Outcome::Passed && change.is_none() && expected.is_some() {
                passed_before.insert(&case.name);
            }
        }
        let covered = report.selection.covers();
        let vanished = self.tests.keys().filter(|name| !seen.contains(name) && covered(name));
        found.extend(vanished.map(|name| news(name, Change::Vanished, "")));

        let mut known: HashMap<String, HashSet<String>> = HashMap::new();
        for (test, format) in &self.skipped_formats {
            known.entry(loose(test)).or_default().insert(loose(format));
        }
        for skipped in report.skipped_formats.iter().filter(|_| self.source != Source::Golden) {
            let is_new =
                known.entry(loose(&skipped.test)).or_default().insert(loose(&skipped.format));
            if is_new && passed_before.contains(&skipped.test) {
                found.push(news(&skipped.test, Change::FormatSkipped, &skipped.format));
            }
        }
        found
    }
}
