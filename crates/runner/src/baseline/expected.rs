//! What a baseline expects of one test.

use crate::report::{Case, Outcome};

/// A test's result, as a baseline has it. Of several under one name, the last here counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Expected {
    Pass,
    Skip,
    /// It may pass or fail, but neither crash nor hang.
    Flake,
    Fail,
    Timeout,
    Crash,
    /// The CTS has one word for every failure.
    AnyFailure,
}

impl Expected {
    pub fn of(case: &Case) -> Self {
        match case.outcome {
            Outcome::Passed => Self::Pass,
            Outcome::Skipped => Self::Skip,
            Outcome::Failed => Self::Fail,
            Outcome::TimedOut => Self::Timeout,
            Outcome::Crashed => Self::Crash,
        }
    }

    /// Whether a failure is no worse than this.
    pub fn covers(self, case: &Case) -> bool {
        let found = Self::of(case);
        let is_milder = found == Self::Fail && self >= Self::Flake;
        !case.missing && (self == found || self == Self::AnyFailure || is_milder)
    }
}
