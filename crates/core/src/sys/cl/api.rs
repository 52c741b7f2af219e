//! OpenCL's entry points, and the shapes of call that many of them have in common.

use std::ffi::{CStr, c_void};
use std::ptr::null_mut;
use std::sync::LazyLock;

use bytemuck::Pod;
use opencl_sys::cl_function_types as types;
use opencl_sys::{CL_SUCCESS, cl_int};

use super::check;
use crate::sys::memory::PATTERN;
use crate::sys::os::{Address, OPENCL};
use crate::{Error, Result, functions};

/// The host's own definition of a function, or else the system loader's.
pub fn address(name: &CStr) -> Result<Address> {
    // In a host without OpenCL, a definition that appears later is a driver's, and would bypass layers.
    static HOST_HAS_NONE: LazyLock<bool> = LazyLock::new(|| {
        let ways_in = [c"clGetPlatformIDs", c"clGetExtensionFunctionAddressForPlatform"];
        ways_in.iter().all(|name| OPENCL.symbol(name).is_err())
    });
    let find = || {
        let loaders = HOST_HAS_NONE.then(|| OPENCL.own_symbol(name)).flatten();
        loaders.map_or_else(|| OPENCL.symbol(name), Ok)
    };
    find().or_else(|_| {
        OPENCL.load().map_err(|error| {
            let cause = error.message();
            Error::unavailable(format!("no OpenCL loader (Debian: ocl-icd-libopencl1): {cause}"))
        })?;
        find()
    })
}

/// Names the function pointer inside one of the nullable types of `opencl-sys`.
pub trait Nullable {
    /// The pointer, known not to be null.
    type Function;
}

impl<F> Nullable for Option<F> {
    type Function = F;
}

/// The function pointer inside `T`.
pub type Pointer<T> = <T as Nullable>::Function;

functions! {
    from address;
    pub clBuildProgram: Pointer<types::clBuildProgram_fn>;
    pub clCompileProgram: Pointer<types::clCompileProgram_fn>;
    pub clCreateBuffer: Pointer<types::clCreateBuffer_fn>;
    pub clCreateCommandQueue: Pointer<types::clCreateCommandQueue_fn>;
    pub clCreateCommandQueueWithProperties: Pointer<types::clCreateCommandQueueWithProperties_fn>;
    pub clCreateContext: Pointer<types::clCreateContext_fn>;
    pub clCreateImage: Pointer<types::clCreateImage_fn>;
    pub clCreateKernel: Pointer<types::clCreateKernel_fn>;
    pub clCreateProgramWithSource: Pointer<types::clCreateProgramWithSource_fn>;
    pub clCreateSampler: Pointer<types::clCreateSampler_fn>;
    pub clCreateSubBuffer: Pointer<types::clCreateSubBuffer_fn>;
    pub clCreateUserEvent: Pointer<types::clCreateUserEvent_fn>;
    pub clEnqueueCopyBuffer: Pointer<types::clEnqueueCopyBuffer_fn>;
    pub clEnqueueCopyBufferToImage: Pointer<types::clEnqueueCopyBufferToImage_fn>;
    pub clEnqueueCopyImage: Pointer<types::clEnqueueCopyImage_fn>;
    pub clEnqueueCopyImageToBuffer: Pointer<types::clEnqueueCopyImageToBuffer_fn>;
    pub clEnqueueFillBuffer: Pointer<types::clEnqueueFillBuffer_fn>;
    pub clEnqueueFillImage: Pointer<types::clEnqueueFillImage_fn>;
    pub clEnqueueMapBuffer: Pointer<types::clEnqueueMapBuffer_fn>;
    pub clEnqueueMapImage: Pointer<types::clEnqueueMapImage_fn>;
    pub clEnqueueMarkerWithWaitList: Pointer<types::clEnqueueMarkerWithWaitList_fn>;
    pub clEnqueueNDRangeKernel: Pointer<types::clEnqueueNDRangeKernel_fn>;
    pub clEnqueueReadBuffer: Pointer<types::clEnqueueReadBuffer_fn>;
    pub clEnqueueReadImage: Pointer<types::clEnqueueReadImage_fn>;
    pub clEnqueueUnmapMemObject: Pointer<types::clEnqueueUnmapMemObject_fn>;
    pub clEnqueueWriteBuffer: Pointer<types::clEnqueueWriteBuffer_fn>;
    pub clEnqueueWriteImage: Pointer<types::clEnqueueWriteImage_fn>;
    pub clFinish: Pointer<types::clFinish_fn>;
    pub clFlush: Pointer<types::clFlush_fn>;
    pub clGetCommandQueueInfo: Pointer<types::clGetCommandQueueInfo_fn>;
    pub clGetContextInfo: Pointer<types::clGetContextInfo_fn>;
    pub clGetDeviceIDs: Pointer<types::clGetDeviceIDs_fn>;
    pub clGetDeviceInfo: Pointer<types::clGetDeviceInfo_fn>;
    pub clGetEventInfo: Pointer<types::clGetEventInfo_fn>;
    pub clGetEventProfilingInfo: Pointer<types::clGetEventProfilingInfo_fn>;
    pub clGetExtensionFunctionAddressForPlatform: Pointer<types::clGetExtensionFunctionAddressForPlatform_fn>;
    pub clGetImageInfo: Pointer<types::clGetImageInfo_fn>;
    pub clGetKernelArgInfo: Pointer<types::clGetKernelArgInfo_fn>;
    pub clGetKernelInfo: Pointer<types::clGetKernelInfo_fn>;
    pub clGetKernelWorkGroupInfo: Pointer<types::clGetKernelWorkGroupInfo_fn>;
    pub clGetMemObjectInfo: Pointer<types::clGetMemObjectInfo_fn>;
    pub clGetPlatformIDs: Pointer<types::clGetPlatformIDs_fn>;
    pub clGetPlatformInfo: Pointer<types::clGetPlatformInfo_fn>;
    pub clGetProgramBuildInfo: Pointer<types::clGetProgramBuildInfo_fn>;
    pub clGetProgramInfo: Pointer<types::clGetProgramInfo_fn>;
    pub clGetSupportedImageFormats: Pointer<types::clGetSupportedImageFormats_fn>;
    pub clLinkProgram: Pointer<types::clLinkProgram_fn>;
    pub clReleaseCommandQueue: Pointer<types::clReleaseCommandQueue_fn>;
    pub clReleaseContext: Pointer<types::clReleaseContext_fn>;
    pub clReleaseEvent: Pointer<types::clReleaseEvent_fn>;
    pub clReleaseKernel: Pointer<types::clReleaseKernel_fn>;
    pub clReleaseMemObject: Pointer<types::clReleaseMemObject_fn>;
    pub clReleaseProgram: Pointer<types::clReleaseProgram_fn>;
    pub clReleaseSampler: Pointer<types::clReleaseSampler_fn>;
    pub clRetainCommandQueue: Pointer<types::clRetainCommandQueue_fn>;
    pub clRetainContext: Pointer<types::clRetainContext_fn>;
    pub clRetainEvent: Pointer<types::clRetainEvent_fn>;
    pub clRetainMemObject: Pointer<types::clRetainMemObject_fn>;
    pub clSetEventCallback: Pointer<types::clSetEventCallback_fn>;
    pub clSetKernelArg: Pointer<types::clSetKernelArg_fn>;
    pub clSetUserEventStatus: Pointer<types::clSetUserEventStatus_fn>;
    pub clWaitForEvents: Pointer<types::clWaitForEvents_fn>;
}

