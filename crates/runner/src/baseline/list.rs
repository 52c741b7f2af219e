//! The baseline that people keep: lines of `NAME,RESULT`.

use super::{Baseline, Expected};
use crate::files;

/// The first word for each result is the one that is written.
const WORDS: [(&str, Expected); 13] = [
    ("Pass", Expected::Pass),
    ("Fail", Expected::Fail),
    ("Crash", Expected::Crash),
    ("Timeout", Expected::Timeout),
    ("Skip", Expected::Skip),
    ("Flake", Expected::Flake),
    ("Fail", Expected::AnyFailure),
    ("passed", Expected::Pass),
    ("failed", Expected::Fail),
    ("crashed", Expected::Crash),
    ("timed_out", Expected::Timeout),
    ("skipped", Expected::Skip),
    ("flaky", Expected::Flake),
];
const SKIP_FORMAT: &str = "SkipFormat";

/// An error has the number of its line.
pub fn read(text: &str) -> Result<Baseline, (usize, String)> {
    let mut baseline = Baseline::default();
    for (line, fields) in files::records(text) {
        let [name, result, rest @ ..] = &fields[..] else {
            return Err((line, format!("'{}' is not NAME,RESULT", fields[0])));
        };
        let (result, comment) =
            (result.split('#').next().unwrap_or_default(), result.contains('#'));
        let known = WORDS.iter().find(|(word, _)| word.eq_ignore_ascii_case(result.trim()));
        let ends = comment || rest.first().is_none_or(|more| more.starts_with('#'));
        match (known, rest) {
            _ if name.is_empty() => return Err((line, "the name is empty".into())),
            (None, [format]) if result.eq_ignore_ascii_case(SKIP_FORMAT) => {
                baseline.skipped_formats.insert((name.clone(), format.clone()));
            }
            (Some(&(_, expected)), _) if ends => {
                if baseline.tests.insert(name.clone(), expected).is_some_and(|old| old != expected)
                {
                    return Err((line, format!("an earlier line has another result for {name}")));
                }
            }
            _ => {
                let words = "Pass, Fail, Crash, Timeout, Skip, Flake and SkipFormat,FORMAT";
                return Err((line, format!("'{}' is none of {words}", fields[1..].join(","))));
            }
        }
    }
    Ok(baseline)
}

fn field(text: &str) -> String {
    let text = text.replace(char::is_control, " ");
    match text.contains([',', '"']) || text.trim_start().starts_with(['#', '{']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text,
    }
}

pub fn write(baseline: &Baseline) -> String {
    let lines = |passes: bool| {
        let tests = baseline.tests.iter().filter(|(_, e)| (**e == Expected::Pass) == passes);
        let line = |(name, expected): (&String, &Expected)| {
            let word = WORDS.iter().find(|known| known.1 == *expected).expect("each has a word").0;
            format!("{},{word}\n", field(name))
        };
        tests.map(line).collect::<String>()
    };
    let formats = (baseline.skipped_formats.iter())
        .map(|(test, format)| format!("{},{SKIP_FORMAT},{}\n", field(test), field(format)));
    format!(
        "# The expected results for --baseline.\n{}{}\n\
         # These lines are optional. With them a passing test that vanishes is noticed.\n{}",
        lines(false),
        formats.collect::<String>(),
        lines(true)
    )
}
