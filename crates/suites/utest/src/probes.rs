//! The `cl_check_*` probes.

use std::ffi::{c_char, c_int};

use clgl_helpers::Result;
use clgl_suites::ffi::{attempt, required};
use opencl_sys::{CL_DEVICE_OPENCL_C_VERSION, CL_DEVICE_VERSION};

use crate::{case, session};

fn answer(present: bool, otherwise: impl Into<String>) -> Result<c_int> {
    if !present {
        case::note_missing(otherwise.into());
    }
    Ok(present.into())
}

fn is_beignet() -> Result<bool> {
    Ok(session::device()?.text(CL_DEVICE_VERSION)?.contains("beignet"))
}

/// # Safety
/// `name` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_has_extension(name: *const c_char) -> c_int {
    attempt("cl_check", 0, || {
        // SAFETY: passed on to the caller.
        let name = unsafe { required(name, "the extension's name") }?.to_string_lossy();
        answer(session::device()?.has_extension(&name)?, format!("the device has no {name}"))
    })
}

#[unsafe(no_mangle)]
extern "C" fn clgl_utest_is_beignet() -> c_int {
    attempt("cl_check_beignet", 0, || answer(is_beignet()?, "the driver is not Beignet"))
}

/// OpenCL C 3.0 does not count: it makes optional the features that these tests use.
#[unsafe(no_mangle)]
extern "C" fn clgl_utest_has_opencl_c_2(or_beignet: bool) -> c_int {
    attempt("cl_check_ocl20", 0, || {
        let version = session::device()?.text(CL_DEVICE_OPENCL_C_VERSION)?;
        let present = version.starts_with("OpenCL C 2.") || (or_beignet && is_beignet()?);
        answer(present, "the device has no OpenCL C 2.0")
    })
}
