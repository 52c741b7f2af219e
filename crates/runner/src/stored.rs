//! Judging results that earlier runs have stored.

use std::io::{Write, stdout};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;

use crate::baseline::Baseline;
use crate::command::say;
use crate::error::Error;
use crate::outputs::{Files, Inputs};
use crate::report::Report;

/// What to do with stored results.
#[derive(Args)]
#[group(skip)]
pub struct Judging {
    #[command(flatten)]
    files: Files,
    /// Do not fail a run that tested nothing
    #[arg(long)]
    allow_empty: bool,
}

/// Prints how the `new` report differs from the `old` results.
pub fn compare(old: &Path, new: PathBuf, judging: &Judging) -> Result<ExitCode, Error> {
    let report = judge(&[new], |mut one| one.remove(0).1.reopen(), Some(old), judging)?;
    // The exit status is the verdict, whether or not anyone reads this.
    let _ = writeln!(stdout(), "{}", report.summary().join("\n"));
    Ok(report.exit_code())
}

/// Writes one report for several; to standard output, if no file is named for it.
pub fn merge(
    reports: &[PathBuf],
    baseline: Option<&Path>,
    judging: &Judging,
) -> Result<ExitCode, Error> {
    let report = judge(reports, Report::merge, baseline, judging)?;
    if !judging.files.is_any() {
        let written = stdout().write_all(report.to_json().as_bytes());
        written.map_err(|cause| Error::file(format!("cannot write the report: {cause}")))?;
    }
    report.summary().iter().for_each(say);
    Ok(report.exit_code())
}

/// Reads `reports`, makes one of them with `join`, judges that against the `baseline`, and writes
/// the `files`.
fn judge(
    reports: &[PathBuf],
    join: fn(Vec<(String, Report)>) -> Report,
    baseline: Option<&Path>,
    Judging { files, allow_empty }: &Judging,
) -> Result<Report, Error> {
    let read = || {
        let read = |path: &PathBuf| Ok((path.display().to_string(), Report::read_either(path)?));
        let report = join(reports.iter().map(read).collect::<Result<_, Error>>()?);
        Ok((baseline.map(|path| Baseline::read(path, &report)).transpose()?, report))
    };
    let read: Result<_, Error> = read();
    let unfinished = match &read {
        Ok(_) => Report::default().unfinished(),
        Err(error) => Report::default().refused(error.status(), error),
    };
    let inputs = Inputs { baseline, others: reports.iter().map(PathBuf::as_path).collect() };
    let claimed = files.claim(&inputs, &unfinished);
    let (baseline, mut report) = read?;
    claimed?;
    report.judge(baseline.as_ref(), *allow_empty);
    files.write(&mut report, baseline.as_ref())?;
    Ok(report)
}
