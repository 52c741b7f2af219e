//! Writing a run's results into a list, line by line, so that what people wrote there stays.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::expected::Expected;
use super::known::{Baseline, loose};
use super::list::{self, Claim, Row};
use crate::environment::Environment;
use crate::error::Error;
use crate::files::{self, BadLine};
use crate::report::Report;

const HEADING: &str =
    "# Expected results, for --baseline. With a Pass line, a test cannot vanish unnoticed.\n";

/// Refuses a file that is no list, and so could not be updated.
pub fn check_list(path: &Path) -> Result<(), Error> {
    let read = list::read(&files::read_text(path)?);
    read.map(drop).map_err(|(line, why)| Error::at_line(path, line, &why))
}

/// Updates the list at `path` with the results in `report`. A new list begins as the `earlier`
/// baseline, and any list gains that baseline's tests which the run left out.
pub fn update(path: &Path, report: &Report, earlier: Option<&Baseline>) -> Result<(), Error> {
    let is_kept = path.is_file() && !files::is_stream(path);
    let kept = is_kept.then(|| files::read_text(path)).transpose()?;
    let kept = kept.as_deref().filter(|text| !text.trim().is_empty());
    let text = kept.or(earlier.and_then(|earlier| earlier.text.as_deref())).unwrap_or(HEADING);
    let updated = updated(text, report, earlier);
    files::write(path, &updated.map_err(|(line, why)| Error::at_line(path, line, &why))?)
}

fn rows(baseline: &Baseline) -> impl Iterator<Item = Row> {
    let results = baseline.tests.iter().map(|(name, &e)| (name.clone(), Claim::Result(e)));
    let formats = baseline.skipped_formats.iter().cloned();
    results.chain(formats.map(|(test, format)| (test, Claim::SkipsFormat(format))))
}

/// What the run found, where a line says that a test is `known` to do something.
fn agreed(known: &Claim, found: Expected) -> Claim {
    match (known, found) {
        (Claim::Result(Expected::Flake), Expected::Pass | Expected::Fail) => known.clone(),
        _ => Claim::Result(found),
    }
}

pub fn updated(text: &str, report: &Report, earlier: Option<&Baseline>) -> Result<String, BadLine> {
    let (table, run) = (list::read(text)?, Baseline::of(report));
    let by_loose: HashMap<String, &String> = run.tests.keys().map(|n| (loose(n), n)).collect();
    let spelled: HashSet<&String> = table.rows.iter().map(|(_, (name, _))| name).collect();
    // The run's test that a line is about.
    let test = |name: &String| {
        let alike = by_loose.get(&loose(name)).filter(|test| !spelled.contains(**test));
        run.tests.get_key_value(name).map(|(test, _)| test).or(alike.copied())
    };
    let covered = report.selection.covers();
    // A list that has none of the program's tests is about another program.
    let is_ours = spelled.iter().any(|name| test(name).is_some() || !covered(name));
    let is_gone = |name: &str| is_ours && covered(name) && report.accounts_for(name);

    let mut new: BTreeSet<Row> = rows(&run).collect();
    for (name, claim) in earlier.into_iter().flat_map(rows) {
        match run.tests.get(&name) {
            Some(&found) if new.remove(&(name.clone(), Claim::Result(found))) => {
                new.insert((name, agreed(&claim, found)));
            }
            None if !covered(&name) && !spelled.contains(&name) => drop(new.insert((name, claim))),
            _ => {}
        }
    }
    let run_formats: HashSet<_> = run.skipped_formats.iter().map(|(t, f)| (t, loose(f))).collect();
    let (mut has_result, mut has_format) = (HashSet::new(), HashSet::new());
    let by_line: HashMap<usize, &Row> = table.rows.iter().map(|(line, row)| (*line, row)).collect();
    let mut lines: Vec<String> = list::environment_lines(&run.environment).collect();
    for (number, line) in files::lines(text) {
        let Some((name, claim)) = by_line.get(&number) else {
            let is_environment = list::read_environment(line, &mut Environment::default());
            lines.extend((!is_environment).then(|| line.to_owned()));
            continue;
        };
        lines.extend(match (test(name), claim) {
            (None, _) if is_gone(name) => Some(format!("# gone: {line}")),
            (None, _) => Some(line.to_owned()),
            (Some(test), Claim::SkipsFormat(format)) => {
                has_format.insert((test, loose(format)));
                run_formats.contains(&(test, loose(format))).then(|| line.to_owned())
            }
            (Some(test), Claim::Result(_)) => {
                has_result.insert(test);
                let found = agreed(claim, run.tests[test]);
                let comment = line.match_indices('#').nth(name.matches('#').count());
                let comment = comment.map_or(String::new(), |(at, _)| format!(" {}", &line[at..]));
                let changed = || list::line(name, &found, table.delimiter) + &comment;
                Some(if found == *claim { line.to_owned() } else { changed() })
            }
        });
    }

    let mut new = Vec::from_iter(new.into_iter().filter(|(name, claim)| match claim {
        Claim::Result(_) => !has_result.contains(name),
        Claim::SkipsFormat(format) => !has_format.contains(&(name, loose(format))),
    }));
    new.sort_by_key(|(_, claim)| *claim == Claim::Result(Expected::Pass));
    lines.extend(new.iter().map(|(name, claim)| list::line(name, claim, table.delimiter)));
    let end = if text.contains("\r\n") { "\r\n" } else { "\n" };
    Ok(lines.join(end) + end)
}
