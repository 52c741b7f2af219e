//! What is expected of each test, and how a run differs from that.

mod golden;
mod list;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::path::Path;

use crate::files;
use crate::report::{Case, Change, News, Outcome, Report};

/// A test's result, as a baseline has it. Of several under one name, the last here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Expected {
    Pass,
    Skip,
    /// It may pass or fail.
    Flake,
    Fail,
    Timeout,
    Crash,
    /// The CTS has one word for every failure.
    AnyFailure,
}

impl Expected {
    fn of(case: &Case) -> Self {
        match case.outcome {
            Outcome::Passed => Self::Pass,
            Outcome::Skipped => Self::Skip,
            Outcome::Failed => Self::Fail,
            Outcome::TimedOut => Self::Timeout,
            Outcome::Crashed => Self::Crash,
        }
    }

    /// Whether a failure is no worse than this.
    fn covers(self, case: &Case) -> bool {
        let found = Self::of(case);
        let any = matches!(self, Self::Flake | Self::AnyFailure);
        !case.missing && (any || self == found || found == Self::Fail && self > Self::Fail)
    }
}

/// Where a baseline comes from, which decides what its silence means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Source {
    /// A test that it lacks is expected to pass.
    #[default]
    List,
    /// A test that it lacks is new, and may pass or skip.
    Report,
    /// As a report, but it knows no formats, and has "pass" for a test that said it did not run.
    Golden,
}

/// The results that a run is compared with.
#[derive(Debug, Default)]
pub struct Baseline {
    file: String,
    source: Source,
    tests: BTreeMap<String, Expected>,
    skipped_formats: BTreeSet<(String, String)>,
    /// How long each test took, where that is known.
    pub(crate) seconds: HashMap<String, f64>,
    /// The names in `tests`, by what remains of them in a list that someone has edited.
    loose: HashMap<String, String>,
}

fn loose(name: &str) -> String {
    name.replace(|c: char| c.is_control() || c.is_whitespace(), " ").trim().to_lowercase()
}

impl Baseline {
    /// Reads a report, a list or the CTS's JSON. Of the last, the programs of `run` are taken.
    pub fn read(path: &Path, run: &Report) -> Result<Self, String> {
        let (text, file) = (files::read_text(path)?, path.display().to_string());
        let mut baseline = match text.trim_start().starts_with('{') {
            true => Self::from_json(&text, run).map_err(|why| format!("{file}: {why}"))?,
            false => {
                list::read(&text).map_err(|(line, why)| format!("{file}, line {line}: {why}"))?
            }
        };
        baseline.loose = baseline.tests.keys().map(|name| (loose(name), name.clone())).collect();
        Ok(Self { file, ..baseline })
    }

    fn from_json(text: &str, run: &Report) -> Result<Self, String> {
        let keys: HashMap<String, serde::de::IgnoredAny> =
            serde_json::from_str(text).map_err(|cause| cause.to_string())?;
        if !keys.contains_key("format_version") {
            return golden::read(text, keys.contains_key("results"), run);
        }
        let report = Report::from_json(text).map_err(|cause| cause.to_string())?;
        match (&report.cases[..], &report.error) {
            ([], Some(error)) => Err(format!("the report has no results: {error}")),
            _ => Ok(Self::of(&report)),
        }
    }

    fn of(report: &Report) -> Self {
        let mut baseline = Self { source: Source::Report, ..Self::default() };
        for case in &report.cases {
            // A test with no result has shown no failure that could be known.
            baseline
                .add(&case.name, if case.missing { Expected::Pass } else { Expected::of(case) });
        }
        let formats = report.skipped_formats.iter();
        baseline.skipped_formats = formats.map(|s| (s.test.clone(), s.format.clone())).collect();
        baseline.seconds = report.cases.iter().map(|c| (c.name.clone(), c.seconds)).collect();
        baseline
    }

    fn add(&mut self, name: &str, expected: Expected) {
        let worst = self.tests.entry(name.to_owned()).or_insert(expected);
        *worst = expected.max(*worst);
    }

