//! The `clgl` command. `docs/command.md` is its manual.

mod manual;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::{self, ExitCode};

use clap::{Args, CommandFactory, Parser, Subcommand};
use clgl_runner::{
    Error, Files, Guard, Judging, Options, Request, USAGE, is_worker, never_started, say,
};

/// Tests OpenCL and OpenGL sharing, with or without a GPU or a display.
#[derive(Parser)]
#[command(version, args_override_self = true)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Checks the driver's sharing against the specification, and says whose fault a failure is
    Check(Box<clgl_check::Options>),
    /// Shows the GL contexts and OpenCL devices here, and which formats they can share
    Info(clgl_info::Options),
    /// Runs a test suite or an application, emulating sharing where the driver has none
    Run(Box<RunArguments>),
    /// Says what is new in a report, compared with an earlier one
    Compare {
        /// A report, a list of results, or results of the CTS
        old: PathBuf,
        /// A report, or the results file of a CTS program
        new: PathBuf,
        #[command(flatten)]
        judging: Judging,
    },
    /// Joins the reports of shards, or of separate programs
    Merge {
        /// JSON reports, or results files of the CTS
        #[arg(value_name = "REPORT", required = true)]
        reports: Vec<PathBuf>,
        /// Fail only on what differs from this report, list of results or golden.json
        #[arg(long, value_name = "FILE")]
        baseline: Option<PathBuf>,
        #[command(flatten)]
        judging: Judging,
    },
    /// Writes the man pages, and completions for bash, fish and zsh
    Manual(manual::Options),
    #[command(hide = true, subcommand)]
    Probe(clgl_probe::question::Question),
    #[command(hide = true)]
    Watch { folder: PathBuf },
}

#[derive(Args)]
#[command(mut_arg("run_timeout", |option| option.visible_alias("timeout")))]
#[command(mut_arg("in_process", |option| option.hide(true)))]
struct RunArguments {
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    layer: clgl_probe::layer::Options,
    #[command(flatten)]
    request: Request,
}

/// Runs a command that starts other processes, so that none of them outlives it.
fn guarded(command: impl FnOnce() -> ExitCode) -> Result<ExitCode, Error> {
    let mut watcher = process::Command::new(std::env::current_exe().unwrap_or_default());
    watcher.arg("watch");
    let guard = (!is_worker()).then(|| Guard::start(watcher)).transpose();
    let _guard = guard.inspect_err(|error| withdraw_reports(error.status(), &error.to_string()))?;
    Ok(command())
}

/// Sees to it that no earlier report passes for that of a command which could not start.
fn withdraw_reports(status: i32, error: &str) {
    let words: Vec<OsString> = std::env::args_os().collect();
    let options = Options { files: Files::named_in(&words), ..Options::default() };
    never_started(&options, "clgl", status, error);
}

fn main() -> ExitCode {
    let arguments = Arguments::try_parse().unwrap_or_else(|error| {
        if error.use_stderr() {
            withdraw_reports(USAGE, "the command line is wrong");
        }
        error.exit()
    });
    let done = match arguments.command {
        Command::Check(options) => guarded(|| clgl_check::main(*options)),
        Command::Info(options) => guarded(|| clgl_info::main(&options)),
        Command::Run(run) => {
            guarded(|| clgl_runner::run_programs(&run.request, &run.options, &run.layer))
        }
        Command::Compare { old, new, judging } => clgl_runner::compare(&old, new, &judging),
        Command::Merge { reports, baseline, judging } => {
            clgl_runner::merge(&reports, baseline.as_deref(), &judging)
        }
        Command::Manual(options) => options.main(&Arguments::command()),
        Command::Probe(question) => Ok(question.answer()),
        Command::Watch { folder } => {
            Guard::watch(&folder);
            Ok(ExitCode::SUCCESS)
        }
    };
    done.unwrap_or_else(|error| {
        say(format_args!("error: {error}"));
        u8::try_from(error.status()).unwrap_or(u8::MAX).into()
    })
}
