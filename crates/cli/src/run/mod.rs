//! `clgl run`.

mod cts_list;
mod launcher;
mod program;
mod result_files;
mod transcript;
mod verdict;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::Args;
use clgl_core::settings;
use clgl_probe::devices::Device;
use clgl_probe::layer;
use clgl_runner::{Case, ListedProgram, Outcome, Report, Run, SKIPPED, Sharing, USAGE, say};

use launcher::{Programs, Seen, Unit};
use program::{CTS_RESULTS, Kind, Program};

const OUR_FAILURE: i32 = clgl_runner::OUR_FAILURE as i32;
/// A shell's statuses for the same two failures.
const CANNOT_START: i32 = 126;
const NOT_FOUND: i32 = 127;

/// The command line.
#[derive(Args)]
#[command(mut_arg("run_timeout", |option| option.visible_alias("timeout")))]
#[command(mut_arg("in_process", |option| option.hide(true)))]
pub struct Options {
    #[command(flatten)]
    runner: clgl_runner::Options,
    #[command(flatten)]
    layer: layer::Options,
    /// Run the programs of a CTS list; words in place of PROGRAM are device types and parts of names
    #[arg(long, value_name = "FILE")]
    list: Option<PathBuf>,
    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required_unless_present = "list", trailing_var_arg = true)]
    command: Vec<OsString>,
}

/// An exit status, and the error that it stands for.
type Failure = (i32, String);

/// Runs the program, and writes the summary and the reports.
pub fn main(options: &Options) -> ExitCode {
    let texts =
        |words: &[OsString]| words.iter().map(|word| word.to_string_lossy().into()).collect();
    let mut report = Report { exit_status: OUR_FAILURE, ..Report::default() };
    let programs = match &options.list {
        None => Ok(vec![Program::new(options.command.clone(), None)]),
        Some(file) => cts_list::read(file, &options.command).map(|list| {
            report.selection.skip = list.left_out.iter().flat_map(|name| all_of(name)).collect();
            let listed = |p: &Program| ListedProgram {
                prefix: format!("{}/", p.name),
                command: texts(&p.words),
            };
            report.programs = list.chosen.iter().map(listed).collect();
            list.chosen
        }),
    };
    let words =
        [&Vec::from_iter(options.list.clone().map(Into::into)), &options.command[..]].concat();
    (report.suite, report.command) = (Program::new(words.clone(), None).name, texts(&words));

    let mut run = match Run::begin(&options.runner, report) {
        Ok(run) => run,
        Err(error) => {
            say(format_args!("error: {}", programs.err().unwrap_or(error.into())));
            return clgl_runner::OUR_FAILURE.into();
        }
    };
    let outcome = programs.map_err(|error| (OUR_FAILURE, error));
    match outcome.and_then(|programs| run_programs(options, programs, &mut run)) {
        Ok(Some(names)) => {
            run.list_for_ctest(names.iter().map(String::as_str));
            ExitCode::SUCCESS
        }
        Ok(None) => {
            run.save(OUR_FAILURE);
            run.finish().exit_code()
        }
        Err((status, error)) => {
            say(format_args!("error: {error}"));
            run.fail(status, error);
            run.save(OUR_FAILURE);
            run.report.exit_code()
        }
    }
}

/// The patterns for a program of a list, and for its tests.
fn all_of(name: &str) -> [String; 2] {
    [name.to_owned(), format!("{name}/*")]
}

