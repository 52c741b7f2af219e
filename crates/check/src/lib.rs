//! `clgl check`: a conformance suite for the sharing extensions. `docs/check.md` is its manual.

mod bench;
mod blame;
mod catalog;
mod data;
mod gate;
mod gl_calls;
mod global_gl;
mod groups;
mod journal;
mod kernels;
mod notes;
mod options;
mod raw_cl;
mod raw_gl;
mod rules;
mod spec;
mod stop;
mod subject;
mod suite;
mod support;
pub mod table;
mod trial;
mod view;

use std::env;
use std::io::{Write, stdout};
use std::process::ExitCode;
use std::time::Duration;

use clap::ValueEnum;
use clgl_helpers::sharing::Mode;
use clgl_probe::Profile;
use clgl_runner::process::Variables;
use clgl_runner::{OUR_FAILURE, USAGE, is_worker, never_started, say};

use notes::Notes;
pub use options::Options;
use suite::Checks;

/// The default for `--test-timeout`. The slowest check takes a few seconds.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// What the run's processes need to find sharing, and each other.
fn prepare(options: &Options) -> Result<(Variables, Notes), String> {
    let is_first = !is_worker() && options.attempts.is_empty();
    let notes = if is_first { Notes::new() } else { Notes::inherited() };
    let notes = notes.map_err(|cause| format!("cannot use a temporary folder: {cause}"))?;
    if !is_first || options.for_table || options.alone.is_some() {
        return Ok((Vec::new(), notes));
    }
    let prepared = options.layer.prepare()?;
    if prepared.as_gpu {
        notes.set(suite::AS_GPU, "");
    }
    let is_missing = |(name, value): &&(&str, _)| {
        ["OPENCL_LAYERS", "CLGL_SHARING", "CLGL_SHARING_AS_GPU"].contains(name)
            && env::var_os(name).as_ref() != Some(value)
    };
    match prepared.environment.iter().find(is_missing) {
        Some((name, value)) if options.run.in_process => {
            Err(format!("--in-process needs {name}={} in the environment", value.display()))
        }
        _ => Ok((prepared.environment, notes)),
    }
}

/// Runs the checks. The exit status is the verdict.
pub fn main(mut options: Options) -> ExitCode {
    let checks: Vec<_> = Profile::value_variants().iter().copied().flat_map(groups::all).collect();
    let selected = options.select(&checks);
    let has_limit = env::var("CLGL_TEST_TIMEOUT").is_ok_and(|limit| !limit.trim().is_empty());
    if !has_limit && !options.run.in_process {
        options.run.test_timeout.get_or_insert(TIME_LIMIT);
    }
    if !options.for_table {
        options.layer.default_to(Mode::Off);
    }
    let refuse = |status: u8, error: &str| {
        say(format_args!("error: {error}"));
        never_started(&options.run, "clgl check", status.into(), error);
        ExitCode::from(status)
    };
    if options.list {
        let selected = match selected {
            Ok(selected) => selected,
            Err(error) => return refuse(USAGE as u8, &error),
        };
        let line = |&index: &usize| format!("{}\t{}\n", checks[index].name, checks[index].rule);
        // A reader that has seen enough may close the pipe.
        let _ = stdout().write_all(selected.iter().map(line).collect::<String>().as_bytes());
        return ExitCode::SUCCESS;
    }
    let mut checks = match prepare(&options) {
        Ok((environment, notes)) => Checks::new(checks, &options, environment, notes),
        Err(error) => return refuse(OUR_FAILURE, &error),
    };
    match selected.as_deref() {
        Ok(&[index]) if !options.attempts.is_empty() => {
            let Err(error) = checks.serve(index);
            return refuse(OUR_FAILURE, &error.to_string());
        }
        Ok(&[first, ..]) if options.run.files.is_any() && !options.for_table && !is_worker() => {
            checks.meet_gl(first);
        }
        _ => {}
    }
    clgl_runner::run(&mut checks, selected, &options.run).exit_code()
}
