//! CTest's output.

use std::collections::{BTreeMap, HashMap};

use clgl_runner::{Case, Outcome};

use super::{Cut, Findings};

/// One run of CTest. Tests are known by their numbers.
#[derive(Default)]
pub struct Reader {
    running: BTreeMap<usize, String>,
    /// The index of each test's case, and its name. `--repeat` gives a test several results.
    ended: HashMap<(usize, String), usize>,
    /// The case that has just failed. CTest may print its output, whose results do not count again.
    repeating: Option<usize>,
}

impl Reader {
    pub fn is_repeating(&self) -> bool {
        self.repeating.is_some()
    }

    /// Takes a line, and says whether it is CTest's.
    pub fn read(&mut self, line: &str, found: &mut Findings) -> bool {
        let (start, result) = (start(line), result(line));
        let is_border = line.starts_with("Test project ") || line.contains("% tests passed, ");
        if start.is_none() && result.is_none() && !is_border {
            // With --verbose, each line of a test follows its number.
            let number = line.split_once(':').and_then(|(number, _)| number.parse().ok());
            return self.is_repeating() || number.is_some_and(|n| self.running.contains_key(&n));
        }
        let output = found.output.take_text();
        if let Some(case) = self.repeating.take().and_then(|index| found.cases.get_mut(index)) {
            case.output = output.trim_end().rsplit_once('\n').unwrap_or_default().0.to_owned();
        }
        if is_border {
            self.end(&Cut::new(Outcome::Crashed, "CTest ended"), found);
            (found.is_suite, found.has_ctest) = (true, true);
        }
        self.running.extend(start);
        if let Some((number, case)) = result {
            self.running.remove(&number);
            let index = *self.ended.entry((number, case.name.clone())).or_insert(found.cases.len());
            self.repeating = case.outcome.is_failure().then_some(index);
            match found.cases.get_mut(index) {
                None => found.cases.push(case),
                Some(first) if !first.outcome.is_failure() && !first.flaky => *first = case,
                Some(first) if case.outcome == Outcome::Passed => {
                    (first.outcome, first.flaky) = (Outcome::Passed, true);
                    first.message = "passed when CTest repeated it".into();
                }
                Some(first) if first.flaky => *first = case,
                Some(_) => {}
            }
        }
        true
    }

    pub fn end(&mut self, cut: &Cut, found: &mut Findings) {
        std::mem::take(self).running.values().for_each(|name| found.abandon(name, cut));
    }
}

/// `    Start 2: NAME`.
fn start(line: &str) -> Option<(usize, String)> {
    let (number, name) =
        line.strip_prefix("    ")?.trim_start().strip_prefix("Start ")?.split_once(": ")?;
    Some((number.trim().parse().ok()?, name.into()))
}

/// `2/5 Test #2: NAME .....   Passed    0.01 sec`. A repeat has no count in front.
fn result(line: &str) -> Option<(usize, Case)> {
    let (count, rest) = line.split_once(" Test ")?;
    let (number, rest) = rest.trim_start().strip_prefix('#')?.split_once(": ")?;
    let (rest, seconds) = rest.strip_suffix(" sec")?.rsplit_once(' ')?;
    let (name, verdict) = rest.rsplit_once(" ..")?;
    let verdict = verdict.trim_matches(['.', '*', ' ']);
    let outcome = match verdict.split([' ', ':']).next()? {
        _ if !count.chars().all(|c| c.is_ascii_digit() || " /".contains(c)) => return None,
        "Passed" => Outcome::Passed,
        "Timeout" => Outcome::TimedOut,
        "Exception" | "Subprocess" => Outcome::Crashed,
        _ if verdict.starts_with("Skipped") || verdict.contains("(Disabled)") => Outcome::Skipped,
        _ => Outcome::Failed,
    };
    let message =
        if matches!(verdict, "Passed" | "Failed" | "Skipped") { "" } else { verdict }.into();
    Some((
        number.parse().ok()?,
        Case { seconds: seconds.parse().ok()?, message, ..Case::new(name, outcome) },
    ))
}
