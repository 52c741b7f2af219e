//! What kind of program a command is, which tests it has, and how to run one of them.

use std::collections::HashSet;
use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use clgl_probe::Environment;
use clgl_runner::LISTED_CASE;
use clgl_runner::process::{self, End};

const TIME_TO_LIST: Duration = Duration::from_secs(120);
pub const CTS_RESULTS: &str = "CL_CONFORMANCE_RESULTS_FILENAME";

/// Whose harness a program has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Ours,
    GoogleTest,
    Cts {
        /// Before 2019 the CTS wrote no results file.
        writes_results: bool,
        /// What makes it name its tests. A program may ignore another option, and run them all.
        list_option: &'static str,
        /// Whether it may share anything with GL.
        uses_gl: bool,
    },
    /// The CTS's `test_spir`, which has a harness of its own and no result but its exit status.
    Spir,
    CTest,
    Unknown,
}

/// A command, with what is known of its program.
pub struct Program {
    /// As it is shown.
    pub name: String,
    pub words: Vec<OsString>,
    /// The index in `words` of the suite, which may follow a wrapper such as `valgrind`.
    pub at: usize,
    pub folder: Option<PathBuf>,
    pub environment: Environment,
    pub kind: Kind,
    /// The tests that it lists, and the indices of those that this command runs.
    pub tests: Vec<String>,
    pub chosen: Vec<usize>,
    /// Its arguments, but for those that choose tests.
    options: Vec<OsString>,
}

/// The file that a word of a command names.
pub fn file(word: &OsStr) -> Option<PathBuf> {
    let is_bare = Path::new(word).components().count() == 1;
    let path = std::env::var_os("PATH").filter(|_| is_bare).unwrap_or_default();
    let places = std::env::split_paths(&path).map(|folder| folder.join(word)).chain([word.into()]);
    let with_suffix = |place: PathBuf| {
        let mut name = place.clone().into_os_string();
        name.push(std::env::consts::EXE_SUFFIX);
        [place, name.into()]
    };
    places.flat_map(with_suffix).find(|place| place.is_file())
}

/// Tells the kind from the program's file, since an unknown program must not run just to be asked.
/// For a script that hands on its arguments, these are the kinds that it may turn out to be.
fn kinds(word: &OsStr, in_scripts: bool) -> Vec<Kind> {
    let Some(path) = file(word) else { return Vec::new() };
    if path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("ctest")) {
        return vec![Kind::CTest];
    }
    // An argument may name a large file that is no program.
    let (mut bytes, mut file) = (Vec::new(), File::open(path));
    let _ = file.as_mut().map(|file| file.take(4).read_to_end(&mut bytes));
    if ![&b"\x7fELF"[..], b"MZ", b"#!"].iter().any(|start| bytes.starts_with(start)) {
        return Vec::new();
    }
    let _ = file.map(|mut file| file.read_to_end(&mut bytes));
    let text = String::from_utf8_lossy(&bytes);
    let has = |marks: &[&str]| marks.iter().any(|mark| text.contains(mark));
    let is_script = text.starts_with("#!");
    let list_option = match is_script || has(&["Available 2.x tests"]) {
        true => "-list",
        false if has(&["List sub-tests"]) => "--list",
        false => "--help",
    };
    let marks = ["clCreateFromGL", "libGL", "libEGL", "libOpenGL", "clgl_", "Available 2.x tests"];
    let uses_gl = is_script || has(&marks);
    let cts = Kind::Cts { writes_results: has(&[CTS_RESULTS]), list_option, uses_gl };
    if has(&["clgl_utest_main", "clgl_harness_main", LISTED_CASE]) {
        vec![Kind::Ours]
    } else if has(&["gtest_list_tests", "libgtest.so", "InitGoogleTest"]) {
        vec![Kind::GoogleTest]
    } else if has(&["Error in SPIR sub-suite name"]) {
        vec![Kind::Spir]
    } else if has(&[CTS_RESULTS, "Initializing random seed"]) && has(&["-list", "--help"]) {
        vec![cts]
    } else if in_scripts && is_script && has(&["$@", "$*", "-list"]) {
        vec![cts, Kind::GoogleTest, Kind::Ours]
    } else {
        Vec::new()
    }
}

