//! The checks as the runner sees them, and the attempts that find the cause of a failure.
//!
//! A driver that has failed may have damaged its process, but a new process for each of a thousand
//! failures would take too long. So after a failure a worker goes on only if a plain round trip
//! still works, and a symptom counts only once a process without an earlier failure has shown it.
//! After an answer that cannot be true, no more is asked of a process.

use std::convert::Infallible;
use std::ffi::OsString;
use std::hash::Hash;
use std::io::{Write, stdout};
use std::process::Command;
use std::time::Duration;

use clap::ValueEnum;
use clgl_runner::process::{self, End, Variables};
use clgl_runner::{Case, Outcome, Setup, Sharing, Suite, Verdict};

use super::bench::{Bench, RENDERER, Tested};
use super::catalog::{Check, round_trips};
use super::journal::{self, Remains, Stage};
use super::notes::Notes;
use super::options::{Attempt, Options};
use super::spec::Spec;
use super::stop::{Checked, Failure, Kind, Side, Stop};
use super::trial::Way;
use super::view::Route;
use super::{blame, groups};

/// The key of the note that an emulated device is presented as a GPU.
pub const AS_GPU: &str = "as GPU";
/// Starts each line with the result of an attempt, since drivers print too.
const MARK: &str = "clgl-attempt ";
const IN_DOUBT: &str = "in doubt";
const NEVER_SOUND: &str = "never sound";

pub struct Checks<'a> {
    checks: Vec<Check>,
    options: &'a Options,
    environment: Variables,
    // The drivers' objects go before the journal's folder does.
    bench: Bench,
    notes: Notes,
    /// Whether a check has failed in this process.
    has_failed: bool,
}

impl<'a> Checks<'a> {
    pub fn new(
        checks: Vec<Check>,
        options: &'a Options,
        mut environment: Variables,
        notes: Notes,
    ) -> Self {
        environment.push(notes.variable());
        let bench = Bench::new(options.window_system);
        Self { checks, options, environment, bench, notes, has_failed: false }
    }

    fn find_device(&mut self) -> Result<Setup, Box<dyn std::error::Error>> {
        journal::open(self.notes.folder())
            .map_err(|cause| format!("cannot keep a journal of calls: {cause}"))?;
        if self.options.alone == Some(Side::Gl) {
            return Ok(Setup { device: "GL alone".into(), ..Setup::default() });
        }
        let any_will_do = self.options.for_table || self.options.alone.is_some();
        let describe = |tested: Tested| {
            let sharing = self.options.alone.is_none().then(|| tested.sharing());
            let as_gpu = sharing == Some(Sharing::Emulated) && self.notes.get(AS_GPU).is_some();
            let mut driver = clgl_probe::driver(tested.device)?;
            driver.gl_renderer = self.notes.get(RENDERER);
            Ok((Setup { device: tested.device.name()?, sharing, as_gpu, driver }, tested))
        };
        let found = Tested::find(self.options.layer.mode()?.0, any_will_do).and_then(describe);
        let (setup, tested) = found.map_err(|error| error.message().to_owned())?;
        self.bench.tested = Some(tested);
        Ok(setup)
    }

    fn enter(&self, index: usize, is_first_attempt: bool) {
        let (check, follows_a_failure) = (self.checks[index].name.clone(), self.has_failed);
        journal::begin(Some(&Stage { check, is_first_attempt, follows_a_failure }));
    }

    /// Runs a check with both APIs, or on one `side` alone.
    fn attempt(&mut self, index: usize, side: Option<Side>) -> Checked {
        self.enter(index, side == self.options.alone);
        let check = &self.checks[index];
        self.bench.run(check, side, &self.notes, |trial| check.run(trial))
    }

    /// Whether the simplest objects still make a round trip in the contexts of a check.
    fn is_sound(&mut self, index: usize) -> bool {
        self.enter(index, false);
        let check = &self.checks[index];
        let checked = self.bench.run(check, self.options.alone, &self.notes, |trial| {
            if check.way == Way::Gl {
                round_trips(trial, Spec::buffer(64), Route::Host)?;
            }
            round_trips(trial, Spec::texture(check.profile, 8, 8), Route::Host)
        });
        !matches!(checked, Err(Stop::Fail(_)))
    }

    /// The key of the note on what it means that those round trips fail.
    fn soundness(&self, index: usize) -> impl Hash + use<> {
        ("soundness", self.checks[index].profile, self.checks[index].way)
    }

