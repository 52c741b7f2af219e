//! The checks as the runner sees them, and finding whose fault a failure is.

use std::collections::HashMap;
use std::ffi::OsString;
use std::process::Command;
use std::time::Duration;

use clgl_helpers::opencl::{Choice, Device};
use clgl_helpers::sharing::{Mode, Provider};
use clgl_helpers::{Context, Error};
use clgl_probe::{Environment, Profile};
use clgl_runner::process::{self, End};
use clgl_runner::{Case, SKIPPED, Setup, Sharing, Suite, Verdict};

use super::catalog::Check;
use super::outcome::{Outcome, Stop, fail};
use super::subject::made;
use super::trial::{Contexts, Side, Trial};
use super::{Options, system_word};

pub struct Checks<'a> {
    checks: Vec<Check>,
    options: &'a Options,
    environment: Environment,
    /// None in GL alone.
    device: Option<Device>,
    /// Made when first needed. OpenCL alone has no profile.
    contexts: HashMap<(Option<Profile>, Option<Side>), Outcome<Contexts>>,
}

impl<'a> Checks<'a> {
    pub fn new(checks: Vec<Check>, options: &'a Options, environment: Environment) -> Self {
        Self { checks, options, environment, device: None, contexts: HashMap::new() }
    }

    fn find_device(&mut self) -> Result<Setup, Error> {
        let choice = Choice::from_env()?;
        let may_lack_sharing = self.options.for_table || self.options.alone.is_some();
        let device = choice
            .sharing_device()
            .or_else(|error| if may_lack_sharing { choice.device() } else { Err(error) })?;
        let provider = Provider::of(device)?;
        if !may_lack_sharing && Mode::from_env()?.emulates_on(provider, true) {
            return Err(Error::unavailable("emulation is forced, but the layer is not loaded"));
        }
        self.device = Some(device);
        let sharing =
            if provider == Provider::Driver { Sharing::Native } else { Sharing::Emulated };
        let sharing = self.options.alone.is_none().then_some(sharing);
        let as_gpu = sharing == Some(clgl_runner::Sharing::Emulated)
            && clgl_core::settings::flag("CLGL_SHARING_AS_GPU");
        Ok(Setup { device: device.name()?, sharing, as_gpu, driver: clgl_probe::driver(device)? })
    }

    /// Runs a check with both APIs, or on one `side` alone.
    fn attempt(&mut self, index: usize, side: Option<Side>) -> Outcome {
        let check = &self.checks[index];
        let gl = || match self.options.window_system {
            Some(system) => made(Context::with_window_system(system, check.profile.into())),
            None => made(Context::new(check.profile.into())),
        };
        let device = || self.device.expect("set-up has found it");
        let key = ((side != Some(Side::Opencl)).then_some(check.profile), side);
        let contexts = self.contexts.entry(key).or_insert_with(|| match side {
            None => Contexts::shared(gl()?, device()),
            Some(Side::Gl) => gl().map(Contexts::gl_alone),
            Some(Side::Opencl) => Contexts::opencl_alone(device()),
        });
        check.run(&Trial::new(
            contexts.as_ref().map_err(Stop::clone)?,
            check.profile,
            (&check.name, side),
        )?)
    }

    fn time_limit(&self) -> Option<Duration> {
        self.options.run.test_limit().ok().flatten()
    }

    /// Runs a check on one side in a process of its own, since it has ended one already. `None` if
    /// that could not be done to the end.
    fn attempt_elsewhere(&self, name: &str, side: &str) -> Option<Outcome> {
        /// For starting the drivers, which a worker's time limit leaves out.
        const START: Duration = Duration::from_secs(20);
        let mut command = Command::new(std::env::current_exe().ok()?);
        command.args(&self.repeat(name)[1..]).args(["--alone", side, "--in-process"]);
        command.envs(self.environment.iter().cloned()).env_remove(clgl_runner::REPORT_FOLDER);
        let limit = self.time_limit().map(|limit| limit.saturating_add(START));
        Some(match process::output(command, limit).ok()?.end {
            End::Interrupted(_) => return None,
            end if end.status() == 0 => Ok(()),
            end if end.status() == SKIPPED => Err(Stop::Skip("it does not apply there".into())),
            end => fail(end),
        })
    }

