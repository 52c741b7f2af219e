//! The runner's options, amid a suite's own words on its command line.

use std::ffi::OsString;

use clap::{Args, Command, FromArgMatches};
use clgl_core::{log, settings};
use clgl_runner::Options;

/// The options that a program's own parser never sees. It may give the names of the others a
/// meaning of its own.
const RESERVED: [&str; 8] = [
    "jobs",
    "test_timeout",
    "in_process",
    "json",
    "junit",
    "allow_empty",
    "ctest_case",
    "ctest_list",
];

fn command() -> Command {
    Options::augment_args(Command::new("PROGRAM").no_binary_name(true).disable_help_flag(true))
        .mut_arg("test_timeout", |option| option.visible_alias("timeout"))
}

/// A command line, from which the runner's options are taken.
pub struct CommandLine {
    taken: Vec<OsString>,
    /// The suite's own words.
    pub words: Vec<OsString>,
}

impl CommandLine {
    /// Takes the reserved options out of the arguments.
    pub fn new(arguments: Vec<OsString>) -> Self {
        let mut line = Self { taken: Vec::new(), words: arguments };
        line.take(|name| RESERVED.contains(&name));
        line
    }

    /// Takes the remaining options, and says whether there were any.
    pub fn take_rest(&mut self) -> bool {
        let before = self.taken.len();
        self.take(|name| !RESERVED.contains(&name));
        self.taken.len() > before
    }

    fn take(&mut self, wanted: impl Fn(&str) -> bool) {
        let command = command();
        let mut words = std::mem::take(&mut self.words).into_iter();
        while let Some(word) = words.next() {
            let text = word.to_string_lossy().into_owned();
            let (name, has_value) = match text.split_once('=') {
                _ if text.starts_with("-j") => ("--jobs", text != "-j"),
                Some((name, _)) => (name, true),
                None => (&*text, false),
            };
            let is_named = |option: &&clap::Arg| {
                let aliases = option.get_all_aliases().into_iter().flatten();
                option
                    .get_long()
                    .into_iter()
                    .chain(aliases)
                    .any(|n| name.strip_prefix("--") == Some(n))
            };
            match command.get_arguments().find(is_named).filter(|o| wanted(o.get_id().as_str())) {
                Some(option) => {
                    let needs_value = option.get_action().takes_values() && !has_value;
                    self.taken.push(word);
                    self.taken.extend(needs_value.then(|| words.next()).flatten());
                }
                None => self.words.push(word),
            }
        }
    }

    /// Removes every word that is one of `flags`, and says whether there was one.
    pub fn flag(&mut self, flags: &[&str]) -> bool {
        self.words.extract_if(.., |word| flags.iter().any(|flag| word == flag)).count() > 0
    }

    /// Removes the suite's own option `long`, or `short`, wherever it is, and gives its values.
    pub fn values(&mut self, long: &str, short: Option<&str>) -> Result<Vec<String>, String> {
        let (mut values, mut words) = (Vec::new(), std::mem::take(&mut self.words).into_iter());
        while let Some(word) = words.next() {
            let text = word.to_string_lossy();
            let after_long = text.strip_prefix(long).filter(|r| r.is_empty() || r.starts_with('='));
            match after_long.or_else(|| text.strip_prefix(short?)) {
                Some("") => {
                    let value = words.next().ok_or(format!("{text} needs a value"))?;
                    values.push(value.to_string_lossy().into());
                }
                Some(value) => values.push(value.strip_prefix('=').unwrap_or(value).into()),
                None => self.words.push(word),
            }
        }
        Ok(values)
    }

    /// The options that have been taken.
    pub fn options(&self) -> Result<Options, String> {
        let matches = command().try_get_matches_from(&self.taken);
        let mut options =
            matches.and_then(|found| Options::from_arg_matches(&found)).map_err(|e| {
                e.to_string()
                    .lines()
                    .next()
                    .unwrap_or_default()
                    .trim_start_matches("error: ")
                    .to_owned()
            })?;
        options.in_process |= settings::flag("CLGL_TEST_IN_PROCESS");
        options.test_limit()?;
        Ok(options)
    }
}

/// The command that runs the case `name` of this program, with the suite's own `words`.
pub fn repeat(words: &[OsString], name: &str) -> Vec<String> {
    let words = std::env::args_os().take(1).chain(words.iter().cloned());
    words
        .map(|word| word.to_string_lossy().into())
        .chain(["--filter".into(), name.into()])
        .collect()
}

/// The lines of `--help` for the runner's options.
pub fn help() -> String {
    command().help_template("{options}").render_help().to_string()
}

/// Says what is wrong with the command line, and gives the exit status for that.
pub fn usage_error(message: &str) -> i32 {
    log!("ERROR: {message} (--help lists the options)");
    clgl_runner::USAGE
}
