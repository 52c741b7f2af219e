//! Events.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ops::Deref;

use bytemuck::Pod;
use clgl_core::sys::cl::api;
use opencl_sys::*;

use super::memory::sharing_function;
use super::{Context, Platform, check};
use crate::Result;

/// The state of a command or of a GL fence, released on drop.
#[derive(Debug)]
pub struct Event(cl_event);

// SAFETY: every OpenCL call on an event is thread-safe.
unsafe impl Send for Event {}
// SAFETY: as for `Send`.
unsafe impl Sync for Event {}

impl Event {
    /// Takes over one reference to an event from C.
    ///
    /// # Safety
    /// `raw` is a valid event, or null, which OpenCL refuses in every call.
    pub unsafe fn from_raw(raw: cl_event) -> Self {
        Self(raw)
    }

    /// `clCreateEventFromGLsyncKHR`.
    #[track_caller]
    pub(crate) fn from_gl(
        platform: Platform,
        context: &Context,
        sync: *mut c_void,
    ) -> Result<Self> {
        type FromSync = unsafe extern "system" fn(cl_context, *mut c_void, *mut cl_int) -> cl_event;
        // SAFETY: the type is the extension's, the context is valid, and the driver checks the sync.
        unsafe {
            let create: FromSync = sharing_function(platform, c"clCreateEventFromGLsyncKHR")?;
            api::create("clCreateEventFromGLsyncKHR", |status| create(context.raw(), sync, status))
                .map(Self)
        }
    }

    /// The `cl_event`, still owned by `self`.
    pub fn raw(&self) -> cl_event {
        self.0
    }

    /// Waits until it is complete. A command that failed is an error.
    #[track_caller]
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the list holds one event.
        check("clWaitForEvents", unsafe { api::clWaitForEvents()?(1, &self.0) })
    }

    /// `CL_QUEUED`, `CL_SUBMITTED`, `CL_RUNNING`, `CL_COMPLETE`, or the error of a command that failed.
    #[track_caller]
    pub fn status(&self) -> Result<cl_int> {
        self.value(CL_EVENT_COMMAND_EXECUTION_STATUS)
    }

    /// A property, such as `CL_EVENT_COMMAND_TYPE` as a `u32`.
    #[track_caller]
    pub fn value<T: Pod>(&self, property: cl_event_info) -> Result<T> {
        let get = api::clGetEventInfo()?;
        // SAFETY: the event is valid, and `query_value` passes room for `n` bytes.
        let get = |n, value, size| unsafe { get(self.0, property, n, value, size) };
        api::query_value("clGetEventInfo", get)
    }

    /// A time in nanoseconds, such as `CL_PROFILING_COMMAND_END`.
    #[track_caller]
    pub fn time(&self, property: cl_profiling_info) -> Result<u64> {
        let get = api::clGetEventProfilingInfo()?;
        // SAFETY: the event is valid, and `query_value` passes room for `n` bytes.
        let get = |n, value, size| unsafe { get(self.0, property, n, value, size) };
        api::query_value("clGetEventProfilingInfo", get)
    }

    /// Has the driver call `callback` once the event is complete or has failed, on any thread. It
    /// must not wait for OpenCL, and a panic in it ends the process.
    #[track_caller]
    pub fn on_complete<F: FnOnce(&Self) + Send + 'static>(&self, callback: F) -> Result<()> {
        unsafe extern "C" fn call<F: FnOnce(&Event)>(raw: cl_event, _: cl_int, data: *mut c_void) {
            // SAFETY: `data` is the box made below, and OpenCL calls back once.
            let callback = unsafe { Box::from_raw(data.cast::<F>()) };
            callback(&ManuallyDrop::new(Event(raw)));
        }
        let (set, data) = (api::clSetEventCallback()?, Box::into_raw(Box::new(callback)));
        // SAFETY: the event is valid, and `call` takes `data` as what it is.
        let status = unsafe { set(self.0, CL_COMPLETE, Some(call::<F>), data.cast()) };
        // SAFETY: a driver that refuses the callback never calls it.
        check("clSetEventCallback", status).inspect_err(|_| drop(unsafe { Box::from_raw(data) }))
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: `self` holds one reference to the event.
        let _ = api::clReleaseEvent().map(|release| unsafe { release(self.0) });
    }
}

/// An event that holds commands back until the host completes it, or drops it.
#[derive(Debug)]
pub struct UserEvent(Event);

impl UserEvent {
    /// One that is not complete.
    #[track_caller]
    pub fn new(context: &Context) -> Result<Self> {
        let create = api::clCreateUserEvent()?;
        // SAFETY: the context is valid.
        let make = |status| unsafe { create(context.raw(), status) };
        Ok(Self(Event(api::create("clCreateUserEvent", make)?)))
    }

    /// Sets it to `CL_COMPLETE`, or fails it with a negative `status`.
    #[track_caller]
    pub fn set(&self, status: cl_int) -> Result<()> {
        // SAFETY: the event is valid.
        check("clSetUserEventStatus", unsafe { api::clSetUserEventStatus()?(self.raw(), status) })
    }
}

impl Deref for UserEvent {
    type Target = Event;

    fn deref(&self) -> &Event {
        &self.0
    }
}

impl Drop for UserEvent {
    fn drop(&mut self) {
        // Otherwise a test that fails early would leave its queue waiting for ever.
        if self.status().is_ok_and(|status| status > CL_COMPLETE) {
            let _ = self.set(CL_COMPLETE);
        }
    }
}
