//! Asking the drivers from a process of its own.
//!
//! The OpenCL loader reads its layers once, when it starts, and a broken driver may crash or hang.

use std::io::{Write, stdout};
use std::process::{Command, ExitCode};
use std::time::Duration;

use clap::Subcommand;
use clgl_helpers::Context;
use clgl_runner::process::{self, End, Output, Variables};
use serde::de::DeserializeOwned;
use serde_json::json;

use crate::devices;
use crate::profile::Profile;

/// Starts the line with the answer, since drivers print too.
const MARK: &str = "clgl-answer ";

/// How long a driver has to answer.
const TIME_LIMIT: Duration = Duration::from_secs(120);

/// What the hidden `clgl probe` can be asked.
#[derive(Subcommand)]
pub enum Question {
    /// The OpenCL devices.
    Devices,
    /// The version and the renderer of a GL context.
    Context {
        /// Its kind.
        profile: Profile,
    },
}

impl Question {
    /// Prints the answer.
    pub fn answer(self) -> ExitCode {
        let answer = match self {
            Self::Devices => devices::list().map(|found| json!(found)),
            Self::Context { profile } => {
                Context::new(profile.into()).map(|gl| json!([gl.version(), gl.renderer()]))
            }
        };
        let answer = json!(answer.map_err(|error| error.message().to_owned()));
        writeln!(stdout(), "\n{MARK}{answer}").map_or(ExitCode::FAILURE, |()| ExitCode::SUCCESS)
    }
}

/// The answer to `clgl probe QUESTION...` with these `variables`.
pub fn ask<T: DeserializeOwned>(question: &[&str], variables: &Variables) -> Result<T, String> {
    let mut command = Command::new(std::env::current_exe().unwrap_or_default());
    command.envs(variables.iter().cloned());
    ask_of(command, question)
}

/// The answer of a `command` that runs `clgl`.
pub(crate) fn ask_of<T: DeserializeOwned>(
    mut command: Command,
    question: &[&str],
) -> Result<T, String> {
    let failed = |cause: &dyn std::fmt::Display| format!("cannot query the drivers: {cause}");
    command.arg("probe").args(question);
    let Output { end, out, .. } =
        process::output(command, Some(TIME_LIMIT)).map_err(|cause| failed(&cause))?;
    if let End::Interrupted(_) = end {
        std::process::exit(end.status());
    }
    let output = String::from_utf8_lossy(&out);
    let answer =
        output.lines().find_map(|line| line.strip_prefix(MARK)).ok_or_else(|| failed(&end))?;
    serde_json::from_str::<Result<T, String>>(answer).map_err(|cause| failed(&cause))?
}
