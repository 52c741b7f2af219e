//! Kernels, with arguments checked against their declarations.

use std::ffi::CString;

use clgl_core::sys::cl::api;
use opencl_sys::*;

use super::{Context, Memory, Program, check};
use crate::{Error, Result};

/// What a kernel is given for one parameter.
#[derive(Clone, Copy, Debug)]
pub enum Value<'a> {
    /// A buffer or an image.
    Memory(&'a Memory),
    /// A scalar or a vector.
    Bytes(&'a [u8]),
}

/// A built kernel.
#[derive(Debug)]
pub struct Kernel {
    raw: cl_kernel,
    name: String,
}

impl Kernel {
    /// What a program must be built with, so that its kernels' arguments can be checked.
    pub const BUILD_OPTIONS: &str = "-cl-kernel-arg-info";

    /// Builds OpenCL C `source`, and takes the kernel `name` from it. An error holds the build log.
    #[track_caller]
    pub fn build(context: &Context, source: &str, name: &str) -> Result<Self> {
        let program = Program::from_source(context, source.as_bytes())?;
        program.build(Self::BUILD_OPTIONS)?;
        Self::new(&program, name)
    }

    /// The kernel `name` of a program that was built with [`BUILD_OPTIONS`](Self::BUILD_OPTIONS).
    #[track_caller]
    pub fn new(program: &Program, name: &str) -> Result<Self> {
        let Ok(c_name) = CString::new(name) else {
            return Err(Error::invalid("the kernel's name contains a NUL"));
        };
        let create = api::clCreateKernel()?;
        // SAFETY: the program is valid, and the name ends in a NUL. The kernel keeps the program.
        let make = |status| unsafe { create(program.raw(), c_name.as_ptr(), status) };
        match api::create("clCreateKernel", make) {
            Ok(raw) => Ok(Self { raw, name: name.into() }),
            Err(error) => {
                Err(Error::new(error.kind(), format!("kernel {name}: {}", error.message())))
            }
        }
    }

    /// The `cl_kernel`, still owned by `self`.
    pub fn raw(&self) -> cl_kernel {
        self.raw
    }

    /// Sets every argument, so that none is left from an object that has since been released.
    #[track_caller]
    pub(super) fn set_all(&self, values: &[Value<'_>]) -> Result<()> {
        let (get, name) = (api::clGetKernelInfo()?, &self.name);
        // SAFETY: the kernel is valid, and `query_value` passes room for `n` bytes.
        let count: cl_uint = api::query_value("clGetKernelInfo", |n, value, size| unsafe {
            get(self.raw, CL_KERNEL_NUM_ARGS, n, value, size)
        })?;
        if count as usize != values.len() {
            return Err(Error::invalid(format!(
                "kernel {name} takes {count} arguments, not {}",
                values.len()
            )));
        }
        for (index, &value) in (0..).zip(values) {
            if let Err(error) = self.set(index, value) {
                let message = format!("argument {index} of kernel {name}: {}", error.message());
                return Err(Error::new(error.kind(), message));
            }
        }
        Ok(())
    }

    fn set(&self, index: cl_uint, value: Value<'_>) -> Result<()> {
        let get = api::clGetKernelArgInfo()?;
        let get = |property| {
            // SAFETY: the kernel is valid, and the queries pass room for `n` bytes.
            move |n, value, size| unsafe { get(self.raw, index, property, n, value, size) }
        };
        let declared = api::query_text("clGetKernelArgInfo", get(CL_KERNEL_ARG_TYPE_NAME))?;
        let space: cl_uint =
            api::query_value("clGetKernelArgInfo", get(CL_KERNEL_ARG_ADDRESS_QUALIFIER))?;
        let wanted = match space {
            _ if declared.starts_with("image") && declared.ends_with("_t") => "an image",
            CL_KERNEL_ARG_ADDRESS_GLOBAL | CL_KERNEL_ARG_ADDRESS_CONSTANT => "a buffer",
            CL_KERNEL_ARG_ADDRESS_PRIVATE if !matches!(&*declared, "sampler_t" | "queue_t") => {
                "a number"
            }
            _ => {
                return Err(Error::invalid(format!(
                    "declare a {declared} like this inside the kernel"
                )));
            }
        };
        let handle;
        let (given, bytes) = match value {
            Value::Bytes(bytes) => ("a number", bytes),
            Value::Memory(memory) => {
                handle = memory.raw().expose_provenance().to_ne_bytes();
                (if memory.shape()?.is_some() { "an image" } else { "a buffer" }, &handle[..])
            }
        };
        if given != wanted {
            return Err(Error::invalid(format!("{declared} takes {wanted}, not {given}")));
        }
        // SAFETY: the bytes are readable, and are a valid handle wherever the driver takes them for one.
        check("clSetKernelArg", unsafe {
            api::clSetKernelArg()?(self.raw, index, bytes.len(), bytes.as_ptr().cast())
        })
    }
}

impl Drop for Kernel {
    fn drop(&mut self) {
        // SAFETY: `self` holds one reference to the kernel.
        let _ = api::clReleaseKernel().map(|release| unsafe { release(self.raw) });
    }
}
