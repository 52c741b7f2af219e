//! Following a program's output as it comes, for what its result files lack: a script's earlier
//! suites, the test that crashed, each test's log, and skips that the CTS records as passes.

mod ctest;
mod gtest;
mod harness;
mod libtest;
mod words;

use std::fmt::Display;
use std::mem::take;

use clgl_runner::process::{End, Stream};
use clgl_runner::{Case, Outcome, SkippedFormat, Tail};

/// Bytes kept of one line.
const LINE_LIMIT: usize = 4096;
/// The name of a test that a suite counts and does not name.
pub const UNNAMED: &str = "(unnamed)";

/// What the output showed.
#[derive(Default)]
pub struct Findings {
    pub cases: Vec<Case>,
    pub skipped_formats: Vec<SkippedFormat>,
    /// Whether a known kind of suite spoke. It must then have results to pass.
    pub is_suite: bool,
    /// Whether CTest spoke.
    pub has_ctest: bool,
    /// The passes that GoogleTest counted without naming them.
    pub unnamed_passes: usize,
    /// The device that the CTS harness named last.
    pub device: Option<String>,
    /// Whether the layer said that it was emulating.
    pub emulated: bool,
    /// The layer's lines about misuse.
    pub misuses: usize,
    /// The suite's own words for why it ran nothing.
    pub not_run: Option<String>,
    /// Whether `test_spir` came to its closing count, and that had no failure.
    pub spir_passed: bool,
    /// Whether the program complained of a missing X display.
    pub wants_display: bool,
    /// The first line that has `FAILED` in it.
    pub failed_line: Option<String>,
    /// The first error since the last verdict.
    pub error: Option<String>,
    /// The output since the last verdict.
    pub output: Tail,
}

impl Findings {
    /// Records a verdict, and gives it the output since the one before.
    fn add(&mut self, mut case: Case) -> &mut Case {
        let (output, error) = (self.output.take_text(), self.error.take());
        if case.outcome.is_failure() {
            case.output = output;
            case.message = match (case.message.is_empty(), error) {
                (true, Some(error)) => error,
                (false, Some(error)) if case.outcome != Outcome::Failed => {
                    format!("{}; {error}", case.message)
                }
                _ => case.message,
            };
        }
        self.cases.push(case);
        self.cases.last_mut().expect("just pushed")
    }

    /// Records a test that started and has no verdict.
    fn abandon(&mut self, name: &str, cut: &Cut) {
        let message = format!("{} before its verdict", cut.why);
        self.add(Case { message, ..Case::new(name, cut.outcome) });
    }

    /// Records a failure that a suite has counted, unless one since the case `first` has a name.
    fn ensure_failure(&mut self, first: usize, line: &str) {
        if !self.cases.iter().skip(first).any(|case| case.outcome.is_failure()) {
            self.add(Case { message: line.into(), ..Case::new(UNNAMED, Outcome::Failed) });
        }
    }
}

/// Why a suite's output ends before its last line.
struct Cut {
    outcome: Outcome,
    why: String,
}

impl Cut {
    fn new(outcome: Outcome, why: impl Display) -> Self {
        Self { outcome, why: why.to_string() }
    }
}

/// A suite that marks where its run begins and ends. Between the two, only its own lines count.
enum Section {
    GoogleTest(gtest::Reader),
    Rust(libtest::Reader),
}

/// A reader of output. Its memory grows with the number of tests, not with their output.
#[derive(Default)]
pub struct Transcript {
    findings: Findings,
    partial: [Vec<u8>; 2],
    after_blank: [bool; 2],
    section: Option<Section>,
    possible_rust: Option<libtest::Reader>,
    ctest: ctest::Reader,
    brief: gtest::Reader,
    harness: harness::Reader,
}

