//! The options of every run, whoever starts it.

use std::num::NonZero;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::outputs::Files;
use crate::selection::Shard;

const DEFAULT_TEST_LIMIT: Duration = Duration::from_secs(600);

/// Which tests to run, how, and what to do with their results.
#[derive(Args, Clone, Debug, Default)]
#[group(skip)]
#[command(args_override_self = true)]
pub struct Options {
    /// Run N tests at a time; 0 for one per processor
    #[arg(short, long, value_name = "N", value_parser = jobs, alias = "num-worker-threads")]
    pub jobs: Option<usize>,
    /// Give each test a process of its own
    #[arg(long)]
    pub isolate: bool,
    /// Stay in one process, for a debugger: no limit, and a crash ends the run
    #[arg(long)]
    pub in_process: bool,
    /// Stop a test after this long; 0 for no limit [default: $CLGL_TEST_TIMEOUT, or 600]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub test_timeout: Option<Duration>,
    /// Stop the whole run after this long; 0 for no limit, the default
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub run_timeout: Option<Duration>,
    /// Run only the tests that match, with * and ? as wildcards; may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub filter: Vec<String>,
    /// Leave out the tests that match; may be repeated
    #[arg(long, value_name = "PATTERN")]
    pub skip: Vec<String>,
    /// Run the Kth of N parts, counting from 1
    #[arg(long, value_name = "K/N")]
    pub shard: Option<Shard>,
    /// Run a failed test up to N more times; one that then passes is flaky
    #[arg(long, value_name = "N", default_value_t, hide_default_value = true)]
    pub retries: u32,
    /// Fail only on what differs from this report, list of results or golden.json
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Where the results go
    #[command(flatten)]
    pub files: Files,
    /// Do not fail a run that tested nothing
    #[arg(long)]
    pub allow_empty: bool,
    /// Print the output of tests that pass, too
    #[arg(long)]
    pub verbose: bool,
    /// For CTest, which must reach a case whatever its name means on a command line
    #[arg(long, hide = true, allow_hyphen_values = true)]
    pub ctest_case: Option<String>,
    /// Print the names for `clgl_discover_tests`, and run nothing
    #[arg(long, hide = true)]
    pub ctest_list: bool,
}

impl Options {
    /// The time that one test gets.
    pub fn test_limit(&self) -> Result<Option<Duration>, String> {
        let variable = std::env::var("CLGL_TEST_TIMEOUT").unwrap_or_default();
        Ok(limit(match (self.test_timeout, variable.trim()) {
            (Some(given), _) => given,
            (None, "") => DEFAULT_TEST_LIMIT,
            (None, text) => seconds(text).map_err(|why| format!("CLGL_TEST_TIMEOUT: {why}"))?,
        }))
    }

    /// The time that the whole run gets.
    pub fn run_limit(&self) -> Option<Duration> {
        self.run_timeout.and_then(limit)
    }

    /// Whether a baseline is read or written.
    pub(crate) fn has_baseline(&self) -> bool {
        self.baseline.is_some() || self.files.write_baseline.is_some()
    }

    /// Whether an option is given that needs each test to run by itself.
    pub fn needs_isolation(&self) -> bool {
        let selects = !self.filter.is_empty() || !self.skip.is_empty() || self.shard.is_some();
        let for_ctest = self.ctest_list || self.ctest_case.is_some();
        let per_test = self.jobs.is_some() || self.test_timeout.is_some() || self.retries > 0;
        self.isolate || selects || for_ctest || per_test
    }
}

/// Every time limit of 0 is none.
fn limit(time: Duration) -> Option<Duration> {
    (!time.is_zero()).then_some(time)
}

fn jobs(text: &str) -> Result<usize, String> {
    match text.trim().parse() {
        Ok(0) => Ok(std::thread::available_parallelism().map_or(1, NonZero::get)),
        Ok(jobs) => Ok(jobs),
        Err(_) => Err(format!("'{text}' is not a number of jobs")),
    }
}

fn seconds(text: &str) -> Result<Duration, String> {
    let number = text.trim().trim_end_matches('s').parse().ok();
    let limit = number.and_then(|number| Duration::try_from_secs_f64(number).ok());
    limit.ok_or_else(|| format!("'{text}' is not a time limit in seconds"))
}
