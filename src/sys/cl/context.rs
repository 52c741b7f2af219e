//! Contexts.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ptr::null_mut;

use opencl_sys::*;

use super::{Device, api};
use crate::Result;

/// An OpenCL context on one device, released on drop.
#[derive(Debug)]
pub struct Context(cl_context);

impl Context {
    /// A context that shares nothing.
    #[track_caller]
    pub fn new(device: Device) -> Result<Self> {
        Self::with(device, &[])
    }

    /// A context that shares objects with an `EGLContext` of an `EGLDisplay`. A driver may follow
    /// those pointers, so users get a `Session` instead.
    #[doc(hidden)]
    #[track_caller]
    pub fn sharing_egl(device: Device, display: *mut c_void, context: *mut c_void) -> Result<Self> {
        Self::with(device, &[(CL_EGL_DISPLAY_KHR, display), (CL_GL_CONTEXT_KHR, context)])
    }

    #[track_caller]
    fn with(device: Device, handles: &[(cl_context_properties, *mut c_void)]) -> Result<Self> {
        let platform = (CL_CONTEXT_PLATFORM, device.platform()?.raw());
        let pairs = [platform].into_iter().chain(handles.iter().copied());
        let properties: Vec<_> =
            pairs.flat_map(|(key, value)| [key, value as _]).chain([0]).collect();
        let create = api::clCreateContext()?;
        // SAFETY: the list ends in 0, the device is valid, and EGL checks handles before using them.
        let raw = api::create("clCreateContext", |status| unsafe {
            create(properties.as_ptr(), 1, &device.raw(), None, null_mut(), status)
        });
        raw.map(Self)
    }

    /// Borrows a handle from C.
    ///
    /// # Safety
    /// `raw` is a valid context for as long as the result is used.
    pub unsafe fn borrow_raw(raw: cl_context) -> ManuallyDrop<Self> {
        ManuallyDrop::new(Self(raw))
    }

    /// The `cl_context`, still owned by `self`.
    pub fn raw(&self) -> cl_context {
        self.0
    }

    /// The `cl_context`, for the caller to release.
    pub fn into_raw(self) -> cl_context {
        ManuallyDrop::new(self).0
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        // SAFETY: `self` holds one reference to the context.
        let _ = api::clReleaseContext().map(|release| unsafe { release(self.0) });
    }
}