impl Transcript {
    /// Takes the next bytes of a stream.
    pub fn feed(&mut self, stream: Stream, bytes: &[u8]) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let partial = &mut self.partial[stream as usize];
            partial.extend_from_slice(piece);
            if partial.len() > LINE_LIMIT {
                // Names start lines and verdicts end them, so the middle can go.
                partial.drain(LINE_LIMIT / 2..partial.len() - LINE_LIMIT / 2);
            }
            if piece.ends_with(b"\n") {
                self.end_line(stream);
            }
        }
    }

    /// Ends the reading. Tests still running take their outcome from the program's end.
    pub fn finish(mut self, end: End) -> Findings {
        self.end_line(Stream::Err);
        self.end_line(Stream::Out);
        let timed_out = matches!(end, End::TimedOut(_));
        let cut = Cut::new(if timed_out { Outcome::TimedOut } else { Outcome::Crashed }, end);
        self.ctest.end(&cut, &mut self.findings);
        self.end_suite(&cut, matches!(end, End::Exited(_)));
        self.findings
    }

    fn end_suite(&mut self, cut: &Cut, exited: bool) {
        let found = &mut self.findings;
        match self.section.take() {
            Some(Section::GoogleTest(reader)) => reader.end(cut, found),
            Some(Section::Rust(reader)) => reader.end(cut, found),
            None => {}
        }
        take(&mut self.brief).end(cut, found);
        take(&mut self.harness).end(cut, exited, found);
    }

    fn end_line(&mut self, stream: Stream) {
        let bytes = take(&mut self.partial[stream as usize]);
        let plain = bytes.contains(&0x1b).then(|| strip_ansi_escapes::strip(&bytes));
        let line = String::from_utf8_lossy(plain.as_ref().unwrap_or(&bytes));
        // Where a runner merges its tests' streams, the layer's notes land in the middle of lines.
        let (line, note) = line.split_once("clgl-sharing: ").unwrap_or((&line, ""));
        let (line, found) = (line.trim_end(), &mut self.findings);
        found.emulated |= note.starts_with("emulating");
        found.misuses += usize::from(note.starts_with("misuse"));
        found.spir_passed |= line.starts_with("PASSED ") && line.ends_with(" test suites.");
        found.wants_display |= line.contains("open display");
        if found.failed_line.is_none() && line.contains("FAILED") {
            found.failed_line = Some(line.into());
        }
        found.output.push(&bytes);
        // A Rust test program begins with a blank line, which a program before it may have taken to
        // end its own last one. Then the line after the count decides.
        let after_blank =
            std::mem::replace(&mut self.after_blank[stream as usize], line.is_empty());
        if let Some(reader) = libtest::Reader::begin(line) {
            if after_blank || self.section.is_some() {
                return self.begin(Some(Section::Rust(reader)));
            }
            self.possible_rust = Some(reader);
        } else if stream == Stream::Out
            && let Some(reader) = self.possible_rust.take().filter(|_| libtest::is_progress(line))
        {
            self.begin(Some(Section::Rust(reader)));
        }
        if !line.is_empty() {
            self.read(line);
        }
    }

    /// A script has gone on to its next suite, and its own status may hide a crash.
    fn begin(&mut self, section: Option<Section>) {
        if !self.ctest.is_repeating() {
            self.end_suite(&Cut::new(Outcome::Crashed, "its suite ended"), true);
            (self.findings.is_suite, self.section) = (true, section);
        }
    }

    fn read(&mut self, line: &str) {
        if self.ctest.read(line, &mut self.findings) {
            return;
        }
        if let Some(reader) = gtest::Reader::begin(line) {
            return self.begin(Some(Section::GoogleTest(reader)));
        }
        if words::starts_suite(line) {
            self.begin(None);
            self.harness.is_certain = true;
        }
        let found = &mut self.findings;
        if let Some(at) = line.find("ERROR").filter(|&at| words::is_error(&line[at..])) {
            found.error.get_or_insert_with(|| line[at..].into());
        }
        match &mut self.section {
            Some(Section::GoogleTest(reader)) => {
                if reader.read(line, found) {
                    // Its closing list of failures follows.
                    self.brief = take(reader);
                    self.section = None;
                }
            }
            Some(Section::Rust(reader)) => {
                if reader.read(line, found) {
                    self.section = None;
                }
            }
            None if gtest::is_marked(line) => drop(self.brief.read(line, found)),
            None if line.starts_with("test result: FAILED") => {
                found.ensure_failure(found.cases.len(), line);
            }
            None => self.harness.read(line, found),
        }
    }
}

#[cfg(test)]
mod tests;
