//! The form of the CTS's own results file, for its `compare_results.py`.

use std::collections::BTreeMap;
use std::path::Path;

use super::{Case, Outcome, Report};
use crate::files;

impl Report {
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
        files::write(file, &format!("{document:#}\n"))
    }
}
