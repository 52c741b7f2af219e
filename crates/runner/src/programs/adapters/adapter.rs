//! What the runner needs to know of a kind of suite.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::process::End;
use crate::programs::judge::Rules;

pub type Words = Vec<OsString>;

pub fn words(texts: &[&str]) -> Words {
    texts.iter().map(OsString::from).collect()
}

/// What a program said when it was asked for its tests.
pub struct Answer {
    pub end: End,
    pub text: String,
    /// The names in a file, if it wrote one.
    pub listed: Option<Vec<String>>,
}

impl Answer {
    /// Its lines, if it succeeded.
    pub fn lines(&self) -> std::str::Lines<'_> {
        if self.end == End::Exited(0) { self.text.lines() } else { "".lines() }
    }
}

/// A program's tests.
#[derive(Default)]
pub struct Listing {
    pub tests: Vec<String>,
    /// The indices of those that its arguments choose.
    pub chosen: Vec<usize>,
    /// Its other arguments.
    pub options: Words,
    /// Whether it has two groups of tests, as `test_gl` has.
    pub has_groups: bool,
    /// CTest's number for each test.
    pub numbers: Vec<usize>,
}

impl Listing {
    pub fn of_all(tests: Vec<String>, options: Words) -> Self {
        Self { chosen: (0..tests.len()).collect(), tests, options, ..Self::default() }
    }
}

/// `arguments` are the user's words after the program. The defaults suit one that cannot be listed.
pub trait Adapter {
    /// What its evidence is worth.
    fn rules(&self, _listing: &Listing) -> Rules {
        Rules { file_is_partial: true, ..Rules::default() }
    }
    /// Whether it says how many tests it is to run, so that a whole run needs no list.
    fn counts_itself(&self) -> bool {
        false
    }
    /// Whether it gives each test a process and a status of its own.
    fn isolates_itself(&self) -> bool {
        false
    }
    /// Finds its tests. `ask` runs it with other arguments.
    fn list(&self, _arguments: &[OsString], _ask: &mut dyn FnMut(Words) -> Answer) -> Listing {
        Listing::default()
    }
    /// The arguments that run only these `tests`. Only CTest is given several.
    fn only(&self, listing: &Listing, _tests: &[usize]) -> Words {
        listing.options.clone()
    }
    /// Has `arguments` leave evidence of every test, and gives the XML report that they name.
    /// `own` is a place for one, unless the program is on another machine.
    fn adjust(
        &self,
        _arguments: &mut Words,
        _own: Option<PathBuf>,
        _has_baseline: bool,
    ) -> Option<PathBuf> {
        None
    }
}
