//! The lists of extensions, and the addresses of their functions.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::null_mut;

use clgl_core::sys::os;
use opencl_sys::*;

use super::reply::{Reply, created};
use super::{acquire, contexts, events, objects};
use crate::device::{self, EGL_EVENT, EGL_IMAGE};
use crate::handle::{DeviceId, Handle, PlatformId};
use crate::report::Result;
use crate::user_events;

install!(
    clGetPlatformInfo,
    clGetDeviceInfo,
    clGetExtensionFunctionAddress,
    clGetExtensionFunctionAddressForPlatform,
);

query!(clGetPlatformInfo => |platform: PlatformId, name, reply| {
    let lists = [CL_PLATFORM_EXTENSIONS, CL_PLATFORM_EXTENSIONS_WITH_VERSION];
    let devices = || platform.devices(CL_DEVICE_TYPE_ALL);
    answer(platform, name, reply, lists, devices)
});

query!(clGetDeviceInfo => |device: DeviceId, name, reply: Reply| {
    if name == CL_DEVICE_TYPE && let Some(kind) = device::presented_type(device) {
        return reply.one(kind);
    }
    let lists = [CL_DEVICE_EXTENSIONS, CL_DEVICE_EXTENSIONS_WITH_VERSION];
    answer(device, name, reply, lists, || vec![device])
});

/// Answers a query, with our extensions in place of the driver's GL ones if it is one of the two
/// that list them.
fn answer(
    object: impl Handle,
    name: cl_uint,
    reply: Reply,
    [plain, versioned]: [cl_uint; 2],
    devices: impl FnOnce() -> Vec<DeviceId>,
) -> Result {
    let devices = if name == plain || name == versioned { devices() } else { Vec::new() };
    let gl = device::gained_gl_extensions(&devices);
    let hides_gl = gl.is_some();
    let gained: Vec<_> =
        gl.into_iter().flatten().chain(device::gained_egl_extensions(&devices)).collect();
    if !hides_gl && gained.is_empty() {
        return reply.forward(object, name);
    }
    let is_kept = |name: &[u8]| {
        let name = name.split(|&byte| byte == 0).next().unwrap_or_default();
        !(hides_gl && device::is_gl_extension(name)
            || gained.iter().any(|it| it.as_bytes() == name))
    };
    if name == plain {
        let own = object.text(name)?;
        let kept = own.split_whitespace().filter(|name| is_kept(name.as_bytes()));
        return reply.text(&kept.chain(gained.iter().copied()).collect::<Vec<_>>().join(" "));
    }
    const VERSION: [u8; 4] = make_version(1, 0, 0).to_ne_bytes();
    const ENTRY: usize = size_of::<cl_name_version>();
    let own = object.list::<u8>(name)?;
    let kept = own.chunks_exact(ENTRY).filter(|it| is_kept(&it[VERSION.len()..]));
    let mut entries: Vec<u8> = kept.flatten().copied().collect();
    for name in gained {
        entries.extend(VERSION.into_iter().chain(name.bytes()).chain([0; ENTRY]).take(ENTRY));
    }
    reply.all(&entries)
}

unsafe extern "system" fn clGetExtensionFunctionAddress(name: *const c_char) -> *mut c_void {
    created("clGetExtensionFunctionAddress", null_mut(), || {
        let theirs = || forward!(clGetExtensionFunctionAddress(name));
        // SAFETY: OpenCL demands a string.
        Ok(unsafe { address(name, PlatformId::all, theirs) })
    })
}

unsafe extern "system" fn clGetExtensionFunctionAddressForPlatform(
    platform: cl_platform_id,
    name: *const c_char,
) -> *mut c_void {
    created("clGetExtensionFunctionAddressForPlatform", null_mut(), || {
        let theirs = || forward!(clGetExtensionFunctionAddressForPlatform(platform, name));
        // SAFETY: OpenCL demands a string.
        Ok(unsafe { address(name, || vec![platform.into()], theirs) })
    })
}

/// The address of a sharing function, if we emulate on any of the platforms; or else `theirs`.
///
/// # Safety
/// `name` is null or a C string.
unsafe fn address(
    name: *const c_char,
    platforms: impl FnOnce() -> Vec<PlatformId>,
    theirs: impl FnOnce() -> *mut c_void,
) -> *mut c_void {
    // SAFETY: as documented above.
    let Some(name) = (!name.is_null()).then(|| unsafe { CStr::from_ptr(name) }) else {
        return theirs();
    };
    let devices = || platforms().into_iter().flat_map(|it| it.devices(CL_DEVICE_TYPE_ALL));
    let own = match (gl_function(name), egl_function(name)) {
        (Some(own), _) => devices().any(device::is_emulated).then_some(own),
        (_, Some((own, of))) => devices().any(|it| device::gains(it, of)).then_some(own),
        _ => None,
    };
    let Some(own) = own else {
        let theirs = theirs();
        if !theirs.is_null() && name.to_bytes().starts_with(b"clEnqueue") {
            user_events::note_unseen_commands();
        }
        return theirs;
    };
    // The loader's own export leads through the layers above us as well.
    os::OPENCL.own_symbol(name).map_or(own, |export| export.as_ptr())
}

fn gl_function(name: &CStr) -> Option<*mut c_void> {
    Some(match name.to_bytes() {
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
    })
}

/// A function, and its extension.
fn egl_function(name: &CStr) -> Option<(*mut c_void, &'static str)> {
    use acquire::{clEnqueueAcquireEGLObjectsKHR, clEnqueueReleaseEGLObjectsKHR};
    Some(match name.to_bytes() {
        b"clCreateFromEGLImageKHR" => (objects::clCreateFromEGLImageKHR as *mut c_void, EGL_IMAGE),
        b"clEnqueueAcquireEGLObjectsKHR" => (clEnqueueAcquireEGLObjectsKHR as _, EGL_IMAGE),
        b"clEnqueueReleaseEGLObjectsKHR" => (clEnqueueReleaseEGLObjectsKHR as _, EGL_IMAGE),
        b"clCreateEventFromEGLSyncKHR" => (events::clCreateEventFromEGLSyncKHR as _, EGL_EVENT),
        _ => return None,
    })
}
