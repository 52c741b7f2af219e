//! Running tests in child processes: their order, how many at once, retries and progress.

use std::collections::VecDeque;
use std::io;
use std::time::{Duration, Instant};

use crate::process::{self, Child, End, Stream};
use crate::report::{Case, FAILURE, Outcome, SkippedFormat, Totals};
use crate::run::Run;

/// How often progress is shown on a terminal, and in a log.
const STATUS_EVERY: Duration = Duration::from_millis(200);
const LOG_EVERY: Duration = Duration::from_secs(10);
/// The bytes of output that a run keeps for its reports.
const MOST_OUTPUT: usize = 256 << 20;

/// What one job found. That is one case, unless a whole program had to run as one job.
#[derive(Default)]
pub struct Results {
    /// The cases.
    pub cases: Vec<Case>,
    /// The formats that they left out.
    pub skipped_formats: Vec<SkippedFormat>,
}

/// What is printed as a case ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lines {
    /// Nothing, since the launcher has a log of its own.
    None,
    /// Failures, with their output.
    Failures,
    /// Those, and in a log a line for every other case.
    All,
}

/// One kind of test, and how it runs in a child.
pub trait Launcher {
    /// A test on its way.
    type Job;
    /// Starts the test with this index.
    fn start(&mut self, index: usize, run: &mut Run) -> io::Result<Self::Job>;
    /// The process that it runs in.
    fn child(job: &mut Self::Job) -> &mut Child;
    /// Takes in what the process has said, and gives the results once there are any. Only that may take long.
    fn advance(&mut self, job: &mut Self::Job, run: &mut Run) -> Option<Results>;
    /// Whether more tests may start beside the first.
    fn is_ready(&self) -> bool {
        true
    }
    /// Whether no more tests can run. The launcher accounts for those that have not.
    fn has_given_up(&self) -> bool {
        false
    }
}

/// A test that waits or runs.
struct Turn {
    index: usize,
    failures: u32,
    first_failure: Option<Case>,
}

/// Longest first, so that none is left to run alone at the end. A new test may be long.
fn order(run: &Run, names: &[&str], selected: &[usize]) -> VecDeque<Turn> {
    let mut order = selected.to_vec();
    if run.options.jobs > Some(1) {
        order.sort_by_cached_key(|&index| {
            std::cmp::Reverse(run.seconds.get(names[index]).map_or(u64::MAX, |s| (s * 1e6) as u64))
        });
    }
    order.into_iter().map(|index| Turn { index, failures: 0, first_failure: None }).collect()
}

