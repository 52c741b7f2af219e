//! The programs of the OpenCL CTS, whose releases each list their tests in another way.

use std::collections::HashSet;
use std::ffi::OsString;

use super::adapter::{Adapter, Answer, Listing, Words, words};
use crate::process::End;
use crate::programs::judge::Rules;
use crate::programs::kind::{Identity, Kind};
use crate::selection::matching;

pub struct Cts(pub Identity);

/// Each name has a line of its own, after a tab. A help text has them last.
pub fn names(text: &str) -> Vec<String> {
    let list = text.rsplit_once("Test names").map_or(text, |(_, list)| list);
    let names = list.lines().filter_map(|line| line.strip_prefix('\t')).map(str::trim);
    let is_name = |name: &&str| {
        name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && !name.contains(char::is_whitespace)
    };
    let mut seen = HashSet::new();
    names.filter(is_name).filter(|&name| seen.insert(name)).map(str::to_owned).collect()
}

impl Cts {
    /// The first answer that has names in it. Old programs take an option only as their first word.
    fn list_text(&self, ask: &mut dyn FnMut(Words) -> Answer) -> String {
        let first = if self.0.kind == Kind::Spir {
            "--help"
        } else {
            self.0.list_option.unwrap_or("-list")
        };
        let others = ["-list", "--list", "--help"].into_iter().filter(|&other| other != first);
        let mut text = String::new();
        for option in [first].into_iter().chain(others).chain(["-p"]) {
            if option == "-p" && !text.contains("-p\tPrint all math function names") {
                break;
            }
            // Several old programs end their help with a failure.
            let (answer, is_help) = (ask(words(&[option])), option == "--help" || option == "-p");
            text = answer.text;
            if matches!(answer.end, End::Exited(status) if status == 0 || is_help)
                && !names(&text).is_empty()
            {
                return text;
            }
        }
        String::new()
    }
}

impl Adapter for Cts {
    fn rules(&self, listing: &Listing) -> Rules {
        Rules {
            // `test_gl` adds up its two groups.
            failure_statuses: if self.0.writes_file { &[1, 2] } else { &[] },
            file_is_partial: listing.has_groups || listing.tests.is_empty(),
            needs_start: true,
            by_status: self.0.kind == Kind::Spir,
            ..Rules::default()
        }
    }

    fn counts_itself(&self) -> bool {
        self.0.kind == Kind::Spir
    }

    fn list(&self, arguments: &[OsString], ask: &mut dyn FnMut(Words) -> Answer) -> Listing {
        let text = self.list_text(ask);
        let first_group =
            text.split_once("Available 3.2 tests:").map(|(list, _)| names(list).len());
        let mut listing = Listing::of_all(names(&text), Vec::new());
        listing.has_groups = first_group.is_some();
        let names: Vec<&str> = listing.tests.iter().map(String::as_str).collect();
        // Since 2025, a last "all" is a type of device, but not for the two GL programs.
        let all_is_a_type = !text.contains("Test names") && first_group.is_none();
        let last = arguments.len().checked_sub(1).filter(|_| all_is_a_type);
        // The GL programs look in their first group, until a test of the second is named in full.
        let mut group = 0..first_group.unwrap_or(names.len()).min(names.len());
        let mut named = Vec::new();
        for (index, word) in arguments.iter().enumerate() {
            let pattern = match word.to_string_lossy() {
                all if all == "all" && Some(index) != last => "*".into(),
                pattern => pattern.into_owned(),
            };
            if names[group.end..].contains(&&*pattern) {
                group = group.end..names.len();
            }
            match matching(&names, &[pattern]) {
                Ok(found) if found.iter().any(|index| group.contains(index)) => {
                    named.extend(found.into_iter().filter(|index| group.contains(index)));
                }
                // The program itself would refuse these, and one process for each runs them.
                Ok(found) => named.extend(found),
                Err(_) => listing.options.push(word.clone()),
            }
        }
        if !named.is_empty() {
            listing.chosen = named;
        } else if text.contains("command line.Use environment") {
            // That is `test_gles`, which runs its second group only by name.
            listing.chosen.truncate(group.end);
        }
        listing
    }

    fn only(&self, listing: &Listing, tests: &[usize]) -> Words {
        // A program with one test, such as `test_conversions`, reads other names there.
        let name = (listing.tests.len() > 1).then(|| OsString::from(&listing.tests[tests[0]]));
        name.into_iter().chain(listing.options.clone()).collect()
    }
}