/// The result of a `clCreate*` function, which `make` calls with the address for its status.
#[track_caller]
pub fn create<T>(call: &'static str, make: impl FnOnce(*mut cl_int) -> T) -> Result<T> {
    let mut status = CL_SUCCESS;
    let made = make(&mut status);
    check(call, status).map(|()| made)
}

/// The array that a `clGet*Info` function gives. `get` receives that function's last three
/// arguments, and they are valid for it.
#[track_caller]
pub fn query<T: Pod>(
    call: &'static str,
    get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int,
) -> Result<Vec<T>> {
    const MOST: usize = 1 << 28;
    let mut size = usize::MAX;
    check(call, get(0, null_mut(), &mut size))?;
    if size > MOST {
        return Err(Error::bad_answer(call, format_args!("a size of {size} bytes")));
    }
    let mut values = vec![T::zeroed(); size.div_ceil(size_of::<T>())];
    bytemuck::cast_slice_mut(&mut values)[..size].fill(PATTERN);
    if size > 0 {
        check(call, get(size, values.as_mut_ptr().cast(), null_mut()))?;
    }
    Ok(values)
}

/// The single value that a `clGet*Info` function gives. See [`query`].
#[track_caller]
pub fn query_value<T: Pod>(
    call: &'static str,
    get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int,
) -> Result<T> {
    let (mut value, mut size) = (T::zeroed(), size_of::<T>());
    bytemuck::bytes_of_mut(&mut value).fill(PATTERN);
    check(call, get(size_of::<T>(), (&raw mut value).cast(), &mut size))?;
    // The answer may be narrower than `T`.
    bytemuck::bytes_of_mut(&mut value).iter_mut().skip(size).for_each(|byte| *byte = 0);
    Ok(value)
}

/// The trimmed string that a `clGet*Info` function gives. See [`query`].
#[track_caller]
pub fn query_text(
    call: &'static str,
    get: impl Fn(usize, *mut c_void, *mut usize) -> cl_int,
) -> Result<String> {
    let bytes = query::<u8>(call, get)?;
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    Ok(String::from_utf8_lossy(text).trim().to_owned())
}
