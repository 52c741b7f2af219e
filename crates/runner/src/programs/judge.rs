//! The results of one process: a pure function of what it was to run, and of its evidence.
//!
//! A planned test passes only with one result, a sign that its body ran, and an exit status that
//! agrees. What is not a test's own verdict becomes a crash, a missing result or an error of the
//! run, so that a baseline's `Fail` does not cover it.

use std::collections::{HashMap, HashSet, VecDeque};
use std::mem::take;

use super::evidence::{Evidence, Logged, MOST_RESULTS, SET_UP};
use crate::process::End;
use crate::report::{Case, Outcome, SKIPPED};

/// What a kind of suite can be expected to leave.
#[derive(Clone, Copy, Debug, Default)]
pub struct Rules {
    /// The exit statuses that mean only that tests failed. With none, their number serves too.
    pub failure_statuses: &'static [i32],
    /// It is known to be a suite, so an exit status of 0 without results is no pass.
    pub is_suite: bool,
    /// Its log is no stand-in for its result file.
    pub needs_file: bool,
    /// Its file lacks some tests, which the log then supplies.
    pub file_is_partial: bool,
    /// Its file has passes for tests that never ran, so each must have started in the log.
    pub needs_start: bool,
    /// It has no results but its exit status and its closing count.
    pub by_status: bool,
    /// It is a script whose exit status may be that of any of its commands.
    pub is_compound: bool,
    /// A line with `FAILED` in it fails the program, as for `run_conformance.py`.
    pub fails_on_word: bool,
}

/// What a process was to run.
#[derive(Clone, Copy, Debug)]
pub enum Planned<'a> {
    /// One test, of a program that lists these.
    One(&'a str, &'a [String]),
    Several(&'a [&'a str]),
    /// Whatever it has.
    Unlisted,
}

#[derive(Debug, Default)]
pub struct Judgement {
    pub cases: Vec<Case>,
    /// The planned tests that it never came to, since it broke off.
    pub unreached: Vec<String>,
    /// Why it failed, where no case says so.
    pub error: Option<String>,
    /// Whether it is one case, judged by its exit status alone.
    pub by_status: bool,
}

/// Judges a process of the program called `name`.
pub fn judge(name: &str, planned: Planned, rules: Rules, mut evidence: Evidence) -> Judgement {
    let is_finished = match evidence.recorded.cases {
        Some(_) => !evidence.recorded.ended_early,
        None => !rules.needs_file && evidence.logged.is_closed,
    };
    if evidence.logged.is_over_limit() {
        let why = format!("it printed more than {MOST_RESULTS} results, or 256 MiB of them");
        (evidence.recorded.fault, evidence.logged.cases) = (Some(why), Vec::new());
    }
    let process = Process { name, rules, is_finished, evidence };
    // The word may belong to another listed test, which is judged in its turn.
    let logged = &process.evidence.logged;
    let is_anothers = |case: &Case| {
        case.outcome.is_failure()
            && matches!(planned, Planned::One(_, all) if all.contains(&case.name))
    };
    let failed_line = logged.failed_line.clone();
    let failed_line =
        failed_line.filter(|_| rules.fails_on_word && !logged.cases.iter().any(is_anothers));
    let mut judgement = match planned {
        Planned::One(test, listed) => {
            Judgement { cases: vec![process.one(test, listed)], ..Judgement::default() }
        }
        Planned::Several(tests) => process.whole(Some(tests)),
        Planned::Unlisted => process.whole(None),
    };
    let cases = &mut judgement.cases;
    if let Some(line) = failed_line.filter(|_| !cases.iter().any(|c| c.outcome.is_failure())) {
        let own = matches!(planned, Planned::One(..)).then(|| cases.remove(0).name);
        let message = format!("it printed: {line}");
        cases.push(Case::because(own.as_deref().unwrap_or(name), Outcome::Failed, message));
    }
    judgement
}

fn outcome_of(end: End) -> Outcome {
    match end {
        End::Exited(0) => Outcome::Passed,
        End::Exited(SKIPPED) => Outcome::Skipped,
        // A wrapper's word for a signal.
        End::Exited(129..=159) => Outcome::Crashed,
        End::Exited(_) => Outcome::Failed,
        End::TimedOut(_) => Outcome::TimedOut,
        End::Crashed(_) | End::Interrupted(_) | End::Unknown => Outcome::Crashed,
    }
}

fn severity(case: &Case) -> u8 {
    match case.outcome {
        _ if case.missing => 5,
        Outcome::Passed => case.flaky.into(),
        Outcome::Skipped => 2,
        Outcome::Failed => 3,
        Outcome::Crashed | Outcome::TimedOut => 4,
    }
}

/// The worse of two accounts of one test, with what only the other knows.
fn worse(first: Case, second: Case) -> Case {
    let (mut kept, other) =
        if severity(&second) > severity(&first) { (second, first) } else { (first, second) };
    if kept.seconds == 0. {
        kept.seconds = other.seconds;
    }
    for (ours, theirs) in [(&mut kept.message, other.message), (&mut kept.output, other.output)] {
        if ours.is_empty() {
            *ours = theirs;
        }
    }
    kept
}

