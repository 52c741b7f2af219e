//! Environment variables. Surrounding spaces and letter case never matter, and an empty one is unset.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use crate::log;

/// The trimmed value of a variable.
pub fn text(name: &str) -> Option<String> {
    let value = std::env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}

/// What a variable's value stands for in `choices`. Any other value is reported, and counts as unset.
pub fn choice<T: Copy>(name: &str, choices: &[(&str, T)]) -> Option<T> {
    let value = text(name)?;
    let found = choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(&value));
    if found.is_none() {
        let words: Vec<&str> = choices.iter().map(|&(word, _)| word).collect();
        log!("Warning: ignoring {name}={value}: it takes one of {}", words.join(", "));
    }
    found.map(|&(_, meaning)| meaning)
}

/// Whether an on/off variable is on.
pub fn flag(name: &str) -> bool {
    let on = ["1", "true", "yes", "on"].map(|word| (word, true));
    let off = ["0", "false", "no", "off"].map(|word| (word, false));
    choice(name, &[on, off].concat()).unwrap_or(false)
}

/// `CLGL_LOG=debug`.
pub fn debug() -> bool {
    static DEBUG: LazyLock<bool> =
        LazyLock::new(|| choice("CLGL_LOG", &[("debug", true), ("info", false)]).unwrap_or(false));
    *DEBUG
}

/// `CLGL_STRICT=1`.
pub fn strict() -> bool {
    static STRICT: LazyLock<bool> = LazyLock::new(|| flag("CLGL_STRICT"));
    *STRICT
}

/// `CLGL_DUMP_DIR`.
pub fn dump_dir() -> Option<&'static Path> {
    static DIR: LazyLock<Option<PathBuf>> =
        LazyLock::new(|| text("CLGL_DUMP_DIR").map(PathBuf::from));
    DIR.as_deref()
}

/// Logs a line under `CLGL_LOG=debug`.
#[macro_export]
macro_rules! debug {
    ($($format:tt)*) => {
        if $crate::settings::debug() {
            $crate::log!($($format)*);
        }
    };
}
