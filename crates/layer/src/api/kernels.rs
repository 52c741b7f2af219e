//! Which shared objects are a kernel's arguments, and its multisample parameters.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::sync::{Arc, Mutex, Weak};

use opencl_sys::*;

use super::reply::{Reply, StatusOut, created, put, status};
use super::{objects, programs};
use crate::context::Context;
use crate::driver;
use crate::handle::{Handle, KernelId, MemId};
use crate::kernel::{self, Variants};
use crate::object::Object;
use crate::report::{Result, check};
use crate::table::{Table, lock};

#[derive(Clone)]
struct Arguments {
    /// Weak, since a kernel does not retain its arguments.
    shared: BTreeMap<cl_uint, Weak<Object>>,
    variants: Option<Variants>,
}

static KERNELS: Table<KernelId, Arc<Mutex<Arguments>>> = Table::new();

install!(
    clCreateKernel,
    clCreateKernelsInProgram,
    clCloneKernel,
    clSetKernelArg,
    clGetKernelArgInfo,
    clRetainKernel,
    clReleaseKernel,
);

counted!(KERNELS: clRetainKernel, clReleaseKernel);

pub fn shared_arguments(kernel: KernelId) -> Vec<Arc<Object>> {
    let Some(arguments) = KERNELS.get(kernel) else { return Vec::new() };
    lock(&arguments).shared.values().filter_map(Weak::upgrade).collect()
}

/// The kernel that the driver is to run for `kernel`, with the arguments that it has now.
pub fn to_launch(kernel: KernelId) -> KernelId {
    let Some(arguments) = KERNELS.get(kernel) else { return kernel };
    let Arguments { shared, variants: Some(variants) } = &mut *lock(&arguments) else {
        return kernel;
    };
    let stencil_type = |(&index, object): (&cl_uint, &Weak<Object>)| {
        let source = object.upgrade()?.source;
        (source.has_stencil() && source.samples == 0).then_some((index, source.shape.format[1]))
    };
    variants.choose(kernel, &shared.iter().filter_map(stencil_type).collect())
}

fn track(kernel: KernelId) -> KernelId {
    if let Some(context) = kernel.info(CL_KERNEL_CONTEXT).ok().and_then(Context::find) {
        let variants = Variants::of(kernel, context.images);
        let arguments = Arguments { shared: BTreeMap::new(), variants };
        KERNELS.enter(kernel, Arc::new(Mutex::new(arguments)));
    }
    kernel
}

unsafe extern "system" fn clCreateKernel(
    program: cl_program,
    name: *const c_char,
    out: StatusOut,
) -> cl_kernel {
    created("clCreateKernel", out, || {
        let kernel = driver::create(|code| forward!(clCreateKernel(program, name, code)))?;
        Ok(track(kernel))
    })
}

unsafe extern "system" fn clCloneKernel(original: cl_kernel, out: StatusOut) -> cl_kernel {
    created("clCloneKernel", out, || {
        let kernel = driver::create(|code| forward!(clCloneKernel(original, code)))?;
        if let Some(arguments) = KERNELS.get(original.into()) {
            let arguments = lock(&arguments).clone();
            KERNELS.enter(kernel, Arc::new(Mutex::new(arguments)));
        }
        Ok(kernel)
    })
}

unsafe extern "system" fn clCreateKernelsInProgram(
    program: cl_program,
    capacity: cl_uint,
    kernels: *mut cl_kernel,
    count_ret: *mut cl_uint,
) -> cl_int {
    status("clCreateKernelsInProgram", || {
        let mut count = 0;
        check(forward!(clCreateKernelsInProgram(program, capacity, kernels, &mut count)))?;
        let made = if kernels.is_null() { 0 } else { count.min(capacity) as usize };
        // SAFETY: the driver wrote that many kernels, and OpenCL demands a count that can be written.
        unsafe {
            for index in 0..made {
                track(kernels.add(index).read().into());
            }
            put(count_ret, count);
        }
        Ok(())
    })
}

unsafe extern "system" fn clSetKernelArg(
    kernel: cl_kernel,
    index: cl_uint,
    size: usize,
    value: *const c_void,
) -> cl_int {
    status("clSetKernelArg", || {
        let call = || check(forward!(clSetKernelArg(kernel, index, size, value)));
        let Some(arguments) = KERNELS.get(kernel.into()) else { return call() };
        let could_be_mem = size == size_of::<MemId>() && !value.is_null();
        // SAFETY: `value` has `size` bytes.
        let mem = could_be_mem.then(|| unsafe { value.cast::<MemId>().read_unaligned() });
        let object = mem.and_then(objects::underlying);
        if could_be_mem {
            check_multisample(kernel.into(), index, object.as_deref())?;
        }
        call()?;
        let mut arguments = lock(&arguments);
        match object {
            Some(object) => arguments.shared.insert(index, Arc::downgrade(&object)),
            None => arguments.shared.remove(&index),
        };
        if let Some(variants) = &mut arguments.variants {
            // SAFETY: `value` is null, or has `size` bytes.
            let bytes = || unsafe { std::slice::from_raw_parts(value.cast::<u8>(), size) }.to_vec();
            variants.note_argument(index, size, (!value.is_null()).then(bytes));
        }
        Ok(())
    })
}

/// To the driver a multisample image and its parameter are buffers, so it cannot check them.
fn check_multisample(kernel: KernelId, index: cl_uint, object: Option<&Object>) -> Result {
    let given = object.and_then(|object| object.source.multisample_type());
    if given.is_none() && !kernel::is_in_use() {
        return Ok(());
    }
    let Some(reported) = kernel.parameter(index, CL_KERNEL_ARG_TYPE_NAME) else { return Ok(()) };
    if given == Some(&reported) {
        return Err(programs::only_from_source(CL_INVALID_ARG_VALUE, "the kernel's binary"));
    }
    let declared = kernel::declared_type(&reported);
    if declared != given {
        let (declared, given) =
            (declared.unwrap_or(&reported), given.unwrap_or("no multisample image"));
        refuse!(
            CL_INVALID_MEM_OBJECT,
            "parameter {index} is {declared}, and the argument is {given}"
        );
    }
    Ok(())
}

unsafe extern "system" fn clGetKernelArgInfo(
    kernel: cl_kernel,
    index: cl_uint,
    name: cl_kernel_arg_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    status("clGetKernelArgInfo", || {
        // SAFETY: OpenCL demands what `new` does.
        let reply = unsafe { Reply::new(size, value, size_ret) };
        let reported = KernelId::from(kernel).parameter(index, CL_KERNEL_ARG_TYPE_NAME);
        match (reported.as_deref().and_then(kernel::declared_type), name) {
            (Some(declared), CL_KERNEL_ARG_TYPE_NAME) => reply.text(declared),
            (Some(_), CL_KERNEL_ARG_ACCESS_QUALIFIER) => reply.one(CL_KERNEL_ARG_ACCESS_READ_ONLY),
            (Some(_), CL_KERNEL_ARG_TYPE_QUALIFIER) => reply.one(CL_KERNEL_ARG_TYPE_NONE),
            _ => check(forward!(clGetKernelArgInfo(kernel, index, name, size, value, size_ret))),
        }
    })
}