impl Run<'_> {
    /// Runs the `selected` indices of `names`, and adds a result for each to the report.
    pub fn schedule<L: Launcher>(
        &mut self,
        launcher: &mut L,
        names: &[&str],
        selected: &[usize],
        lines: Lines,
    ) {
        let mut waiting = order(self, names, selected);
        let mut jobs: Vec<(Turn, Instant, L::Job)> = Vec::new();
        let mut progress = Progress::new(selected.len(), lines);
        let mut obstacle = None;
        while !jobs.is_empty() || !waiting.is_empty() && obstacle.is_none() {
            if let (None, Some(why)) = (&obstacle, self.stopped()) {
                jobs.iter_mut().for_each(|(_, _, job)| L::child(job).stop(why));
                let during = if jobs.is_empty() { "" } else { " while running " };
                self.fail(why.status(), format!("{why}{during}{}", running(&jobs, names)));
                obstacle = Some(format!("the run was {why}"));
            }
            let room = if launcher.is_ready() { self.options.jobs.unwrap_or(1) } else { 1 };
            while jobs.len() < room
                && obstacle.is_none()
                && !self.console.is_full()
                && let Some(turn) = waiting.pop_front()
            {
                match launcher.start(turn.index, self) {
                    Ok(job) => jobs.push((turn, Instant::now(), job)),
                    Err(cause) => {
                        // Out of processes or descriptors, there will be some once a job ends.
                        if jobs.is_empty() {
                            let error = format!("cannot start {}: {cause}", names[turn.index]);
                            self.fail(FAILURE, obstacle.insert(error).clone());
                        }
                        waiting.push_front(turn);
                        break;
                    }
                }
            }

            process::wait_for_any(jobs.iter_mut().map(|(_, _, job)| &*L::child(job)));
            let mut place = 0;
            while let Some((_, _, job)) = jobs.get_mut(place) {
                let began = Instant::now();
                let Some(results) = launcher.advance(job, self) else {
                    place += 1;
                    continue;
                };
                if launcher.has_given_up() {
                    return;
                }
                let (turn, _, _job) = jobs.remove(place);
                // Nobody hears the others while a suite reviews a failure, so that time is not theirs.
                jobs.iter_mut().for_each(|(_, _, job)| L::child(job).allow(began.elapsed()));
                waiting.extend(self.settle(turn, results, &mut progress));
            }
            if !jobs.is_empty() {
                progress.show(self, || running(&jobs, names));
            }
        }
        // The last tests may have been stopped before the loop could see why.
        if let Some(why) = crate::os::interrupt().map(End::Interrupted) {
            self.fail(why.status(), why.to_string());
        }
        let why = obstacle.unwrap_or_default();
        let unfinished = waiting.into_iter().map(|turn| {
            turn.first_failure.unwrap_or_else(|| Case::missing(names[turn.index], &why))
        });
        self.report.cases.extend(unfinished);
    }

    /// Records a job's results, or gives its turn back for a retry.
    fn settle(
        &mut self,
        mut turn: Turn,
        mut results: Results,
        progress: &mut Progress,
    ) -> Option<Turn> {
        if let [case] = &mut results.cases[..] {
            let known = self.baseline.as_ref().is_some_and(|baseline| baseline.knows(case));
            if case.outcome.is_failure() && !known && turn.failures < self.options.retries {
                progress.print(self, case, "to run again:");
                turn.failures += 1;
                turn.first_failure.get_or_insert_with(|| case.clone());
                return Some(turn);
            }
            match (turn.first_failure, case.outcome) {
                (Some(first), Outcome::Passed) => {
                    let attempt = turn.failures + 1;
                    let message = format!("passed at attempt {attempt}, after: {}", first.message);
                    let (outcome, seconds) = (case.outcome, case.seconds);
                    *case =
                        Case { outcome, seconds, flaky: true, missing: false, message, ..first };
                }
                // A skip does not undo a failure.
                (Some(first), Outcome::Skipped) => *case = first,
                _ => {}
            }
        }
        progress.done += 1;
        for mut case in results.cases {
            progress.totals.add(&case);
            progress.print(self, &case, &format!("[{}/{}]", progress.done, progress.all));
            let is_dull =
                progress.lines != Lines::None && !case.outcome.is_failure() && !case.flaky;
            if is_dull || progress.kept > MOST_OUTPUT {
                case.output = String::new();
            }
            progress.kept += case.output.len();
            self.report.cases.push(case);
        }
        self.report.skipped_formats.extend(results.skipped_formats);
        None
    }
}

fn running<J>(jobs: &[(Turn, Instant, J)], names: &[&str]) -> String {
    let describe = |(turn, start, _): &(Turn, Instant, J)| {
        format!("{} ({} s)", names[turn.index], start.elapsed().as_secs())
    };
    jobs.iter().map(describe).collect::<Vec<_>>().join(", ")
}

pub(crate) struct Progress {
    all: usize,
    done: usize,
    kept: usize,
    totals: Totals,
    lines: Lines,
    shown: Instant,
}

impl Progress {
    pub fn new(all: usize, lines: Lines) -> Self {
        Self { all, done: 0, kept: 0, totals: Totals::default(), lines, shown: Instant::now() }
    }

    fn show(&mut self, run: &mut Run, running: impl FnOnce() -> String) {
        let on_terminal = run.console.is_terminal;
        if self.shown.elapsed() >= if on_terminal { STATUS_EVERY } else { LOG_EVERY } {
            let Self { all, done, totals, .. } = self;
            let line = format!("[{done} of {all} done: {totals}] running {}", running());
            match on_terminal {
                true => run.console.show_status(&line),
                false => run.console.write(Stream::Err, line + "\n"),
            }
            self.shown = Instant::now();
        }
    }

    pub fn print(&self, run: &mut Run, case: &Case, prefix: &str) {
        let known =
            case.outcome.is_failure() && run.baseline.as_ref().is_some_and(|b| b.knows(case));
        let in_full = run.options.verbose || case.outcome.is_failure() && !known;
        let listed = self.lines == Lines::All && !run.console.is_terminal;
        if self.lines == Lines::None || !(in_full || listed || case.flaky) {
            return;
        }
        let note = if known { ", known" } else { "" };
        let mut text =
            format!("{prefix} {} {} ({:.2} s{note})", case.word(), case.name, case.seconds);
        if !case.message.is_empty() {
            text += &format!(": {}", case.message.replace('\n', "\n    "));
        }
        if in_full {
            // Indented, so that nothing in it looks like a line of ours.
            text.extend(case.output.lines().flat_map(|line| ["\n    | ", line]));
            if !case.repeat.is_empty() {
                text += &format!("\n    to repeat it: {}", case.repeat);
            }
        }
        run.console.write(Stream::Out, text + "\n");
    }
}
