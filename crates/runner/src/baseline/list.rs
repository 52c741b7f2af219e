//! The baseline that people keep: lines of `NAME,RESULT`, and comments.

use std::collections::HashMap;

use super::expected::Expected;
use crate::environment::Environment;
use crate::files::{self, BadLine, Table};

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
/// Begins a comment that holds a part of the environment: `# clgl platform: NAME`.
const ENVIRONMENT: &str = "# clgl ";

/// What one line says of a test.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Claim {
    Result(Expected),
    SkipsFormat(String),
}

/// A test's name, and what a line says of it.
pub type Row = (String, Claim);

fn row(fields: &[&str]) -> Result<Row, String> {
    let [name, result, rest @ ..] = fields else {
        return Err(format!("'{}' is not NAME,RESULT", fields[0]));
    };
    let (word, has_comment) = (result.split('#').next().unwrap_or_default(), result.contains('#'));
    let known = WORDS.iter().find(|known| known.0.eq_ignore_ascii_case(word.trim()));
    let ends = has_comment || rest.first().is_none_or(|more| more.starts_with('#'));
    let claim = match (known, rest) {
        _ if name.is_empty() => return Err("the name is empty".into()),
        (None, [format]) if word.eq_ignore_ascii_case(SKIP_FORMAT) => {
            Claim::SkipsFormat(format.to_string())
        }
        (Some(&(_, expected)), _) if ends => Claim::Result(expected),
        _ => {
            let words = "Pass, Fail, Crash, Timeout, Skip, Flake and SkipFormat,FORMAT";
            return Err(format!("'{}' is none of {words}", fields[1..].join(",")));
        }
    };
    Ok((name.to_string(), claim))
}

/// The rows of a list, no two of which contradict each other.
pub fn read(text: &str) -> Result<Table<Row>, BadLine> {
    let table = Table::read(text, row)?;
    let mut results = HashMap::new();
    for (line, (name, claim)) in table.rows.iter().filter(|row| matches!(row.1.1, Claim::Result(_)))
    {
        if results.insert(name, claim).is_some_and(|earlier| earlier != claim) {
            return Err((*line, format!("an earlier line has another result for {name}")));
        }
    }
    Ok(table)
}

/// Takes a line into `environment`, and says whether it was about that.
pub fn read_environment(line: &str, environment: &mut Environment) -> bool {
    // A spreadsheet adds quotes, and empty fields.
    let line = line.trim_end_matches([',', ';', '\t', ' ']).trim_start();
    let line = line.strip_prefix('"').and_then(|line| line.strip_suffix('"')).unwrap_or(line);
    let part = line.strip_prefix(ENVIRONMENT).and_then(|part| part.split_once(':'));
    part.is_some_and(|(name, value)| environment.set(name, value.trim()))
}

/// The environment that a list was written in.
pub fn environment(text: &str) -> Environment {
    let mut environment = Environment::default();
    for (_, line) in files::lines(text) {
        read_environment(line, &mut environment);
    }
    environment
}

/// The comments that record an environment.
pub fn environment_lines(environment: &Environment) -> impl Iterator<Item = String> + use<> {
    (environment.parts()).map(|(name, value)| {
        format!("{ENVIRONMENT}{name}: {}", value.replace(char::is_control, " "))
    })
}

/// The text of one row.
pub fn line(name: &str, claim: &Claim, delimiter: u8) -> String {
    let delimiter = char::from(delimiter);
    let field = |text: &str| {
        let text = text.replace(char::is_control, " ");
        match text.contains([',', '"', delimiter]) || text.trim_start().starts_with(['#', '{']) {
            true => format!("\"{}\"", text.replace('"', "\"\"")),
            false => text,
        }
    };
    let rest = match claim {
        Claim::Result(expected) => {
            WORDS.iter().find(|known| known.1 == *expected).expect("each has a word").0.to_owned()
        }
        Claim::SkipsFormat(format) => format!("{SKIP_FORMAT}{delimiter}{}", field(format)),
    };
    format!("{}{delimiter}{rest}", field(name))
}
