//! The inside of clgl-helpers: what its Rust API, its C libraries and its sharing layer have in common.
//!
//! Its items change without notice. Tests depend on the crate `clgl-helpers` instead.

#![deny(unsafe_code)]

pub mod calls;
mod error;
pub mod format;
mod guard;
pub mod layer_file;
pub mod log;
pub mod picture;
pub mod provider;
pub mod random;
pub mod renderbuffer;
pub mod settings;
#[allow(unsafe_code)]
pub mod sys;
pub mod texture;
pub mod trace;
pub mod transfer;

pub use error::{Error, ErrorKind, Result};
pub use guard::guard;