    /// The lines that follow a failure, given what happened in GL alone and in OpenCL alone.
    fn blame(&self, check: &Check, alone: [Outcome; 2]) -> String {
        let (mut text, mut at_fault) = (format!("\nRule: {}", check.rule), Vec::new());
        for (api, outcome) in ["GL", "OpenCL"].into_iter().zip(alone) {
            let result = match outcome {
                Ok(()) => "passes".to_owned(),
                Err(Stop::Skip(reason)) => format!("cannot be tried: {reason}"),
                Err(Stop::Fail(failure)) => {
                    at_fault.push(api);
                    format!("fails: {}", failure.text.lines().next().unwrap_or_default())
                }
            };
            text += &format!("\n{api} alone {result}");
        }
        if at_fault.is_empty() {
            at_fault.push("sharing");
        }
        text + "\nAt fault: " + &at_fault.join(" and ")
    }
}

impl Suite for Checks<'_> {
    fn names(&self) -> Vec<&str> {
        self.checks.iter().map(|check| check.name.as_str()).collect()
    }

    fn title(&self) -> Option<String> {
        Some("clgl check".into())
    }

    fn cases_per_process(&self) -> usize {
        usize::MAX
    }

    fn environment(&self) -> Vec<(&str, OsString)> {
        self.environment.clone()
    }

    fn set_up(&mut self) -> Result<Setup, Verdict> {
        if self.options.alone == Some(Side::Gl) {
            return Ok(Setup { device: "GL alone".into(), ..Setup::default() });
        }
        self.find_device()
            .map_err(|error| Verdict::new(clgl_runner::Outcome::Failed, error.message()))
    }

    fn run(&mut self, index: usize) -> Verdict {
        let failure = match self.attempt(index, self.options.alone) {
            Ok(()) => return Verdict::new(clgl_runner::Outcome::Passed, ""),
            Err(Stop::Skip(reason)) => return Verdict::new(clgl_runner::Outcome::Skipped, reason),
            Err(Stop::Fail(failure)) => failure,
        };
        let mut verdict = Verdict {
            pictures: failure.pictures,
            ..Verdict::new(clgl_runner::Outcome::Failed, failure.text)
        };
        if self.options.alone.is_none() {
            let alone = [Side::Gl, Side::Opencl].map(|side| self.attempt(index, Some(side)));
            verdict.message += &self.blame(&self.checks[index], alone);
        }
        verdict
    }

    fn review(&self, case: &mut Case) {
        let has_ended = self.options.alone.is_none()
            && match case.outcome {
                clgl_runner::Outcome::Crashed => true,
                // The run's own limit also stops checks that have only just begun.
                clgl_runner::Outcome::TimedOut => {
                    self.time_limit().is_some_and(|limit| case.seconds > 0.9 * limit.as_secs_f64())
                }
                _ => false,
            };
        if let Some(check) = self.checks.iter().find(|check| has_ended && check.name == case.name)
            && let Some(gl) = self.attempt_elsewhere(&case.name, "gl")
            && let Some(opencl) = self.attempt_elsewhere(&case.name, "opencl")
        {
            case.message += &self.blame(check, [gl, opencl]);
        }
    }

    fn repeat(&self, name: &str) -> Vec<String> {
        let program = std::env::args_os().next().unwrap_or_default().to_string_lossy().into_owned();
        let mut words = vec![program, "check".into(), name.into()];
        let options = self.options;
        words.extend(
            options.window_system.map(|system| format!("--window-system={}", system_word(system))),
        );
        words.extend(
            options
                .alone
                .map(|side| if side == Side::Gl { "--alone=gl" } else { "--alone=opencl" }.into()),
        );
        words.extend(options.layer.words());
        words
    }
}
