//! Following a program's output as it comes, for what no result file tells: the test that crashed,
//! each test's log, skips that the CTS records as passes, and the suites that write no file.

mod gtest;
mod harness;
mod libtest;
mod reader;
mod runners;
#[cfg(test)]
mod tests;
mod words;

pub use reader::{Reader, starts_a_test};
