//! Asking a suite to write its results for programs, and reading them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs, io};

use tempfile::TempDir;

use super::evidence::{Logged, Recorded};
use super::kind::CTS_RESULTS;
use super::xml;
use crate::files::{private_folder, read_text};
use crate::os::Openings;
use crate::report::Report;
use crate::suite::REPORT_FOLDER;

/// GoogleTest makes this file at its start, and removes it at its end.
const RUNNING: &str = "running";

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok().filter(fs::Metadata::is_file)?.modified().ok()
}

/// Where one process, and those that it starts, write their results.
pub struct ResultFiles {
    folder: TempDir,
    /// The CTS's file and an XML report. One that the user has named may be an earlier run's.
    named: [Option<(PathBuf, Option<SystemTime>)>; 2],
    /// In a script, a later GoogleTest program removes the file of one that ended early.
    starts: Option<Openings>,
}

impl ResultFiles {
    pub fn new() -> io::Result<Self> {
        Ok(Self { folder: private_folder()?, named: [None, None], starts: None })
    }

    /// A place for an XML report.
    pub fn own_xml(&self) -> PathBuf {
        self.folder.path().join("results.xml")
    }

    /// Names the files in the variables of `command`. One that runs a `whole` program keeps the
    /// user's own. `xml` is the report that its arguments name.
    pub fn offer(
        &mut self,
        command: &mut Command,
        whole: bool,
        xml: Option<PathBuf>,
        is_script: bool,
    ) {
        let own = |name| self.folder.path().join(name);
        let theirs = |name| env::var(name).ok().filter(|value| whole && !value.is_empty());
        let cts = theirs(CTS_RESULTS).map_or_else(|| own("cts.json"), PathBuf::from);
        let gtest = theirs("GTEST_OUTPUT");
        let xml = xml.or_else(|| Some(gtest.as_ref()?.strip_prefix("xml:")?.into()));
        // In a folder, each program of a script takes a name of its own.
        let gtest = gtest.unwrap_or_else(|| format!("xml:{}", own("gtest").join("").display()));
        command.env(CTS_RESULTS, &cts).env("GTEST_OUTPUT", gtest);
        command.env(REPORT_FOLDER, own("reports")).env("TEST_PREMATURE_EXIT_FILE", own(RUNNING));
        self.starts = is_script.then(|| Openings::watch(self.folder.path())).flatten();
        self.expect(command, [Some(cts), xml]);
    }

    /// Expects these files of `command`: the CTS's, and an XML report.
    pub fn expect(&mut self, command: &Command, paths: [Option<PathBuf>; 2]) {
        let folder = command.get_current_dir().unwrap_or(Path::new(""));
        let paths = paths.map(|path| Some(folder.join(path?)));
        self.named = paths.map(|path| path.map(|path| (path.clone(), modified(&path))));
    }

    fn in_folder(&self, name: &str) -> Vec<PathBuf> {
        let entries = fs::read_dir(self.folder.path().join(name)).into_iter().flatten().flatten();
        let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
        paths.sort_by_cached_key(|path| modified(path));
        paths
    }

    /// The tests that GoogleTest was asked to list.
    pub fn listed(&self) -> Option<Vec<String>> {
        Some(xml::read(&read_text(self.in_folder("gtest").first()?).ok()?).ok()?.listed)
    }

    /// Reads them. What our own harnesses report replaces their log's cases.
    pub fn read(&self, logged: &mut Logged) -> Recorded {
        let [cts, named_xml] = self.named.clone().map(|named| {
            let (path, before) = named?;
            modified(&path).is_some_and(|time| Some(time) != before).then_some(path)
        });
        let (mut recorded, gtest) = (Recorded::default(), self.in_folder("gtest"));
        let (starts, ends) = self.starts.as_ref().map_or((0, 0), |starts| starts.count(RUNNING));
        recorded.ended_early =
            self.folder.path().join(RUNNING).exists() || starts > ends.max(gtest.len());
        let (mut cases, mut ours) = (None::<Vec<_>>, HashSet::new());
        let read_all = || -> Result<(), String> {
            for path in self.in_folder("reports") {
                let report = Report::read(&path)?;
                recorded.environment = Some(report.environment());
                recorded.fault =
                    recorded.fault.take().or(report.error.filter(|_| !report.tested_nothing));
                for mut case in report.cases {
                    case.known_failure = false;
                    ours.insert(case.name.clone());
                    cases.get_or_insert_default().push(case);
                }
            }
            for path in gtest.iter().chain(&named_xml) {
                let unreadable = |why| format!("its XML report is unreadable: {why}");
                cases
                    .get_or_insert_default()
                    .extend(xml::read(&read_text(path)?).map_err(unreadable)?.cases);
            }
            if let Some(path) = cts {
                let report =
                    Report::from_cts(&read_text(&path)?).ok_or("its results file is unreadable")?;
                recorded.cts_options = Some(report.command[1..].join(" "));
                // Our harness writes the CTS's file too.
                let theirs = report.cases.into_iter().filter(|case| !ours.contains(&case.name));
                cases.get_or_insert_default().extend(theirs);
            }
            Ok(())
        }();
        logged.cases.retain(|case| !ours.contains(&case.name) || !case.outcome.is_failure());
        Recorded { cases, fault: read_all.err().or(recorded.fault), ..recorded }
    }
}
