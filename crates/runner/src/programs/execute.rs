//! Running: a process for each unit of the plan, and its evidence.

use std::collections::{BTreeSet, HashSet};
use std::io;
use std::time::Instant;

use super::adapters::Words;
use super::evidence::{Evidence, Logged, Recorded};
use super::judge::{Judgement, Planned, Rules, judge};
use super::kind::Kind;
use super::log::Reader;
use super::plan::{Program, unshard};
use super::result_files::ResultFiles;
use crate::environment::{Environment, Sharing};
use crate::process::{Child, End, Streams, command_line};
use crate::report::{Case, FAILURE, Outcome};
use crate::run::Run;
use crate::schedule::{Launcher, Lines, Results};
use crate::tail::Tail;

/// What one process is to run.
#[derive(Clone)]
pub struct Unit {
    pub program: usize,
    /// Indices of its listed tests; none if it has no list.
    pub tests: Vec<usize>,
    pub scope: Scope,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The user's command as it is.
    Whole,
    /// Some of its tests, or one alone.
    Part,
    Alone,
}

/// What the processes have shown besides their results.
#[derive(Default)]
pub struct Seen {
    pub device: Option<String>,
    pub environment: Option<Environment>,
    pub emulated: bool,
    /// Whether any result file arrived, which shows that our variables did.
    pub has_files: bool,
    pub misuses: usize,
    pub not_run: Option<String>,
    pub wants_display: bool,
    pub cts_options: Option<String>,
    /// The programs that were judged by their exit status alone.
    pub by_status: BTreeSet<String>,
}

impl Seen {
    fn add(&mut self, Evidence { recorded, logged, .. }: &mut Evidence) {
        let sharing = recorded.environment.as_ref().and_then(|environment| environment.sharing);
        self.emulated |= logged.emulated || sharing == Some(Sharing::Emulated);
        self.has_files |= recorded.cases.is_some();
        self.misuses += logged.misuses;
        self.wants_display |= logged.wants_display;
        self.device = logged.device.take().or(self.device.take());
        self.not_run = logged.not_run.clone().or(self.not_run.take());
        self.environment = recorded.environment.take().or(self.environment.take());
        self.cts_options = self.cts_options.take().or(recorded.cts_options.take());
    }
}

pub struct Executor<'a> {
    pub programs: &'a [Program],
    /// Whether they come from a list, so that the name of a case begins with its program's.
    pub from_list: bool,
    /// The options of a command that repeats a failure.
    pub repeat: Words,
    pub units: Vec<Unit>,
    /// The tests that a crash has kept from running.
    pub unreached: Vec<Unit>,
    pub seen: Seen,
}

pub struct Started {
    unit: Unit,
    child: Child,
    files: ResultFiles,
    log: Reader,
    output: Tail,
    start: Instant,
}

