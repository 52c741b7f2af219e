//! What the utest and harness libraries have in common. It exports no symbol itself.

pub mod ffi;
pub mod options;

use clgl_runner::{Outcome, Verdict};

/// The verdict for an error.
pub fn failure(error: clgl_core::Error) -> Verdict {
    Verdict::new(Outcome::Failed, error.message())
}
