//! The results of one process, from its files, its exit status and its output, in that order of
//! trust. Output can add a failure, and can never undo one.

use std::collections::{HashMap, HashSet, VecDeque};
use std::mem::take;

use clgl_runner::process::End;
use clgl_runner::{Case, Outcome, SKIPPED};

use super::program::{Kind, Program};
use super::result_files::Written;
use super::transcript::{Findings, UNNAMED};

/// What a process that ran all of a program has left open.
#[derive(Default)]
pub struct Whole {
    /// The tests that it never came to, since it ended early.
    pub unreached: Vec<String>,
    /// Why it failed, where no case says so.
    pub error: Option<String>,
    /// Whether it is one case, judged by its exit status alone.
    pub by_status: bool,
}

fn outcome_of(end: End) -> Outcome {
    match end {
        End::Exited(0) => Outcome::Passed,
        End::Exited(SKIPPED) => Outcome::Skipped,
        End::Exited(_) => Outcome::Failed,
        End::TimedOut(_) => Outcome::TimedOut,
        End::Crashed(_) | End::Interrupted(_) | End::Unknown => Outcome::Crashed,
    }
}

/// Whether a program of this kind exits with `status` only because tests have failed.
fn can_mean_failed_tests(kind: Kind, status: i32) -> bool {
    match kind {
        Kind::GoogleTest => status == 1,
        // `test_gl` adds up its two groups.
        Kind::Cts { writes_results: true, .. } => matches!(status, 1 | 2),
        _ => true,
    }
}

fn with_cause(end: End, found: &Findings) -> String {
    found.error.as_ref().map_or_else(|| end.to_string(), |error| format!("{end}; {error}"))
}

/// The one result of `test_spir`, whose log has only the steps of its tests.
fn of_spir(name: &str, found: &mut Findings, end: End) -> Case {
    let (outcome, message) = match (end, found.not_run.clone()) {
        (End::Exited(0), _) if found.spir_passed => (Outcome::Passed, String::new()),
        (End::Exited(0), Some(words)) => (Outcome::Skipped, words),
        (End::Exited(0), None) => return Case::missing(name, "it ended before its closing count"),
        _ => (outcome_of(end), with_cause(end, found)),
    };
    let failed_step = take(&mut found.cases).into_iter().find(|step| step.outcome.is_failure());
    let output = failed_step.map_or_else(|| found.output.take_text(), |step| step.output);
    Case { message, output, ..Case::new(name, outcome) }
}

/// A case of a file, with what only the output knows of it.
fn combine(mut written: Case, read: Case) -> Case {
    let is_special = read.outcome.is_failure() && read.outcome != Outcome::Failed;
    if written.outcome == Outcome::Failed && is_special
        || written.outcome == Outcome::Passed && (read.claimed_pass || read.flaky)
    {
        written = Case { output: written.output, ..read.clone() };
    }
    if written.seconds == 0. {
        written.seconds = read.seconds;
    }
    let is_bad = written.outcome.is_failure() || written.flaky;
    for (ours, theirs) in [(&mut written.message, read.message), (&mut written.output, read.output)]
    {
        if ours.is_empty() && (is_bad || written.outcome == read.outcome) {
            *ours = theirs;
        }
    }
    written
}

/// Puts the cases of the files in place of those in `found`. Files that are `complete` have every
/// test of the process, so that nothing which a test printed counts as a result.
fn merge(found: &mut Findings, written: Vec<Case>, complete: bool) {
    let bad = written.iter().filter(|case| case.outcome.is_failure() || case.flaky);
    let bad: HashSet<String> = bad.map(|case| case.name.clone()).collect();
    let mut places: HashMap<String, VecDeque<usize>> = HashMap::new();
    for (index, case) in found.cases.iter().enumerate() {
        // A failure that no file knows may be another program's test of the same name.
        if complete || !case.outcome.is_failure() || bad.contains(&case.name) {
            places.entry(case.name.clone()).or_default().push_back(index);
        }
    }
    let mut cases: Vec<_> = take(&mut found.cases).into_iter().map(|case| (case, false)).collect();
    for case in written {
        let candidates = places.entry(case.name.clone()).or_default();
        let fits =
            |&index: &usize| cases[index].0.outcome.is_failure() == case.outcome.is_failure();
        let place = candidates.iter().position(fits).unwrap_or(0);
        match candidates
            .remove(place)
            .filter(|index| complete || fits(index) || case.outcome.is_failure())
        {
            Some(index) => cases[index] = (combine(case, cases[index].0.clone()), true),
            None => cases.push((case, true)),
        }
    }
    let flaky = cases.iter().filter(|(case, written)| *written && case.flaky);
    let flaky: HashSet<String> = flaky.map(|(case, _)| case.name.clone()).collect();
    let counts =
        |(case, written): &(Case, bool)| *written || !complete && !flaky.contains(&case.name);
    found.cases = cases.into_iter().filter(counts).map(|(case, _)| case).collect();
}

