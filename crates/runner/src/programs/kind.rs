//! Which kind of suite a command runs. That is told from files, since an unknown program must not
//! run just to be asked.

use std::ffi::{OsStr, OsString};
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use memchr::memmem;

use crate::run::LISTED_CASE;

pub const CTS_RESULTS: &str = "CL_CONFORMANCE_RESULTS_FILENAME";
/// How much of a program is searched. Its strings come before its debug information.
const SEARCHED: u64 = 256 << 20;
/// Programs that run the rest of their command line: on another machine, and on this one.
const REMOTE_SHELLS: [&str; 2] = ["ssh", "adb"];
const WRAPPERS: [&str; 11] = [
    "env", "nice", "nohup", "setsid", "sshpass", "stdbuf", "taskset", "time", "timeout",
    "valgrind", "xvfb-run",
];

/// Whose harness a program has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Kind {
    /// A program of the OpenCL CTS
    Cts,
    /// A GoogleTest program
    Gtest,
    /// A program that `cargo test` has built
    Rust,
    /// CTest
    Ctest,
    /// A program with this project's utest or harness library
    Clgl,
    /// Anything else; it runs once, as one process
    #[default]
    Other,
    /// The CTS's `test_spir`, which has a harness of its own.
    #[value(skip)]
    Spir,
    /// `cargo test` and `cargo nextest run`.
    #[value(skip)]
    Cargo,
}

/// What a program's file tells.
#[derive(Clone, Copy, Debug, Default)]
pub struct Identity {
    pub kind: Kind,
    /// Whether it is certain to write a result file. Before 2019 the CTS did not.
    pub writes_file: bool,
    /// What makes a CTS program name its tests. It may ignore another option, and run them all.
    pub list_option: Option<&'static str>,
    /// True for the programs of the CTS that have nothing to do with GL.
    pub never_shares: bool,
    /// Whether it is a script, one that hands on its arguments, and one of several commands.
    pub is_script: bool,
    pub hands_on: bool,
    pub is_compound: bool,
}

/// The file that a word of a command names.
pub fn file(word: &OsStr) -> Option<PathBuf> {
    which::which(word).ok().or_else(|| Path::new(word).is_file().then(|| word.into()))
}

fn is_named(word: &OsStr, names: &[&str]) -> bool {
    let stem = Path::new(word).file_stem().unwrap_or_default();
    names.iter().any(|name| stem.eq_ignore_ascii_case(name))
}

pub fn is_remote_shell(word: &OsStr) -> bool {
    is_named(word, &REMOTE_SHELLS)
}

pub fn is_wrapper(word: &OsStr) -> bool {
    is_named(word, &WRAPPERS)
}

/// The script in `sh -c SCRIPT`, if these `words` begin so.
pub fn inline_script(words: &[OsString]) -> Option<String> {
    let [shell, option, script, ..] = words else { return None };
    let is_inline =
        option.to_str().is_some_and(|text| text.starts_with('-') && text.ends_with('c'));
    (is_inline && is_named(shell, &["sh", "bash", "dash", "zsh"]))
        .then(|| script.to_string_lossy().into())
}

/// Whether a shell's script has several commands, beside those that only prepare for one.
pub fn is_compound(script: &str) -> bool {
    let script = script.replace(">&", ">").replace("\\\n", " ");
    let lines = script.lines().filter(|line| !line.trim_start().starts_with('#'));
    let is_command = |command: &&str| {
        let first = command.split_whitespace().find(|word| !word.contains('='));
        first.is_some_and(|word| !["cd", "export", "set", "ulimit", "unset"].contains(&word))
            && command.trim() != "exit $?"
    };
    lines.flat_map(|line| line.split([';', '&', '|'])).filter(is_command).count() > 1
}

/// What the first of these `words` is, if it is a program.
pub fn identify(words: &[OsString]) -> Option<Identity> {
    let path = file(&words[0])?;
    let runs_tests = || words.iter().any(|word| word == "test" || word == "t" || word == "nextest");
    if is_named(path.as_os_str(), &["ctest"]) {
        return Some(Identity { kind: Kind::Ctest, ..Identity::default() });
    } else if is_named(path.as_os_str(), &["cargo", "cargo-nextest"]) {
        return runs_tests().then_some(Identity { kind: Kind::Cargo, ..Identity::default() });
    }
    // An argument may name a large file that is no program.
    let (mut bytes, mut file) = (Vec::new(), File::open(path).ok()?);
    (&mut file).take(4).read_to_end(&mut bytes).ok()?;
    [&b"\x7fELF"[..], b"MZ", b"#!"].iter().find(|start| bytes.starts_with(start))?;
    file.take(SEARCHED).read_to_end(&mut bytes).ok()?;
    let has = |marks: &[&str]| marks.iter().any(|m| memmem::find(&bytes, m.as_bytes()).is_some());
    let kind = if has(&["clgl_utest_main", "clgl_harness_main", LISTED_CASE]) {
        Kind::Clgl
    } else if has(&["gtest_list_tests", "libgtest.so", "InitGoogleTest"]) {
        Kind::Gtest
    } else if has(&["Error in SPIR sub-suite name"]) {
        Kind::Spir
    } else if has(&[CTS_RESULTS, "Initializing random seed"]) && has(&["-list", "--help"]) {
        Kind::Cts
    } else if has(&["RUST_TEST_NOCAPTURE"]) && has(&["--test-threads"]) {
        Kind::Rust
    } else {
        Kind::Other
    };
    let (is_script, is_cts) = (bytes.starts_with(b"#!"), kind == Kind::Cts);
    let has_groups = is_cts && has(&["Available 2.x tests"]);
    let uses_gl =
        || has_groups || has(&["clCreateFromGL", "libGL", "libEGL", "libOpenGL", "clgl_"]);
    Some(Identity {
        kind,
        writes_file: !is_script && (kind == Kind::Clgl || is_cts && has(&[CTS_RESULTS])),
        list_option: (is_cts && !is_script && !has_groups)
            .then(|| if has(&["List sub-tests"]) { "--list" } else { "--help" }),
        never_shares: kind == Kind::Spir || is_cts && !is_script && !uses_gl(),
        is_script,
        hands_on: is_script && has(&["$@", "$*", "${@", "-list"]),
        is_compound: is_script
            && kind == Kind::Other
            && is_compound(&String::from_utf8_lossy(&bytes)),
    })
}