impl Program {
    pub fn new(words: Vec<OsString>, folder: Option<PathBuf>) -> Self {
        let path = Path::new(&words[0]);
        let name = path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into();
        let (environment, tests, chosen, options) = Default::default();
        Self {
            name,
            words,
            at: 0,
            folder,
            environment,
            kind: Kind::Unknown,
            tests,
            chosen,
            options,
        }
    }

    /// False for the programs of the CTS that have nothing to do with GL.
    pub fn may_share(&self) -> bool {
        !matches!(kinds(&self.words[0], false)[..], [Kind::Cts { uses_gl: false, .. } | Kind::Spir])
    }

    /// Finds its kind and its tests. To `isolate` them, it also looks behind wrappers and scripts.
    pub fn examine(&mut self, isolate: bool) {
        let looked_at = if isolate { self.words.len() } else { 1 };
        let found = (0..looked_at).map(|at| (at, kinds(&self.words[at], isolate)));
        // A wrapper such as `xvfb-run` is a script too, so a certain kind, or a later word, comes first.
        let found = found.filter(|(_, kinds)| !kinds.is_empty());
        let Some((at, kinds)) = found.max_by_key(|(at, kinds)| (kinds.len() == 1, *at)) else {
            return;
        };
        self.at = at;
        for &kind in &kinds {
            (self.kind, self.options) = (kind, self.words[at + 1..].to_vec());
            match kind {
                Kind::Ours if isolate => self.list_ours(),
                Kind::GoogleTest => self.list_gtest(),
                Kind::Cts { list_option, .. } => self.list_cts(list_option),
                Kind::Spir if isolate => self.list_cts("--help"),
                _ => {}
            }
            if !self.tests.is_empty() || kinds.len() == 1 {
                return;
            }
        }
        self.kind = Kind::Unknown;
    }

    /// The words that run everything, or one test.
    pub fn words(&self, test: Option<&str>) -> Vec<OsString> {
        let Some(test) = test else { return self.words.clone() };
        match self.kind {
            Kind::Ours => self.with(&[], &["--ctest-case", test]),
            Kind::GoogleTest => self.with(&[], &[&format!("--gtest_filter={test}")]),
            // A program with one test, such as `test_conversions`, reads other names there.
            _ if self.tests.len() == 1 => self.with(&[], &[]),
            _ => self.with(&[test], &[]),
        }
    }

    fn with(&self, before: &[&str], after: &[&str]) -> Vec<OsString> {
        let own = |words: &[&str]| words.iter().map(OsString::from).collect::<Vec<_>>();
        [&self.words[..=self.at], &own(before), &self.options, &own(after)].concat()
    }

