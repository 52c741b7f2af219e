//! Acquiring and releasing shared objects.

use std::sync::Arc;

use opencl_sys::*;

use super::contexts::QUEUES;
use super::events;
use super::objects::{self, FLAGLESS};
use super::reply::{handles, put, status};
use crate::context::Context;
use crate::copy::Command;
use crate::driver::{self, Event, Handle};
use crate::object::Object;
use crate::report::{Result, check};
use crate::user_events;

install!(clEnqueueAcquireGLObjects, clEnqueueReleaseGLObjects, clFlush, clFinish);

macro_rules! acquire_or_release {
    ($function:ident, $command:expr) => {
        pub unsafe extern "system" fn $function(
            queue: cl_command_queue,
            count: cl_uint,
            list: *const cl_mem,
            waits: cl_uint,
            wait_list: *const cl_event,
            event: *mut cl_event,
        ) -> cl_int {
            status(stringify!($function), || {
                let Some(context) = context_of(queue.into())? else {
                    return check(forward!($function(queue, count, list, waits, wait_list, event)));
                };
                // SAFETY: OpenCL demands lists of these lengths, and an event that can be written.
                unsafe {
                    let (list, wait_list) = (handles(count, list), handles(waits, wait_list));
                    let wanted = !event.is_null();
                    let made = enqueue($command, &context, queue.into(), list, wait_list, wanted)?;
                    made.into_iter().for_each(|made| put(event, made.raw()));
                }
                Ok(())
            })
        }
    };
}

acquire_or_release!(clEnqueueAcquireGLObjects, CL_COMMAND_ACQUIRE_GL_OBJECTS);
acquire_or_release!(clEnqueueReleaseGLObjects, CL_COMMAND_RELEASE_GL_OBJECTS);

fn context_of(queue: Handle) -> Result<Option<Arc<Context>>> {
    let context = driver::info(next!(clGetCommandQueueInfo), queue, CL_QUEUE_CONTEXT);
    let Ok(context) = context else { refuse!(CL_INVALID_COMMAND_QUEUE, "that is no valid queue") };
    Context::for_sharing(context)
}

/// Enqueues an acquire or a release, and gives its event if that is `wanted`.
fn enqueue(
    kind: cl_command_type,
    context: &Context,
    queue: Handle,
    list: Option<&[Handle]>,
    wait_list: Option<&[Handle]>,
    wanted: bool,
) -> Result<Option<Handle>> {
    let Some(list) = list else {
        refuse!(CL_INVALID_VALUE, "the list of objects does not match its count")
    };
    let objects: Vec<_> = list.iter().map(|&mem| object_in(context, mem)).collect::<Result<_>>()?;
    let Some(wait_list) = wait_list else {
        refuse!(CL_INVALID_EVENT_WAIT_LIST, "the wait list does not match its count")
    };
    for &event in wait_list {
        let owner = driver::info::<Handle>(next!(clGetEventInfo), event, CL_EVENT_CONTEXT);
        let Ok(owner) = owner else {
            refuse!(CL_INVALID_EVENT_WAIT_LIST, "the wait list has an invalid event")
        };
        if owner != context.handle {
            refuse!(CL_INVALID_CONTEXT, "an event in the wait list belongs to another context");
        }
    }
    if kind == CL_COMMAND_RELEASE_GL_OBJECTS {
        events::refuse_fences(wait_list)?;
    }
    if objects.is_empty() && !wanted {
        return Ok(None);
    }
    user_events::note_awaited(queue, wait_list);
    let command = Command::new(context, queue, wait_list)?;
    let span = if kind == CL_COMMAND_ACQUIRE_GL_OBJECTS {
        command.acquire(&objects)
    } else {
        list.iter().for_each(|&mem| drop(FLAGLESS.remove(mem)));
        command.release(&objects)
    };
    let span =
        span.map_err(|refusal| refusal.or_because("the driver refused a command of the copy"))?;
    Ok(wanted.then(|| events::hand_over(span, kind)))
}

fn object_in(context: &Context, mem: Handle) -> Result<Arc<Object>> {
    let Some(object) = objects::shared(mem) else {
        objects::context_of(mem)?;
        refuse!(CL_INVALID_GL_OBJECT, "a memory object was not created from a GL object");
    };
    if object.context != context.handle {
        refuse!(CL_INVALID_CONTEXT, "{} was shared with another context", object.source);
    }
    Ok(object)
}

/// Serves programs written for drivers that share storage, which flush where they should release.
/// They give themselves away by flags of 0, which the specification does not offer, and by never
/// having released the object. No other program pays for a copy or waits here.
fn copy_unreleased(queue: Handle) -> Result {
    let Some(context) = QUEUES.get(queue) else { return Ok(()) };
    let objects = FLAGLESS.select(|object| object.context == context.handle);
    if objects.is_empty() { Ok(()) } else { Command::new(&context, queue, &[])?.flush(&objects) }
}

unsafe extern "system" fn clFlush(queue: cl_command_queue) -> cl_int {
    status("clFlush", || {
        check(forward!(clFlush(queue)))?;
        copy_unreleased(queue.into())
    })
}

unsafe extern "system" fn clFinish(queue: cl_command_queue) -> cl_int {
    status("clFinish", || {
        // rusticl 22 waits only for what is not flushed yet, and the layer flushes its copies.
        if QUEUES.get(queue.into()).is_some_and(|context| context.is_on_rusticl) {
            Event::marker(queue.into(), &[])?;
        }
        check(forward!(clFinish(queue)))?;
        copy_unreleased(queue.into())
    })
}
