//! The front end: Beignet's command line and log.

use std::ffi::{OsString, c_char, c_int};

use clgl_core::log;
use clgl_runner::{Case, FAILURE, Log, Outcome, Report, Setup, Suite, Totals, Verdict};
use clgl_suites::failure;
use clgl_suites::ffi::{arguments, c_slice, c_text};
use clgl_suites::options::{self, CommandLine, usage_error};

use crate::{case, session};

const HELP: &str = "Usage: PROGRAM [OPTIONS] [NAME]...
  NAME, -c NAME      run this test; a trailing * matches any ending
  -n, --allnoissue   run the tests without a known issue (the default)
  -a, --all          run every test and benchmark
  -b, --benchmarks   run the benchmarks
  -l, --list         list the tests without a known issue; -la every one, -li those with an issue";

/// A registered test, as in `cxx/abi.hpp`.
#[repr(C)]
struct Entry {
    name: *const c_char,
    benchmark: bool,
    has_issue: bool,
}

/// The counts of a run, as in `cxx/abi.hpp`.
#[repr(C)]
struct Counts {
    passed: usize,
    failed: usize,
    skipped: usize,
}

type Filter = fn(&Entry) -> bool;
const ORDINARY: Filter = |entry| !entry.has_issue && !entry.benchmark;
const WITH_ISSUE: Filter = |entry| entry.has_issue && !entry.benchmark;
const BENCHMARKS: Filter = |entry| entry.benchmark && !entry.has_issue;
const ALL: Filter = |_| true;

struct Utests<'a> {
    entries: &'a [Entry],
    names: Vec<String>,
    /// Runs a case, catches what it throws and releases what it leaves.
    call: extern "C" fn(usize),
}

impl Utests<'_> {
    fn those(&self, filter: Filter) -> impl Iterator<Item = usize> {
        (0..self.entries.len()).filter(move |&index| filter(&self.entries[index]))
    }

    fn main(&mut self, args: Vec<OsString>, counts: &mut Counts) -> Result<c_int, String> {
        let mut line = CommandLine::new(args);
        line.take_rest();
        if line.flag(&["-h", "--help"]) {
            log!("{HELP}\n{}", options::help());
            return Ok(0);
        }
        let options = line.options()?;
        let mut patterns = line.values("--casename", Some("-c"))?;
        let (mut groups, mut listing) = (Vec::new(), None);
        for word in line.words {
            match &*word.to_string_lossy() {
                "-n" | "--allnoissue" => groups.push(ORDINARY),
                "-a" | "--all" => groups.push(ALL),
                "-b" | "--benchmarks" => groups.push(BENCHMARKS),
                "-l" | "--list" => listing = Some(ORDINARY),
                "-la" | "--list=a" => listing = Some(ALL),
                "-li" | "--list=i" => listing = Some(WITH_ISSUE),
                "a" if listing.is_some() => listing = Some(ALL),
                "i" if listing.is_some() => listing = Some(WITH_ISSUE),
                option if option.starts_with('-') => {
                    return Err(format!("unknown option {option}"));
                }
                name => patterns.push(name.to_owned()),
            }
        }
        if let Some(filter) = listing {
            self.those(filter).for_each(|index| log!("{}", self.names[index]));
            return Ok(0);
        }
        if groups.is_empty() && patterns.is_empty() {
            groups.push(ORDINARY);
        }
        let selected = clgl_runner::matching(&self.names(), &patterns).map(|mut selected| {
            selected.extend(groups.into_iter().flat_map(|group| self.those(group)));
            selected
        });
        let report = clgl_runner::run(self, selected, &options);
        let totals = report.totals();
        *counts = Counts { passed: totals.passed, failed: totals.failed, skipped: totals.skipped };
        Ok(report.exit_status)
    }
}

impl Suite for Utests<'_> {
    fn names(&self) -> Vec<&str> {
        self.names.iter().map(String::as_str).collect()
    }

    fn set_up(&mut self) -> Result<Setup, Verdict> {
        session::open().map_err(failure)
    }

    fn run(&mut self, index: usize) -> Verdict {
        case::begin();
        (self.call)(index);
        let verdict = case::end();
        if verdict.outcome.is_failure() {
            // Its commands may wait for an event that it never came to set.
            return verdict;
        }
        // Some tests leave a kernel running, and a driver may crash if the process ends under it.
        session::finish().map_or_else(failure, |()| verdict)
    }

    /// A test that needs no probe to know that it does not apply prints `Skip!` and returns.
    fn review(&self, case: &mut Case) {
        let last = case.output.lines().last().unwrap_or_default().trim();
        if case.outcome == Outcome::Passed && last.to_lowercase().contains("skip!") {
            (case.outcome, case.message) = (Outcome::Skipped, last.to_owned());
        }
    }

    fn repeat(&self, name: &str) -> Vec<String> {
        options::repeat(&["--all".into()], name)
    }

    fn log(&self) -> Option<&dyn Log> {
        Some(self)
    }
}

impl Log for Utests<'_> {
    fn opening(&self, name: &str) -> String {
        format!("{name}()")
    }

    fn closing(&self, Case { outcome, message, .. }: &Case) -> String {
        match outcome {
            Outcome::Passed if message.is_empty() => "    [SUCCESS]\n".into(),
            Outcome::Passed => format!("    [{message}]    [SUCCESS]\n"),
            Outcome::Skipped => format!("    [SKIPPED]\n    {message}\n"),
            _ => format!("    [FAILED]\n    {message}\n"),
        }
    }

    fn conclusion(&self, report: &Report) -> String {
        let Totals { passed, failed, skipped, .. } = report.totals();
        let rate = passed as f64 / (passed + failed).max(1) as f64;
        format!(
            "\nsummary:\n----------\n  total: {}\n  run: {}\n  pass: {passed}\n  fail: {failed}\n  \
             skip: {skipped}\n  pass rate: {rate:.6}\n",
            self.names.len(),
            report.cases.len()
        )
    }

    fn flush(&self) {
        clgl_core::sys::os::flush_stdout();
    }
}

/// Does what the command line says, and returns the exit status.
///
/// # Safety
/// `argc` and `argv` are as `main` gets them, and `entries` holds `count` entries.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_main(
    argc: c_int,
    argv: *const *const c_char,
    entries: *const Entry,
    count: usize,
    call: extern "C" fn(usize),
    counts: &mut Counts,
) -> c_int {
    clgl_core::guard("the utest runner", FAILURE, || {
        // SAFETY: passed on to the caller.
        let (args, entries) = unsafe { (arguments(argc, argv), c_slice(entries, count)) };
        // SAFETY: an entry's name is a C string.
        let name = |entry: &Entry| unsafe { c_text(entry.name) }.unwrap_or_default();
        let names = entries.iter().map(|entry| name(entry).to_string_lossy().into()).collect();
        Utests { entries, names, call }.main(args, counts).unwrap_or_else(|e| usage_error(&e))
    })
}
