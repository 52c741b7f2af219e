//! Command queues, and the commands that return before they have run.

use std::ffi::CStr;
use std::ptr::{null, null_mut};

use clgl_core::sys::cl::api;
use opencl_sys::*;

use super::memory::sharing_function;
use super::{Context, Device, Event, Kernel, Memory, Platform, Value, check};
use crate::{Error, Result};

type HandOver = unsafe extern "system" fn(
    cl_command_queue,
    cl_uint,
    *const cl_mem,
    cl_uint,
    *const cl_event,
    *mut cl_event,
) -> cl_int;

/// A command queue, released on drop. A command with an `after` list waits for those events, and
/// returns its own at once. Reads and writes of host memory have finished when they return.
#[derive(Debug)]
pub struct Queue {
    raw: cl_command_queue,
    platform: Platform,
}

// SAFETY: every OpenCL call on a queue is thread-safe.
unsafe impl Send for Queue {}
// SAFETY: as for `Send`.
unsafe impl Sync for Queue {}

/// The count and the pointer that OpenCL takes for a list.
fn list<T>(handles: &[T]) -> (cl_uint, *const T) {
    (handles.len() as cl_uint, if handles.is_empty() { null() } else { handles.as_ptr() })
}

/// The event of a command. `call` receives the last three arguments of a `clEnqueue*` function.
#[track_caller]
fn enqueue(
    name: &'static str,
    after: &[&Event],
    call: impl FnOnce(cl_uint, *const cl_event, *mut cl_event) -> cl_int,
) -> Result<Event> {
    let handles: Vec<_> = after.iter().map(|event| event.raw()).collect();
    let ((count, waits), mut event) = (list(&handles), null_mut());
    check(name, call(count, waits, &mut event))?;
    if event.is_null() {
        return Err(Error::unavailable(format!("{name} succeeded, but gave no event")));
    }
    // SAFETY: the call has just made it.
    Ok(unsafe { Event::from_raw(event) })
}

impl Queue {
    /// An in-order queue on a device of `context`.
    #[track_caller]
    pub fn new(context: &Context, device: Device) -> Result<Self> {
        Self::with_properties(context, device, 0)
    }

    /// A queue with `CL_QUEUE_PROFILING_ENABLE` or `CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE`.
    #[track_caller]
    pub fn with_properties(
        context: &Context,
        device: Device,
        properties: cl_command_queue_properties,
    ) -> Result<Self> {
        let (create, platform) = (api::clCreateCommandQueue()?, device.platform()?);
        // SAFETY: the context and the device are valid.
        let make = |status| unsafe { create(context.raw(), device.raw(), properties, status) };
        Ok(Self { raw: api::create("clCreateCommandQueue", make)?, platform })
    }

    /// The `cl_command_queue`, still owned by `self`.
    pub fn raw(&self) -> cl_command_queue {
        self.raw
    }

    /// Sends its commands to the device.
    #[track_caller]
    pub fn flush(&self) -> Result<()> {
        // SAFETY: the queue is valid.
        check("clFlush", unsafe { api::clFlush()?(self.raw) })
    }

    /// Waits for all its commands.
    #[track_caller]
    pub fn finish(&self) -> Result<()> {
        // SAFETY: the queue is valid.
        check("clFinish", unsafe { api::clFinish()?(self.raw) })
    }

    /// Takes shared objects from GL, and asks for no event. It waits for neither API.
    #[track_caller]
    pub fn acquire(&self, objects: &[&Memory]) -> Result<()> {
        let call = self.hand_over(c"clEnqueueAcquireGLObjects", objects)?;
        check("clEnqueueAcquireGLObjects", call(0, null(), null_mut()))
    }

    /// Gives shared objects back to GL in the same way.
    #[track_caller]
    pub fn release(&self, objects: &[&Memory]) -> Result<()> {
        let call = self.hand_over(c"clEnqueueReleaseGLObjects", objects)?;
        check("clEnqueueReleaseGLObjects", call(0, null(), null_mut()))
    }

    /// Takes shared objects from GL.
    #[track_caller]
    pub fn acquire_after(&self, objects: &[&Memory], after: &[&Event]) -> Result<Event> {
        let call = self.hand_over(c"clEnqueueAcquireGLObjects", objects)?;
        enqueue("clEnqueueAcquireGLObjects", after, call)
    }

    /// Gives shared objects back to GL.
    #[track_caller]
    pub fn release_after(&self, objects: &[&Memory], after: &[&Event]) -> Result<Event> {
        let call = self.hand_over(c"clEnqueueReleaseGLObjects", objects)?;
        enqueue("clEnqueueReleaseGLObjects", after, call)
    }

    #[track_caller]
    fn hand_over(
        &self,
        name: &CStr,
        objects: &[&Memory],
    ) -> Result<impl FnOnce(cl_uint, *const cl_event, *mut cl_event) -> cl_int> {
        let handles: Vec<_> = objects.iter().map(|object| object.raw()).collect();
        // SAFETY: both functions have this type.
        let function: HandOver = unsafe { sharing_function(self.platform, name) }?;
        Ok(move |n, waits, event| {
            let (count, objects) = list(&handles);
            // SAFETY: each list holds as many valid handles as its count says.
            unsafe { function(self.raw, count, objects, n, waits, event) }
        })
    }

