//! Programs.

use std::ffi::CString;
use std::mem::ManuallyDrop;
use std::ptr::{null, null_mut};

use clgl_core::sys::cl::api;
use opencl_sys::*;

use super::{Context, check};
use crate::{Error, Result};

/// An OpenCL program, released on drop.
#[derive(Debug)]
pub struct Program(cl_program);

impl Program {
    /// A program, not yet built, from OpenCL C source. A leading byte order mark is dropped.
    #[track_caller]
    pub fn from_source(context: &Context, source: &[u8]) -> Result<Self> {
        let source = source.strip_prefix("\u{feff}".as_bytes()).unwrap_or(source);
        if source.is_empty() {
            // To OpenCL a length of 0 means text that ends in a NUL.
            return Err(Error::invalid("the program's source is empty"));
        }
        let create = api::clCreateProgramWithSource()?;
        // SAFETY: the context is valid, and the one string is readable for its length.
        let raw = api::create("clCreateProgramWithSource", |status| unsafe {
            create(context.raw(), 1, &mut source.as_ptr().cast(), &source.len(), status)
        });
        raw.map(Self)
    }

    /// Borrows a handle from C.
    ///
    /// # Safety
    /// `raw` is a valid program for as long as the result is used.
    pub unsafe fn borrow_raw(raw: cl_program) -> ManuallyDrop<Self> {
        ManuallyDrop::new(Self(raw))
    }

    /// Builds for every device of the context. The message of a failure ends with the build log.
    #[track_caller]
    pub fn build(&self, options: &str) -> Result<()> {
        let Ok(options) = CString::new(options) else {
            return Err(Error::invalid("the build options contain a NUL"));
        };
        let build = api::clBuildProgram()?;
        // SAFETY: the program is valid, and the options end in a NUL.
        let status = unsafe { build(self.0, 0, null(), options.as_ptr(), None, null_mut()) };
        let Err(error) = check("clBuildProgram", status) else { return Ok(()) };
        let log = self.log().unwrap_or_else(|cause| format!("no build log: {}", cause.message()));
        Err(Error::new(error.kind(), format!("{}\n{log}", error.message())))
    }

    /// What the compiler said in the last build, for each device in turn.
    #[track_caller]
    pub fn log(&self) -> Result<String> {
        let (get, get_build) = (api::clGetProgramInfo()?, api::clGetProgramBuildInfo()?);
        // SAFETY: the program is valid, and `query` passes room for `n` bytes.
        let devices = api::query::<usize>("clGetProgramInfo", |n, value, size| unsafe {
            get(self.0, CL_PROGRAM_DEVICES, n, value, size)
        })?;
        let mut logs = Vec::new();
        for device in devices {
            // SAFETY: as above, and the device is one of the program's.
            logs.push(api::query_text("clGetProgramBuildInfo", |n, value, size| unsafe {
                get_build(self.0, device as cl_device_id, CL_PROGRAM_BUILD_LOG, n, value, size)
            })?);
        }
        logs.dedup();
        Ok(logs.join("\n"))
    }

    /// The `cl_program`, still owned by `self`.
    pub fn raw(&self) -> cl_program {
        self.0
    }

    /// The `cl_program`, for the caller to release.
    pub fn into_raw(self) -> cl_program {
        ManuallyDrop::new(self).0
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: `self` holds one reference to the program.
        let _ = api::clReleaseProgram().map(|release| unsafe { release(self.0) });
    }
}
