//! Judging results that earlier runs have stored.

use std::path::{Path, PathBuf};

use crate::baseline::Baseline;
use crate::error::Error;
use crate::outputs::{Files, Inputs};
use crate::report::Report;

/// Reads `reports`, makes one of them with `join`, judges that against the `baseline`, and writes
/// the `files`.
pub fn judge_stored(
    reports: &[PathBuf],
    join: fn(Vec<(String, Report)>) -> Report,
    baseline: Option<&Path>,
    files: &Files,
    allow_empty: bool,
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
    report.judge(baseline.as_ref(), allow_empty);
    files.write(&mut report, baseline.as_ref())?;
    Ok(report)
}
