//! The results of a test run, and their forms. `docs/reports.md` describes them.

mod cts;
mod data;
pub(crate) mod diagnosis;
pub(crate) mod findings;
mod html;
mod junit;
mod merge;
mod summary;

pub use data::*;
