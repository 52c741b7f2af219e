//! Helpers for testing OpenCL and OpenGL sharing, with or without a GPU.

#![deny(unsafe_code)]

pub mod compare;
mod error;
#[doc(hidden)]
pub mod log;
pub mod opencl;
#[doc(hidden)]
pub mod settings;
pub mod sharing;
#[doc(hidden)]
#[allow(unsafe_code)]
pub mod sys;

pub use error::{Error, ErrorKind, Result};
