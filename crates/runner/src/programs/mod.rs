//! `clgl run`: tests in other programs. There are four stages, with plain data between them.
//!
//! `plan` lists each program's tests through the adapter for its kind. `execute` runs processes, and
//! gathers each one's `evidence`. `judge` makes results of that, and `conduct` reports them.

mod adapters;
mod conduct;
mod cts_list;
mod evidence;
mod execute;
#[cfg(feature = "fuzzing")]
pub mod fuzzing;
mod host;
mod judge;
mod kind;
mod log;
mod plan;
mod request;
mod result_files;
#[cfg(test)]
mod tests;
mod xml;

pub use conduct::run_programs;
pub use host::{Drivers, Host};
pub use request::Request;
