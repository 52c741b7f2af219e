//! `clgl compare` and `clgl merge`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use clgl_runner::{Baseline, Files, OUR_FAILURE, Report, say};

/// The command line of `clgl compare`.
#[derive(Args)]
pub struct Compare {
    /// A report, a list of results or golden.json
    old: PathBuf,
    /// A report
    new: PathBuf,
    #[command(flatten)]
    common: Common,
}

/// The command line of `clgl merge`.
#[derive(Args)]
pub struct Merge {
    /// The JSON reports of the shards
    #[arg(value_name = "REPORT", required = true)]
    reports: Vec<PathBuf>,
    /// Fail only on what differs from this report, list of results or golden.json
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    common: Common,
}

#[derive(Args)]
struct Common {
    #[command(flatten)]
    files: Files,
    /// Do not fail a run that tested nothing
    #[arg(long)]
    allow_empty: bool,
}

impl Common {
    fn judge(&self, mut report: Report, baseline: Option<&Path>) -> Result<Report, String> {
        let baseline = baseline.map(|path| Baseline::read(path, &report)).transpose()?;
        baseline.iter().for_each(|baseline| baseline.compare(&mut report));
        report.judge(self.allow_empty);
        self.files.write(&mut report, baseline.as_ref())?;
        Ok(report)
    }
}

fn exit_code(report: Result<Report, String>) -> ExitCode {
    let error = |error| {
        say(format_args!("error: {error}"));
        OUR_FAILURE.into()
    };
    report.map_or_else(error, |report| report.exit_code())
}

impl Compare {
    /// Prints how the new report differs from the old.
    pub fn main(&self) -> ExitCode {
        let compared = Report::read(&self.new)
            .and_then(|report| self.common.judge(report.reopen(), Some(&self.old)));
        // The exit status is the verdict, whether or not anyone reads this.
        exit_code(
            compared.inspect(|report| drop(writeln!(stdout(), "{}", report.summary().join("\n")))),
        )
    }
}

impl Merge {
    /// Writes one report for several; to standard output, if no file is named for it.
    pub fn main(&self) -> ExitCode {
        let read = |path: &PathBuf| Ok((path.display().to_string(), Report::read(path)?));
        let parts = self.reports.iter().map(read).collect::<Result<_, String>>();
        exit_code(parts.and_then(|parts| {
            let report = self.common.judge(Report::merge(parts), self.baseline.as_deref())?;
            let Files { json, junit, html, write_baseline } = &self.common.files;
            if [json, junit, html, write_baseline].iter().all(|file| file.is_none()) {
                stdout()
                    .write_all(report.to_json().as_bytes())
                    .map_err(|cause| cause.to_string())?;
            }
            report.summary().iter().for_each(say);
            Ok(report)
        }))
    }
}