    /// Whether a failure has damaged this process. A driver that is unsound in every process would
    /// cost one for each check, so the process after the first such case looks before anything fails.
    fn is_damaged(&mut self, index: usize) -> bool {
        let known = self.notes.get(self.soundness(index));
        let is_damaged = known.as_deref() != Some(NEVER_SOUND) && !self.is_sound(index);
        if is_damaged && known.is_none() {
            self.notes.set(self.soundness(index), IN_DOUBT);
        }
        is_damaged
    }

    fn look_before_a_failure(&mut self, index: usize) {
        if !self.has_failed && self.notes.get(self.soundness(index)).as_deref() == Some(IN_DOUBT) {
            // It stays so if the look crashes.
            self.notes.set(self.soundness(index), NEVER_SOUND);
            if self.is_sound(index) {
                self.notes.set(self.soundness(index), "sound at first");
            }
        }
    }

    /// The sides that are to be tried alone after `failure`.
    fn suspects(&self, check: &Check, failure: &Failure) -> &'static [Side] {
        // The table shows no blame.
        match self.options.alone.is_none()
            && !self.options.for_table
            && blame::has_a_culprit(check, failure)
        {
            true => &[Side::Gl, Side::Opencl],
            false => &[],
        }
    }

    /// Whether `failure` counts. One in a sound process does, and vouches for the later ones like it.
    fn confirms(&self, check: &Check, failure: &Failure, follows_a_failure: bool) -> bool {
        let key = (check.rule.to_string(), blame::symptom(check, failure));
        if !follows_a_failure {
            self.notes.set(&key, "");
        }
        !follows_a_failure || self.notes.get(&key).is_some()
    }

    fn time_limit(&self) -> Option<Duration> {
        self.options.run.test_limit().ok().flatten()
    }

    /// In a process that [`elsewhere`](Self::elsewhere) started: prints the result of each attempt,
    /// and ends. The drivers are not unloaded, since one that has failed may hang in that.
    pub fn serve(&mut self, index: usize) -> Result<Infallible, Box<dyn std::error::Error>> {
        self.find_device()?;
        for attempt in &self.options.attempts {
            let checked = serde_json::to_string(&self.attempt(index, attempt.side()))?;
            writeln!(stdout(), "\n{MARK}{checked}")?;
        }
        journal::begin(None);
        process::exit_at_once(0)
    }

    /// The results of attempts in a new process; `None` if the run is interrupted, or has none.
    fn elsewhere(&self, name: &str, mut sides: &[Option<Side>]) -> Option<Vec<Checked>> {
        /// For starting the drivers, which a worker's time limit leaves out.
        const START: Duration = Duration::from_secs(20);
        let mut results = Vec::new();
        while !sides.is_empty() {
            let mut command = Command::new(std::env::current_exe().ok()?);
            command
                .args(&self.repeat(name)[1..])
                .args(self.options.for_table.then_some("--for-table"));
            for &side in sides {
                command.arg("--attempt").arg(Attempt::of(side).to_possible_value()?.get_name());
            }
            command.envs(self.environment.iter().cloned()).env_remove(clgl_runner::REPORT_FOLDER);
            let limit = self.time_limit().map(|limit| limit.saturating_add(START));
            let output = process::output(command, limit).ok()?;
            let text = String::from_utf8_lossy(&output.out);
            let printed = text.lines().filter_map(|line| line.strip_prefix(MARK));
            let mut found: Vec<Checked> = printed.flat_map(serde_json::from_str).collect();
            if found.len() < sides.len() {
                let is_hang = match output.end {
                    End::Interrupted(_) => return None,
                    end => matches!(end, End::TimedOut(_)),
                };
                let remains = journal::remains(self.notes.folder(), name)?;
                found.push(Err(ended(is_hang, &output.end.to_string(), remains).into()));
            }
            sides = sides.get(found.len()..)?;
            results.extend(found);
        }
        Some(results)
    }

    /// Finds out, at no risk to the run, which GL the device shares with, for the reports to name.
    pub fn meet_gl(&self, first: usize) {
        for name in groups::first_checks(self.checks[first].profile) {
            if self.notes.get(RENDERER).is_none() {
                self.elsewhere(&name, &[None]);
            }
        }
    }

    /// The verdict on a check whose worker gave none that counts.
    fn second_opinion(&self, check: &Check, case: &Case) -> Option<(Verdict, bool)> {
        let mut first = None;
        let remains = journal::remains(self.notes.folder(), &case.name);
        // The process ended outside the check, which a pass elsewhere does not explain.
        let is_unexplained = case.outcome != Outcome::Failed && remains.is_none();
        if let Some(remains) = remains.filter(|_| case.outcome != Outcome::Failed) {
            let Stage { is_first_attempt, follows_a_failure, .. } = remains.stage;
            let failure = ended(case.outcome == Outcome::TimedOut, &case.message, remains);
            if is_first_attempt && self.confirms(check, &failure, follows_a_failure) {
                first = Some(Err(failure.into()));
            }
        }
        let checked = first.or_else(|| self.elsewhere(&case.name, &[self.options.alone])?.pop())?;
        let Err(Stop::Fail(failure)) = &checked else {
            // A skip does not undo a failure.
            return (checked.is_ok() && !is_unexplained)
                .then(|| (blame::verdict(check, checked, &[]), true));
        };
        self.confirms(check, failure, false);
        let sides = self.suspects(check, failure);
        let alone = self.elsewhere(&case.name, &Vec::from_iter(sides.iter().copied().map(Some)))?;
        let alone = Vec::from_iter(sides.iter().copied().zip(alone));
        Some((blame::verdict(check, checked, &alone), false))
    }
}

