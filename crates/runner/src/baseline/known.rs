//! A baseline, from any of the files that can be one.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use super::expected::Expected;
use super::golden;
use super::list::{self, Claim};
use crate::environment::Environment;
use crate::error::Error;
use crate::files;
use crate::report::{Case, Report};

/// Where a baseline comes from, which decides what its silence means.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Source {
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
    pub(super) file: String,
    pub(super) source: Source,
    pub(super) tests: BTreeMap<String, Expected>,
    pub(super) skipped_formats: BTreeSet<(String, String)>,
    pub(super) environment: Environment,
    /// The text of a list, with its comments.
    pub(super) text: Option<String>,
    /// How long each test took, where that is known.
    pub(crate) seconds: HashMap<String, f64>,
    /// The names in `tests`, by what remains of them in a list that someone has edited.
    loose: HashMap<String, String>,
}

/// A name without what an editor or a typist may change.
pub fn loose(name: &str) -> String {
    name.replace(|c: char| c.is_control() || c.is_whitespace(), " ").trim().to_lowercase()
}

impl Baseline {
    /// Reads a report, a list or results of the CTS. Of the last, the programs of `run` are taken.
    pub fn read(path: &Path, run: &Report) -> Result<Self, Error> {
        Self::parse(&files::read_text(path)?, path, run)
    }

    /// As [`read`](Self::read), for the `text` of the file at `path`.
    pub fn parse(text: &str, path: &Path, run: &Report) -> Result<Self, Error> {
        let file = path.display().to_string();
        let mut baseline = match text.trim_start().starts_with('{') {
            true => {
                Self::from_json(text, run).map_err(|why| Error::file(format!("{file}: {why}")))?
            }
            false => {
                Self::from_list(text).map_err(|(line, why)| Error::at_line(path, line, &why))?
            }
        };
        baseline.loose = baseline.tests.keys().map(|name| (loose(name), name.clone())).collect();
        Ok(Self { file, ..baseline })
    }

    fn from_list(text: &str) -> Result<Self, files::BadLine> {
        let environment = list::environment(text);
        let mut baseline = Self { environment, text: Some(text.to_owned()), ..Self::default() };
        for (_, (name, claim)) in list::read(text)?.rows {
            match claim {
                Claim::Result(expected) => baseline.add(name, expected),
                Claim::SkipsFormat(format) => drop(baseline.skipped_formats.insert((name, format))),
            }
        }
        Ok(baseline)
    }

    fn from_json(text: &str, run: &Report) -> Result<Self, String> {
        let keys: HashMap<String, serde::de::IgnoredAny> =
            serde_json::from_str(text).map_err(|cause| cause.to_string())?;
        if !keys.contains_key("format_version") {
            let mut baseline = Self { source: Source::Golden, ..Self::default() };
            for (name, expected) in golden::read(text, run)? {
                baseline.add(name, expected);
            }
            return Ok(baseline);
        }
        let report = Report::from_json(text).map_err(|cause| cause.to_string())?;
        match (&report.cases[..], &report.error) {
            ([], Some(error)) => Err(format!("the report has no results: {error}")),
            _ => Ok(Self::of(&report)),
        }
    }

    pub(super) fn of(report: &Report) -> Self {
        let environment = report.environment();
        let mut baseline = Self { source: Source::Report, environment, ..Self::default() };
        for case in &report.cases {
            // A test with no result has shown no failure that could be known.
            let expected = if case.missing { Expected::Pass } else { Expected::of(case) };
            baseline.add(case.name.clone(), expected);
        }
        let formats = report.skipped_formats.iter();
        baseline.skipped_formats = formats.map(|s| (s.test.clone(), s.format.clone())).collect();
        baseline.seconds = report.cases.iter().map(|c| (c.name.clone(), c.seconds)).collect();
        baseline
    }

    fn add(&mut self, name: String, expected: Expected) {
        let worst = self.tests.entry(name).or_insert(expected);
        *worst = expected.max(*worst);
    }

    /// The entry for a test. Other letter case serves, unless a test has that very name.
    pub(super) fn entry(
        &self,
        name: &str,
        is_test: impl Fn(&str) -> bool,
    ) -> Option<(&String, &Expected)> {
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
}