    pub fn command(&self, words: &[OsString]) -> Command {
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]).envs(self.environment.iter().cloned());
        if let Some(folder) = &self.folder {
            command.current_dir(folder);
        }
        command
    }

    fn ask(&self, words: &[OsString]) -> String {
        let mut command = self.command(words);
        command.env_remove("GTEST_OUTPUT").env_remove(CTS_RESULTS);
        let output = process::output(command, Some(TIME_TO_LIST)).ok();
        // Several old programs of the CTS end their help with a failure.
        let is_help = words.last().is_some_and(|word| word == "--help" || word == "-p");
        let output = output.filter(|output| match output.end {
            End::Exited(status) => status == 0 || is_help,
            _ => false,
        });
        output.map(|output| String::from_utf8_lossy(&output.out).into()).unwrap_or_default()
    }

    fn choose_all(&mut self, tests: Vec<String>) {
        (self.chosen, self.tests) = ((0..tests.len()).collect(), tests);
    }

    fn list_ours(&mut self) {
        let text = self.ask(&self.with(&[], &["--ctest-list"]));
        let decode = |line: &str| {
            let digits = line.split_once(LISTED_CASE)?.1;
            let byte = |at| u8::from_str_radix(digits.get(at..at + 2)?, 16).ok();
            String::from_utf8((0..digits.len()).step_by(2).map(byte).collect::<Option<_>>()?).ok()
        };
        self.choose_all(text.lines().filter_map(decode).collect());
    }

    fn list_gtest(&mut self) {
        self.options.retain(|word| !word.to_string_lossy().starts_with("--gtest_output"));
        let text = self.ask(&self.with(&[], &["--gtest_list_tests"]));
        let with_disabled =
            self.options.iter().any(|word| word == "--gtest_also_run_disabled_tests");
        let (mut suite, mut tests) = (None, Vec::new());
        for line in text.lines().map(|line| line.split("  # ").next().unwrap_or_default()) {
            match (line.strip_prefix("  "), suite) {
                (Some(test), Some(suite)) => tests.push(format!("{suite}{test}")),
                _ if line.ends_with('.') && !line.contains(' ') => suite = Some(line),
                _ => {}
            }
        }
        let is_disabled =
            |test: &str| test.split(['.', '/']).any(|part| part.starts_with("DISABLED_"));
        tests.retain(|test| with_disabled || !is_disabled(test));
        self.choose_all(tests);
    }

    fn list_cts(&mut self, option: &str) {
        // Old programs take these only as their first argument.
        let ask = |option: &str| self.ask(&[&self.words[..=self.at], &[option.into()]].concat());
        let mut text = ask(option);
        for other in ["-list", "--list", "--help"].into_iter().filter(|&other| other != option) {
            if cts_names(&text).is_empty() {
                text = ask(other);
            }
        }
        if text.contains("-p\tPrint all math function names") && cts_names(&text).is_empty() {
            text = ask("-p");
        }
        self.choose_all(cts_names(&text));
        let names: Vec<&str> = self.tests.iter().map(String::as_str).collect();
        let first_group = text.split_once("Available 3.2 tests:").map(|(list, _)| cts_names(list));
        let first_group = first_group.map(|names| names.len());
        // Since 2025, a last "all" is a type of device, but not for the two GL programs.
        let all_is_a_type = !text.contains("Test names") && first_group.is_none();
        let last = self.options.len().checked_sub(1).filter(|_| all_is_a_type);
        // The GL programs look in their first group, until a test of the second is named in full.
        let mut group = 0..first_group.unwrap_or(names.len());
        let mut named = Vec::new();
        for (index, word) in std::mem::take(&mut self.options).into_iter().enumerate() {
            let pattern = match word.to_string_lossy() {
                all if all == "all" && Some(index) != last => "*".into(),
                pattern => pattern.into_owned(),
            };
            if names[group.end..].contains(&&*pattern) {
                group = group.end..names.len();
            }
            match clgl_runner::matching(&names, &[pattern]) {
                Ok(found) if found.iter().any(|index| group.contains(index)) => {
                    named.extend(found.into_iter().filter(|index| group.contains(index)));
                }
                // The program itself would refuse these, and one process for each runs them.
                Ok(found) => named.extend(found),
                Err(_) => self.options.push(word),
            }
        }
        if !named.is_empty() {
            self.chosen = named;
        } else if text.contains("command line.Use environment") {
            // That is `test_gles`, which runs its second group only by name.
            self.chosen.truncate(group.end);
        }
    }

    /// The tests that it lists, and that its arguments leave out.
    pub fn left_out(&self) -> impl Iterator<Item = &str> {
        let chosen: HashSet<_> = self.chosen.iter().copied().collect();
        let tests = self.tests.iter().enumerate();
        tests.filter(move |(index, _)| !chosen.contains(index)).map(|(_, test)| &**test)
    }
}

/// Each name has a line of its own, after a tab. A help text has them last.
fn cts_names(text: &str) -> Vec<String> {
    let list = text.rsplit_once("Test names").map_or(text, |(_, list)| list);
    let names = list.lines().filter_map(|line| line.strip_prefix('\t')).map(str::trim);
    let is_name = |name: &&str| {
        name.starts_with(|c: char| c.is_alphanumeric() || c == '_')
            && !name.contains(char::is_whitespace)
    };
    let mut seen = HashSet::new();
    names.filter(is_name).filter(|&name| seen.insert(name)).map(str::to_owned).collect()
}
