//! The lists of extensions, and the addresses of their functions.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

use clgl_core::sys::os;
use opencl_sys::*;

use super::reply::{Reply, created};
use super::{acquire, contexts, events, objects};
use crate::device;
use crate::driver::{self, Handle, InfoFunction};
use crate::report::Result;

install!(
    clGetPlatformInfo,
    clGetDeviceInfo,
    clGetExtensionFunctionAddress,
    clGetExtensionFunctionAddressForPlatform,
);

query!(clGetPlatformInfo => |platform, name, reply| {
    let lists = [CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION];
    let devices = || device::of_platform(platform, CL_DEVICE_TYPE_ALL);
    answer(next!(clGetPlatformInfo), platform, name, reply, lists, devices)
});

query!(clGetDeviceInfo => |device, name, reply: Reply| {
    if name == CL_DEVICE_TYPE && let Some(kind) = device::presented_type(device) {
        return reply.one(kind);
    }
    let lists = [CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION];
    answer(next!(clGetDeviceInfo), device, name, reply, lists, || vec![device])
});

/// Answers a query, with our extensions in place of the driver's GL ones if it is one of the two
/// that list them.
fn answer(
    function: InfoFunction,
    object: Handle,
    name: cl_uint,
    reply: Reply,
    [plain, versioned]: [cl_uint; 2],
    devices: impl FnOnce() -> Vec<Handle>,
) -> Result {
    let is_list = name == plain || name == versioned;
    let Some(gained) = is_list.then(|| device::gained_extensions(&devices())).flatten() else {
        return reply.forward(function, object, name);
    };
    if name == plain {
        let own = driver::text(function, object, name)?;
        let kept = own.split_whitespace().filter(|name| !device::is_gl_extension(name.as_bytes()));
        return reply.text(&kept.chain(gained).collect::<Vec<_>>().join(" "));
    }
    const VERSION: [u8; 4] = make_version(1, 0, 0).to_ne_bytes();
    const ENTRY: usize = size_of::<cl_name_version>();
    let own = driver::list::<u8>(function, object, name)?;
    let kept = own.chunks_exact(ENTRY).filter(|it| !device::is_gl_extension(&it[VERSION.len()..]));
    let mut entries: Vec<u8> = kept.flatten().copied().collect();
    for name in gained {
        entries.extend(VERSION.into_iter().chain(name.bytes()).chain([0; ENTRY]).take(ENTRY));
    }
    reply.all(&entries)
}

unsafe extern "system" fn clGetExtensionFunctionAddress(name: *const c_char) -> *mut c_void {
    created("clGetExtensionFunctionAddress", null_mut(), || {
        // SAFETY: OpenCL demands a string.
        let ours = unsafe { address(name, device::platforms) };
        Ok(ours.unwrap_or_else(|| forward!(clGetExtensionFunctionAddress(name))).into())
    })
}

unsafe extern "system" fn clGetExtensionFunctionAddressForPlatform(
    platform: cl_platform_id,
    name: *const c_char,
) -> *mut c_void {
    created("clGetExtensionFunctionAddressForPlatform", null_mut(), || {
        // SAFETY: OpenCL demands a string.
        let ours = unsafe { address(name, || vec![platform.into()]) };
        let theirs = || forward!(clGetExtensionFunctionAddressForPlatform(platform, name));
        Ok(ours.unwrap_or_else(theirs).into())
    })
}

/// The address of a sharing function, if we emulate on any of the platforms.
///
/// # Safety
/// `name` is null or a C string.
unsafe fn address(
    name: *const c_char,
    platforms: impl FnOnce() -> Vec<Handle>,
) -> Option<*mut c_void> {
    // SAFETY: as documented above.
    let name = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) })?;
    let own = match name.to_bytes() {
        b"clGetGLContextInfoKHR" => contexts::clGetGLContextInfoKHR as *mut c_void,
        b"clCreateFromGLBuffer" => objects::clCreateFromGLBuffer as _,
        b"clCreateFromGLTexture" => objects::clCreateFromGLTexture as _,
        b"clCreateFromGLTexture2D" => objects::clCreateFromGLTexture2D as _,
        b"clCreateFromGLTexture3D" => objects::clCreateFromGLTexture3D as _,
        b"clCreateFromGLRenderbuffer" => objects::clCreateFromGLRenderbuffer as _,
        b"clGetGLObjectInfo" => objects::clGetGLObjectInfo as _,
        b"clGetGLTextureInfo" => objects::clGetGLTextureInfo as _,
        b"clEnqueueAcquireGLObjects" => acquire::clEnqueueAcquireGLObjects as _,
        b"clEnqueueReleaseGLObjects" => acquire::clEnqueueReleaseGLObjects as _,
        b"clCreateEventFromGLsyncKHR" => events::clCreateEventFromGLsyncKHR as _,
        _ => return None,
    };
    let devices = |platform| device::of_platform(platform, CL_DEVICE_TYPE_ALL);
    platforms().into_iter().flat_map(devices).any(device::is_emulated).then(|| {
        // The loader's own export leads through the layers above us as well.
        let export = os::OPENCL.own_symbol(name);
        export.map_or(own, |export| export.as_ptr())
    })
}
