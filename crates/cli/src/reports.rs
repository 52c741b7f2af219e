//! The command lines of `clgl compare` and `clgl merge`.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use clgl_runner::{Error, ErrorKind, Files, Report, judge_stored, say};

/// The command line of `clgl compare`.
#[derive(Args)]
pub struct Compare {
    /// A report, a list of results, or results of the CTS
    old: PathBuf,
    /// A report, or the results file of a CTS program
    new: PathBuf,
    #[command(flatten)]
    common: Common,
}

/// The command line of `clgl merge`.
#[derive(Args)]
pub struct Merge {
    /// The JSON reports of shards or of separate programs, or results files of the CTS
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
    fn judge(
        &self,
        reports: &[PathBuf],
        baseline: Option<&Path>,
        join: fn(Vec<(String, Report)>) -> Report,
    ) -> Result<Report, Error> {
        judge_stored(reports, join, baseline, &self.files, self.allow_empty)
    }
}

impl Compare {
    /// Prints how the new report differs from the old.
    pub fn main(self) -> Result<ExitCode, Error> {
        let report =
            self.common.judge(&[self.new], Some(&self.old), |mut one| one.remove(0).1.reopen())?;
        // The exit status is the verdict, whether or not anyone reads this.
        let _ = writeln!(stdout(), "{}", report.summary().join("\n"));
        Ok(report.exit_code())
    }
}

impl Merge {
    /// Writes one report for several; to standard output, if no file is named for it.
    pub fn main(self) -> Result<ExitCode, Error> {
        let report = self.common.judge(&self.reports, self.baseline.as_deref(), Report::merge)?;
        if !self.common.files.is_any() {
            let failed =
                |cause| Error::new(ErrorKind::File, format!("cannot write the report: {cause}"));
            stdout().write_all(report.to_json().as_bytes()).map_err(failed)?;
        }
        report.summary().iter().for_each(say);
        Ok(report.exit_code())
    }
}
