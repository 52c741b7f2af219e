//! Programs.

use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};

use clgl_core::sys::cl::api;
use opencl_sys::*;

use super::call::{call, make};
use super::context::Context;
use super::handle::{Handle, Kind};
use crate::{Error, Result};

/// An OpenCL program, released on drop.
#[derive(Debug)]
pub struct Program(pub(super) Handle);

impl Program {
    /// A program, not yet built, from OpenCL C source. A leading byte order mark is dropped.
    #[track_caller]
    pub fn from_source(context: &Context, source: &[u8]) -> Result<Self> {
        let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
        if source.is_empty() {
            // To OpenCL a length of 0 means text that ends in a NUL.
            return Err(Error::invalid("the program's source is empty"));
        }
        // SAFETY: the context is valid, and the one string is readable for its length.
        unsafe {
            let (mut text, length) = (source.as_ptr().cast(), source.len());
            let raw = make!(
                clCreateProgramWithSource(context.raw(), 1, &mut text, &length),
                "{length} bytes"
            )?;
            Ok(Self(context.0.child(&Kind::PROGRAM, raw)))
        }
    }

    /// Borrows a handle from C.
    ///
    /// # Safety
    /// `raw` is a valid program while the result is used, and a GL context that its own context
    /// shares with outlasts its kernels.
    pub unsafe fn borrow_raw(raw: cl_program) -> ManuallyDrop<Self> {
        // SAFETY: the caller's promise, and the reference is never released.
        ManuallyDrop::new(Self(unsafe { Handle::new(&Kind::PROGRAM, raw) }))
    }

    /// Builds for every device of the context. The message of a failure ends with the build log.
    #[track_caller]
    pub fn build(&self, options: &str) -> Result<()> {
        let Ok(options) = CString::new(options) else {
            return Err(Error::invalid("the build options contain a NUL"));
        };
        let (raw, text) = (self.raw(), options.as_ptr());
        // SAFETY: the program is valid, and the options end in a NUL.
        let built = unsafe {
            call!(clBuildProgram(raw, 0, null(), text, None, null_mut()), "{raw:p}, {options:?}")
        };
        let Err(error) = built else { return Ok(()) };
        let log = self.log().unwrap_or_else(|cause| format!("no build log: {}", cause.message()));
        Err(Error::new(error.kind(), format!("{}\n{log}", error.message())))
    }

    /// What the compiler said in the last build, for each device in turn.
    #[track_caller]
    pub fn log(&self) -> Result<String> {
        let mut logs = self.build_texts(CL_PROGRAM_BUILD_LOG)?;
        logs.dedup();
        Ok(logs.join("\n"))
    }

    /// What it was built from.
    #[track_caller]
    pub(super) fn source_and_options(&self) -> Result<(String, String)> {
        let get = api::clGetProgramInfo()?;
        // SAFETY: the program is valid, and `query_text` passes room for `n` bytes.
        let source = api::query_text("clGetProgramInfo", |n, value, size| unsafe {
            get(self.raw(), CL_PROGRAM_SOURCE, n, value, size)
        })?;
        Ok((source, self.build_texts(CL_PROGRAM_BUILD_OPTIONS)?.pop().unwrap_or_default()))
    }

    /// A property of the last build, for each device.
    #[track_caller]
    fn build_texts(&self, property: cl_program_build_info) -> Result<Vec<String>> {
        let (get, get_build) = (api::clGetProgramInfo()?, api::clGetProgramBuildInfo()?);
        // SAFETY: the program is valid, and `query` passes room for `n` bytes.
        let devices = api::query::<usize>("clGetProgramInfo", |n, value, size| unsafe {
            get(self.raw(), CL_PROGRAM_DEVICES, n, value, size)
        })?;
        let mut texts = Vec::new();
        for device in devices {
            // SAFETY: as above, and the device is one of the program's.
            texts.push(api::query_text("clGetProgramBuildInfo", |n, value, size| unsafe {
                get_build(self.raw(), device as cl_device_id, property, n, value, size)
            })?);
        }
        Ok(texts)
    }

    /// The `cl_program`, still owned by `self`.
    pub fn raw(&self) -> cl_program {
        self.0.raw
    }

    /// The `cl_program`, for the caller to release.
    pub fn into_raw(self) -> cl_program {
        self.0.into_raw()
    }
}