/// Takes the files into `found`. Gives what they say is wrong with the run, and whether the program
/// came as far as writing them.
fn take_files(found: &mut Findings, kind: Kind, written: Written) -> (Option<String>, bool) {
    // CTest in a script has passed our variables on to its tests, some of which are meant to fail.
    let Written { cts, xml, reports, premature_exit } =
        if found.has_ctest && kind == Kind::Unknown { Written::default() } else { written };
    let is_finished = match kind {
        Kind::Ours => !reports.is_empty() && reports.iter().all(|report| !report.cases.is_empty()),
        Kind::GoogleTest => xml.is_some() && !premature_exit,
        Kind::CTest => xml.is_some(),
        Kind::Cts { writes_results, .. } => cts.is_some() || !writes_results,
        Kind::Spir | Kind::Unknown => false,
    };
    found.is_suite |= cts.is_some() || xml.is_some() || !reports.is_empty();
    if xml.is_none() {
        let unnamed = std::iter::repeat_n(
            Case::new(UNNAMED, Outcome::Passed),
            found.unnamed_passes.min(1 << 20),
        );
        found.cases.extend(unnamed);
    }
    // Our harness writes the CTS's file too.
    let ours: HashSet<_> = reports.iter().flat_map(|r| &r.cases).map(|case| &case.name).collect();
    let mut cases = xml.unwrap_or_default();
    cases.extend(cts.into_iter().flatten().filter(|case| !ours.contains(&case.name)));
    let mut error = None;
    for report in reports {
        if !report.tested_nothing {
            error = error.or(report.error.map(|error| format!("{}: {error}", report.suite)));
        }
        found.device = report.device.or(found.device.take());
        found.emulated |= report.sharing == Some(clgl_runner::Sharing::Emulated);
        cases.extend(report.cases.into_iter().map(|case| Case { known_failure: false, ..case }));
    }
    merge(found, cases, is_finished && !matches!(kind, Kind::Cts { .. }));
    if premature_exit
        && !found
            .cases
            .iter()
            .any(|case| case.outcome == Outcome::Crashed || case.outcome == Outcome::TimedOut)
    {
        error = error.or(Some("GoogleTest ended before its last test had".into()));
    }
    (error, is_finished)
}

