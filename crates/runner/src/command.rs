//! How the `clgl` command speaks for itself.

use std::io::Write;

/// The status when the command itself fails, as for `env` and `timeout`.
pub const OUR_FAILURE: u8 = 125;

/// Writes a line of our own to standard error, which may be closed.
pub fn say(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "clgl: {text}");
}
