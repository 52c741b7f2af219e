//! How an exported function reports to a C caller.

use std::ffi::{c_int, c_void};
use std::fmt::Display;
use std::ptr::null_mut;

use clgl_core::sys::memory::Block;
use clgl_core::{guard, log};
use clgl_helpers::{Error, Result};
use gl::types::GLuint;

/// Logs the failure of a call, with the arguments that matter.
pub fn log_failure(function: &str, arguments: impl Display, error: &Error) {
    log!("ERROR: {function}({arguments}): {error}");
}

/// Runs the body of `function`. An error or a panic is logged, and gives `failed`.
pub fn report<T: Copy>(
    function: &str,
    arguments: impl Display,
    failed: T,
    body: impl FnOnce() -> Result<T>,
) -> T {
    guard(function, failed, || {
        body().unwrap_or_else(|error| {
            log_failure(function, arguments, &error);
            failed
        })
    })
}

/// Where a creator leaves its results.
#[derive(Clone, Copy)]
pub struct Outputs<const N: usize> {
    /// For the names of the new objects.
    pub names: [*mut GLuint; N],
    /// For the error code.
    pub error: *mut c_int,
}

/// The new objects' names and their data; or the error code, 0 for a skip.
type Created = Result<([GLuint; 2], Option<Block>), c_int>;

impl<const N: usize> Outputs<N> {
    /// Runs a creator, and stores what it gives. Until it succeeds, the names are 0.
    ///
    /// # Safety
    /// Each pointer is null or writable.
    pub unsafe fn fill(self, function: &str, create: impl FnOnce() -> Created) -> *mut c_void {
        let outcome = guard(function, Err(-1), || {
            if self.error.is_null() || self.names.contains(&null_mut()) {
                log!("ERROR: {function}: a pointer for a result is NULL");
                return Err(-1);
            }
            create()
        });
        let (names, data, code) = match outcome {
            Ok((names, data)) => (names, data, 0),
            Err(code) => ([0; 2], None, code),
        };
        // SAFETY: the caller's promise.
        unsafe {
            self.names.into_iter().zip(names).for_each(|(out, name)| store(out, name));
            store(self.error, code);
        }
        data.map_or(null_mut(), Block::into_raw)
    }
}

/// # Safety
/// `out` is null or writable.
unsafe fn store<T>(out: *mut T, value: T) {
    if !out.is_null() {
        // SAFETY: the caller's promise.
        unsafe { out.write(value) };
    }
}

/// Text that is put together only if it is shown.
pub struct Lazy<F>(pub F);

impl<F: Fn() -> String> Display for Lazy<F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.0())
    }
}
