//! The logic behind `utest_helper.hpp`. Its only caller is this crate's `cxx`, which owns the
//! per-thread variables and turns errors into exceptions.

mod bmp;
mod case;
mod files;
mod kernels;
mod memory;
mod numbers;
mod probes;
mod session;
mod suite;

use std::ffi::c_char;

use clgl_suites::ffi;

/// What went wrong in this thread's last call that can fail, or null. It lasts until the next one.
#[unsafe(no_mangle)]
extern "C" fn clgl_utest_error() -> *const c_char {
    ffi::last_error()
}

/// The name of an OpenCL status.
#[unsafe(no_mangle)]
extern "C" fn clgl_utest_status_name(status: i32) -> *const c_char {
    ffi::lasting(clgl_helpers::opencl::error_name(status).unwrap_or("(unknown)"))
}
