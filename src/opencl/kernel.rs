//! Kernels, with arguments checked against their declarations.

use std::cell::OnceCell;
use std::ffi::{CString, c_void};

use opencl_sys::*;

use super::call::{call, make};
use super::context::Context;
use super::handle::{Handle, Kind};
use super::memory::Memory;
use super::parameter::{self, Parameter, Takes};
use super::program::Program;
use super::sampler::Sampler;
use crate::{Error, Result};

/// What a kernel is given for one parameter.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Value<'a> {
    /// A buffer or an image.
    Memory(&'a Memory),
    /// A scalar, a vector or a structure.
    Bytes(&'a [u8]),
    /// A sampler.
    Sampler(&'a Sampler),
    /// This many bytes of local memory for each work-group.
    Local(usize),
}

/// A built kernel, released on drop.
///
/// ```
/// use clgl_helpers::sharing::{Local, Session};
/// use clgl_helpers::{Context, Profile};
///
/// let source = "kernel void swap(global int *data, local int *pair) {
///     pair[get_local_id(0)] = data[get_global_id(0)];
///     barrier(CLK_LOCAL_MEM_FENCE);
///     data[get_global_id(0)] = pair[1 - get_local_id(0)];
/// }";
/// let cl = Session::new(&Context::new(Profile::Gles3)?)?;
/// let (swap, data) = (cl.kernel(source, "swap")?, cl.buffer(&[1, 2, 3, 4])?);
/// cl.acquire(&[])?.run_in_groups(&swap, &[4], &[2], &[&data, &Local(8)])?;
/// assert_eq!(data.read::<i32>()?, [2, 1, 4, 3]);
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Debug)]
pub struct Kernel {
    handle: Handle,
    name: String,
    parameters: OnceCell<Vec<Parameter>>,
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
        // SAFETY: the program is valid, and the name ends in a NUL. The kernel keeps the program.
        let handle = unsafe {
            let raw = make!(clCreateKernel(program.raw(), c_name.as_ptr()), "{c_name:?}");
            let raw = raw.map_err(|error| error.about(format_args!("kernel {name}")))?;
            program.0.child(&Kind::KERNEL, raw)
        };
        Ok(Self { handle, name: name.into(), parameters: OnceCell::new() })
    }

    /// The `cl_kernel`, still owned by `self`.
    pub fn raw(&self) -> cl_kernel {
        self.handle.raw
    }

    pub(super) fn name(&self) -> &str {
        &self.name
    }

    /// Sets every argument, so that none is left from an object that has since been released.
    #[track_caller]
    pub(super) fn set_all(&self, values: &[Value<'_>]) -> Result<()> {
        if self.parameters.get().is_none() {
            // SAFETY: the kernel is valid.
            let _ = self.parameters.set(unsafe { parameter::all(self.raw()) }?);
        }
        let (parameters, name) = (self.parameters.get().map_or(&[][..], |all| all), &self.name);
        if parameters.len() != values.len() {
            let (wanted, given) = (parameters.len(), values.len());
            return Err(Error::invalid(format!(
                "kernel {name} takes {wanted} arguments, not {given}"
            )));
        }
        for (index, (parameter, &value)) in (0..).zip(parameters.iter().zip(values)) {
            self.set(index, parameter, value)
                .map_err(|error| error.about(format_args!("argument {index} of kernel {name}")))?;
        }
        Ok(())
    }

    #[track_caller]
    fn set(&self, index: cl_uint, parameter: &Parameter, value: Value<'_>) -> Result<()> {
        let mut handle = std::ptr::null_mut();
        let (given, size) = match value {
            Value::Bytes(bytes) => (Takes::Number, bytes.len()),
            Value::Local(bytes) => (Takes::Local, bytes),
            Value::Sampler(sampler) => {
                handle = sampler.raw();
                (Takes::Sampler, size_of::<cl_sampler>())
            }
            Value::Memory(memory) => {
                handle = memory.raw();
                let is_buffer = memory.kind()? == CL_MEM_OBJECT_BUFFER;
                (if is_buffer { Takes::Buffer } else { Takes::Image }, size_of::<cl_mem>())
            }
        };
        let Parameter { declared, takes } = parameter;
        if given != *takes {
            return Err(Error::invalid(format!("{declared} takes {takes}, not {given}")));
        }
        let from: *const c_void = match value {
            Value::Bytes(bytes) => bytes.as_ptr().cast(),
            Value::Local(_) => std::ptr::null(),
            _ => (&raw const handle).cast(),
        };
        // SAFETY: `from` has `size` bytes, or is null for local memory. Where the driver takes
        // them for a handle, they are a valid one of that kind.
        unsafe {
            call!(clSetKernelArg(self.raw(), index, size, from), "{index}, {declared}: {value:x?}")
        }
    }
}
