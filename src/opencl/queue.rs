//! Command queues, and the commands that return before they have run.

use std::ptr::{null, null_mut};

use clgl_core::sys::cl::{Extensions, api};
use opencl_sys::*;

use super::Device;
use super::call::{call, make, status, value};
use super::context::Context;
use super::event::Event;
use super::handle::{Handle, Kind};
use super::kernel::{Kernel, Value};
use super::memory::Memory;
use crate::{Error, ErrorKind, Result};

/// A command queue, released on drop. A command with an `after` list waits for those events, and
/// returns its own at once. Reads and writes of host memory have finished when they return.
///
/// ```
/// use clgl_helpers::cl::CL_MEM_READ_WRITE;
/// use clgl_helpers::opencl::{Choice, Context, Memory, Queue};
///
/// let device = Choice::from_env()?.device()?;
/// let context = Context::new(device)?;
/// let queue = Queue::new(&context, device)?;
/// let buffer = || Memory::buffer(&context, CL_MEM_READ_WRITE, &[0; 4]);
/// let (from, to, mut bytes) = (buffer()?, buffer()?, [0; 4]);
/// let filled = queue.fill(&from, &[7], &[])?;
/// queue.copy(&from, &to, &[&filled])?.wait()?;
/// queue.read(&to, &mut bytes)?;
/// assert_eq!(bytes, [7; 4]);
/// # Ok::<(), clgl_helpers::Error>(())
/// ```
#[derive(Debug)]
pub struct Queue {
    handle: Handle,
    device: Device,
}

// SAFETY: every OpenCL call on a queue is thread-safe.
unsafe impl Send for Queue {}
// SAFETY: as for `Send`.
unsafe impl Sync for Queue {}

/// The count and the pointer that OpenCL takes for a list.
fn list<T>(handles: &[T]) -> (cl_uint, *const T) {
    (handles.len() as cl_uint, if handles.is_empty() { null() } else { handles.as_ptr() })
}

/// `enqueue!(queue, after, function(ARGUMENTS), "how they are shown")` gives the event of a command.
/// The queue, the wait list and the event are left out of the arguments. It needs an `unsafe` block.
macro_rules! enqueue {
    ($queue:expr, $after:expr, $name:ident($($argument:expr),*), $($shown:tt)+) => {{
        let function = api::$name()?;
        $queue.enqueue(stringify!($name), format_args!($($shown)+), $after, |n, waits, event| {
            function($queue.raw(), $($argument,)* n, waits, event)
        })
    }};
}

pub(super) use enqueue;

