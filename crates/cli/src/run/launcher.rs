//! Running programs, and single tests of them, as the runner's jobs.

use std::collections::{BTreeSet, HashSet};
use std::ffi::OsString;
use std::io;
use std::time::Instant;

use clgl_runner::process::{Child, End, Streams, command_line};
use clgl_runner::{Case, FAILURE, Launcher, Lines, Outcome, Results, Run, Tail};

use super::program::Program;
use super::result_files::ResultFiles;
use super::transcript::{Findings, Transcript};
use super::verdict::{self, Whole};

/// What one process is to run: all of a program, or one of its tests.
#[derive(Clone)]
pub struct Unit {
    pub program: usize,
    pub test: Option<String>,
}

/// What the processes have shown besides their results.
#[derive(Default)]
pub struct Seen {
    pub device: Option<String>,
    pub emulated: bool,
    pub misuses: usize,
    pub not_run: Option<String>,
    pub wants_display: bool,
    /// The programs that were judged by their exit status alone.
    pub by_status: BTreeSet<String>,
    /// The options of a CTS program, in its own words.
    pub cts_options: Option<String>,
}

pub struct Programs<'a> {
    pub programs: &'a [Program],
    /// Whether they come from a list, so that the name of a case begins with its program's.
    pub from_list: bool,
    /// How a command that repeats a failure begins.
    pub repeat: Vec<OsString>,
    pub units: Vec<Unit>,
    /// The tests that a crash has kept from running.
    pub unreached: Vec<Unit>,
    pub seen: Seen,
}

pub struct Job {
    unit: Unit,
    child: Child,
    files: ResultFiles,
    transcript: Transcript,
    output: Tail,
    start: Instant,
}

impl Programs<'_> {
    /// The name of a program's test in reports.
    fn name(&self, program: usize, test: Option<&str>) -> String {
        let program = &self.programs[program].name;
        match test {
            Some(test) if self.from_list => format!("{program}/{test}"),
            test => test.unwrap_or(program).to_owned(),
        }
    }

    pub fn names(&self) -> Vec<String> {
        self.units.iter().map(|unit| self.name(unit.program, unit.test.as_deref())).collect()
    }

    /// Runs the `selected` units, and then each test that a crash has kept from running.
    pub fn schedule(&mut self, run: &mut Run, mut selected: Vec<usize>) {
        while !selected.is_empty() || !self.unreached.is_empty() {
            let names = self.names();
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            run.schedule(self, &names, &selected, Lines::All);
            self.units = std::mem::take(&mut self.unreached);
            selected = (0..self.units.len()).collect();
        }
    }

    /// Runs the only program as one process, with its input and output untouched.
    pub fn pass_through(&mut self, run: &mut Run) -> io::Result<()> {
        let (command, files) = ResultFiles::prepare(&self.programs[0], None)?;
        let (start, mut transcript) = (Instant::now(), Transcript::default());
        let child = Child::spawn(command, Streams::LikeOurs, None)?;
        let end = run.pass_through(child, |stream, bytes| transcript.feed(stream, bytes));
        if let End::TimedOut(_) | End::Interrupted(_) = end {
            run.fail(end.status(), format!("{}: {end}", self.programs[0].name));
        }
        let results = self.of_program(0, transcript.finish(end), &files, (start, end), run);
        (run.report.cases, run.report.skipped_formats) = (results.cases, results.skipped_formats);
        run.report.exit_status = end.status();
        self.schedule(run, Vec::new());
        Ok(())
    }

    fn of_program(
        &mut self,
        index: usize,
        mut found: Findings,
        files: &ResultFiles,
        (start, end): (Instant, End),
        run: &mut Run,
    ) -> Results {
        let program = &self.programs[index];
        let Whole { unreached, error, by_status } =
            verdict::of_program(program, &program.name, &mut found, files.read(), end);
        self.unreached
            .extend(unreached.into_iter().map(|test| Unit { program: index, test: Some(test) }));
        let left_out = program.left_out().map(|test| self.name(index, Some(test)));
        run.report.selection.left_out.extend(left_out);
        self.seen.by_status.extend(by_status.then(|| program.name.clone()));
        let as_case = |outcome, message| Case { message, ..Case::new(&program.name, outcome) };
        match error {
            // One program of a list is like one test: a baseline can know its failure.
            Some(error) if self.from_list => found.cases.push(as_case(Outcome::Failed, error)),
            Some(error) => run.fail(end.status().max(FAILURE), error),
            None if self.from_list && found.cases.is_empty() => {
                found.cases.push(match found.not_run.clone() {
                    Some(words) => as_case(Outcome::Skipped, words),
                    None => Case::missing(&program.name, "the program ran no test"),
                });
            }
            None => {}
        }
        if let Some(failure) = self.conformance_failure(&found, &found.cases) {
            found.cases.push(as_case(Outcome::Failed, failure));
        }
        if let [case] = &mut found.cases[..] {
            case.seconds = start.elapsed().as_secs_f64();
        }
        self.results(index, found)
    }

    /// For `run_conformance.py`, a line with `FAILED` in it fails a program whatever its status.
    fn conformance_failure(&self, found: &Findings, cases: &[Case]) -> Option<String> {
        let is_unexplained = self.from_list && !cases.iter().any(|case| case.outcome.is_failure());
        found
            .failed_line
            .as_ref()
            .filter(|_| is_unexplained)
            .map(|line| format!("it printed: {line}"))
    }

    fn results(&mut self, index: usize, mut found: Findings) -> Results {
        let program = &self.programs[index];
        let has_failure = found.cases.iter().any(|case| case.outcome.is_failure());
        let listed: HashSet<&String> =
            program.tests.iter().filter(|_| has_failure && found.cases.len() > 1).collect();
        let is_alone = found.cases.len() == 1;
        for case in &mut found.cases {
            let test = (case.name != program.name).then_some(&*case.name);
            if case.outcome.is_failure() {
                let is_listed =
                    listed.contains(&case.name) || is_alone && !program.tests.is_empty();
                case.repeat = self.repeat(index, test.filter(|_| is_listed));
            }
            case.name = self.name(index, test);
        }
        for skipped in &mut found.skipped_formats {
            skipped.test = self.name(index, Some(&skipped.test));
        }
        let seen = &mut self.seen;
        seen.device = found.device.or(seen.device.take());
        seen.not_run = found.not_run.or(seen.not_run.take());
        seen.emulated |= found.emulated;
        seen.misuses += found.misuses;
        seen.wants_display |= found.wants_display;
        Results { cases: found.cases, skipped_formats: found.skipped_formats }
    }

    fn repeat(&self, index: usize, test: Option<&str>) -> String {
        let program = &self.programs[index];
        let words = match (self.from_list, test) {
            (true, Some(_)) => vec!["--filter".into(), self.name(index, test).into()],
            (true, None) => vec![program.name.clone().into()],
            (false, _) => [vec!["--".into()], program.words(test)].concat(),
        };
        let (start, rest) = self.repeat.split_at(2);
        // Options must come before the words that follow a list.
        command_line(match (self.from_list, test) {
            (true, Some(_)) => [start, &words, rest].concat(),
            _ => [start, rest, &words].concat(),
        })
    }
}

