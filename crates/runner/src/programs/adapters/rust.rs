//! Rust's test programs, and cargo.

use std::ffi::OsString;
use std::path::PathBuf;

use super::adapter::{Adapter, Answer, Listing, Words, words};
use crate::programs::judge::Rules;

/// The options of a test program that take the next word.
const WITH_VALUE: [&str; 6] =
    ["--skip", "--test-threads", "--color", "--logfile", "--shuffle-seed", "-Z"];

pub struct Libtest;

impl Adapter for Libtest {
    fn rules(&self, _: &Listing) -> Rules {
        Rules { failure_statuses: &[101], ..Rules::default() }
    }

    fn counts_itself(&self) -> bool {
        true
    }

    fn list(&self, arguments: &[OsString], ask: &mut dyn FnMut(Words) -> Answer) -> Listing {
        let (mut options, mut choice, mut rest) =
            (Vec::new(), words(&["--list"]), arguments.iter());
        while let Some(word) = rest.next() {
            let text = word.to_string_lossy();
            let value = (WITH_VALUE.contains(&&*text) || text == "--format").then(|| rest.next());
            let both = [word].into_iter().chain(value.flatten()).cloned();
            match text.split('=').next().unwrap_or_default() {
                // In the usual form, and on one thread, it names a test before that runs.
                "--format" | "-q" | "--quiet" | "--test-threads" => {}
                name if name == "--skip" || name == "--exact" || !name.starts_with('-') => {
                    choice.extend(both)
                }
                _ => options.extend(both),
            }
        }
        let answer = ask([choice, options.clone()].concat());
        let name = |line: &str| {
            let (name, kind) = line.rsplit_once(": ")?;
            ["test", "bench", "benchmark"].contains(&kind).then(|| name.to_owned())
        };
        Listing::of_all(answer.lines().filter_map(name).collect(), options)
    }

    fn only(&self, listing: &Listing, tests: &[usize]) -> Words {
        [listing.options.clone(), words(&["--test-threads=1", "--exact", &listing.tests[tests[0]]])]
            .concat()
    }
}

/// `cargo test` and `cargo nextest run`, which may run any number of programs.
pub struct Cargo;

impl Adapter for Cargo {
    fn rules(&self, _: &Listing) -> Rules {
        Rules { failure_statuses: &[100, 101], file_is_partial: true, ..Rules::default() }
    }

    fn counts_itself(&self) -> bool {
        true
    }

    fn adjust(
        &self,
        arguments: &mut Words,
        _: Option<PathBuf>,
        has_baseline: bool,
    ) -> Option<PathBuf> {
        // Otherwise a known failure ends the run.
        let end = arguments.iter().position(|word| word == "--").unwrap_or(arguments.len());
        let is_said = |word: &OsString| {
            ["fail-fast", "--max-fail"].iter().any(|o| word.to_string_lossy().contains(o))
        };
        if has_baseline && !arguments.iter().any(is_said) {
            arguments.insert(end, "--no-fail-fast".into());
        }
        None
    }
}
