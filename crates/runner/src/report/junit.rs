//! The JUnit form, for CI servers.

use std::collections::HashMap;
use std::time::Duration;

use quick_junit::{NonSuccessKind, Property, TestCase, TestCaseStatus, TestRerun, TestSuite};

use super::data::{Case, Change, News, Outcome, Report};

impl Report {
    /// The JUnit form. The run's own [`error`](Report::error) is a case named `(run)`, since CI
    /// servers look only at cases.
    pub fn to_junit(&self) -> String {
        let mut suite = TestSuite::new(text(&self.suite));
        suite.set_time(duration(self.seconds));
        for (name, value) in self.properties() {
            suite.add_property(Property::new(name, text(&value)));
        }
        // News fails the run, so it must be a failure here even where the case is none.
        let other_news = self.news.iter().filter(|news| news.change != Change::NewFailure);
        let mut news: HashMap<&str, &News> = other_news.map(|news| (&*news.test, news)).collect();
        let as_failure = |news: &News, case: Case| {
            let message = format!("{}: {}", news.change, news.detail);
            let message = message.trim_end_matches(": ").to_owned();
            Case { outcome: Outcome::Failed, known_failure: false, message, ..case }
        };
        for case in &self.cases {
            let changed = news.remove(&*case.name).map(|news| as_failure(news, case.clone()));
            suite.add_test_case(self.junit_case(changed.as_ref().unwrap_or(case)));
        }
        let vanished = (self.news.iter().filter(|item| news.contains_key(&*item.test)))
            .map(|news| as_failure(news, Case::new(&news.test, Outcome::Failed)));
        let run = (self.error.clone())
            .map(|message| Case { message, ..Case::new("(run)", Outcome::Failed) });
        suite.add_test_cases(vanished.chain(run).map(|case| self.junit_case(&case)));

        let mut report = quick_junit::Report::new(text(&self.suite));
        report.set_time(duration(self.seconds)).add_test_suite(suite);
        report.to_string().expect("writing to memory cannot fail")
    }

    /// What the run was made on, by name.
    pub(super) fn properties(&self) -> impl Iterator<Item = (&'static str, String)> {
        let others = [
            ("as_gpu", self.as_gpu.then(|| "true".to_owned())),
            ("baseline", self.baseline.clone()),
        ];
        let others = others.into_iter().filter_map(|(name, value)| Some((name, value?)));
        self.environment().parts().chain(others)
    }

    fn junit_case(&self, case: &Case) -> TestCase {
        let error = |kind: &str| {
            let mut status = TestCaseStatus::non_success(NonSuccessKind::Error);
            status.set_type(kind);
            status
        };
        let mut status = match case.outcome {
            _ if case.known_failure => TestCaseStatus::skipped(),
            Outcome::Passed => TestCaseStatus::success(),
            Outcome::Skipped => TestCaseStatus::skipped(),
            Outcome::Failed => TestCaseStatus::non_success(NonSuccessKind::Failure),
            Outcome::Crashed => error("crashed"),
            Outcome::TimedOut => error("timed_out"),
        };
        if case.known_failure {
            status.set_message(text(&format!("known failure: {}", case.message)));
        } else if case.flaky {
            let mut failure = TestRerun::new(NonSuccessKind::Failure);
            failure.set_message(text(&case.message));
            status.add_rerun(failure);
        } else if !case.message.is_empty() {
            status.set_message(text(&case.message));
        }
        // Each program of a list is a class.
        let program = self.programs.iter().filter(|program| case.name.starts_with(&program.prefix));
        let (class, name) = match program.map(|program| program.prefix.len()).max() {
            Some(length) => (case.name[..length].trim_end_matches('/'), &case.name[length..]),
            None => (&*self.suite, &*case.name),
        };
        let mut junit = TestCase::new(text(name), status);
        junit.set_classname(text(class)).set_time(duration(case.seconds));
        if !case.output.is_empty() {
            junit.set_system_out(text(&case.output));
        }
        junit
    }
}

/// quick-junit drops the control characters that XML forbids, but not these two.
fn text(raw: &str) -> String {
    raw.replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or_default()
}