/// Leaves in `found` the results of a process that ran all of `program`, which is called `name`.
pub fn of_program(
    program: &Program,
    name: &str,
    found: &mut Findings,
    written: Written,
    end: End,
) -> Whole {
    if program.kind == Kind::Spir {
        found.cases = vec![of_spir(name, found, end)];
        return Whole::default();
    }
    let (mut error, is_finished) = take_files(found, program.kind, written);
    let is_suite = found.is_suite || found.not_run.is_some() || !program.tests.is_empty();
    let is_cut =
        !matches!(end, End::Exited(_)) || error.is_some() && program.kind == Kind::GoogleTest;
    if found.cases.is_empty()
        && (!is_cut || program.tests.is_empty() || program.kind != Kind::GoogleTest)
    {
        if !is_suite || end != End::Exited(0) {
            let mut case = Case::new(name, outcome_of(end));
            if end != End::Exited(0) {
                (case.message, case.output) = (with_cause(end, found), found.output.take_text());
            }
            found.cases.push(case);
        }
        return Whole { error, by_status: !is_suite, ..Whole::default() };
    }

    let has = |wanted: fn(&Case) -> bool| found.cases.iter().any(wanted);
    let is_explained = match end {
        End::Exited(0) => true,
        End::Exited(SKIPPED) if !has(|case| case.outcome != Outcome::Skipped) => true,
        // A known failure must not excuse a sanitizer's status, or a set-up that gave up.
        End::Exited(status) if !can_mean_failed_tests(program.kind, status) => {
            has(|case| case.outcome == Outcome::Crashed)
        }
        End::Exited(_) => has(|case| case.outcome.is_failure()),
        _ => has(|case| matches!(case.outcome, Outcome::Crashed | Outcome::TimedOut)),
    };
    if !is_explained {
        error = Some(format!("{name}: {}", with_cause(end, found)));
    }
    let was_cut = is_cut || has(|case| case.outcome == Outcome::Crashed);
    if !is_finished && !was_cut && matches!(program.kind, Kind::Cts { .. }) {
        error = error.or(Some(format!("{name} ended without writing its results file")));
    }
    let seen: HashSet<&str> = found.cases.iter().map(|case| &*case.name).collect();
    let chosen = program.chosen.iter().map(|&index| &program.tests[index]);
    let mut unreached: Vec<String> =
        chosen.filter(|test| !seen.contains(&***test)).cloned().collect();
    if was_cut {
        // These are now known by name.
        found.cases.retain(|case| unreached.is_empty() || !case.missing || case.name != UNNAMED);
    } else if matches!(program.kind, Kind::Cts { .. }) {
        let why = format!("it is listed, and the program {end}");
        found.cases.extend(unreached.drain(..).map(|test| Case::missing(test, &why)));
    } else {
        // GoogleTest's report is whole, so its own shards have left them out.
        unreached.clear();
    }
    Whole { unreached, error, by_status: false }
}

/// The result of a process that was to run one test.
pub fn of_test(
    program: &Program,
    test: &str,
    found: &mut Findings,
    written: Written,
    end: End,
) -> Case {
    if program.kind == Kind::Spir {
        return of_spir(test, found, end);
    }
    let (error, is_finished) = take_files(found, program.kind, written);
    let rank = |case: &Case| {
        (case.outcome.is_failure(), case.name == test, case.outcome == Outcome::Skipped)
    };
    let counts = |case: &Case| case.name == test || case.outcome.is_failure() && !case.missing;
    let worst = take(&mut found.cases).into_iter().filter(counts).max_by_key(rank);
    let case = |outcome, message| Case { message, ..Case::new(test, outcome) };
    match (worst, outcome_of(end)) {
        (Some(failure), by_status) if failure.outcome.is_failure() => {
            let outcome = match by_status {
                Outcome::Crashed | Outcome::TimedOut => by_status,
                _ => failure.outcome,
            };
            let message =
                match (failure.outcome == outcome, failure.name == test || failure.name == UNNAMED)
                {
                    (false, _) => format!("{end}; {}", failure.message),
                    (true, true) => failure.message.clone(),
                    (true, false) => format!("{} failed: {}", failure.name, failure.message),
                };
            Case {
                name: test.into(),
                outcome,
                message: message.trim_end_matches([';', ':', ' ']).into(),
                ..failure
            }
        }
        (Some(skip), Outcome::Skipped) if skip.outcome == Outcome::Skipped => skip,
        (_, Outcome::Skipped) => case(Outcome::Skipped, end.to_string()),
        (result, Outcome::Passed) => {
            match (error, result.filter(|_| is_finished), found.not_run.clone()) {
                (Some(error), ..) => case(Outcome::Crashed, error),
                (None, Some(result), _) => result,
                (None, None, Some(words)) => case(Outcome::Skipped, words),
                (None, None, None) => {
                    Case::missing(test, "its process exited with status 0, and recorded none")
                }
            }
        }
        (Some(_), outcome) => {
            case(outcome, format!("{} after its verdict", with_cause(end, found)))
        }
        (None, outcome) => case(outcome, with_cause(end, found)),
    }
}
