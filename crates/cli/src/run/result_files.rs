//! Asking a suite to write its results for programs, and reading them.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs, io};

use clgl_runner::files::read_text;
use clgl_runner::{Case, Outcome, REPORT_FOLDER, Report};
use roxmltree::Node;
use tempfile::TempDir;

use super::program::{CTS_RESULTS, Kind, Program};

/// A file that a suite may write. One that the user has named may be there from an earlier run.
struct Expected {
    path: PathBuf,
    before: Option<SystemTime>,
}

impl Expected {
    fn new(path: PathBuf) -> Self {
        Self { before: Self::modified(&path), path }
    }

    fn modified(path: &Path) -> Option<SystemTime> {
        fs::metadata(path).ok().filter(fs::Metadata::is_file)?.modified().ok()
    }

    fn read(&self) -> Option<String> {
        Self::modified(&self.path).filter(|&time| Some(time) != self.before)?;
        read_text(&self.path).ok()
    }
}

/// Where one process, and those that it starts, write their results.
pub struct ResultFiles {
    folder: TempDir,
    cts: Expected,
    xml: Option<Expected>,
}

/// What the files say.
#[derive(Default)]
pub struct Written {
    /// The CTS's results. It keeps only those of its last group of tests.
    pub cts: Option<Vec<Case>>,
    /// Those of GoogleTest and of CTest.
    pub xml: Option<Vec<Case>>,
    /// Those of our own runner.
    pub reports: Vec<Report>,
    /// Whether GoogleTest ended before its last test had.
    pub premature_exit: bool,
}

impl ResultFiles {
    /// The command for all of a program or for one test. A whole run keeps the user's own files.
    pub fn prepare(program: &Program, test: Option<&str>) -> io::Result<(Command, Self)> {
        let folder = tempfile::Builder::new().prefix("clgl-").tempdir()?;
        let own = |name| folder.path().join(name);
        let theirs =
            |path: &str| Expected::new(program.folder.clone().unwrap_or_default().join(path));
        let variable =
            |name| env::var(name).ok().filter(|value| !value.is_empty() && test.is_none());
        let mut words = program.words(test);
        let texts: Vec<String> = words.iter().map(|word| word.to_string_lossy().into()).collect();
        let mut variables: Vec<(&str, OsString)> = vec![(REPORT_FOLDER, own("reports").into())];

        let cts = variable(CTS_RESULTS).map(|path| theirs(&path)).unwrap_or_else(|| {
            variables.push((CTS_RESULTS, own("cts.json").into()));
            Expected::new(own("cts.json"))
        });
        let gtest_output = texts.iter().rev().find_map(|word| word.strip_prefix("--gtest_output="));
        let xml = if program.kind == Kind::CTest {
            // Its tests run side by side, and only its own results count.
            variables.clear();
            let named = texts.iter().skip_while(|word| *word != "--output-junit").nth(1);
            Some(named.map(|path| theirs(path)).unwrap_or_else(|| {
                words.splice(
                    program.at + 1..program.at + 1,
                    ["--output-junit".into(), own("ctest.xml").into()],
                );
                Expected::new(own("ctest.xml"))
            }))
        } else if let Some(output) = gtest_output.map(str::to_owned).or(variable("GTEST_OUTPUT")) {
            output.strip_prefix("xml:").map(theirs)
        } else {
            // In a folder, each program of a script takes a name of its own.
            let mut output = OsString::from("xml:");
            output.push(own("gtest").join(""));
            variables.push(("GTEST_OUTPUT", output));
            None
        };
        if program.kind != Kind::CTest {
            variables.push(("TEST_PREMATURE_EXIT_FILE", own("running").into()));
        }
        let mut command = program.command(&words);
        command.envs(variables);
        if test.is_some() {
            // Our limit and our shards are the ones that count.
            command.env("CLGL_TEST_TIMEOUT", "0").env("GTEST_COLOR", "no");
            command.env_remove("GTEST_TOTAL_SHARDS").env_remove("GTEST_SHARD_INDEX");
        }
        Ok((command, Self { folder, cts, xml }))
    }

