//! Log lines. They go through C's `stdout`, so they stay in order with the host's own.

use std::fmt::Arguments;

/// Writes one line, whole even when several threads log. Use [`log!`](crate::log!).
pub fn line(text: Arguments<'_>) {
    crate::sys::stdio::write(format!("{text}\n").as_bytes());
}

/// Logs a line.
#[doc(hidden)]
#[macro_export]
macro_rules! log {
    ($($format:tt)*) => { $crate::log::line(format_args!($($format)*)) };
}

/// Logs a line under `CLGL_LOG=debug`.
#[doc(hidden)]
#[macro_export]
macro_rules! debug {
    ($($format:tt)*) => {
        if $crate::settings::debug() {
            $crate::log!($($format)*);
        }
    };
}
