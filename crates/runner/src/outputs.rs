//! The files that a run writes. None may replace anything but an earlier one of its own kind.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use clap::Args;

use crate::baseline::{self, Baseline};
use crate::error::Error;
use crate::files;
use crate::report::Report;

/// The files that results are written to.
#[derive(Args, Clone, Debug, Default)]
#[group(skip)]
pub struct Files {
    /// Write the results as JSON
    #[arg(long, value_name = "FILE")]
    pub json: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write the results as one web page
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Write or update a list of results for --baseline
    #[arg(long, value_name = "FILE")]
    pub write_baseline: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Form {
    Json,
    Junit,
    Html,
    Baseline,
}

impl Form {
    fn option(self) -> &'static str {
        ["--json", "--junit", "--html", "--write-baseline"][self as usize]
    }

    /// Whether a file is empty, or of this form.
    fn may_replace(self, path: &Path) -> bool {
        let mut start = Vec::new();
        if File::open(path).and_then(|file| file.take(4096).read_to_end(&mut start)).is_err() {
            return !path.is_file();
        }
        let start = encoding_rs::UTF_8.decode(&start).0;
        match self {
            _ if start.trim().is_empty() => true,
            Self::Json => start.trim_start().starts_with('{') && Report::read(path).is_ok(),
            Self::Junit => start.trim_start().starts_with('<') && start.contains("<testsuite"),
            Self::Html => {
                start.starts_with("<!DOCTYPE html>") && start.contains("default-src 'none'")
            }
            Self::Baseline => !start.trim_start().starts_with('{'),
        }
    }
}

impl Files {
    /// The earlier reports that a command line names, for one that cannot be parsed.
    pub fn named_in(words: &[OsString]) -> Self {
        let words: Vec<_> = words.iter().map(|word| word.to_string_lossy()).collect();
        let words: Vec<&str> = words.iter().flat_map(|word| word.splitn(2, '=')).collect();
        let named = |form: Form| {
            let ours = words.iter().take_while(|&&word| word != "--");
            let path = Path::new(ours.skip_while(|&&word| word != form.option()).nth(1)?);
            // A file that is named twice may be an input too.
            let is_it = |word: &&&str| files::identity(word.as_ref()) == files::identity(path);
            (path.is_file() && words.iter().filter(is_it).count() == 1).then(|| path.to_owned())
        };
        let [json, junit, html] = [Form::Json, Form::Junit, Form::Html].map(named);
        Self { json, junit, html, write_baseline: None }
    }

    /// Whether any file is to be written.
    pub fn is_any(&self) -> bool {
        self.each().next().is_some()
    }

    fn each(&self) -> impl Iterator<Item = (Form, &Path)> {
        let all = [
            (Form::Json, &self.json),
            (Form::Junit, &self.junit),
            (Form::Html, &self.html),
            (Form::Baseline, &self.write_baseline),
        ];
        all.into_iter().filter_map(|(form, path)| Some((form, path.as_deref()?)))
    }

    /// Why the file of one option must not be written.
    fn objection(&self, form: Form, path: &Path, inputs: &Inputs) -> Result<(), Error> {
        let identity = files::identity(path);
        let is_it = |other: &Path| files::identity(other) == identity;
        let baseline = inputs.baseline.filter(|_| form != Form::Baseline);
        let why = if self.each().any(|(other, path)| other != form && is_it(path)) {
            "two options name that file"
        } else if files::is_stream(path) {
            return Ok(());
        } else if inputs.others.iter().copied().chain(baseline).any(is_it) {
            "that file is also an input"
        } else if !form.may_replace(path) {
            "that file holds something else; remove it to have it replaced"
        } else if form == Form::Baseline && path.is_file() {
            return baseline::check_list(path);
        } else {
            return Ok(());
        };
        Err(Error::file(format!("{} {}: {why}", form.option(), path.display())))
    }

    /// Replaces earlier reports with `unfinished`, so that none passes for this run's. A file that
    /// must be kept, or cannot be written, is an error, which the other reports then give.
    pub(crate) fn claim(&self, inputs: &Inputs, unfinished: &Report) -> Result<(), Error> {
        let checked: Vec<_> = self
            .each()
            .map(|(form, path)| (form, path, self.objection(form, path, inputs)))
            .collect();
        let mut result = checked.iter().try_for_each(|(.., checked)| checked.clone());
        let mut report = unfinished.clone();
        report.error = result.clone().err().map(String::from).or(report.error);
        for (form, path, checked) in checked {
            if checked.is_ok() && !files::is_stream(path) {
                result = result.and(write_report(form, path, &report));
            }
        }
        result
    }

    /// Writes the reports, and tries each even if another cannot be written.
    pub(crate) fn write_reports(&self, report: &Report) -> Result<(), Error> {
        let written: Vec<_> =
            self.each().map(|(form, path)| write_report(form, path, report)).collect();
        written.into_iter().collect()
    }

    /// Writes every file, once they are [claimed](Self::claim). A run with an error gives no
    /// baseline: that would bless the error.
    pub fn write(&self, report: &mut Report, earlier: Option<&Baseline>) -> Result<(), Error> {
        let is_whole = report.error.is_none() && !report.cases.iter().any(|case| case.missing);
        let written = match &self.write_baseline {
            Some(path) if is_whole => baseline::update(path, report, earlier),
            Some(path) => {
                let why = "the run has an error, or a test with no result";
                report.notes.push(format!("{} is not written: {why}", path.display()));
                Ok(())
            }
            None => Ok(()),
        };
        // A report must not claim a success that the command then lacks.
        let written = written.and_then(|()| self.write_reports(report));
        written.inspect_err(|error| {
            let status = report.exit_status.max(error.status());
            let mut failed = Report { exit_status: status, ..report.clone() };
            failed.notes.extend(failed.error.replace(error.to_string()));
            failed.tested_nothing = false;
            let _ = self.write_reports(&failed);
        })
    }
}

/// The files that a run reads.
#[derive(Default)]
pub struct Inputs<'a> {
    /// The baseline, which `--write-baseline` may update.
    pub baseline: Option<&'a Path>,
    /// Programs, lists and reports.
    pub others: Vec<&'a Path>,
}

fn write_report(form: Form, path: &Path, report: &Report) -> Result<(), Error> {
    match form {
        Form::Json => files::write(path, &report.to_json()),
        Form::Junit => files::write(path, &report.to_junit()),
        Form::Html => files::write(path, &report.to_html()),
        Form::Baseline => Ok(()),
    }
}
