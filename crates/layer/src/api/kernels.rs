//! Which shared objects are a kernel's arguments, and its multisample parameters.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_void};
use std::sync::{Arc, Mutex, Weak};

use opencl_sys::*;

use super::reply::{Reply, StatusOut, created, put, status};
use super::{objects, programs};
use crate::context::Context;
use crate::driver::{self, Handle};
use crate::kernel;
use crate::object::Object;
use crate::report::{Result, check};
use crate::table::{Table, lock};

/// Weak, since a kernel does not retain its arguments.
type Arguments = BTreeMap<cl_uint, Weak<Object>>;

static KERNELS: Table<Arc<Mutex<Arguments>>> = Table::new();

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

pub fn shared_arguments(kernel: Handle) -> Vec<Arc<Object>> {
    arguments(kernel).values().filter_map(Weak::upgrade).collect()
}

fn arguments(kernel: Handle) -> Arguments {
    KERNELS.get(kernel).map(|arguments| lock(&arguments).clone()).unwrap_or_default()
}

fn track(kernel: Handle, arguments: Arguments) -> Handle {
    if Context::any() {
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
        Ok(track(kernel, Arguments::new()))
    })
}

unsafe extern "system" fn clCloneKernel(original: cl_kernel, out: StatusOut) -> cl_kernel {
    created("clCloneKernel", out, || {
        let kernel = driver::create(|code| forward!(clCloneKernel(original, code)))?;
        Ok(track(kernel, arguments(original.into())))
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
                track(kernels.add(index).read().into(), Arguments::new());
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
        let could_be_mem = size == size_of::<Handle>() && !value.is_null();
        // SAFETY: `value` has `size` bytes.
        let mem = could_be_mem.then(|| unsafe { value.cast::<Handle>().read_unaligned() });
        let object = mem.and_then(objects::underlying);
        if could_be_mem {
            check_multisample(kernel.into(), index, object.as_deref())?;
        }
        call()?;
        match object {
            Some(object) => lock(&arguments).insert(index, Arc::downgrade(&object)),
            None => lock(&arguments).remove(&index),
        };
        Ok(())
    })
}

/// To the driver a multisample image and its parameter are buffers, so it cannot check them.
fn check_multisample(kernel: Handle, index: cl_uint, object: Option<&Object>) -> Result {
    let given = object.and_then(|object| object.source.multisample_type());
    if given.is_none() && !kernel::is_in_use() {
        return Ok(());
    }
    let Some(reported) = driver::parameter_type(kernel, index) else { return Ok(()) };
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
        let reported = driver::parameter_type(kernel.into(), index);
        match (reported.as_deref().and_then(kernel::declared_type), name) {
            (Some(declared), CL_KERNEL_ARG_TYPE_NAME) => reply.text(declared),
            (Some(_), CL_KERNEL_ARG_ACCESS_QUALIFIER) => reply.one(CL_KERNEL_ARG_ACCESS_READ_ONLY),
            (Some(_), CL_KERNEL_ARG_TYPE_QUALIFIER) => reply.one(CL_KERNEL_ARG_TYPE_NONE),
            _ => check(forward!(clGetKernelArgInfo(kernel, index, name, size, value, size_ret))),
        }
    })
}
