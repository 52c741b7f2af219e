//! Running the cases of this very program, each in a worker: the program started again with the
//! same arguments.

mod conduct;
mod interface;
pub(crate) mod protocol;
mod supervisor;
mod transcript;
mod worker;

pub use conduct::{run, run_quietly};
pub use interface::{Log, REPORT_FOLDER, Setup, Suite, USAGE, Verdict};
pub use worker::is_worker;
