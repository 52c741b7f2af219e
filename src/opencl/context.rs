//! Contexts.

use std::mem::ManuallyDrop;
use std::ptr::null_mut;
use std::rc::Rc;

use clgl_core::sys::cl::api;
use clgl_core::sys::window;
use opencl_sys::*;

use super::Device;
use super::call::{call, make};
use super::handle::{Handle, Kind};
use crate::{Error, Result};

/// An OpenCL context on one device, released on drop. [`share_with`](crate::Context::share_with)
/// makes one that shares; it and all that is made from it keep the GL context alive.
#[derive(Debug)]
pub struct Context(pub(super) Handle);

impl Context {
    /// A context that shares nothing.
    #[track_caller]
    pub fn new(device: Device) -> Result<Self> {
        Self::create(device, &[]).map(Self)
    }

    /// A context that shares objects with `gl`. A driver may follow its handles, so it is kept alive.
    #[track_caller]
    pub(crate) fn sharing(device: Device, gl: &Rc<window::Context>) -> Result<Self> {
        let (system, display, context) = gl.handles().parts();
        let handles = [system.display_property(), display as _, CL_GL_CONTEXT_KHR, context as _];
        Ok(Self(Self::create(device, &handles)?.keeping(gl)))
    }

    #[track_caller]
    fn create(device: Device, handles: &[cl_context_properties]) -> Result<Handle> {
        let platform = [CL_CONTEXT_PLATFORM, device.platform()?.raw() as _];
        let properties = [&platform, handles, &[0]].concat();
        // SAFETY: the list ends in 0, and its handles are valid. The caller keeps the GL context.
        unsafe {
            let (list, device) = (properties.as_ptr(), device.raw());
            let raw =
                make!(clCreateContext(list, 1, &device, None, null_mut()), "{properties:x?}")?;
            Ok(Handle::new(&Kind::CONTEXT, raw))
        }
    }

    /// An array property, such as `CL_CONTEXT_PROPERTIES` as `isize`.
    #[track_caller]
    pub fn values<T: bytemuck::Pod>(&self, property: cl_context_info) -> Result<Vec<T>> {
        let get = api::clGetContextInfo()?;
        // SAFETY: the context is valid, and `query` passes room for `n` bytes.
        let get = |n, value, size| unsafe { get(self.raw(), property, n, value, size) };
        api::query("clGetContextInfo", get)
    }

    /// Its devices; never none.
    #[track_caller]
    pub fn devices(&self) -> Result<Vec<Device>> {
        let addresses = self.values::<usize>(CL_CONTEXT_DEVICES)?;
        if addresses.is_empty() || addresses.contains(&0) {
            return Err(Error::bad_answer("clGetContextInfo", "no device"));
        }
        // SAFETY: the driver has just listed them.
        let device = |at| unsafe { Device::from_raw(std::ptr::with_exposed_provenance_mut(at)) };
        Ok(addresses.into_iter().map(device).collect())
    }

    /// The channel orders and types that it has for images of type `kind` with `flags`.
    #[track_caller]
    pub fn formats(
        &self,
        flags: cl_mem_flags,
        kind: cl_mem_object_type,
    ) -> Result<Vec<(u32, u32)>> {
        let get = api::clGetSupportedImageFormats()?;
        let pair = size_of::<cl_image_format>();
        let pairs = api::query::<[u32; 2]>("clGetSupportedImageFormats", |room, to, size| {
            let mut count = 0;
            // SAFETY: the context is valid, `to` has `room` bytes, and `size` is null or writable.
            unsafe {
                let status =
                    get(self.raw(), flags, kind, (room / pair) as _, to.cast(), &mut count);
                size.as_mut()
                    .into_iter()
                    .for_each(|size| *size = pair.saturating_mul(count as usize));
                status
            }
        })?;
        Ok(pairs.into_iter().map(Into::into).collect())
    }

    /// Takes over one reference to a context from C.
    ///
    /// # Safety
    /// `raw` is a valid context, and a GL context that it shares with outlasts all that is made from it.
    pub unsafe fn from_raw(raw: cl_context) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { Handle::new(&Kind::CONTEXT, raw) })
    }

    /// Takes a reference of its own to a context from C.
    ///
    /// # Safety
    /// `raw` is a valid context, and a GL context that it shares with outlasts all that is made from it.
    #[track_caller]
    pub unsafe fn retain_raw(raw: cl_context) -> Result<Self> {
        // SAFETY: the caller's promise.
        unsafe { call!(clRetainContext(raw), "{raw:p}").map(|()| Self::from_raw(raw)) }
    }

    /// Borrows a handle from C.
    ///
    /// # Safety
    /// `raw` is a valid context while the result is used, and a GL context that it shares with
    /// outlasts all that is made from the result.
    pub unsafe fn borrow_raw(raw: cl_context) -> ManuallyDrop<Self> {
        // SAFETY: the caller's promise, and the reference is never released.
        ManuallyDrop::new(unsafe { Self::from_raw(raw) })
    }

    /// The `cl_context`, still owned by `self`.
    pub fn raw(&self) -> cl_context {
        self.0.raw
    }

    /// The `cl_context`, for the caller to release. The caller keeps a GL context that it shares with.
    pub fn into_raw(self) -> cl_context {
        self.0.into_raw()
    }
}
