//! How an exported function tells C what happened.

use std::ffi::{c_char, c_int};

use clgl_core::log;
use clgl_helpers::{Error, ErrorKind, Result};

// `test_status`.
pub const PASS: c_int = 0;
pub const FAIL: c_int = 1;
pub const SKIP: c_int = 2;
pub const SKIPPED_ITSELF: c_int = -100;

/// What went wrong in this thread's last call to a `clgl_harness_` function that can fail, or null.
#[unsafe(no_mangle)]
extern "C" fn clgl_harness_error() -> *const c_char {
    clgl_suites::ffi::last_error()
}

/// Runs the body of an exported `function`. An error is logged, and becomes an OpenCL status.
fn report<T>(function: &str, body: impl FnOnce() -> Result<T>) -> Result<T, c_int> {
    let invalid = opencl_sys::CL_INVALID_VALUE;
    clgl_core::guard(function, Err(invalid), || {
        body().map_err(|error| {
            log!("ERROR: {function}: {}", error.message());
            if let ErrorKind::Cl { code, .. } = error.kind() { code } else { invalid }
        })
    })
}

/// [`report`], for a function that has one value for every error.
pub fn logged<T>(function: &str, on_error: T, body: impl FnOnce() -> Result<T>) -> T {
    report(function, body).unwrap_or(on_error)
}

/// [`report`], for a function that returns an OpenCL status.
pub fn status(function: &str, body: impl FnOnce() -> Result<()>) -> c_int {
    report(function, body).err().unwrap_or(opencl_sys::CL_SUCCESS)
}

/// [`report`], for a function whose body has statuses of its own.
pub fn own_status(function: &str, body: impl FnOnce() -> Result<c_int>) -> c_int {
    report(function, body).unwrap_or_else(|code| code)
}

/// The argument that is described as `what`.
pub fn given<T>(argument: Option<T>, what: &str) -> Result<T> {
    argument.ok_or_else(|| Error::invalid(format!("{what} is NULL")))
}
