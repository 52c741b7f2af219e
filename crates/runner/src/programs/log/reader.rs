//! Cutting output into lines, and handing each to the suite that is speaking.

use std::mem::{replace, take};

use super::runners::Runner;
use super::{gtest, harness, libtest, words};
use crate::process::{End, Stream};
use crate::programs::evidence::Logged;

/// Bytes kept of one line.
const LINE_LIMIT: usize = 4096;

/// Whether a line shows that a program which was asked for its tests runs them.
pub fn starts_a_test(line: &str, may_be_cts: bool) -> bool {
    line.contains(gtest::RUN) || may_be_cts && words::cts_start(line.trim_end()).is_some()
}

/// A suite that marks where its run begins and ends. Between the two, only its own lines count.
enum Section {
    GoogleTest(gtest::Tests),
    Rust(libtest::Tests),
    Runner(Runner),
}

/// A reader of output. Its memory grows with the number of tests, not with their output.
#[derive(Default)]
pub struct Reader {
    logged: Logged,
    partial: [Vec<u8>; 2],
    after_blank: [bool; 2],
    section: Option<Section>,
    possible_rust: Option<libtest::Tests>,
    /// GoogleTest's lines outside a section: its closing list, or all of a brief run.
    brief: gtest::Tests,
    harness: harness::Tests,
}

impl Reader {
    /// Takes the next bytes of a stream, and says whether it has room for more.
    pub fn feed(&mut self, stream: Stream, bytes: &[u8]) -> bool {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            let partial = &mut self.partial[stream as usize];
            partial.extend_from_slice(piece);
            if partial.len() > LINE_LIMIT {
                // Names start lines and verdicts end them, so the middle can go.
                partial.drain(LINE_LIMIT / 2..partial.len() - LINE_LIMIT / 2);
            }
            if piece.ends_with(b"\n") && !self.logged.is_over_limit() {
                self.end_line(stream);
            }
        }
        !self.logged.is_over_limit()
    }

    /// Ends the reading. Tests still running take their outcome from the program's end.
    pub fn finish(mut self, end: End) -> Logged {
        self.end_line(Stream::Err);
        self.end_line(Stream::Out);
        self.end_suite(Some(end));
        self.logged
    }

    fn end_suite(&mut self, end: Option<End>) {
        let logged = &mut self.logged;
        logged.was_cut |= self.section.is_some();
        match self.section.take() {
            Some(Section::GoogleTest(tests)) => tests.end(end, logged),
            Some(Section::Rust(tests)) => tests.end(end, logged),
            Some(Section::Runner(_)) | None => {}
        }
        take(&mut self.brief).end(end, logged);
        take(&mut self.harness).end(end, logged);
    }

    /// A script has gone on to its next suite, and its own status may hide a crash.
    fn begin(&mut self, section: Option<Section>) {
        self.end_suite(None);
        (self.logged.is_suite, self.logged.is_closed, self.section) = (true, false, section);
    }

    fn end_line(&mut self, stream: Stream) {
        let bytes = take(&mut self.partial[stream as usize]);
        let plain = bytes.contains(&0x1b).then(|| strip_ansi_escapes::strip(&bytes));
        let line = String::from_utf8_lossy(plain.as_ref().unwrap_or(&bytes));
        // Where a runner merges its tests' streams, the layer's notes land in the middle of lines.
        let (line, note) = line.split_once("clgl-sharing: ").unwrap_or((&line, ""));
        let (line, logged) = (line.trim_end(), &mut self.logged);
        logged.emulated |= note.starts_with("emulating");
        logged.misuses += usize::from(note.starts_with("misuse"));
        logged.wants_display |= line.contains("open display");
        if logged.failed_line.is_none() && line.contains("FAILED") {
            logged.failed_line = Some(line.into());
        }
        logged.output.push(&bytes);
        if let Some(Section::Runner(runner)) = &mut self.section {
            // The output of its tests, which it may repeat, has no results of its own.
            logged.is_closed = runner.read(line, logged);
            self.section.take_if(|_| logged.is_closed);
            return;
        }
        // A Rust test program begins with a blank line, which a program before it may have taken to
        // end its own last one. Then the line after the count decides.
        let after_blank = replace(&mut self.after_blank[stream as usize], line.is_empty());
        if let Some(tests) = libtest::Tests::begin(line) {
            if after_blank || self.section.is_some() {
                return self.begin(Some(Section::Rust(tests)));
            }
            self.possible_rust = Some(tests);
        } else if stream == Stream::Out
            && let Some(tests) = self.possible_rust.take().filter(|_| libtest::is_progress(line))
        {
            self.begin(Some(Section::Rust(tests)));
        }
        if !line.is_empty() {
            self.read(line);
        }
    }

    fn read(&mut self, line: &str) {
        if let Some(runner) = Runner::begin(line, &mut self.logged) {
            return self.begin(Some(Section::Runner(runner)));
        } else if line.contains("[==========] Running ") {
            return self.begin(Some(Section::GoogleTest(gtest::Tests::default())));
        } else if words::starts_suite(line) {
            self.begin(None);
            self.harness.is_certain = true;
        }
        let logged = &mut self.logged;
        if let Some(error) = words::error(line) {
            logged.error.get_or_insert_with(|| error.into());
        }
        if line.contains("ERROR: ") && line.contains("Sanitizer")
            || line.contains("process didn't exit successfully")
        {
            logged.other_cause.get_or_insert_with(|| line.trim().into());
        }
        let is_over = match &mut self.section {
            Some(Section::GoogleTest(tests)) => tests.read(line, logged),
            Some(Section::Rust(tests)) => tests.read(line, logged),
            _ if gtest::is_marked(line) => self.brief.read(line, logged),
            _ if line.starts_with("test result: FAILED") => {
                return logged.ensure_failure(logged.cases.len(), line);
            }
            _ => return self.harness.read(line, logged),
        };
        if is_over {
            (logged.is_suite, logged.is_closed) = (true, true);
            if let Some(Section::GoogleTest(tests)) = self.section.take() {
                self.brief = tests;
            }
        }
    }
}