struct Process<'a> {
    name: &'a str,
    rules: Rules,
    /// Whether its suite came to its end.
    is_finished: bool,
    evidence: Evidence,
}

impl Process<'_> {
    /// How it ended, with the last error that it printed.
    fn cause(&self) -> String {
        let Evidence { end, logged, .. } = &self.evidence;
        let error = logged.other_cause.as_ref().or(logged.error.as_ref());
        error.map_or_else(|| end.to_string(), |error| format!("{end}; {error}"))
    }

    /// Whether its exit status says no more than these `cases` do.
    fn explains_end(&self, cases: &[Case]) -> bool {
        let failures = cases.iter().filter(|case| case.outcome.is_failure()).count();
        let known = self.rules.failure_statuses;
        match (self.evidence.end, outcome_of(self.evidence.end)) {
            (_, Outcome::Passed) => failures == 0 || self.evidence.logged.other_cause.is_none(),
            (_, Outcome::Skipped) => cases.iter().all(|case| case.outcome == Outcome::Skipped),
            (End::Exited(status), Outcome::Failed) => {
                let is_count = known.is_empty() && usize::try_from(status) == Ok(failures);
                let known = if known.is_empty() { &[1, 2, 8, 100, 101] } else { known };
                let is_theirs =
                    !self.rules.is_compound && self.evidence.logged.other_cause.is_none();
                failures > 0 && is_theirs && (is_count || known.contains(&status))
            }
            (_, outcome) => cases.iter().any(|case| case.outcome == outcome && !case.missing),
        }
    }

    /// The results in its files, made worse by its log. If the files are `whole`, the log's others
    /// are only something that a test has printed.
    fn results(&mut self, whole: bool, planned: &HashSet<&str>) -> Vec<Case> {
        let Evidence { recorded, logged: Logged { cases: logged, started, .. }, .. } =
            &mut self.evidence;
        let has_file = recorded.cases.is_some();
        let mut recorded = recorded.cases.take().unwrap_or_default();
        let mut places: HashMap<String, VecDeque<usize>> = HashMap::new();
        for (index, case) in recorded.iter().enumerate() {
            places.entry(case.name.clone()).or_default().push_back(index);
        }
        let (mut others, mut seen) = (Vec::<Case>::new(), HashMap::new());
        for case in take(logged) {
            started.extend(self.rules.needs_start.then(|| case.name.clone()));
            // A planned test is in the log once for each device, or each repeat.
            let is_planned = planned.contains(&*case.name);
            let is_real = is_planned || case.name.ends_with(SET_UP);
            let fits = |&at: &usize| recorded[at].outcome.is_failure() == case.outcome.is_failure();
            let place = places.get_mut(&case.name).and_then(|places| match is_planned {
                true if places.len() == 1 => Some(places[0]),
                _ => places.remove(places.iter().take(8).position(fits).unwrap_or(0)),
            });
            match (place, seen.get(&case.name)) {
                (Some(at), _) => recorded[at] = worse(recorded[at].clone(), case),
                (None, Some(&at)) => others[at] = worse(Case::clone(&others[at]), case),
                (None, None) if has_file && whole && !(is_real && case.outcome.is_failure()) => {}
                (None, None) => {
                    seen.extend(is_planned.then(|| (case.name.clone(), others.len())));
                    others.push(case);
                }
            }
        }
        let has_started =
            |name: &str| started.contains(name) || started.iter().any(|line| line.ends_with(name));
        for case in recorded.iter_mut().filter(|case| planned.contains(&*case.name)) {
            if self.rules.needs_start && case.outcome == Outcome::Passed && !has_started(&case.name)
            {
                *case = Case::missing(&case.name, "it is recorded as a pass, and never started");
            }
        }
        others.append(&mut recorded);
        others
    }

    /// The one result of a process that gave none of its own.
    fn by_status(&mut self, name: &str, has_run: bool) -> Case {
        let Evidence { end, logged, .. } = &self.evidence;
        let case = match (outcome_of(*end), &logged.not_run) {
            (Outcome::Passed, _) if has_run => return Case::new(name, Outcome::Passed),
            (Outcome::Passed, Some(words)) => return Case::because(name, Outcome::Skipped, words),
            (outcome @ (Outcome::Passed | Outcome::Failed), _)
                if !has_run && (outcome == Outcome::Passed || !self.rules.by_status)
                    || matches!(end, End::Exited(126 | 127)) =>
            {
                Case::missing(name, format!("its process {}", self.cause()))
            }
            (outcome, _) => Case::because(name, outcome, self.cause()),
        };
        Case { output: self.evidence.logged.output.take_text(), ..case }
    }

    /// The result of a process that was to run one test.
    fn one(mut self, test: &str, listed: &[String]) -> Case {
        let (end, by_end) = (self.evidence.end, outcome_of(self.evidence.end));
        let is_killed = matches!(by_end, Outcome::Crashed | Outcome::TimedOut);
        let fault = self.evidence.recorded.fault.take();
        if let Some(fault) = fault.filter(|_| !is_killed || end == End::Unknown) {
            return Case::missing(test, fault);
        } else if self.rules.by_status {
            return self.by_status(test, self.is_finished);
        }
        let mut cases = self.results(!self.rules.file_is_partial, &HashSet::from([test]));
        if cases.iter().filter(|case| case.name == test).count() > 1 {
            return Case::missing(test, "its process recorded several");
        }
        cases.retain(|case| case.name == test || case.outcome.is_failure());
        let is_explained = self.explains_end(&cases);
        // A script may run every test, whichever it is asked for, and each is judged in its turn.
        // Any other failure, such as that of its suite's set-up, is this test's too.
        cases.retain(|case| case.name == test || !listed.contains(&case.name));
        let Some(mut case) = cases.into_iter().max_by_key(|c| (severity(c), c.name == test)) else {
            return self.by_status(test, false);
        };
        if case.name != test {
            case.message = format!("{} failed: {}", case.name, case.message);
        }
        let is_cut = matches!(case.outcome, Outcome::Crashed | Outcome::TimedOut);
        if !is_cut && (is_killed || !is_explained || !self.is_finished) {
            case.message = format!("{} after its verdict; {}", self.cause(), case.message);
            (case.outcome, case.claimed_pass) = (Outcome::Crashed, false);
        }
        let outcome = if is_killed { by_end } else { case.outcome };
        let message = case.message.trim_end_matches([';', ':', ' ']).into();
        Case { name: test.into(), outcome, message, ..case }
    }

    /// The results of a process that was to run several tests, or whatever it has.
    fn whole(mut self, planned: Option<&[&str]>) -> Judgement {
        let (name, end, by_end) = (self.name, self.evidence.end, outcome_of(self.evidence.end));
        let Evidence { recorded, logged, .. } = &mut self.evidence;
        let (mut error, has_file) = (recorded.fault.take(), recorded.cases.is_some());
        let is_suite =
            self.rules.is_suite || has_file || logged.is_suite || logged.not_run.is_some();
        let ended_early = recorded.ended_early;
        let is_killed = matches!(by_end, Outcome::Crashed | Outcome::TimedOut);
        let was_cut = logged.was_cut || ended_early || is_killed;
        let not_run = logged.not_run.clone().filter(|_| by_end == Outcome::Passed);
        if self.rules.by_status {
            let cases = vec![self.by_status(name, self.is_finished)];
            return Judgement { cases, error, ..Judgement::default() };
        }
        let listed: HashSet<&str> = planned.into_iter().flatten().copied().collect();
        let mut cases = self.results(!self.rules.file_is_partial && !was_cut, &listed);
        if cases.is_empty() && planned.is_none() && !ended_early {
            if error.is_none() && (!is_suite || by_end != Outcome::Passed) {
                cases.push(self.by_status(name, !is_suite));
            }
            let error = error.map(|error| format!("{name}: {error}"));
            return Judgement { cases, error, by_status: !is_suite, ..Judgement::default() };
        }

        let has_crash = cases.iter().any(|case| severity(case) == 4);
        let error_if = |holds: bool, why: &str| holds.then(|| format!("{}{why}", self.cause()));
        let in_script = ", which may be the status of any command of the script";
        let is_open = was_cut && (planned.is_none() || !has_crash);
        error = error
            .or(error_if(is_open, ", and a suite broke off: later tests may never have run"))
            .or(error_if(
                !self.explains_end(&cases),
                if self.rules.is_compound { in_script } else { "" },
            ))
            .or(error_if(
                !was_cut
                    && !self.is_finished
                    && (self.rules.needs_file || planned.is_some())
                    && !cases.is_empty(),
                " without finishing its results",
            ));

        let mut owed: HashMap<&str, isize> = HashMap::new();
        planned.into_iter().flatten().for_each(|test| *owed.entry(test).or_default() += 1);
        for case in &mut cases {
            let Some(count) = owed.get_mut(&*case.name) else { continue };
            *count -= 1;
            if *count < 0 {
                *case = Case::missing(&case.name, "its process recorded several");
            }
        }
        let (mut unreached, not_run) = (Vec::new(), not_run.filter(|_| cases.is_empty()));
        for &test in planned.into_iter().flatten() {
            let count = owed.entry(test).or_default();
            *count -= 1;
            match &not_run {
                _ if *count < 0 => {}
                _ if was_cut => unreached.push(test.to_owned()),
                Some(words) => cases.push(Case::because(test, Outcome::Skipped, words)),
                None => {
                    cases.push(Case::missing(test, format!("it is listed, and the program {end}")))
                }
            }
        }
        let error = error.map(|error| format!("{name}: {error}"));
        Judgement { cases, unreached, error, by_status: false }
    }
}
