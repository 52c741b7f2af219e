//! Making an OpenCL call: an observer sees it, and its answer is checked.

use std::borrow::Cow;
use std::ffi::c_void;
use std::fmt::Display;

use bytemuck::Pod;
use clgl_core::calls::report;
use clgl_core::sys::cl::{api, check, error_name, name};
use opencl_sys::*;

use crate::{Error, Result};

/// `call!(function(ARGUMENTS), "how they are shown")`, for a function that returns its status. It
/// needs an `unsafe` block. With `[platform]` first, the function is one of an extension.
macro_rules! call {
    ($([$platform:expr])? $name:ident($($argument:expr),*), $($shown:tt)+) => {{
        let function = $crate::opencl::call::function!($name $(, $platform)?);
        $crate::opencl::call::status(stringify!($name), format_args!($($shown)+), || function($($argument),*))
    }};
}

/// The same for a function that returns a handle. Its last argument, for the status, is left out.
macro_rules! make {
    ($([$platform:expr])? $name:ident($($argument:expr),*), $($shown:tt)+) => {{
        let function = $crate::opencl::call::function!($name $(, $platform)?);
        $crate::opencl::call::handle(stringify!($name), format_args!($($shown)+), |status| function($($argument,)* status))
    }};
}

macro_rules! function {
    ($name:ident) => {
        clgl_core::sys::cl::api::$name()?
    };
    ($name:ident, $platform:expr) => {
        clgl_core::sys::cl::Extensions($platform).$name()?
    };
}

pub(super) use {call, function, make};

fn status_name(code: cl_int) -> Cow<'static, str> {
    error_name(code).map_or_else(|| code.to_string().into(), Into::into)
}

#[track_caller]
pub(super) fn status(
    function: &'static str,
    arguments: impl Display,
    call: impl FnOnce() -> cl_int,
) -> Result<()> {
    check(function, report(function, arguments, call, |&code| status_name(code).into()))
}

#[track_caller]
pub(super) fn handle(
    function: &'static str,
    arguments: impl Display,
    call: impl FnOnce(*mut cl_int) -> *mut c_void,
) -> Result<*mut c_void> {
    let call = || {
        let mut code = CL_SUCCESS;
        (call(&mut code), code)
    };
    let (made, code) = report(function, arguments, call, |&(made, code)| match code {
        CL_SUCCESS => format!("{made:p}"),
        _ => status_name(code).into(),
    });
    check(function, code)?;
    if made.is_null() { Err(Error::bad_answer(function, "NULL")) } else { Ok(made) }
}

/// A `clGet*Info` function that takes one object.
type Query = unsafe extern "C" fn(*mut c_void, cl_uint, usize, *mut c_void, *mut usize) -> cl_int;

/// A property of fixed size.
///
/// # Safety
/// `object` is valid, and of the kind that `get` takes.
#[track_caller]
pub(super) unsafe fn value<T: Pod>(
    (function, get): (&'static str, Query),
    object: *mut c_void,
    property: cl_uint,
) -> Result<T> {
    let caller = std::panic::Location::caller();
    // SAFETY: the caller's promise, and `query_value` passes room for `n` bytes.
    let get = |n, value, size| unsafe { get(object, property, n, value, size) };
    let shown = |answer: &Result<T>| match answer.as_ref().map(bytemuck::bytes_of) {
        Err(error) => error.message().into(),
        Ok(bytes) => match (property, bytemuck::try_pod_read_unaligned::<u32>(bytes)) {
            (CL_MEM_TYPE, Ok(kind)) => name(kind).into(),
            (_, Ok(number)) => number.to_string(),
            (CL_IMAGE_FORMAT, _) => {
                let constants = bytemuck::pod_collect_to_vec::<u8, u32>(bytes);
                constants.into_iter().map(name).collect::<Vec<_>>().join(" ")
            }
            _ => bytemuck::try_pod_read_unaligned::<u64>(bytes)
                .map_or_else(|_| format!("{bytes:02x?}"), |number| number.to_string()),
        },
    };
    let arguments = format_args!("{object:p}, {}", name(property));
    report(function, arguments, || api::query_value(function, get), shown)
        .map_err(|error| error.at(caller))
}

/// The name of access `flags`.
pub(super) fn access(flags: cl_mem_flags) -> Cow<'static, str> {
    match flags {
        CL_MEM_READ_WRITE => "CL_MEM_READ_WRITE".into(),
        CL_MEM_READ_ONLY => "CL_MEM_READ_ONLY".into(),
        CL_MEM_WRITE_ONLY => "CL_MEM_WRITE_ONLY".into(),
        _ => format!("flags {flags:#x}").into(),
    }
}
