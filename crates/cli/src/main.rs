//! The `clgl` command. `docs/command.md` is its manual.

mod reports;
mod run;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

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
    Run(Box<run::Options>),
    /// Says what is new in a report, compared with an earlier one
    Compare(reports::Compare),
    /// Joins the reports of shards
    Merge(reports::Merge),
    #[command(hide = true, subcommand)]
    Probe(clgl_probe::question::Question),
}

fn main() -> ExitCode {
    match Arguments::parse().command {
        Command::Check(options) => clgl_check::main(*options),
        Command::Info(options) => clgl_info::main(&options),
        Command::Run(options) => run::main(&options),
        Command::Compare(options) => options.main(),
        Command::Merge(options) => options.main(),
        Command::Probe(question) => question.answer(),
    }
}
