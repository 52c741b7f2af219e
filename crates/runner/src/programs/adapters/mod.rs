//! One adapter for each kind of suite.

mod adapter;
mod ctest;
mod cts;
mod gtest;
mod ours;
mod rust;

pub use adapter::{Adapter, Answer, Listing, Words, words};
pub use cts::names as cts_names;

use super::kind::{Identity, Kind};

/// A program of no known kind: it cannot be listed.
struct Other;

impl Adapter for Other {}

pub fn of(identity: &Identity) -> Box<dyn Adapter> {
    match identity.kind {
        Kind::Cts | Kind::Spir => Box::new(cts::Cts(*identity)),
        Kind::Gtest => Box::new(gtest::GoogleTest),
        Kind::Rust => Box::new(rust::Libtest),
        Kind::Cargo => Box::new(rust::Cargo),
        Kind::Ctest => Box::new(ctest::CTest),
        Kind::Clgl => Box::new(ours::Ours),
        Kind::Other => Box::new(Other),
    }
}