    /// The entry for a test. Other letter case serves, unless a test has that very name.
    fn entry(&self, name: &str, is_test: impl Fn(&str) -> bool) -> Option<(&String, &Expected)> {
        self.tests.get_key_value(name).or_else(|| {
            let typed = self.loose.get(&loose(name)).filter(|typed| !is_test(typed))?;
            self.tests.get_key_value(typed)
        })
    }

    /// Whether a failure is a known one, which is not worth running again.
    pub(crate) fn knows(&self, case: &Case) -> bool {
        self.entry(&case.name, |_| false)
            .is_some_and(|(_, &expected)| expected != Expected::Flake && expected.covers(case))
    }

    /// Gives `report` its news, and marks its known failures.
    pub fn compare(&self, report: &mut Report) {
        let mut worst: HashMap<String, Expected> = HashMap::new();
        for case in &report.cases {
            let found = worst.entry(case.name.clone()).or_insert(Expected::Pass);
            *found = Expected::of(case).max(*found);
        }
        let mut news = Vec::new();
        let mut note = |test: &str, change, detail: &str| {
            news.push(News { test: test.into(), change, detail: detail.into() });
        };
        let (mut seen, mut ran_before) = (HashSet::new(), HashSet::new());
        for case in &mut report.cases {
            let entry = self.entry(&case.name, |name| worst.contains_key(name));
            seen.extend(entry.map(|(name, _)| name));
            let unlisted = (self.source == Source::List).then_some(Expected::Pass);
            let expected = entry.map(|(_, &expected)| expected).or(unlisted);
            case.known_failure =
                case.outcome.is_failure() && expected.is_some_and(|known| known.covers(case));
            let change = match (Expected::of(case), expected) {
                _ if case.outcome.is_failure() && !case.known_failure => Some(Change::NewFailure),
                (found, _) if found != worst[&case.name] => None,
                (Expected::Skip, Some(Expected::Pass))
                    if case.claimed_pass && self.source == Source::Golden =>
                {
                    None
                }
                (Expected::Skip, Some(expected)) if expected != Expected::Skip => {
                    Some(Change::NowSkipped)
                }
                (Expected::Pass, Some(Expected::Pass | Expected::Flake) | None) => None,
                (Expected::Pass, _) => Some(Change::UnexpectedPass),
                _ => None,
            };
            if let Some(change) = change {
                note(&case.name, change, &case.message);
            }
            // A test that failed before may only now come as far as a format that it skips.
            if case.outcome == Outcome::Passed && change.is_none() && expected.is_some() {
                ran_before.insert(&case.name);
            }
        }
        let covered = report.selection.covers();
        for name in self.tests.keys().filter(|name| !seen.contains(name) && covered(name)) {
            note(name, Change::Vanished, "");
        }
        let formats = self.skipped_formats.iter();
        let mut known: HashSet<_> = formats.map(|(test, f)| (loose(test), loose(f))).collect();
        for skipped in report.skipped_formats.iter().filter(|_| self.source != Source::Golden) {
            let key = (loose(&skipped.test), loose(&skipped.format));
            if ran_before.contains(&skipped.test) && known.insert(key) {
                note(&skipped.test, Change::FormatSkipped, &skipped.format);
            }
        }
        news.sort_by_key(|news| news.change as u8);
        (report.news, report.baseline) = (news, Some(self.file.clone()));
    }

    /// The list for the results in `report`. From an `earlier` baseline it keeps the tests that
    /// were left out, and those that are known to be flaky.
    pub(crate) fn list(report: &Report, earlier: Option<&Self>) -> String {
        let mut baseline = Self::of(report);
        if let Some(earlier) = earlier {
            let covered = report.selection.covers();
            for (name, &expected) in &earlier.tests {
                let ran = baseline.tests.contains_key(name);
                if if ran { expected == Expected::Flake } else { !covered(name) } {
                    baseline.tests.insert(name.clone(), expected);
                }
            }
            let formats = earlier.skipped_formats.iter().filter(|(test, _)| !covered(test));
            baseline.skipped_formats.extend(formats.cloned());
        }
        list::write(&baseline)
    }
}
