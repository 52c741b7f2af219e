//! The `create_single_kernel_helper` family, and build logs.

use std::ffi::{CStr, c_char, c_int, c_uint};
use std::ptr::null;

use clgl_core::log;
use clgl_core::sys::cl::api;
use clgl_helpers::Result;
use clgl_helpers::opencl::Program;
use clgl_suites::ffi::{c_slice, c_text};
use opencl_sys::*;

use crate::device::{self, ContextArgument, Version};
use crate::status::{given, own_status, status};

/// What the conformance suite returns for a program that does not build.
const BUILD_FAILED: c_int = -1;
/// Options that only the suite's offline compilers know.
const OFFLINE_OPTIONS: [&str; 3] =
    ["-cl-fp16-enable", "-cl-fp64-enable", "-cl-zero-init-local-mem-vars"];

/// The options with the newest language that the context has, unless they name one. Without
/// `-cl-std` a compiler takes the newest 1.x.
fn online_options(context: ContextArgument, given: &CStr) -> Result<String> {
    let mut options = given.to_string_lossy().into_owned();
    if !options.contains("-cl-std") {
        match device::common_c_version(context)? {
            Version(2, _) => options += " -cl-std=CL2.0",
            version @ Version(3.., _) => options += &format!(" -cl-std=CL{version}"),
            _ => {}
        }
    }
    Ok(OFFLINE_OPTIONS.iter().fold(options, |options, offline| options.replace(offline, "")))
}

/// # Safety
/// `lines` is null or holds `count` C strings.
#[unsafe(no_mangle)]
unsafe extern "C" fn create_single_kernel_helper_create_program(
    context: ContextArgument,
    program: Option<&mut cl_program>,
    count: c_uint,
    lines: *const *const c_char,
    _options: *const c_char,
) -> c_int {
    status("create_single_kernel_helper_create_program", || {
        let (program, create) =
            (given(program, "the address for the program")?, api::clCreateProgramWithSource()?);
        // SAFETY: passed on to the caller. The lines stay apart, since tests count on that.
        api::create("clCreateProgramWithSource", |status| unsafe {
            *program = create(context.raw(), count, lines.cast_mut(), null(), status);
        })
    })
}

/// # Safety
/// `program` is null or valid, `lines` is null or holds `count` C strings, and `name` is null or a
/// C string.
unsafe fn build(
    program: cl_program,
    kernel: Option<&mut cl_kernel>,
    (count, lines): (c_uint, *const *const c_char),
    name: *const c_char,
    options: &str,
) -> Result<c_int> {
    // SAFETY: passed on to the caller.
    if let Err(error) = unsafe { Program::borrow_raw(program) }.build(options) {
        // SAFETY: passed on to the caller.
        let lines = unsafe { c_slice(lines, count).iter().filter_map(|&line| c_text(line)) };
        let source: String = lines.map(CStr::to_string_lossy).collect();
        log!("ERROR: {}\nBuild options: {options}\nSource:\n{source}", error.message());
        return Ok(BUILD_FAILED);
    }
    if !name.is_null() {
        let (kernel, create) =
            (given(kernel, "the address for the kernel")?, api::clCreateKernel()?);
        // SAFETY: passed on to the caller.
        api::create("clCreateKernel", |status| *kernel = unsafe { create(program, name, status) })?;
    }
    Ok(CL_SUCCESS)
}

/// # Safety
/// As for [`build`], and `options` is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn build_program_create_kernel_helper(
    _context: cl_context,
    program: Option<&cl_program>,
    kernel: Option<&mut cl_kernel>,
    count: c_uint,
    lines: *const *const c_char,
    name: *const c_char,
    options: *const c_char,
) -> c_int {
    // SAFETY: passed on to the caller.
    own_status("build_program_create_kernel_helper", || unsafe {
        let options = c_text(options).unwrap_or_default().to_string_lossy();
        build(*given(program, "the program's address")?, kernel, (count, lines), name, &options)
    })
}

/// # Safety
/// As for [`build_program_create_kernel_helper`].
#[unsafe(no_mangle)]
unsafe extern "C" fn create_single_kernel_helper(
    context: ContextArgument,
    program: Option<&mut cl_program>,
    kernel: Option<&mut cl_kernel>,
    count: c_uint,
    lines: *const *const c_char,
    name: *const c_char,
    options: *const c_char,
) -> c_int {
    // SAFETY: passed on to the caller.
    own_status("create_single_kernel_helper", || unsafe {
        let program = given(program, "the address for the program")?;
        let online = online_options(context, c_text(options).unwrap_or_default())?;
        match create_single_kernel_helper_create_program(
            context,
            Some(program),
            count,
            lines,
            options,
        ) {
            CL_SUCCESS => build(*program, kernel, (count, lines), name, &online),
            failure => Ok(failure),
        }
    })
}

/// Prints what the compiler said, for all of the program's devices.
///
/// # Safety
/// `program` is null or valid.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_harness_print_build_log(program: cl_program) -> c_int {
    status("OutputBuildLog", || {
        if !program.is_null() {
            // SAFETY: passed on to the caller.
            let log = unsafe { Program::borrow_raw(program) }.log()?;
            if !log.is_empty() {
                log!("CL_PROGRAM_BUILD_LOG:\n{log}");
            }
        }
        Ok(())
    })
}
