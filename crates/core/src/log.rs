//! Log lines. They go through C's `stdout`, so they stay in order with the host's own.

use std::fmt::Arguments;
use std::sync::OnceLock;

static WRITER: OnceLock<fn(Arguments<'_>)> = OnceLock::new();

/// Sends all later lines of this library to `writer`, for a host whose standard output is its data.
pub fn redirect(writer: fn(Arguments<'_>)) {
    WRITER.get_or_init(|| writer);
}

/// Writes one line, whole even when several threads log. Use [`log!`](crate::log!).
pub fn line(text: Arguments<'_>) {
    match WRITER.get() {
        Some(writer) => writer(text),
        None => crate::sys::os::write_stdout(format!("{text}\n").as_bytes()),
    }
}

/// Logs a line.
#[macro_export]
macro_rules! log {
    ($($format:tt)*) => { $crate::log::line(format_args!($($format)*)) };
}
