//! The Rust halves of the programs in this folder.

mod cts_shape;
#[forbid(unsafe_code)]
mod same_data;
