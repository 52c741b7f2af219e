//! GoogleTest.

use std::env;
use std::ffi::OsString;
use std::path::PathBuf;

use wildmatch::WildMatch;

use super::adapter::{Adapter, Answer, Listing, Words, words};
use crate::programs::judge::Rules;

pub struct GoogleTest;

fn value<'a>(word: &'a OsString, flag: &str) -> Option<&'a str> {
    word.to_str()?.strip_prefix("--gtest_")?.strip_prefix(flag)
}

/// The names in a printed list. Other output may run into the first suite's.
fn printed_names(answer: &Answer) -> Vec<String> {
    let (mut suite, mut tests) = (None, Vec::new());
    for line in answer.lines().map(|line| line.split("  # ").next().unwrap_or_default()) {
        match (line.strip_prefix("  "), suite) {
            (Some(test), Some(suite)) if !test.contains(' ') => {
                tests.push(format!("{suite}{test}"))
            }
            (None, _) if line.ends_with('.') => suite = line.rsplit([' ', '\r']).next(),
            _ => {}
        }
    }
    tests
}

impl Adapter for GoogleTest {
    fn rules(&self, _: &Listing) -> Rules {
        Rules { failure_statuses: &[1], ..Rules::default() }
    }

    fn list(&self, arguments: &[OsString], ask: &mut dyn FnMut(Words) -> Answer) -> Listing {
        let mut options = arguments.to_vec();
        options.retain(|word| ["output", "brief"].iter().all(|flag| value(word, flag).is_none()));
        let mut answer = ask([&options[..], &words(&["--gtest_list_tests"])].concat());
        let mut tests = answer.listed.take().unwrap_or_else(|| printed_names(&answer));
        if !options.iter().any(|word| value(word, "also_run_disabled_tests").is_some()) {
            tests.retain(|test| !test.split(['.', '/']).any(|part| part.starts_with("DISABLED_")));
        }
        Listing::of_all(tests, options)
    }

    fn only(&self, listing: &Listing, tests: &[usize]) -> Words {
        // A filter has no escape for its two separators.
        let test = &listing.tests[tests[0]];
        let mut filter = test.replace(['-', ':'], "?");
        if filter.contains(['?', '*']) {
            let pattern = WildMatch::new(&filter);
            let is_other =
                |other: &&String| pattern.matches(other) && !other.contains(['-', ':', '?', '*']);
            let others: Vec<&str> = listing.tests.iter().filter(is_other).map(|t| &**t).collect();
            filter += &format!("-{}", others.join(":"));
        }
        [listing.options.clone(), words(&[&format!("--gtest_filter={filter}")])].concat()
    }

    fn adjust(&self, arguments: &mut Words, own: Option<PathBuf>, _: bool) -> Option<PathBuf> {
        let output = arguments.iter().rev().find_map(|word| value(word, "output="));
        let output = output.map(str::to_owned).or(env::var("GTEST_OUTPUT").ok());
        let xml = output.as_ref().and_then(|output| output.strip_prefix("xml:"));
        let xml = xml.filter(|path| !path.ends_with(['/', '\\'])).map(PathBuf::from);
        if own.is_none() || output.is_some() && xml.is_none() {
            // The log is all that will name the tests which pass.
            arguments.retain(|word| value(word, "brief").is_none());
        }
        xml
    }
}
