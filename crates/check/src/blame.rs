//! From what happened in each attempt at a check to its verdict.

use clgl_runner::{Diagnosis, Outcome, Symptom, Verdict};

use super::catalog::Check;
use super::stop::{Checked, Failure, Kind, Side, Stop};

/// The trait of a skipped check that names the side which lacks something.
pub const LACKING: &str = "lacking";

/// The symptom as the findings have it. An error code is a matter of its own for each argument.
pub fn symptom(check: &Check, failure: &Failure) -> String {
    match check.bad_argument() {
        Some(argument) => format!("{argument}: {}", failure.symptom),
        None => failure.symptom.clone(),
    }
}

/// Whether a driver is to answer for `failure`, so that each API is worth trying alone.
pub fn has_a_culprit(check: &Check, failure: &Failure) -> bool {
    check.rule.is_promised && !matches!(failure.kind, Kind::NotPromised | Kind::Ours)
}

/// The verdict on `check`. After a failure, `alone` has what each side did by itself.
pub fn verdict(check: &Check, checked: Checked, alone: &[(Side, Checked)]) -> Verdict {
    let diagnosis = Box::new(check.diagnosis());
    match checked {
        Ok(()) => Verdict { diagnosis, ..Verdict::new(Outcome::Passed, "") },
        Err(Stop::Skip(side, what)) => {
            let traits = [(LACKING.into(), side.name().into())].into();
            let diagnosis = Diagnosis { traits, cell: diagnosis.cell, ..Diagnosis::default() };
            let reason = format!("not in this {}: {what}", side.name());
            Verdict { diagnosis: diagnosis.into(), ..Verdict::new(Outcome::Skipped, reason) }
        }
        Err(Stop::Fail(failure)) => failed(check, *failure, alone, diagnosis),
    }
}

fn failed(
    check: &Check,
    failure: Failure,
    alone: &[(Side, Checked)],
    mut diagnosis: Box<Diagnosis>,
) -> Verdict {
    let (mut message, mut at_fault) = (format!("{}\nRule: {}", failure.text, check.rule), vec![]);
    for (side, checked) in alone {
        let result = match checked {
            Ok(()) => "passes".to_owned(),
            Err(Stop::Skip(_, what)) => format!("cannot be tried, for want of {what}"),
            Err(Stop::Fail(other)) => {
                let is_like = failure.is_like(other);
                at_fault.extend(is_like.then(|| side.name()));
                let way = if is_like { "the same" } else { "another" };
                format!("fails in {way} way: {}", other.text.lines().next().unwrap_or_default())
            }
        };
        message += &format!("\n{} alone {result}", side.name());
    }
    let (outcome, blame) = match failure.kind {
        Kind::Ours => (Outcome::Failed, "clgl".into()),
        // It may be this program that hangs, or a call that the journal does not have.
        Kind::Ended { is_hang: true, call: None } => (Outcome::TimedOut, "unknown".into()),
        _ if !has_a_culprit(check, &failure) => (Outcome::Skipped, "nobody".into()),
        ref kind => {
            let outcome = match kind {
                Kind::Ended { is_hang: true, .. } => Outcome::TimedOut,
                Kind::Ended { .. } => Outcome::Crashed,
                _ => Outcome::Failed,
            };
            (outcome, if at_fault.is_empty() { "sharing".into() } else { at_fault.join(" and ") })
        }
    };
    let not_promised = outcome == Outcome::Skipped;
    let message = match not_promised {
        true => format!("not promised by the specification: {message}"),
        false => format!("{message}\nAt fault: {blame}"),
    };
    let (text, rule) = (symptom(check, &failure), check.rule.to_string());
    diagnosis.symptom = Some(Symptom { text, rule, blame, not_promised });
    diagnosis.calls = failure.calls;
    if let Kind::Ended { call, .. } = failure.kind {
        diagnosis.in_call = call;
    }
    Verdict { pictures: failure.pictures, diagnosis, ..Verdict::new(outcome, message) }
}