    /// A command that does nothing. With an empty list, it waits for every earlier command.
    #[track_caller]
    pub fn marker(&self, after: &[&Event]) -> Result<Event> {
        let mark = api::clEnqueueMarkerWithWaitList()?;
        // SAFETY: the queue is valid, and so are the arguments from `enqueue`.
        let call = |n, waits, event| unsafe { mark(self.raw, n, waits, event) };
        enqueue("clEnqueueMarkerWithWaitList", after, call)
    }

    /// Copies the whole of `from` to the start of `to`. Each is a buffer or an image.
    #[track_caller]
    pub fn copy(&self, from: &Memory, to: &Memory, after: &[&Event]) -> Result<Event> {
        let (shapes, bytes) = ((from.shape()?, to.shape()?), from.bytes()?);
        let (queue, from, to, zero) = (self.raw, from.raw(), to.raw(), [0; 3]);
        let zero = zero.as_ptr();
        // SAFETY: the handles are valid, origins and sizes have three sides, and the driver checks them.
        unsafe {
            match shapes {
                (None, None) => {
                    let copy = api::clEnqueueCopyBuffer()?;
                    enqueue("clEnqueueCopyBuffer", after, |n, waits, event| {
                        copy(queue, from, to, 0, 0, bytes, n, waits, event)
                    })
                }
                (Some(shape), None) => {
                    let copy = api::clEnqueueCopyImageToBuffer()?;
                    enqueue("clEnqueueCopyImageToBuffer", after, |n, waits, event| {
                        copy(queue, from, to, zero, shape.size.as_ptr(), 0, n, waits, event)
                    })
                }
                (None, Some(shape)) => {
                    let copy = api::clEnqueueCopyBufferToImage()?;
                    enqueue("clEnqueueCopyBufferToImage", after, |n, waits, event| {
                        copy(queue, from, to, 0, zero, shape.size.as_ptr(), n, waits, event)
                    })
                }
                (Some(shape), Some(_)) => {
                    let copy = api::clEnqueueCopyImage()?;
                    enqueue("clEnqueueCopyImage", after, |n, waits, event| {
                        copy(queue, from, to, zero, zero, shape.size.as_ptr(), n, waits, event)
                    })
                }
            }
        }
    }

    /// Repeats `pattern` through a buffer. For an image it is four `f32`, `i32` or `u32`.
    #[track_caller]
    pub fn fill(&self, memory: &Memory, pattern: &[u8], after: &[&Event]) -> Result<Event> {
        let (queue, raw) = (self.raw, memory.raw());
        let Some(shape) = memory.shape()? else {
            let (fill, bytes) = (api::clEnqueueFillBuffer()?, memory.bytes()?);
            // SAFETY: the handles are valid, and the pattern is copied during the call.
            return enqueue("clEnqueueFillBuffer", after, |n, waits, event| unsafe {
                fill(queue, raw, pattern.as_ptr().cast(), pattern.len(), 0, bytes, n, waits, event)
            });
        };
        let Ok(color) = bytemuck::try_pod_read_unaligned::<[u32; 4]>(pattern) else {
            return Err(Error::invalid(format!("a colour is 16 bytes, not {}", pattern.len())));
        };
        let (fill, zero) = (api::clEnqueueFillImage()?, [0; 3]);
        // SAFETY: the handles are valid, and the colour has four channels.
        enqueue("clEnqueueFillImage", after, |n, waits, event| unsafe {
            let size = shape.size.as_ptr();
            fill(queue, raw, color.as_ptr().cast(), zero.as_ptr(), size, n, waits, event)
        })
    }

    /// Runs `kernel` over a global `size` of one to three sides. The arguments are checked against
    /// its parameters. Its own code is not: it must stay inside its buffers.
    #[track_caller]
    pub fn run(
        &self,
        kernel: &Kernel,
        size: &[usize],
        arguments: &[Value<'_>],
        after: &[&Event],
    ) -> Result<Event> {
        if !(1..=3).contains(&size.len()) || size.contains(&0) {
            return Err(Error::invalid(format!(
                "a kernel runs over one to three sides above 0, not {size:?}"
            )));
        }
        kernel.set_all(arguments)?;
        let (run, sides) = (api::clEnqueueNDRangeKernel()?, size.len() as cl_uint);
        // SAFETY: the handles are valid, `size` has that many sides, and the command keeps its objects.
        enqueue("clEnqueueNDRangeKernel", after, |n, waits, event| unsafe {
            run(self.raw, kernel.raw(), sides, null(), size.as_ptr(), null(), n, waits, event)
        })
    }
}

impl Drop for Queue {
    fn drop(&mut self) {
        // SAFETY: `self` holds one reference to the queue.
        let _ = api::clReleaseCommandQueue().map(|release| unsafe { release(self.raw) });
    }
}