impl Executor<'_> {
    /// The name in reports of a program's test, or of the program.
    pub fn name(&self, program: usize, test: Option<&str>) -> String {
        let program = &self.programs[program].name;
        match test {
            Some(test) if self.from_list => format!("{program}/{test}"),
            test => test.unwrap_or(program).to_owned(),
        }
    }

    /// Runs the units, and then each test that a crash has kept from running.
    pub fn schedule(&mut self, run: &mut Run) {
        while !self.units.is_empty() {
            let name = |Unit { program, tests, scope }: &Unit| {
                let test = || &*self.programs[*program].listing.tests[tests[0]];
                self.name(*program, (*scope == Scope::Alone).then(test))
            };
            let names: Vec<String> = self.units.iter().map(name).collect();
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            run.schedule(self, &names, &Vec::from_iter(0..names.len()), Lines::All);
            self.units = std::mem::take(&mut self.unreached);
        }
    }

    /// Runs the only unit with its input and output untouched.
    pub fn pass_through(&mut self, run: &mut Run) -> io::Result<()> {
        let mut job = self.spawn(self.units[0].clone(), Streams::LikeOurs, run)?;
        let end = run.pass_through(&mut job.child, |stream, bytes| job.log.feed(stream, bytes));
        if let End::TimedOut(_) | End::Interrupted(_) = end {
            run.fail(end.status(), format!("{}: {end}", self.programs[0].name));
        }
        let results = self.results(&mut job, end, run);
        (run.report.cases, run.report.skipped_formats) = (results.cases, results.skipped_formats);
        run.report.exit_status = end.status();
        self.units = std::mem::take(&mut self.unreached);
        self.schedule(run);
        Ok(())
    }

    fn spawn(&self, unit: Unit, streams: Streams, run: &Run) -> io::Result<Started> {
        let (program, mut files) = (&self.programs[unit.program], ResultFiles::new()?);
        let (adapter, is_alone) = (program.adapter(), unit.scope == Scope::Alone);
        let mut arguments = match unit.scope {
            Scope::Whole => program.arguments().to_vec(),
            _ => adapter.only(&program.listing, &unit.tests),
        };
        let own = (!program.is_remote).then(|| files.own_xml());
        let xml =
            adapter.adjust(&mut arguments, own, run.options.has_baseline()).filter(|_| !is_alone);
        let mut command = program.command(arguments);
        match program.identity.kind {
            // Their tests run side by side, and only their own results count.
            Kind::Ctest | Kind::Cargo => files.expect(&command, [None, xml]),
            kind => files.offer(&mut command, !is_alone, xml, kind == Kind::Other),
        }
        if is_alone {
            // Our limit is the one that counts.
            command.env("CLGL_TEST_TIMEOUT", "0").env("GTEST_COLOR", "no");
            unshard(&mut command);
        }
        // A test that has a process only for a baseline's sake keeps the time that it had without.
        let is_limited = is_alone && (run.options.needs_isolation() || !run.options.has_baseline());
        let limit = run.test_limit.filter(|_| is_limited || run.options.test_timeout.is_some());
        let child = Child::spawn(command, streams, limit)?;
        Ok(Started {
            unit,
            child,
            files,
            log: Reader::default(),
            output: Tail::default(),
            start: Instant::now(),
        })
    }

    fn results(&mut self, job: &mut Started, end: End, run: &mut Run) -> Results {
        let Unit { program: index, ref tests, scope } = job.unit;
        let program = &self.programs[index];
        let mut logged: Logged = std::mem::take(&mut job.log).finish(end);
        // CTest in a script has passed our variables on to its tests, some of which are meant to fail.
        let is_foreign = logged.has_ctest && program.identity.kind == Kind::Other;
        let recorded = if is_foreign { Recorded::default() } else { job.files.read(&mut logged) };
        if program.identity.kind == Kind::Clgl && recorded.cases.is_some() {
            // Its report already charges each crash and each leak to a case.
            (logged.was_cut, logged.other_cause) = (false, None);
        }
        let mut skipped_formats = std::mem::take(&mut logged.skipped_formats);
        let mut evidence = Evidence { end, recorded, logged };
        self.seen.add(&mut evidence);

        let listed = &program.listing.tests;
        let names: Vec<&str> = tests.iter().map(|&test| &*listed[test]).collect();
        let planned = match names[..] {
            [] => Planned::Unlisted,
            [test] if scope == Scope::Alone => Planned::One(test, listed),
            _ => Planned::Several(&names),
        };
        let rules = Rules { fails_on_word: self.from_list, ..program.rules() };
        let Judgement { mut cases, unreached, error, by_status } =
            judge(&program.name, planned, rules, evidence);

        self.seen.by_status.extend(by_status.then(|| program.name.clone()));
        if program.adapter().isolates_itself() {
            cases.extend(unreached.iter().map(|test| Case::missing(test, end)));
        } else {
            let unreached: HashSet<&String> = unreached.iter().collect();
            let alone =
                |&test: &usize| Unit { program: index, tests: vec![test], scope: Scope::Alone };
            self.unreached
                .extend(tests.iter().filter(|&&test| unreached.contains(&listed[test])).map(alone));
        }
        match error {
            Some(error) if self.from_list => cases.push(Case::missing(&program.name, error)),
            Some(error) => run.fail(end.status().max(FAILURE), error),
            None if self.from_list && cases.is_empty() => cases.push(match &self.seen.not_run {
                Some(words) => Case::because(&program.name, Outcome::Skipped, words),
                None => Case::missing(&program.name, "the program ran no test"),
            }),
            None => {}
        }
        if let [case] = &mut cases[..] {
            case.seconds = job.start.elapsed().as_secs_f64();
            if scope == Scope::Alone {
                case.output = job.output.take_text();
            }
        }
        let places: std::collections::HashMap<_, _> = names.iter().copied().zip(tests).collect();
        for case in &mut cases {
            let test = places.get(&*case.name).map(|&&test| test);
            if case.outcome.is_failure() {
                case.repeat = self.repeat(index, test);
            }
            let is_program = test.is_none() && case.name == program.name;
            case.name = self.name(index, (!is_program).then_some(&case.name));
        }
        skipped_formats
            .iter_mut()
            .for_each(|skipped| skipped.test = self.name(index, Some(&skipped.test)));
        Results { cases, skipped_formats }
    }

    fn repeat(&self, index: usize, test: Option<usize>) -> String {
        let program = &self.programs[index];
        let name = self.name(index, test.map(|test| &*program.listing.tests[test]));
        let only = |test| program.with(program.adapter().only(&program.listing, &[test]));
        let (start, rest) = self.repeat.split_at(2);
        command_line(match (self.from_list, test) {
            // Options must come before the words that follow a list.
            (true, Some(_)) => [start, &["--filter".into(), name.into()], rest].concat(),
            (true, None) => [start, rest, &[name.into()]].concat(),
            (false, _) => {
                [start, rest, &["--".into()], &test.map_or(program.words.clone(), only)].concat()
            }
        })
    }
}

impl Launcher for Executor<'_> {
    type Job = Started;

    fn start(&mut self, index: usize, run: &mut Run) -> io::Result<Started> {
        self.spawn(self.units[index].clone(), Streams::Merged, run)
    }

    fn child(job: &mut Started) -> &mut Child {
        &mut job.child
    }

    fn advance(&mut self, job: &mut Started, run: &mut Run) -> Option<Results> {
        let mut goes_on = true;
        let end = job.child.poll(|stream, bytes| {
            goes_on = job.log.feed(stream, bytes);
            job.output.push(bytes);
        });
        if !goes_on {
            job.child.stop(End::Unknown);
        }
        Some(self.results(job, end?, run))
    }
}
