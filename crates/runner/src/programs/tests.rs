//! The judge, on made-up runs whose truth is known.

use std::path::Path;
use std::time::Duration;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::evidence::{Evidence, Logged, Recorded};
use super::judge::{Planned, Rules, judge};
use crate::baseline::Baseline;
use crate::process::End;
use crate::report::{Case, Outcome, Report};

const NAMES: [&str; 4] = ["a", "b", "c", "d"];

/// What a test really does.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Truth {
    Passes,
    Fails,
    /// It fails as the baseline says, and may leak too.
    Known {
        leaks: bool,
    },
    Leaks,
    Crashes,
    /// It says that it did not run, and its suite records a pass.
    Excuses,
    IsForgotten,
}

/// What a process that runs these tests leaves, as the CTS would.
fn evidence(tests: &[(&str, Truth)]) -> Evidence {
    let (mut logged, mut cases, mut status) = (Logged::default(), Vec::new(), 0);
    for &(name, truth) in tests.iter().filter(|test| test.1 != Truth::IsForgotten) {
        let (in_log, in_file, own) = match truth {
            Truth::Crashes => {
                logged.abandon(name, Some(End::Crashed(11)));
                return Evidence { end: End::Crashed(11), recorded: Recorded::default(), logged };
            }
            Truth::Fails | Truth::Known { leaks: false } => (Outcome::Failed, Outcome::Failed, 1),
            Truth::Known { leaks: true } => (Outcome::Failed, Outcome::Failed, 23),
            Truth::Leaks => (Outcome::Passed, Outcome::Passed, 23),
            Truth::Excuses => (Outcome::Skipped, Outcome::Passed, 0),
            _ => (Outcome::Passed, Outcome::Passed, 0),
        };
        logged.add(Case::new(name, in_log));
        cases.push(Case::new(name, in_file));
        status = status.max(own);
    }
    (logged.is_suite, logged.is_closed) = (true, true);
    Evidence {
        end: End::Exited(status),
        recorded: Recorded { cases: Some(cases), ..Recorded::default() },
        logged,
    }
}

const HARMS: usize = 15;

/// Drops, duplicates or spoils one piece of evidence.
fn harm(Evidence { end, recorded, logged }: &mut Evidence, how: usize, at: usize) {
    let cases =
        if how.is_multiple_of(2) { recorded.cases.as_mut() } else { Some(&mut logged.cases) };
    let cases = cases.filter(|cases| !cases.is_empty()).map(|cases| (at % cases.len(), cases));
    match (how, cases) {
        (0 | 1, Some((at, cases))) => drop(cases.remove(at)),
        (2 | 3, Some((at, cases))) => cases.push(cases[at].clone()),
        (4 | 5, Some((at, cases))) => cases[at].name += "?",
        // One witness of a failure lies.
        (6 | 7, Some((at, cases))) if cases[at].outcome.is_failure() => {
            cases[at].outcome = Outcome::Passed
        }
        (8 | 9, Some((at, cases))) => cases.push(Case::new(&cases[at].name, Outcome::Passed)),
        (10, _) => *recorded = Recorded::default(),
        (11, _) => *logged = Logged::default(),
        (12, _) => *recorded = Recorded { fault: Some("unreadable".into()), ..Recorded::default() },
        (13, _) => logged.is_closed = false,
        (14, _) => *end = [End::Unknown, End::Exited(99), End::TimedOut(Duration::MAX)][at % 3],
        _ => {}
    }
}

/// Judges a run against a baseline that wants each test to pass, but for the known failures.
fn is_green(truths: &[Truth], rules: Rules, alone: bool, harmed: Option<(usize, usize)>) -> bool {
    let tests: Vec<_> = NAMES.into_iter().zip(truths.iter().copied()).collect();
    let mut report = Report::default();
    let processes: Vec<_> = tests.chunks(if alone { 1 } else { NAMES.len() }).collect();
    for (index, tests) in processes.iter().enumerate() {
        let mut evidence = evidence(tests);
        if let Some((how, at)) = harmed.filter(|(_, at)| at % processes.len() == index) {
            harm(&mut evidence, how, at);
        }
        let planned = if alone {
            Planned::One(tests[0].0, &[])
        } else {
            Planned::Several(&NAMES[..tests.len()])
        };
        let judgement = judge("program", planned, rules, evidence);
        report.cases.extend(judgement.cases);
        report.cases.extend(judgement.unreached.iter().map(|test| Case::missing(test, "")));
        report.error = report.error.or(judgement.error);
    }
    let is_known = |test: &&(&str, Truth)| matches!(test.1, Truth::Known { .. });
    let list: String =
        tests.iter().filter(is_known).map(|test| format!("{},Fail\n", test.0)).collect();
    report.judge(Some(&Baseline::parse(&list, Path::new("list"), &report).unwrap()), false);
    report.exit_status == 0
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn only_a_sound_run_is_green_and_no_harm_to_evidence_makes_another_so(
        truths in prop::collection::vec(prop_oneof![
            6 => Just(Truth::Passes),
            3 => any::<bool>().prop_map(|leaks| Truth::Known { leaks }),
            4 => prop::sample::select(vec![Truth::Fails, Truth::Leaks, Truth::Crashes, Truth::Excuses, Truth::IsForgotten]),
        ], 1..=NAMES.len()),
        (needs_file, file_is_partial, alone) in any::<(bool, bool, bool)>(),
    ) {
        let rules = Rules { failure_statuses: &[1], needs_start: true, needs_file, file_is_partial, ..Rules::default() };
        let is_sound = truths.iter().all(|truth| matches!(truth, Truth::Passes | Truth::Known { leaks: false }));
        prop_assert_eq!(is_green(&truths, rules, alone, None), is_sound);
        for harmed in (0..HARMS).flat_map(|how| (0..NAMES.len()).map(move |at| (how, at))) {
            prop_assert!(is_sound || !is_green(&truths, rules, alone, Some(harmed)), "{harmed:?}");
        }
    }
}