/// The failure of a process that crashed or hung, as `how` says.
fn ended(is_hang: bool, how: &str, remains: Remains) -> Failure {
    let Remains { calls, call, is_in_kernel, impossible, .. } = remains;
    if let Some([symptom, text]) = impossible {
        return Failure {
            calls,
            ..Failure::new(symptom, format_args!("{text}; afterwards: {how}"))
        };
    }
    let place = call.as_ref().map_or("outside any call".into(), |call| format!("in {call}"));
    // A kernel runs on the driver's threads, so the call that it interrupts is a matter of chance.
    let event = if is_hang { "a hang" } else { "a crash" };
    let symptom = format!("{event} {}", if is_in_kernel { "while a kernel runs" } else { &place });
    let (kind, text) = (Kind::Ended { is_hang, call }, format!("{how} {place}"));
    Failure { kind, symptom, text, pictures: Vec::new(), calls }
}

impl Suite for Checks<'_> {
    fn names(&self) -> Vec<&str> {
        self.checks.iter().map(|check| check.name.as_str()).collect()
    }

    fn title(&self) -> Option<String> {
        Some("clgl check".into())
    }

    fn cases_per_process(&self) -> usize {
        usize::MAX
    }

    fn environment(&self) -> Vec<(&str, OsString)> {
        self.environment.clone()
    }

    fn set_up(&mut self) -> Result<Setup, Verdict> {
        self.find_device().map_err(|error| Verdict::new(Outcome::Failed, error.to_string()))
    }

    fn run(&mut self, index: usize) -> Verdict {
        self.look_before_a_failure(index);
        let checked = self.attempt(index, self.options.alone);
        let check = self.checks[index].clone();
        let (mut alone, mut restart) = (Vec::new(), check.is_undefined);
        if let Err(Stop::Fail(failure)) = &checked {
            let is_in_doubt =
                journal::has_impossible() || !self.confirms(&check, failure, self.has_failed);
            if is_in_doubt && !self.options.run.in_process {
                journal::begin(None);
                // Without a symptom, it is tried again in a new process.
                return Verdict { restart: true, ..Verdict::new(Outcome::Failed, &failure.text) };
            }
            self.has_failed = true;
            for &side in self.suspects(&check, failure) {
                alone.push((side, self.attempt(index, Some(side))));
            }
            restart |= self.is_damaged(index);
        }
        journal::begin(None);
        Verdict { restart, ..blame::verdict(&check, checked, &alone) }
    }

    fn review(&self, case: &mut Case) {
        // The run's own limit also stops checks that have only just begun.
        let was_cut_short = case.outcome == Outcome::TimedOut
            && self.time_limit().is_none_or(|limit| case.seconds < 0.9 * limit.as_secs_f64());
        if !case.outcome.is_failure() || case.diagnosis.symptom.is_some() || was_cut_short {
            return;
        }
        let check = self.checks.iter().find(|check| check.name == case.name);
        let Some((verdict, is_flaky)) = check.and_then(|check| self.second_opinion(check, case))
        else {
            return;
        };
        case.message = match is_flaky {
            true => format!("passed in a new process, after: {}", case.message),
            false => verdict.message,
        };
        (case.outcome, case.flaky) = (verdict.outcome, is_flaky);
        (case.pictures, case.diagnosis) = (verdict.pictures, *verdict.diagnosis);
    }

    fn repeat(&self, name: &str) -> Vec<String> {
        let program = std::env::args_os().next().unwrap_or_default().to_string_lossy().into_owned();
        [vec![program, "check".into(), name.into()], self.options.words()].concat()
    }
}