    /// The options that the CTS has recorded, by which its `golden.json` knows a run.
    pub fn cts_options(&self) -> Option<String> {
        Some(self.cts.read()?.split_once("\"args\": \"")?.1.split_once("\",")?.0.to_owned())
    }

    /// Reads them. A file that is cut short counts as none.
    pub fn read(&self) -> Written {
        let files = |name| {
            let entries =
                fs::read_dir(self.folder.path().join(name)).into_iter().flatten().flatten();
            let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
            paths.sort_by_cached_key(|path| Expected::modified(path));
            paths
        };
        let gtest = files("gtest").into_iter().filter_map(|path| read_text(&path).ok());
        let texts = gtest.chain(self.xml.as_ref().and_then(Expected::read));
        let xml: Vec<_> = texts.filter_map(|text| xml_cases(&text)).collect();
        Written {
            cts: self.cts.read().and_then(|text| cts_cases(&text)),
            xml: (!xml.is_empty()).then(|| xml.concat()),
            reports: files("reports").iter().filter_map(|path| Report::read(path).ok()).collect(),
            premature_exit: self.folder.path().join("running").exists(),
        }
    }
}

fn cts_cases(text: &str) -> Option<Vec<Case>> {
    // The CTS escapes nothing in the command and the arguments before this, not even a backslash.
    let results = &text[text.rfind("\"results\"")?..].split_once(':')?.1;
    let mut values = serde_json::Deserializer::from_str(results).into_iter();
    let results: BTreeMap<String, String> = values.next()?.ok()?;
    let case = |(name, word): (String, String)| match &*word {
        "pass" => Case::new(name, Outcome::Passed),
        "skip" => Case::new(name, Outcome::Skipped),
        _ => Case::new(name, Outcome::Failed),
    };
    Some(results.into_iter().map(case).collect())
}

/// The cases of GoogleTest's report, or of CTest's.
fn xml_cases(text: &str) -> Option<Vec<Case>> {
    // Both can copy characters from a test's output that XML forbids.
    let allowed = |c: char| (c >= ' ' || "\t\r\n".contains(c)) && !"\u{fffe}\u{ffff}".contains(c);
    let text = text.replace(|c| !allowed(c), "");
    let document = roxmltree::Document::parse(&text).ok()?;
    let is_gtest = document.root_element().has_tag_name("testsuites");
    let nodes = document.descendants().filter(|node| node.has_tag_name("testcase"));
    Some(nodes.filter_map(|node| xml_case(node, is_gtest)).collect())
}

fn xml_case(node: Node, is_gtest: bool) -> Option<Case> {
    let child = |tag| node.children().find(|child| child.has_tag_name(tag));
    let name = match (node.attribute("name")?, node.parent()?.attribute("name")?) {
        ("", "NonTestSuiteFailure") => super::transcript::UNNAMED.to_owned(),
        ("", suite) => format!("{suite}.SetUpTestSuite"),
        (name, suite) if is_gtest => format!("{suite}.{name}"),
        (name, _) => name.to_owned(),
    };
    let (failure, skip) = (child("failure").or(child("error")), child("skipped"));
    let message = failure.or(skip).and_then(|cause| cause.attribute("message")).unwrap_or_default();
    let outcome = match node.attribute("status") {
        _ if failure.is_some() => Outcome::Failed,
        // A disabled test.
        Some("notrun") if is_gtest => return None,
        // CTest also calls it skipped when it cannot start a test, and fails for that.
        Some("notrun") if !message.starts_with("SKIP_") => Outcome::Failed,
        Some("notrun" | "disabled") => Outcome::Skipped,
        Some("run") | None if skip.is_some() || node.attribute("result") == Some("skipped") => {
            Outcome::Skipped
        }
        Some("run") | None => Outcome::Passed,
        Some(_) => Outcome::Failed,
    };
    let output =
        child("system-out").and_then(|output| output.text()).filter(|_| outcome.is_failure());
    Some(Case {
        seconds: node.attribute("time").and_then(|time| time.parse().ok()).unwrap_or(0.),
        message: message.trim().to_owned(),
        output: output.unwrap_or_default().to_owned(),
        ..Case::new(name, outcome)
    })
}
