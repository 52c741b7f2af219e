//! The thread's `program` and `kernel`.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::ptr::{null, null_mut};

use clgl_core::log;
use clgl_core::sys::cl::{api, check};
use clgl_helpers::opencl::{Context, Program};
use clgl_helpers::{Error, Result};
use clgl_suites::ffi::{attempt, c_text, release, required};
use opencl_sys::*;

use crate::{files, session};

/// How a source file becomes a program. The values are those of `cxx/abi.hpp`.
#[derive(Clone, Copy, PartialEq)]
#[repr(C)]
#[expect(dead_code, reason = "C++ makes the values")]
enum Method {
    Build,
    Compile,
    Link,
}

/// Where the thread's program came from.
struct Origin {
    program: cl_program,
    file: CString,
    method: Method,
    options: Option<CString>,
}

thread_local! {
    static ORIGIN: RefCell<Option<Origin>> = const { RefCell::new(None) };
}

fn make(file: &CStr, method: Method, options: &CStr) -> Result<cl_program> {
    let (source, name) = (files::read(file)?, file.to_string_lossy());
    if source.contains(&0) {
        return Err(Error::invalid(format!("{name} is not OpenCL C source in UTF-8")));
    }
    let context = session::context()?;
    let made = Program::from_source(&context, &source).and_then(|program| match method {
        Method::Build => program.build(&options.to_string_lossy()).map(|()| program.into_raw()),
        Method::Compile => compile(&program, options).map(|()| program.into_raw()),
        Method::Link => compile(&program, c"").and_then(|()| link(&context, &program, options)),
    });
    made.map_err(|error| {
        let (cause, log) = error.message().split_once('\n').unwrap_or((error.message(), ""));
        if !log.is_empty() {
            log!("\nBuild log of {name}:\n{log}");
        }
        Error::new(error.kind(), format!("{name}: {cause}"))
    })
}

/// Adds the program's log to an error, as [`Program::build`] does.
fn with_log(error: Error, program: &Program) -> Error {
    Error::new(error.kind(), format!("{}\n{}", error.message(), program.log().unwrap_or_default()))
}

fn compile(program: &Program, options: &CStr) -> Result<()> {
    let (compile, raw, options) = (api::clCompileProgram()?, program.raw(), options.as_ptr());
    // SAFETY: the program is valid, and the options end in a NUL.
    let status =
        unsafe { compile(raw, 0, null(), options, 0, null(), null_mut(), None, null_mut()) };
    check("clCompileProgram", status).map_err(|error| with_log(error, program))
}

fn link(context: &Context, object: &Program, options: &CStr) -> Result<cl_program> {
    let (link, inputs, options) = (api::clLinkProgram()?, [object.raw()], options.as_ptr());
    let mut status = CL_SUCCESS;
    // SAFETY: the context and the one input are valid, and the options end in a NUL.
    let raw = unsafe {
        link(context.raw(), 0, null(), options, 1, inputs.as_ptr(), None, null_mut(), &mut status)
    };
    match check("clLinkProgram", status) {
        Ok(()) => Ok(raw),
        Err(error) if raw.is_null() => Err(error),
        Err(error) => {
            // SAFETY: a failed link may return a program that holds the log, and it is ours.
            let failed = unsafe { Program::borrow_raw(raw) };
            Err(with_log(error, &std::mem::ManuallyDrop::into_inner(failed)))
        }
    }
}

/// Releases `kernel`, and `program` if it is given.
///
/// # Safety
/// Each handle is null or valid.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_release_kernel(
    kernel: &mut cl_kernel,
    program: Option<&mut cl_program>,
) {
    // SAFETY: passed on to the caller.
    unsafe { release(api::clReleaseKernel(), std::mem::replace(kernel, null_mut())) };
    if let Some(program) = program {
        let _ = ORIGIN.try_with(RefCell::take);
        // SAFETY: passed on to the caller.
        unsafe { release(api::clReleaseProgram(), std::mem::replace(program, null_mut())) };
    }
}

/// Makes `program` from a file, unless it is that already, and `kernel` from it. Null options fit
/// a program that was made with any. A kernel that cannot be made is a status, not an error.
///
/// # Safety
/// Each handle is null or valid, and each string is null or a C string.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_utest_load_kernel(
    kernel: &mut cl_kernel,
    program: &mut cl_program,
    method: Method,
    file: *const c_char,
    kernel_name: *const c_char,
    options: *const c_char,
) -> cl_int {
    attempt("cl_kernel_init", CL_INVALID_PROGRAM, || {
        // SAFETY: passed on to the caller.
        let (file, options) = unsafe { (required(file, "the file's name")?, c_text(options)) };
        let fits = |origin: &Origin| {
            (origin.program, &*origin.file, origin.method) == (*program, file, method)
                && (options.is_none() || options == origin.options.as_deref())
        };
        let stale = !ORIGIN.with_borrow(|origin| origin.as_ref().is_some_and(fits));
        // SAFETY: passed on to the caller.
        unsafe { clgl_utest_release_kernel(kernel, stale.then_some(program)) };
        if stale {
            *program = make(file, method, options.unwrap_or_default())?;
            let (file, options) = (file.to_owned(), options.map(CStr::to_owned));
            ORIGIN.set(Some(Origin { program: *program, file, method, options }));
        }
        if method == Method::Compile {
            return Ok(CL_SUCCESS);
        }
        // SAFETY: passed on to the caller.
        let name = unsafe { required(kernel_name, "the kernel's name") }?;
        let mut status = CL_SUCCESS;
        // SAFETY: the program is valid, and the name ends in a NUL.
        *kernel = unsafe { api::clCreateKernel()?(*program, name.as_ptr(), &mut status) };
        if status != CL_SUCCESS {
            let (name, file) = (name.to_string_lossy(), file.to_string_lossy());
            log!("    Note: cannot create the kernel {name} of {file}");
        }
        Ok(status)
    })
}
