//! Acquiring and releasing shared objects.

use std::sync::Arc;

use opencl_sys::cl_egl::*;
use opencl_sys::*;

use super::contexts::QUEUES;
use super::events;
use super::objects::{self, FLAGLESS};
use super::reply::{handles, put, status};
use crate::context::Context;
use crate::copy::Command;
use crate::device::EGL_IMAGE;
use crate::event::Event;
use crate::handle::{ContextId, EventId, Handle, MemId, QueueId};
use crate::object::Object;
use crate::report::{Result, check};
use crate::user_events::{Dependent, Order};

install!(
    clEnqueueAcquireGLObjects,
    clEnqueueReleaseGLObjects,
    clEnqueueAcquireEGLObjectsKHR,
    clEnqueueReleaseEGLObjectsKHR,
    clFlush,
    clFinish
);

fn is_egl(kind: cl_command_type) -> bool {
    matches!(kind, CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR | CL_COMMAND_RELEASE_EGL_OBJECTS_KHR)
}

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
                let Some(context) = context_of(queue.into(), $command)? else {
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
acquire_or_release!(clEnqueueAcquireEGLObjectsKHR, CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR);
acquire_or_release!(clEnqueueReleaseEGLObjectsKHR, CL_COMMAND_RELEASE_EGL_OBJECTS_KHR);

fn context_of(queue: QueueId, kind: cl_command_type) -> Result<Option<Arc<Context>>> {
    match queue.info(CL_QUEUE_CONTEXT) {
        Ok(context) if is_egl(kind) => Context::for_egl(context, EGL_IMAGE),
        Ok(context) => Context::for_gl(context),
        Err(_) => refuse!(CL_INVALID_COMMAND_QUEUE, "that is no valid queue"),
    }
}

/// Enqueues an acquire or a release, and gives its event if that is `wanted`.
fn enqueue(
    kind: cl_command_type,
    context: &Context,
    queue: QueueId,
    list: Option<&[MemId]>,
    wait_list: Option<&[EventId]>,
    wanted: bool,
) -> Result<Option<EventId>> {
    let Some(list) = list else {
        refuse!(CL_INVALID_VALUE, "the list of objects does not match its count")
    };
    let objects: Vec<_> =
        list.iter().map(|&mem| object_in(context, mem, is_egl(kind))).collect::<Result<_>>()?;
    let Some(wait_list) = wait_list else {
        refuse!(CL_INVALID_EVENT_WAIT_LIST, "the wait list does not match its count")
    };
    for &event in wait_list {
        let Ok(owner) = event.info::<ContextId>(CL_EVENT_CONTEXT) else {
            refuse!(CL_INVALID_EVENT_WAIT_LIST, "the wait list has an invalid event")
        };
        if owner != context.handle {
            let code = if is_egl(kind) { CL_INVALID_EVENT_WAIT_LIST } else { CL_INVALID_CONTEXT };
            refuse!(code, "an event in the wait list belongs to another context");
        }
    }
    events::refuse_fences(wait_list, Some(kind))?;
    if objects.is_empty() && !wanted {
        return Ok(None);
    }
    // With no object to move, the command is a marker.
    let order = if objects.is_empty() { Order::Marker } else { Order::Free };
    let dependent = Dependent::new(queue, wait_list, order);
    let command = Command::new(context, queue, wait_list, dependent.holders(context.handle));
    let span = if matches!(kind, CL_COMMAND_ACQUIRE_GL_OBJECTS | CL_COMMAND_ACQUIRE_EGL_OBJECTS_KHR)
    {
        command.acquire(&objects)
    } else {
        list.iter().for_each(|&mem| drop(FLAGLESS.remove(mem)));
        command.release(&objects)
    };
    let span =
        span.map_err(|refusal| refusal.or_because("the driver refused a command of the copy"))?;
    dependent.enqueued(wanted.then(|| span.last.handle()));
    Ok(wanted.then(|| events::hand_over(span, kind)))
}

fn object_in(context: &Context, mem: MemId, is_egl: bool) -> Result<Arc<Object>> {
    let (source, not_shared, foreign) = match is_egl {
        true => ("an EGL image", CL_INVALID_EGL_OBJECT_KHR, CL_INVALID_MEM_OBJECT),
        false => ("a GL object", CL_INVALID_GL_OBJECT, CL_INVALID_CONTEXT),
    };
    let object = objects::shared(mem).filter(|it| it.source.egl_image.is_some() == is_egl);
    let owner = object.as_ref().map_or_else(|| objects::context_of(mem), |it| Ok(it.context))?;
    match object {
        Some(object) if owner == context.handle => object.worker.check_thread().map(|()| object),
        None if owner == context.handle || !is_egl => {
            refuse!(not_shared, "a memory object was not created from {source}")
        }
        _ => refuse!(foreign, "a memory object belongs to another context"),
    }
}

/// Serves programs written for drivers that share storage, which flush where they should release.
/// They give themselves away by flags of 0, which the specification does not offer, and by never
/// having released the object. No other program pays for a copy or waits here.
fn copy_unreleased(queue: QueueId) -> Result {
    let Some(context) = QUEUES.get(queue) else { return Ok(()) };
    let objects = FLAGLESS.select(|object| object.context == context.handle);
    if objects.is_empty() {
        return Ok(());
    }
    context.gl_worker()?;
    let holders = Dependent::new(queue, &[], Order::Marker).holders(context.handle);
    Command::new(&context, queue, &[], holders).flush(&objects)
}

unsafe extern "system" fn clFlush(queue: cl_command_queue) -> cl_int {
    status("clFlush", || {
        check(forward!(clFlush(queue)))?;
        copy_unreleased(queue.into())
    })
}

unsafe extern "system" fn clFinish(queue: cl_command_queue) -> cl_int {
    status("clFinish", || {
        // The layer flushes its copies.
        if QUEUES.get(queue.into()).is_some_and(|context| context.quirks.finish_skips_flushed) {
            Event::marker(queue.into(), &[])?;
        }
        check(forward!(clFinish(queue)))?;
        copy_unreleased(queue.into())
    })
}
