//! Programs with this runner in them.

use std::ffi::OsString;

use super::adapter::{Adapter, Answer, Listing, Words, words};
use crate::programs::judge::Rules;
use crate::run::LISTED_CASE;

pub struct Ours;

impl Adapter for Ours {
    fn rules(&self, _: &Listing) -> Rules {
        Rules { failure_statuses: &[1], ..Rules::default() }
    }

    fn counts_itself(&self) -> bool {
        true
    }

    fn isolates_itself(&self) -> bool {
        true
    }

    fn list(&self, arguments: &[OsString], ask: &mut dyn FnMut(Words) -> Answer) -> Listing {
        let decode =
            |line: &str| String::from_utf8(hex::decode(line.split_once(LISTED_CASE)?.1).ok()?).ok();
        let answer = ask([arguments, &words(&["--ctest-list"])].concat());
        Listing::of_all(answer.lines().filter_map(decode).collect(), arguments.to_vec())
    }

    fn only(&self, listing: &Listing, tests: &[usize]) -> Words {
        [listing.options.clone(), words(&["--ctest-case", &listing.tests[tests[0]]])].concat()
    }
}
