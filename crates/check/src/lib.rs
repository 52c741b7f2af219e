//! `clgl check`: a conformance suite for the sharing extensions. `docs/check.md` is its manual.

mod catalog;
mod data;
mod groups;
mod kernels;
mod outcome;
mod raw_cl;
mod raw_gl;
mod rules;
mod spec;
mod subject;
mod suite;
mod support;
pub mod table;
mod trial;
mod view;

use std::io::{Write, stdout};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Args, ValueEnum};
use clgl_core::settings;
use clgl_helpers::WindowSystem;
use clgl_probe::{Environment, Profile, layer};
use clgl_runner::{OUR_FAILURE, USAGE, is_worker, matching, say};

use catalog::Check;
use suite::Checks;
use trial::Side;

/// The default for `--test-timeout`. The slowest check takes a few seconds.
const TIME_LIMIT: Duration = Duration::from_secs(60);

/// The command line.
#[derive(Args)]
pub struct Options {
    /// Run only these checks, of any profile; a name may end in *
    #[arg(value_name = "CHECK")]
    names: Vec<String>,
    /// Run a part of each group
    #[arg(long)]
    quick: bool,
    /// Check this kind of GL context; may be repeated [default: core and gles3, and without --quick
    /// the quick checks of the other two]
    #[arg(long, ignore_case = true)]
    profile: Vec<Profile>,
    /// Make the GL contexts with egl, glx or wgl [default: the first that works]
    #[arg(long, value_name = "NAME", value_parser = window_system)]
    window_system: Option<WindowSystem>,
    /// Run the steps in one API, with nothing shared
    #[arg(long, value_name = "API", ignore_case = true)]
    alone: Option<Side>,
    /// Print each check with its rule, and run none
    #[arg(long)]
    list: bool,
    /// For `clgl info`: take the environment as it is, and let a session copy where nothing shares
    #[arg(long, hide = true)]
    for_table: bool,
    #[command(flatten)]
    layer: layer::Options,
    #[command(flatten)]
    run: clgl_runner::Options,
}

fn system_word(system: WindowSystem) -> String {
    format!("{system:?}").to_lowercase()
}

fn window_system(text: &str) -> Result<WindowSystem, String> {
    let words: Vec<_> = WindowSystem::ALL.iter().map(|&system| system_word(system)).collect();
    let found = words.iter().position(|word| word.eq_ignore_ascii_case(text.trim()));
    found
        .map(|index| WindowSystem::ALL[index])
        .ok_or(format!("this system has {}", words.join(" and ")))
}

impl Options {
    /// Whether `--quick` and `--profile` let `check` run.
    fn includes(&self, check: &Check) -> bool {
        let is_main = match self.profile.is_empty() {
            true => {
                !self.names.is_empty() || matches!(check.profile, Profile::Core | Profile::Gles3)
            }
            false => self.profile.contains(&check.profile),
        };
        match self.quick {
            true => is_main && check.is_quick,
            false => is_main || self.profile.is_empty() && check.is_quick,
        }
    }

    fn select(&self, checks: &[Check]) -> Result<Vec<usize>, String> {
        let names: Vec<_> = checks.iter().map(|check| check.name.as_str()).collect();
        let mut selected = match self.names.is_empty() {
            true => (0..checks.len()).collect(),
            false => matching(&names, &self.names)?,
        };
        selected.retain(|&index| self.includes(&checks[index]));
        Ok(selected)
    }

    /// What the workers need to find sharing.
    fn environment(&self) -> Result<Environment, String> {
        if is_worker() || self.for_table || self.alone.is_some() {
            return Ok(Vec::new());
        }
        let environment = self.layer.prepare()?.environment;
        let is_missing =
            |(name, value): &&(&str, _)| std::env::var_os(name).as_ref() != Some(value);
        match environment.iter().filter(is_missing).find(|(name, _)| {
            ["OPENCL_LAYERS", "CLGL_SHARING", "CLGL_SHARING_AS_GPU"].contains(name)
        }) {
            Some((name, value)) if self.run.in_process => {
                Err(format!("--in-process needs {name}={} in the environment", value.display()))
            }
            _ => Ok(environment),
        }
    }
}

/// Runs the checks. The exit status is the verdict.
pub fn main(mut options: Options) -> ExitCode {
    let checks: Vec<_> = Profile::value_variants().iter().copied().flat_map(groups::all).collect();
    let selected = options.select(&checks);
    if settings::text("CLGL_TEST_TIMEOUT").is_none() && !options.run.in_process {
        options.run.test_timeout.get_or_insert(TIME_LIMIT);
    }
    let refuse = |status: u8, error: &str| {
        say(format_args!("error: {error}"));
        clgl_runner::never_started(&options.run, "clgl check", status.into(), error);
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
    let environment = match options.environment() {
        Ok(environment) => environment,
        Err(error) => return refuse(OUR_FAILURE, &error),
    };
    clgl_runner::run(&mut Checks::new(checks, &options, environment), selected, &options.run)
        .exit_code()
}
