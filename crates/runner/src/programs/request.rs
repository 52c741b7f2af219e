//! Which programs to run.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use super::kind::Kind;

/// The programs that a user has named.
#[derive(Args, Default)]
#[group(skip)]
pub struct Request {
    /// Run the programs of a CTS list; words in place of PROGRAM are device types and parts of names
    #[arg(long, value_name = "FILE")]
    pub(super) list: Option<PathBuf>,
    /// The kind of suite, where a script or another machine hides the program's file
    #[arg(long, ignore_case = true)]
    pub(super) kind: Option<Kind>,
    /// The command runs the program on another machine, as ssh and adb do
    #[arg(long)]
    pub(super) remote: bool,
    /// The program and its arguments
    #[arg(value_name = "PROGRAM", required_unless_present = "list", trailing_var_arg = true)]
    pub(super) command: Vec<OsString>,
}
