//! Whether a run is green: a function of its results, its environment and its baseline alone.

use crate::baseline::Baseline;
use crate::report::{Case, FAILURE, Report, findings};

impl Report {
    /// Compares the results with the `baseline`, and settles the exit status. A run that failed
    /// keeps one that is not 0, and one that tested nothing fails unless that is allowed.
    pub fn judge(&mut self, baseline: Option<&Baseline>, allow_empty: bool) {
        // A run that could not start has lost no test.
        if let Some(baseline) = baseline.filter(|_| self.error.is_none() || !self.cases.is_empty())
        {
            baseline.compare(self);
        }
        self.findings = findings::group(&mut self.cases);
        let totals = self.totals();
        if totals.passed + totals.failed == 0 && !allow_empty && self.error.is_none() {
            self.fail_as_empty(match totals.skipped {
                0 => "there is no test to run",
                _ => "every test was skipped",
            });
        }
        let is_failure = |case: &Case| case.outcome.is_failure() && !case.known_failure;
        let failed =
            self.error.is_some() || !self.news.is_empty() || self.cases.iter().any(is_failure);
        self.exit_status = match self.exit_status {
            _ if !failed => 0,
            0 => FAILURE,
            status => status,
        };
    }
}
