//! Events.

use std::ffi::c_void;
use std::mem::ManuallyDrop;
use std::ops::Deref;

use bytemuck::Pod;
use clgl_core::sys::cl::api;
use opencl_sys::*;

use super::call::{call, make, value};
use super::check;
use super::context::Context;
use super::handle::{Handle, Kind};
use crate::Result;

/// The state of a command or of a GL fence, released on drop.
#[derive(Debug)]
pub struct Event(pub(super) Handle);

// SAFETY: every OpenCL call on an event is thread-safe.
unsafe impl Send for Event {}
// SAFETY: as for `Send`.
unsafe impl Sync for Event {}

impl Event {
    /// Takes over one reference to an event from C.
    ///
    /// # Safety
    /// `raw` is a valid event, and a GL context that its own context shares with outlasts it.
    pub unsafe fn from_raw(raw: cl_event) -> Self {
        // SAFETY: the caller's promise.
        Self(unsafe { Handle::new(&Kind::EVENT, raw) })
    }

    /// The `cl_event`, still owned by `self`.
    pub fn raw(&self) -> cl_event {
        self.0.raw
    }

    /// Waits until it is complete. A command that failed is an error.
    #[track_caller]
    pub fn wait(&self) -> Result<()> {
        // SAFETY: the list holds one event.
        unsafe { call!(clWaitForEvents(1, &self.raw()), "{:?}", self.0) }
    }

    /// `CL_QUEUED`, `CL_SUBMITTED`, `CL_RUNNING`, `CL_COMPLETE`, or the error of a command that failed.
    #[track_caller]
    pub fn status(&self) -> Result<cl_int> {
        self.value(CL_EVENT_COMMAND_EXECUTION_STATUS)
    }

    /// A property, such as `CL_EVENT_COMMAND_TYPE` as a `u32`.
    #[track_caller]
    pub fn value<T: Pod>(&self, property: cl_event_info) -> Result<T> {
        // SAFETY: the event is valid.
        unsafe { value(("clGetEventInfo", api::clGetEventInfo()?), self.raw(), property) }
    }

    /// A time in nanoseconds, such as `CL_PROFILING_COMMAND_END`.
    #[track_caller]
    pub fn time(&self, property: cl_profiling_info) -> Result<u64> {
        let query = ("clGetEventProfilingInfo", api::clGetEventProfilingInfo()? as _);
        // SAFETY: the event is valid.
        unsafe { value(query, self.raw(), property) }
    }

    /// Has the driver call `callback` once the event is complete or has failed, on any thread. It
    /// must not wait for OpenCL, and a panic in it ends the process.
    #[track_caller]
    pub fn on_complete<F: FnOnce(&Self) + Send + 'static>(&self, callback: F) -> Result<()> {
        unsafe extern "C" fn back<F: FnOnce(&Event)>(raw: cl_event, _: cl_int, data: *mut c_void) {
            // SAFETY: `data` is the box made below, and OpenCL calls back once.
            let callback = unsafe { Box::from_raw(data.cast::<F>()) };
            // SAFETY: the event is valid during the callback, and is not released here.
            callback(&ManuallyDrop::new(unsafe { Event::from_raw(raw) }));
        }
        let (set, data) = (api::clSetEventCallback()?, Box::into_raw(Box::new(callback)));
        // SAFETY: the event is valid, and `back` takes `data` as what it is.
        let status = unsafe { set(self.raw(), CL_COMPLETE, Some(back::<F>), data.cast()) };
        // SAFETY: a driver that refuses the callback never calls it.
        check("clSetEventCallback", status).inspect_err(|_| drop(unsafe { Box::from_raw(data) }))
    }
}

/// An event that holds commands back until the host completes it, or drops it.
#[derive(Debug)]
pub struct UserEvent(Event);

impl UserEvent {
    /// One that is not complete.
    #[track_caller]
    pub fn new(context: &Context) -> Result<Self> {
        // SAFETY: the context is valid, and the event is made from it.
        unsafe {
            let raw = make!(clCreateUserEvent(context.raw()), "")?;
            Ok(Self(Event(context.0.child(&Kind::EVENT, raw))))
        }
    }

    /// Sets it to `CL_COMPLETE`, or fails it with a negative `status`.
    #[track_caller]
    pub fn set(&self, status: cl_int) -> Result<()> {
        // SAFETY: the event is valid.
        unsafe { call!(clSetUserEventStatus(self.raw(), status), "{:p}, {status}", self.raw()) }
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
