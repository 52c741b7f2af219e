//! The layer's own references to events and their contexts.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::time::{Duration, Instant};

use opencl_sys::*;

use crate::driver;
use crate::handle::{ContextId, EventId, Handle, QueueId};
use crate::report::{Result, check};

/// `opencl-sys` gives this type no name.
pub type EventCallback = Option<unsafe extern "C" fn(cl_event, cl_int, *mut c_void)>;

/// Polls `condition` for at most `limit`, and tells whether it came true.
pub fn wait_until(limit: Duration, condition: impl Fn() -> bool) -> bool {
    let start = Instant::now();
    while !condition() {
        if start.elapsed() >= limit {
            return false;
        }
        std::thread::sleep(Duration::from_micros(100));
    }
    true
}

/// One reference to a context. Intel's runtime refuses a context that the application has let go,
/// and frees its events, whatever still uses them.
pub struct ContextReference(ContextId);

impl ContextReference {
    pub fn new(context: ContextId) -> Self {
        // SAFETY: see `Handle`.
        unsafe { next!(clRetainContext)(context.raw()) };
        Self(context)
    }
}

impl Drop for ContextReference {
    fn drop(&mut self) {
        // SAFETY: gives up our own reference.
        unsafe { next!(clReleaseContext)(self.0.raw()) };
    }
}

/// One reference to an event.
pub struct Event(EventId);

impl Event {
    /// Runs an enqueue function, given as a function of its last three arguments.
    pub fn enqueue(
        after: &[EventId],
        call: impl FnOnce(cl_uint, *const cl_event, *mut cl_event) -> cl_int,
    ) -> Result<Self> {
        let list = if after.is_empty() { null() } else { after.as_ptr().cast() };
        let mut event = null_mut();
        check(call(after.len() as cl_uint, list, &mut event))?;
        Ok(Self(event.into()))
    }

    pub fn marker(queue: QueueId, after: &[EventId]) -> Result<Self> {
        // SAFETY: `enqueue` passes a valid list and a place for the event.
        Self::enqueue(after, |count, list, event| unsafe {
            next!(clEnqueueMarkerWithWaitList)(queue.raw(), count, list, event)
        })
    }

    pub fn handle(&self) -> EventId {
        self.0
    }

    /// Hands our reference to the application.
    pub fn into_handle(self) -> EventId {
        std::mem::ManuallyDrop::new(self).0
    }

    /// Blocks until the command has ended, and tells whether it succeeded.
    pub fn wait(&self) -> Result {
        // SAFETY: a list of one event.
        check(unsafe { next!(clWaitForEvents)(1, &self.0.raw()) })
    }
}

impl Clone for Event {
    fn clone(&self) -> Self {
        // SAFETY: we hold a reference.
        unsafe { next!(clRetainEvent)(self.0.raw()) };
        Self(self.0)
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: gives up our own reference.
        unsafe { next!(clReleaseEvent)(self.0.raw()) };
    }
}

/// A user event of ours, which holds commands back until it drops: no path can leave a queue hanging.
pub struct PendingEvent {
    event: Event,
    /// Kept because PoCL 3 uses this event when ours is set, even if it has failed and gone.
    held: Option<Event>,
    status: cl_int,
    _context: ContextReference,
}

impl PendingEvent {
    pub fn new(context: ContextId) -> Result<Self> {
        // SAFETY: see `Handle`.
        let event = driver::create(|code| unsafe { next!(clCreateUserEvent)(context.raw(), code) });
        Ok(Self {
            event: Event(event?),
            held: None,
            status: CL_OUT_OF_RESOURCES,
            _context: ContextReference::new(context),
        })
    }

    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Enqueues a command that waits for `previous` and for this event.
    pub fn hold(
        &mut self,
        previous: &Event,
        enqueue: impl FnOnce(&[EventId]) -> Result<Event>,
    ) -> Result<Event> {
        Ok(self.held.insert(enqueue(&[previous.0, self.event.0])?).clone())
    }

    /// Ends the event: complete, or with an error code.
    pub fn set(mut self, status: cl_int) {
        self.status = status;
    }
}

impl Drop for PendingEvent {
    fn drop(&mut self) {
        // Intel's runtime crashes on a command that is terminated twice.
        if self.status < 0 && self.held.as_ref().is_some_and(|held| held.0.has_ended()) {
            self.status = CL_COMPLETE;
        }
        // SAFETY: a user event of our own, set once.
        unsafe { next!(clSetUserEventStatus)(self.event.0.raw(), self.status) };
    }
}
