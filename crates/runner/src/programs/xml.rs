//! The XML reports of GoogleTest and of CTest.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::evidence::{MOST_RESULTS, SET_UP, UNNAMED};
use crate::report::{Case, Outcome};

/// Both nest their elements five deep.
const MOST_DEPTH: usize = 64;

#[derive(Default)]
pub struct Contents {
    pub cases: Vec<Case>,
    /// The tests that `--gtest_list_tests` has only named.
    pub listed: Vec<String>,
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let value = tag.try_get_attribute(name).ok()??.value;
    Some(unescape(&String::from_utf8_lossy(&value)).ok()?.into_owned())
}

/// A test, before the elements in it are read.
fn case(tag: &BytesStart, name: String) -> Case {
    // GoogleTest calls a test completed whose body a global environment has kept from running. Its
    // start is then the epoch, in local time.
    let start = attribute(tag, "timestamp").unwrap_or_default();
    let never_ran = ["1970-01-01", "1969-12-31"].iter().any(|day| start.starts_with(day))
        && start.ends_with(":00.000");
    let case = match attribute(tag, "status").as_deref() {
        Some("run") if attribute(tag, "result").is_some_and(|result| result == "skipped") => {
            Case::new(name, Outcome::Skipped)
        }
        Some("run") if never_ran => Case::because(name, Outcome::Skipped, "its body never ran"),
        Some("run") => Case::new(name, Outcome::Passed),
        Some("disabled") => Case::new(name, Outcome::Skipped),
        Some("fail") => Case::new(name, Outcome::Failed),
        _ => Case { missing: true, ..Case::new(name, Outcome::Failed) },
    };
    let seconds = attribute(tag, "time").and_then(|time| time.parse().ok());
    Case { seconds: seconds.filter(|time: &f64| time.is_finite()).unwrap_or(0.), ..case }
}

pub fn read(text: &str) -> Result<Contents, String> {
    let mut reader = Reader::from_str(text);
    reader.config_mut().expand_empty_elements = true;
    let (mut contents, mut depth, mut is_gtest) = (Contents::default(), 0, false);
    let (mut suite, mut open) = (String::new(), None::<Case>);
    loop {
        let tag = match reader.read_event().map_err(|cause| cause.to_string())? {
            Event::Start(_) if depth == MOST_DEPTH => {
                return Err(format!("its elements are nested more than {MOST_DEPTH} deep"));
            }
            Event::Start(_) if contents.cases.len() + contents.listed.len() > MOST_RESULTS => {
                return Err(format!("it has more than {MOST_RESULTS} results"));
            }
            Event::Start(tag) => tag,
            Event::End(_) if depth <= 1 => return Ok(contents),
            Event::End(tag) => {
                depth -= 1;
                let is_test = |case: &Case| {
                    case.outcome.is_failure()
                        || case.name != UNNAMED && !case.name.ends_with(SET_UP)
                };
                contents
                    .cases
                    .extend(open.take_if(|_| tag.name().0 == b"testcase").filter(is_test));
                continue;
            }
            Event::Eof => return Err("it is cut short".into()),
            _ => continue,
        };
        depth += 1;
        let message = || attribute(&tag, "message").unwrap_or_default().trim().to_owned();
        match (tag.name().0, &mut open) {
            (b"testsuites", _) => is_gtest = true,
            (b"testsuite", _) => suite = attribute(&tag, "name").unwrap_or_default(),
            (b"testcase", None) => {
                let name = match attribute(&tag, "name").ok_or("a test has no name")? {
                    name if !is_gtest => name,
                    name if !name.is_empty() => format!("{suite}.{name}"),
                    _ if suite == "NonTestSuiteFailure" => UNNAMED.to_owned(),
                    _ => format!("{suite}{SET_UP}"),
                };
                match attribute(&tag, "status").as_deref() {
                    None if is_gtest => contents.listed.push(name),
                    // A disabled test.
                    Some("notrun") if is_gtest => {}
                    _ => open = Some(case(&tag, name)),
                }
            }
            (b"failure" | b"error", Some(case)) if case.outcome != Outcome::Failed => {
                (case.outcome, case.message) = (Outcome::Failed, message());
            }
            (b"skipped", Some(case)) => {
                // CTest also calls it skipped when it cannot start a test.
                let message = message();
                if case.outcome == Outcome::Passed || case.missing && message.starts_with("SKIP_") {
                    (case.outcome, case.missing) = (Outcome::Skipped, false);
                }
                if case.missing || !case.outcome.is_failure() {
                    case.message = message;
                }
            }
            (b"system-out", Some(case)) if case.outcome.is_failure() => {
                let raw = reader.read_text(tag.name()).map_err(|cause| cause.to_string())?;
                case.output = unescape(&raw).map_or_else(|_| raw.to_string(), Into::into);
                depth -= 1;
            }
            _ => {}
        }
    }
}
