//! The command line, and the checks that it selects.

use clap::{Args, ValueEnum};
use clgl_helpers::WindowSystem;
use clgl_probe::{Profile, layer};
use clgl_runner::matching;

use super::catalog::Check;
use super::stop::Side;

const SHARING_HELP: &str = "Test emulated sharing: auto (on a device that has none), force or off \
    [default: $CLGL_SHARING, or off]";

/// The command line.
#[derive(Args)]
#[command(mut_arg("sharing", |argument| argument.help(SHARING_HELP)))]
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
    /// Make the GL contexts with egl, glx or wgl [default: the first that the device shares with]
    #[arg(long, value_name = "NAME", value_parser = window_system)]
    pub(crate) window_system: Option<WindowSystem>,
    /// Run the steps in one API, with nothing shared
    #[arg(long, value_name = "API", ignore_case = true)]
    pub(crate) alone: Option<Side>,
    /// Print each check with its rule, and run none
    #[arg(long)]
    pub(crate) list: bool,
    /// For `clgl info`: take the environment as it is, and let a session copy where nothing shares
    #[arg(long, hide = true)]
    pub(crate) for_table: bool,
    /// For a run that looks into a failure: make this attempt at one check, and print the result
    #[arg(long = "attempt", hide = true)]
    pub(crate) attempts: Vec<Attempt>,
    #[command(flatten)]
    pub(crate) layer: layer::Options,
    #[command(flatten)]
    pub(crate) run: clgl_runner::Options,
}

/// The APIs that run.
#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum Attempt {
    Both,
    Gl,
    Opencl,
}

impl Attempt {
    pub fn of(side: Option<Side>) -> Self {
        side.map_or(Self::Both, |side| [Self::Gl, Self::Opencl][side as usize])
    }

    pub fn side(self) -> Option<Side> {
        [None, Some(Side::Gl), Some(Side::Opencl)][self as usize]
    }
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

    pub(crate) fn select(&self, checks: &[Check]) -> Result<Vec<usize>, String> {
        let names: Vec<_> = checks.iter().map(|check| check.name.as_str()).collect();
        let mut selected = match self.names.is_empty() {
            true => (0..checks.len()).collect(),
            false => matching(&names, &self.names)?,
        };
        selected.retain(|&index| self.includes(&checks[index]));
        Ok(selected)
    }

    /// Those that change how a check runs, as they would be typed.
    pub(crate) fn words(&self) -> Vec<String> {
        let system = self.window_system.map(|it| format!("--window-system={}", system_word(it)));
        let alone = self.alone.map(|side| format!("--alone={}", side.name().to_lowercase()));
        system.into_iter().chain(alone).chain(self.layer.words()).collect()
    }
}
