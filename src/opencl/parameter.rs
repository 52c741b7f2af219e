//! What a kernel's parameter takes. A driver follows whatever bytes it gets for a handle, so this
//! has to be known before an argument is set.

use std::fmt;

use clgl_core::sys::cl::api;
use opencl_sys::*;

use super::context::Context;
use super::program::Program;
use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Takes {
    Number,
    Buffer,
    Image,
    Sampler,
    Local,
    /// A pipe, a device's queue, or a `typedef` of `sampler_t`, where PoCL 3.1 follows even a true
    /// sampler as if it were a buffer.
    Other,
}

impl fmt::Display for Takes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Number => "a number",
            Self::Buffer => "a buffer",
            Self::Image => "an image",
            Self::Sampler => "a sampler",
            Self::Local => "local memory",
            Self::Other => "an object that only a call of your own can pass",
        })
    }
}

#[derive(Debug)]
pub(super) struct Parameter {
    /// Its type, as the source has it.
    pub declared: String,
    pub takes: Takes,
}

fn is_number(declared: &str) -> bool {
    let scalar = ["16", "8", "4", "3", "2"].iter().find_map(|lanes| declared.strip_suffix(lanes));
    let scalar = scalar.unwrap_or(declared);
    let integer = scalar.strip_prefix("unsigned ").or(scalar.strip_prefix('u')).unwrap_or(scalar);
    matches!(integer, "char" | "short" | "int" | "long")
        || matches!(scalar, "half" | "float" | "double")
}

/// The parameters of a kernel.
///
/// # Safety
/// `kernel` is valid.
#[track_caller]
pub(super) unsafe fn all(kernel: cl_kernel) -> Result<Vec<Parameter>> {
    let (get, get_argument) = (api::clGetKernelInfo()?, api::clGetKernelArgInfo()?);
    // SAFETY: the caller's promise, and `query_value` passes room for `n` bytes.
    let get = |property| move |n, to, size| unsafe { get(kernel, property, n, to, size) };
    let count: cl_uint = api::query_value("clGetKernelInfo", get(CL_KERNEL_NUM_ARGS))?;
    let mut parameters = Vec::new();
    for index in 0..count {
        let call = "clGetKernelArgInfo";
        let of = |property| {
            // SAFETY: as above.
            move |n, to, size| unsafe { get_argument(kernel, index, property, n, to, size) }
        };
        let declared = api::query_text(call, of(CL_KERNEL_ARG_TYPE_NAME))?;
        let qualifiers: u64 = api::query_value(call, of(CL_KERNEL_ARG_TYPE_QUALIFIER))?;
        let access: cl_uint = api::query_value(call, of(CL_KERNEL_ARG_ACCESS_QUALIFIER))?;
        let takes = match api::query_value(call, of(CL_KERNEL_ARG_ADDRESS_QUALIFIER))? {
            _ if qualifiers & u64::from(CL_KERNEL_ARG_TYPE_PIPE) != 0 => Takes::Other,
            _ if declared == "sampler_t" => Takes::Sampler,
            _ if declared.starts_with("image") && declared.ends_with("_t") => Takes::Image,
            CL_KERNEL_ARG_ADDRESS_LOCAL => Takes::Local,
            _ if declared.ends_with('*') => Takes::Buffer,
            _ if is_number(&declared) => Takes::Number,
            _ if access != CL_KERNEL_ARG_ACCESS_NONE => Takes::Image,
            CL_KERNEL_ARG_ADDRESS_GLOBAL | CL_KERNEL_ARG_ADDRESS_CONSTANT => Takes::Buffer,
            _ => {
                let handle = |of| api::query_value::<usize>("clGetKernelInfo", get(of));
                let (context, program) = (handle(CL_KERNEL_CONTEXT)?, handle(CL_KERNEL_PROGRAM)?);
                // SAFETY: the kernel keeps both.
                let (context, program) = unsafe {
                    (Context::borrow_raw(context as _), Program::borrow_raw(program as _))
                };
                behind_typedef(&context, &program, &declared)?
            }
        };
        parameters.push(Parameter { declared, takes });
    }
    Ok(parameters)
}

/// OpenCL gives only the name of a `typedef` or a structure, so the compiler is asked what it is.
fn behind_typedef(context: &Context, program: &Program, name: &str) -> Result<Takes> {
    let (source, options) = program.source_and_options()?;
    // Nothing can point to a sampler or a queue.
    let probe = format!("{source}\nvoid clgl_probe(global {name} *data);\n");
    let is_data = Program::from_source(context, probe.as_bytes())?.build(&options).is_ok();
    Ok(if is_data { Takes::Number } else { Takes::Other })
}
