//! CTest. It always runs as one process, since its tests share fixtures and locks.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::adapter::{Adapter, Answer, Listing, Words, words};
use crate::programs::judge::Rules;

/// The options with which it does more than run the tests of one folder.
const OTHER_MODES: [&str; 8] =
    ["--build-and-test", "--script", "--dashboard", "--test-action", "-S", "-D", "-M", "-T"];

pub struct CTest;

impl Adapter for CTest {
    fn rules(&self, _: &Listing) -> Rules {
        Rules { failure_statuses: &[8], ..Rules::default() }
    }

    fn isolates_itself(&self) -> bool {
        true
    }

    fn list(&self, arguments: &[OsString], ask: &mut dyn FnMut(Words) -> Answer) -> Listing {
        if arguments
            .iter()
            .any(|word| OTHER_MODES.iter().any(|m| word.to_string_lossy().starts_with(m)))
        {
            return Listing::default();
        }
        let test = |line: &str| {
            let (number, name) =
                line.strip_prefix("  Test ")?.trim_start().strip_prefix('#')?.split_once(": ")?;
            Some((number.parse::<usize>().ok()?, name.trim_end_matches(" (Disabled)").to_owned()))
        };
        let answer = ask([arguments, &words(&["-N"])].concat());
        let (numbers, tests) = answer.lines().filter_map(test).unzip();
        Listing { numbers, ..Listing::of_all(tests, arguments.to_vec()) }
    }

    fn only(&self, listing: &Listing, tests: &[usize]) -> Words {
        let numbers: String =
            tests.iter().map(|&test| format!(",{}", listing.numbers[test])).collect();
        [listing.options.clone(), words(&["-I", &format!("0,0,0{numbers}")])].concat()
    }

    fn adjust(&self, arguments: &mut Words, own: Option<PathBuf>, _: bool) -> Option<PathBuf> {
        let value = |option: &str| arguments.iter().skip_while(|word| *word != option).nth(1);
        if let Some(named) = value("--output-junit") {
            return Some(value("--test-dir").map_or(Path::new(""), Path::new).join(named));
        }
        arguments.splice(..0, ["--output-junit".into(), own.clone()?.into()]);
        own
    }
}
