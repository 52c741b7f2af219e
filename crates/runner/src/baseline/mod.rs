//! What is expected of each test and of the driver, and how a run differs from that.

mod compare;
mod expected;
mod golden;
mod known;
mod list;
mod update;

pub use known::Baseline;
#[cfg(feature = "fuzzing")]
pub use update::updated;
pub use update::{check_list, update};