impl Launcher for Programs<'_> {
    type Job = Job;

    fn start(&mut self, index: usize, run: &mut Run) -> io::Result<Job> {
        let unit = self.units[index].clone();
        let (command, files) =
            ResultFiles::prepare(&self.programs[unit.program], unit.test.as_deref())?;
        // A whole program gets the limit of a test only where that is asked for.
        let limit =
            run.test_limit.filter(|_| unit.test.is_some() || run.options.test_timeout.is_some());
        let child = Child::spawn(command, Streams::Merged, limit)?;
        let (transcript, output) = Default::default();
        Ok(Job { unit, child, files, transcript, output, start: Instant::now() })
    }

    fn child(job: &mut Job) -> &mut Child {
        &mut job.child
    }

    fn advance(&mut self, job: &mut Job, run: &mut Run) -> Option<Results> {
        let end = job.child.poll(|stream, bytes| {
            job.transcript.feed(stream, bytes);
            job.output.push(bytes);
        })?;
        let (index, mut found) =
            (job.unit.program, std::mem::take(&mut job.transcript).finish(end));
        let Some(test) = &job.unit.test else {
            return Some(self.of_program(index, found, &job.files, (job.start, end), run));
        };
        self.seen.cts_options = self.seen.cts_options.take().or_else(|| job.files.cts_options());
        let mut case =
            verdict::of_test(&self.programs[index], test, &mut found, job.files.read(), end);
        if let Some(failure) = self.conformance_failure(&found, std::slice::from_ref(&case)) {
            (case.outcome, case.message) = (Outcome::Failed, failure);
        }
        (case.seconds, case.output) = (job.start.elapsed().as_secs_f64(), job.output.take_text());
        found.cases = vec![case];
        Some(self.results(index, found))
    }
}