/// Runs and judges them; or, for CTest, gives the names of the selected tests.
fn run_programs(
    options: &Options,
    mut programs: Vec<Program>,
    run: &mut Run,
) -> Result<Option<Vec<String>>, Failure> {
    let (runner, from_list) = (&options.runner, options.list.is_some());
    if runner.in_process {
        return Err((USAGE, "--in-process is for a suite: put it after the program".into()));
    }
    let may_share: Vec<bool> = programs.iter().map(Program::may_share).collect();
    let mut prepared = layer::Prepared::default();
    // Listing needs no device.
    for shares in [false, true].into_iter().filter(|s| may_share.contains(s) && !runner.ctest_list)
    {
        prepared = options.layer.prepare_for(shares).map_err(|error| (OUR_FAILURE, error))?;
        for (program, _) in programs.iter_mut().zip(&may_share).filter(|(_, s)| **s == shares) {
            program.environment.extend(prepared.environment.iter().cloned());
        }
    }
    (run.report.device, run.report.sharing) = (prepared.device, prepared.sharing);
    run.report.as_gpu = prepared.as_gpu;

    let isolate = runner.needs_isolation();
    let (mut units, mut chosen, mut absent) = (Vec::new(), Vec::new(), Vec::new());
    for (index, program) in programs.iter_mut().enumerate() {
        program.environment.extend(run.environment());
        program.examine(isolate);
        if isolate && !program.tests.is_empty() {
            chosen.extend(program.chosen.iter().map(|test| units.len() + test));
            units.extend(
                program.tests.iter().map(|test| Unit { program: index, test: Some(test.clone()) }),
            );
            continue;
        }
        if program::file(&program.words[0]).is_none() {
            let missing =
                cannot_start(Path::new(&program.words[0]), &io::ErrorKind::NotFound.into());
            if !from_list {
                return Err(missing);
            }
            absent.push((units.len(), missing.1));
        } else if isolate && !from_list {
            run.report
                .notes
                .push(format!("{} lists no tests, so it ran as one process", program.name));
        }
        chosen.push(units.len());
        units.push(Unit { program: index, test: None });
    }

    let (repeat, unreached, seen) = (repeat(options), Vec::new(), Seen::default());
    let mut launcher = Programs { programs: &programs, from_list, repeat, units, unreached, seen };
    run.restart_clock();
    if isolate || from_list {
        let names = launcher.names();
        let borrowed: Vec<&str> = names.iter().map(String::as_str).collect();
        let mut selected = run.select(&borrowed, chosen).map_err(|error| (USAGE, error))?;
        if runner.ctest_list {
            return Ok(Some(selected.into_iter().map(|index| names[index].clone()).collect()));
        }
        for (index, unit) in launcher.units.iter().enumerate() {
            // The tests of a program that is another shard's have not vanished.
            if unit.test.is_none() && selected.binary_search(&index).is_err() {
                run.report.selection.skip.push(if from_list {
                    format!("{}/*", names[index])
                } else {
                    "*".into()
                });
            }
        }
        for (index, message) in absent {
            if let Ok(place) = selected.binary_search(&index) {
                selected.remove(place);
                run.report
                    .cases
                    .push(Case { message, ..Case::new(&names[index], Outcome::Failed) });
            }
        }
        launcher.schedule(run, selected);
    } else {
        let cannot_start = |cause| cannot_start(Path::new(&options.command[0]), &cause);
        launcher.pass_through(run).map_err(cannot_start)?;
    }
    // Each test has written a results file of its own. The user has asked for one with them all.
    if let (true, false, Some(file)) = (isolate, from_list, settings::text(CTS_RESULTS))
        && let Program { kind: Kind::Cts { .. } | Kind::Ours, words, at, .. } = &programs[0]
    {
        let options = launcher.seen.cts_options.as_deref().unwrap_or_default();
        let written =
            run.report.write_for_cts(file.as_ref(), &words[*at].to_string_lossy(), options);
        written.unwrap_or_else(|error| run.fail(OUR_FAILURE, error));
    }
    conclude(run, launcher.seen, &prepared.devices);
    Ok(None)
}

/// The start of a command that repeats a failure.
fn repeat(options: &Options) -> Vec<OsString> {
    let mut words: Vec<OsString> = std::env::args_os().take(1).chain(["run".into()]).collect();
    words.extend(options.layer.words().into_iter().map(Into::into));
    if let Some(list) = &options.list {
        let is_type =
            |word: &&OsString| word.to_string_lossy().to_uppercase().starts_with("CL_DEVICE_TYPE_");
        words.extend(["--list".into(), list.into()]);
        words.extend(options.command.iter().filter(is_type).cloned());
    }
    words
}

fn conclude(run: &mut Run, seen: Seen, devices: &[Device]) {
    let report = &mut run.report;
    if let Some((used, chosen)) = seen.device.as_ref().zip(report.device.as_ref())
        && used.trim() != chosen
    {
        let variables = ["CL_PLATFORM_INDEX", "CL_DEVICE_INDEX", "CL_DEVICE_TYPE"];
        let set: Vec<_> =
            variables.into_iter().filter(|name| settings::text(name).is_some()).collect();
        if !set.is_empty() {
            let set = set.join(" and ");
            report.notes.push(format!(
                "warning: the suite ignored {set}: it ran on {used}, not on {chosen}"
            ));
        }
        report.sharing = devices
            .iter()
            .find(|device| device.name == used.trim())
            .map(|d| d.sharing)
            .or(report.sharing);
    }
    report.device = seen.device.or(report.device.take());
    if seen.emulated {
        report.sharing = Some(Sharing::Emulated);
    } else if report.sharing == Some(Sharing::Emulated) {
        report.notes.push("the program was not seen to use sharing".into());
    }
    if !seen.by_status.is_empty() {
        let names = Vec::from_iter(seen.by_status).join(", ");
        report
            .notes
            .push(format!("{names}: no known kind of suite, so its exit status is the verdict"));
    }
    if seen.misuses > 0 {
        report.notes.push(format!(
            "misuses of shared objects: {} (clgl-sharing: in the log)",
            seen.misuses
        ));
    }
    let totals = report.totals();
    if let Some(words) = seen.not_run.map(|words| format!("the suite said \"{words}\"")) {
        if totals.passed + totals.failed > 0 || run.options.allow_empty {
            report.notes.push(words);
        } else if report.error.is_none() {
            report.fail_as_empty(&words);
        }
    }
    run.judge();
    let report = &mut run.report;
    if seen.wants_display && report.exit_status != 0 {
        report.notes.push("the program wants an X display; try xvfb-run -a clgl run ...".into());
    }
    if run.options.ctest_case.is_some() && report.tested_nothing && totals.skipped > 0 {
        report.exit_status = SKIPPED;
    }
}

fn cannot_start(program: &Path, cause: &io::Error) -> Failure {
    let name = program.display();
    if cause.kind() != io::ErrorKind::NotFound {
        return (CANNOT_START, format!("cannot start {name}: {cause}"));
    }
    let message = match (program.is_file(), program.components().count()) {
        (true, 1) => format!("program {name} not found in PATH; for the one here, write ./{name}"),
        (true, _) => format!("cannot start {name}: its interpreter was not found"),
        (false, _) => format!("program {name} not found"),
    };
    (NOT_FOUND, message)
}
