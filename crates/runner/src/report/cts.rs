//! The form of the CTS's own results file.

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;

use serde::de::{Deserializer, MapAccess, Visitor};

use super::data::{Case, Outcome, Report};
use crate::error::Error;
use crate::files;

/// Reads the object of results. A name that is there twice gives two cases.
struct Cases;

impl<'a> Visitor<'a> for Cases {
    type Value = Vec<Case>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("results by name")
    }

    fn visit_map<M: MapAccess<'a>>(self, mut map: M) -> Result<Vec<Case>, M::Error> {
        let mut cases = Vec::new();
        while let Some((name, word)) = map.next_entry::<String, String>()? {
            let outcome = match &*word {
                "pass" => Outcome::Passed,
                "skip" => Outcome::Skipped,
                _ => Outcome::Failed,
            };
            cases.push(Case::new(name, outcome));
        }
        Ok(cases)
    }
}

impl Report {
    /// Reads the results file of one program of the CTS. Its command is the program, and then the
    /// options that it has recorded.
    pub fn from_cts(text: &str) -> Option<Self> {
        // The CTS escapes nothing in the command and the arguments, not even a backslash.
        let (before, results) = text.split_once("\"results\"")?;
        let field = |key: &str| Some(before.split_once(key)?.1.split('"').nth(1)?.to_owned());
        let program = field("\"cmd\"")?;
        let mut reader =
            serde_json::Deserializer::from_str(results.trim_start().strip_prefix(':')?);
        let cases = reader.deserialize_map(Cases).ok()?;
        let suite = program.rsplit(['/', '\\']).next().unwrap_or_default().to_owned();
        let options = field("\"args\"").unwrap_or_default();
        let command = [program].into_iter().chain(options.split_whitespace().map(str::to_owned));
        Some(Self {
            unlisted: vec![suite.clone()],
            suite,
            command: command.collect(),
            cases,
            ..Self::default()
        })
    }

    /// Writes the results to `file` as the CTS does for `program`, run with these `options`.
    pub fn write_for_cts(&self, file: &Path, program: &str, options: &str) -> Result<(), String> {
        // The form has no word for a test that did not finish, or that failed first.
        let is_bad = |case: &&Case| case.outcome.is_failure() || case.flaky;
        let word = |case: &Case| match case.outcome {
            _ if is_bad(&case) => "fail",
            Outcome::Skipped if !case.claimed_pass => "skip",
            _ => "pass",
        };
        // It has one word for a name.
        let failures_last = self.cases.iter().chain(self.cases.iter().filter(is_bad));
        let results: BTreeMap<_, _> = failures_last.map(|case| (&case.name, word(case))).collect();
        let document = serde_json::json!({ "cmd": program, "args": options, "results": results });
        Ok(files::write(file, &format!("{document:#}\n"))?)
    }

    /// Reads a JSON report, or the results file of one program of the CTS.
    pub fn read_either(path: &Path) -> Result<Self, Error> {
        let text = files::read_text(path)?;
        Self::from_json(&text).or_else(|cause| {
            let refusal = || Error::file(format!("{} is no report: {cause}", path.display()));
            Self::from_cts(&text).ok_or_else(refusal)
        })
    }
}