#[derive(Clone, Copy)]
enum Direction {
    Acquire,
    Release,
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
        // SAFETY: the context and the device are valid, and the queue is made from that context.
        unsafe {
            let raw = make!(
                clCreateCommandQueue(context.raw(), device.raw(), properties),
                "properties {properties:#x}"
            )?;
            Ok(Self { handle: context.0.child(&Kind::QUEUE, raw), device })
        }
    }

    /// Takes a reference of its own to a queue from C.
    ///
    /// # Safety
    /// `raw` is a valid queue, and a GL context that its own context shares with outlasts it and its events.
    #[track_caller]
    pub unsafe fn retain_raw(raw: cl_command_queue) -> Result<Self> {
        // SAFETY: the caller's promise. A queue keeps its device.
        unsafe {
            let query = ("clGetCommandQueueInfo", api::clGetCommandQueueInfo()? as _);
            let device = Device::from_raw(value::<usize>(query, raw, CL_QUEUE_DEVICE)? as _);
            call!(clRetainCommandQueue(raw), "{raw:p}")?;
            Ok(Self { handle: Handle::new(&Kind::QUEUE, raw), device })
        }
    }

    /// The `cl_command_queue`, still owned by `self`.
    pub fn raw(&self) -> cl_command_queue {
        self.handle.raw
    }

    /// The device that runs its commands.
    pub fn device(&self) -> Device {
        self.device
    }

    /// Sends its commands to the device.
    #[track_caller]
    pub fn flush(&self) -> Result<()> {
        // SAFETY: the queue is valid.
        unsafe { call!(clFlush(self.raw()), "") }
    }

    /// Waits for all its commands.
    #[track_caller]
    pub fn finish(&self) -> Result<()> {
        // SAFETY: the queue is valid.
        unsafe { call!(clFinish(self.raw()), "") }
    }

    /// The event of a command.
    ///
    /// # Safety
    /// `call` passes its arguments on, as the last three of a `clEnqueue*` function for this queue.
    #[track_caller]
    pub(super) unsafe fn enqueue(
        &self,
        name: &'static str,
        arguments: std::fmt::Arguments<'_>,
        after: &[&Event],
        call: impl FnOnce(cl_uint, *const cl_event, *mut cl_event) -> cl_int,
    ) -> Result<Event> {
        let handles: Vec<_> = after.iter().map(|event| event.raw()).collect();
        let ((count, waits), mut event) = (list(&handles), null_mut());
        match handles[..] {
            [] => status(name, arguments, || call(count, waits, &mut event)),
            _ => status(name, format_args!("{arguments}, after {handles:?}"), || {
                call(count, waits, &mut event)
            }),
        }?;
        if event.is_null() {
            return Err(Error::bad_answer(name, "no event"));
        }
        // SAFETY: the call has just made it.
        Ok(Event(unsafe { self.handle.child(&Kind::EVENT, event) }))
    }

    /// Takes shared objects from GL, and asks for no event. It waits for neither API.
    #[track_caller]
    pub fn acquire(&self, objects: &[&Memory]) -> Result<()> {
        self.hand_over_each_kind(Direction::Acquire, objects)
    }

    /// Gives shared objects back to GL, and asks for no event.
    #[track_caller]
    pub fn release(&self, objects: &[&Memory]) -> Result<()> {
        self.hand_over_each_kind(Direction::Release, objects)
    }

    /// GL's objects and EGL images take a command each, if there are any.
    #[track_caller]
    fn hand_over_each_kind(&self, direction: Direction, objects: &[&Memory]) -> Result<()> {
        let (of_egl, of_gl): (Vec<&Memory>, _) = objects.iter().partition(|object| object.is_egl);
        for objects in [of_gl, of_egl].into_iter().filter(|objects| !objects.is_empty()) {
            let (name, call) = self.hand_over(direction, &objects)?;
            status(name, format_args!("{objects:?}"), || call(0, null(), null_mut()))?;
        }
        Ok(())
    }

    /// Takes shared objects from GL, once the events in `after` are complete. All of them are from
    /// GL objects, or all from EGL images.
    #[track_caller]
    pub fn acquire_after(&self, objects: &[&Memory], after: &[&Event]) -> Result<Event> {
        let (name, call) = self.hand_over(Direction::Acquire, objects)?;
        // SAFETY: `call` passes the arguments on.
        unsafe { self.enqueue(name, format_args!("{objects:?}"), after, call) }
    }

    /// Gives shared objects back to GL, once the events in `after` are complete.
    #[track_caller]
    pub fn release_after(&self, objects: &[&Memory], after: &[&Event]) -> Result<Event> {
        let (name, call) = self.hand_over(Direction::Release, objects)?;
        // SAFETY: `call` passes the arguments on.
        unsafe { self.enqueue(name, format_args!("{objects:?}"), after, call) }
    }

    /// The name of the function for `objects`, and a call of it that takes a valid wait list and event.
    #[track_caller]
    #[allow(clippy::type_complexity)]
    fn hand_over(
        &self,
        direction: Direction,
        objects: &[&Memory],
    ) -> Result<(&'static str, impl FnOnce(cl_uint, *const cl_event, *mut cl_event) -> cl_int)>
    {
        let is_egl = objects.iter().any(|object| object.is_egl);
        if objects.iter().any(|object| object.is_egl != is_egl) {
            return Err(Error::invalid("EGL images and other objects need a command each"));
        }
        let all = Extensions(self.device.platform()?);
        let (name, function) = match (direction, is_egl) {
            (Direction::Acquire, false) => {
                ("clEnqueueAcquireGLObjects", all.clEnqueueAcquireGLObjects()?)
            }
            (Direction::Release, false) => {
                ("clEnqueueReleaseGLObjects", all.clEnqueueReleaseGLObjects()?)
            }
            (Direction::Acquire, true) => {
                ("clEnqueueAcquireEGLObjectsKHR", all.clEnqueueAcquireEGLObjectsKHR()?)
            }
            (Direction::Release, true) => {
                ("clEnqueueReleaseEGLObjectsKHR", all.clEnqueueReleaseEGLObjectsKHR()?)
            }
        };
        let handles: Vec<_> = objects.iter().map(|object| object.raw()).collect();
        Ok((name, move |n, waits, event| {
            let (count, objects) = list(&handles);
            // SAFETY: each list holds as many valid handles as its count says.
            unsafe { function(self.raw(), count, objects, n, waits, event) }
        }))
    }

    /// A command that does nothing. With an empty list, it waits for every earlier command.
    #[track_caller]
    pub fn marker(&self, after: &[&Event]) -> Result<Event> {
        // SAFETY: the queue is valid.
        unsafe { enqueue!(self, after, clEnqueueMarkerWithWaitList(), "queue") }
    }

    /// Copies the whole of `from` to the start of `to`. Each is a buffer or an image.
    #[track_caller]
    pub fn copy(&self, from: &Memory, to: &Memory, after: &[&Event]) -> Result<Event> {
        let (shapes, bytes) = ((from.shape()?, to.shape()?), from.bytes()?);
        let size = shapes.0.or(shapes.1).map_or([bytes, 1, 1], |shape| shape.size);
        let (from, to, zero) = (from.raw(), to.raw(), [0; 3]);
        let (zero, sides, shown) =
            (zero.as_ptr(), size.as_ptr(), format_args!("{from:p} to {to:p}, {size:?}"));
        // SAFETY: the handles are valid, origins and sizes have three sides, and the driver checks them.
        unsafe {
            match shapes {
                (None, None) => {
                    enqueue!(self, after, clEnqueueCopyBuffer(from, to, 0, 0, bytes), "{shown}")
                }
                (Some(_), None) => enqueue!(
                    self,
                    after,
                    clEnqueueCopyImageToBuffer(from, to, zero, sides, 0),
                    "{shown}"
                ),
                (None, Some(_)) => enqueue!(
                    self,
                    after,
                    clEnqueueCopyBufferToImage(from, to, 0, zero, sides),
                    "{shown}"
                ),
                (Some(_), Some(_)) => enqueue!(
                    self,
                    after,
                    clEnqueueCopyImage(from, to, zero, zero, sides),
                    "{shown}"
                ),
            }
        }
    }

    /// Repeats `pattern` through a buffer. For an image it is four `f32`, `i32` or `u32`.
    #[track_caller]
    pub fn fill(&self, memory: &Memory, pattern: &[u8], after: &[&Event]) -> Result<Event> {
        let (raw, shown) = (memory.raw(), format_args!("{memory:?}, {pattern:02x?}"));
        let Some(shape) = memory.shape()? else {
            let (from, length, bytes) = (pattern.as_ptr().cast(), pattern.len(), memory.bytes()?);
            // SAFETY: the handles are valid, and the pattern is copied during the call.
            return unsafe {
                enqueue!(self, after, clEnqueueFillBuffer(raw, from, length, 0, bytes), "{shown}")
            };
        };
        let Ok(color) = bytemuck::try_pod_read_unaligned::<[u32; 4]>(pattern) else {
            return Err(Error::invalid(format!("a colour is 16 bytes, not {}", pattern.len())));
        };
        let (color, size) = (color.as_ptr().cast(), shape.size.as_ptr());
        // SAFETY: the handles are valid, the colour has four channels, and the region three sides.
        unsafe {
            enqueue!(self, after, clEnqueueFillImage(raw, color, [0; 3].as_ptr(), size), "{shown}")
        }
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
        self.run_in_groups(kernel, size, &[], arguments, after)
    }

    /// Like [`run`](Self::run), in work-groups of the size `group`. If that is empty, the driver chooses.
    #[track_caller]
    pub fn run_in_groups(
        &self,
        kernel: &Kernel,
        size: &[usize],
        group: &[usize],
        arguments: &[Value<'_>],
        after: &[&Event],
    ) -> Result<Event> {
        if !(1..=3).contains(&size.len()) || size.contains(&0) {
            return Err(Error::invalid(format!(
                "a kernel runs over one to three sides above 0, not {size:?}"
            )));
        }
        if !group.is_empty() && group.len() != size.len() || group.contains(&0) {
            return Err(Error::invalid(format!(
                "{group:?} is no work-group for the size {size:?}"
            )));
        }
        self.check_local_memory(arguments)?;
        kernel.set_all(arguments)?;
        let (raw, (sides, whole), part) = (kernel.raw(), list(size), list(group).1);
        let shown = format_args!("{}, {size:?}", kernel.name());
        // SAFETY: the handles are valid, both sizes have that many sides, and the command keeps its objects.
        unsafe {
            enqueue!(
                self,
                after,
                clEnqueueNDRangeKernel(raw, sides, null(), whole, part),
                "{shown}"
            )
        }
    }

    /// Some drivers end the process where a kernel asks for too much.
    #[track_caller]
    fn check_local_memory(&self, arguments: &[Value<'_>]) -> Result<()> {
        let total = arguments.iter().fold(0, |total: u64, value| match *value {
            Value::Local(bytes) => total.saturating_add(bytes as u64),
            _ => total,
        });
        let most = if total == 0 { 0 } else { self.device.value(CL_DEVICE_LOCAL_MEM_SIZE)? };
        if total > most {
            let message =
                format!("{total} bytes of local memory are more than the device's {most}");
            return Err(Error::new(ErrorKind::OverLimit, message));
        }
        Ok(())
    }
}
