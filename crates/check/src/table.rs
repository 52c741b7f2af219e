//! The results of the checks of formats, as the table of `clgl info`.

use std::process::Command;

use clgl_helpers::Format;
use clgl_helpers::format::name;
use clgl_helpers::sharing::Object;
use clgl_probe::Profile;
use clgl_runner::process::{self, End, Variables};
use clgl_runner::{Case, Outcome, Report};
use serde::Serialize;

use super::blame::LACKING;
use super::groups::format_name;
use super::spec::TARGETS;
use super::stop::Side;

/// The heading of each column.
pub const HEADINGS: [&str; TARGETS.len()] =
    ["2D", "cube", "3D", "2D[]", "1D", "1D[]", "rect", "buffer", "renderbuffer"];

/// How a round trip went.
#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// The data went both ways.
    Passed,
    /// It did not, or the driver crashed.
    Failed,
    /// GL does not make such an object.
    NotInGl,
    /// OpenCL does not share it.
    NotInOpencl,
}

/// One format on one target.
#[derive(Serialize)]
pub struct Trip {
    /// GL's internal format.
    pub format: String,
    /// GL's target.
    pub target: String,
    /// How it went.
    pub result: Verdict,
    /// The reason, unless it passed.
    pub detail: String,
}

/// Whether a skip is OpenCL's doing: it lacks something, or refuses what it need not share.
fn is_refused(case: &Case) -> bool {
    case.diagnosis.traits.get(LACKING).is_none_or(|side| side != Side::Gl.name())
}

/// For each format that the extension can share, a trip on each target in turn. The checks run in
/// `environment`, which chooses the device. A crash costs one cell.
pub fn trips(profile: Profile, environment: &Variables) -> Result<Vec<Trip>, String> {
    let failed = |cause: std::io::Error| format!("cannot run the checks: {cause}");
    let folder = tempfile::tempdir().map_err(failed)?;
    let (file, profile) = (folder.path().join("report.json"), profile.word());
    let mut command = Command::new(std::env::current_exe().map_err(failed)?);
    command.args(["check", "--for-table", "--json"]).arg(&file).envs(environment.iter().cloned());
    command.args([
        &format!("{profile}/format/*"),
        "--filter",
        "*/host",
        "--filter",
        "*stencil8/kernel",
    ]);
    command
        .args(["--skip", "*multisample*", "--skip", "*unsized*"])
        .env_remove(clgl_runner::REPORT_FOLDER);
    let end = process::output(command, None).map_err(failed)?.end;
    if let End::Interrupted(_) = end {
        std::process::exit(end.status());
    }
    let report = Report::read(&file).map_err(|_| format!("the checks ended with {end}"))?;
    if let Some(error) = report.error.clone().filter(|_| !report.tested_nothing) {
        return Err(error);
    }
    let mut trips = Vec::new();
    for &format in Format::ALL.iter().filter(|format| format.cl.is_some()) {
        for target in TARGETS {
            let start = format!("{profile}/{}/", format_name(target, format));
            let case = report.cases.iter().find(|case| case.name.starts_with(&start));
            let detail = case.map_or("this kind of GL has no such target", |case| &case.message);
            let result = match case.map_or(Outcome::Skipped, |case| case.outcome) {
                Outcome::Passed => Verdict::Passed,
                Outcome::Skipped if case.is_some_and(is_refused) => Verdict::NotInOpencl,
                Outcome::Skipped => Verdict::NotInGl,
                _ => Verdict::Failed,
            };
            let target = name(match (target.make)(format).object(0) {
                Object::Texture { target, .. } => target,
                _ => gl::RENDERBUFFER,
            });
            trips.push(Trip {
                format: format.to_string(),
                target: target.into(),
                result,
                detail: detail.into(),
            });
        }
    }
    Ok(trips)
}
