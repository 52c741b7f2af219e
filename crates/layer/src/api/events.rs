//! The events of acquires, releases and fences, which are the driver's with another command type.

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::Arc;

use opencl_sys::cl_egl::*;
use opencl_sys::*;

use super::reply::{Reply, StatusOut, created, status};
use crate::context::Context;
use crate::copy::Span;
use crate::device::EGL_EVENT;
use crate::driver::{self, Declared};
use crate::event::{Event, EventCallback, PendingEvent};
use crate::gl::{Fence, Trigger, Worker};
use crate::handle::{EventId, Handle, InfoFunction};
use crate::patience;
use crate::report::{Refusal, Result, check};
use crate::table::Table;
use crate::user_events::{self, UNSET};

enum Origin {
    /// The last of the driver's commands in one of ours, and those before it.
    Command { kind: cl_command_type, earlier: Vec<Event> },
    /// A user event that the context's worker sets.
    Fence { kind: cl_command_type, _context: Arc<Context> },
}

static EVENTS: Table<EventId, Arc<Origin>> = Table::new();

install!(
    clCreateEventFromGLsyncKHR,
    clCreateEventFromEGLSyncKHR,
    clCreateUserEvent,
    clSetUserEventStatus,
    clSetEventCallback,
    clGetEventInfo,
    clGetEventProfilingInfo,
    clRetainEvent,
    clReleaseEvent,
);

counted!(EVENTS, UNSET: clRetainEvent, clReleaseEvent);

/// The application's event for an acquire or a release.
pub fn hand_over(span: Span, kind: cl_command_type) -> EventId {
    let event = span.last.into_handle();
    EVENTS.enter(event, Arc::new(Origin::Command { kind, earlier: span.earlier }));
    event
}

fn fence_type(event: EventId) -> Option<cl_command_type> {
    match EVENTS.get(event).as_deref() {
        Some(Origin::Fence { kind, .. }) => Some(*kind),
        _ => None,
    }
}

/// Refuses the fences' events that a command may not wait for. `sharing` is its type, if it is an
/// acquire or a release.
pub fn refuse_fences(wait_list: &[EventId], sharing: Option<cl_command_type>) -> Result {
    for kind in wait_list.iter().filter_map(|&event| fence_type(event)) {
        match (kind, sharing) {
            (CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR, Some(_))
            | (_, Some(CL_COMMAND_ACQUIRE_GL_OBJECTS)) => {}
            (CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR, None) => {
                refuse!(CL_INVALID_EVENT, "only an acquire or release can wait for an EGL fence")
            }
            _ => refuse!(
                CL_INVALID_EVENT,
                "only clEnqueueAcquireGLObjects can wait for a GL fence's event"
            ),
        }
    }
    Ok(())
}

/// An event of type `kind`, which `worker` sets when `sync` is signalled.
fn link(
    context: &Arc<Context>,
    worker: &Worker,
    sync: usize,
    kind: cl_command_type,
) -> Result<EventId> {
    let (home, done) = (worker.home, PendingEvent::new(context.handle)?);
    let mut fence = worker.call(move |gl| Fence::find(gl, home, sync))?;
    fence.back_up()?;
    let event = done.event().clone().into_handle();
    worker.schedule(Trigger::Fence(fence), Vec::new(), done, |_| Ok(()));
    EVENTS.enter(event, Arc::new(Origin::Fence { kind, _context: Arc::clone(context) }));
    Ok(event)
}

pub unsafe extern "system" fn clCreateEventFromGLsyncKHR(
    context: cl_context,
    sync: cl_GLsync,
    out: StatusOut,
) -> cl_event {
    created("clCreateEventFromGLsyncKHR", out, || {
        let Some(ours) = Context::for_gl(context.into())? else {
            return driver::create(|code| {
                forward!(clCreateEventFromGLsyncKHR(context, sync, code))
            });
        };
        link(&ours, ours.gl_worker()?, sync as usize, CL_COMMAND_GL_FENCE_SYNC_OBJECT_KHR)
    })
}

pub unsafe extern "system" fn clCreateEventFromEGLSyncKHR(
    context: cl_context,
    sync: CLeglSyncKHR,
    display: CLeglDisplayKHR,
    out: StatusOut,
) -> cl_event {
    created("clCreateEventFromEGLSyncKHR", out, || {
        let Some(ours) = Context::for_egl(context.into(), EGL_EVENT)? else {
            return driver::create(|code| {
                forward!(clCreateEventFromEGLSyncKHR(context, sync, display, code))
            });
        };
        // This function has no code for a bad display.
        let worker = ours.egl_worker(display as usize, EGL_EVENT).map_err(|it| match it.code {
            CL_INVALID_VALUE => Refusal { code: CL_INVALID_EGL_OBJECT_KHR, ..it },
            _ => it,
        })?;
        link(&ours, &worker, sync as usize, CL_COMMAND_EGL_FENCE_SYNC_OBJECT_KHR)
    })
}

unsafe extern "system" fn clCreateUserEvent(context: cl_context, out: StatusOut) -> cl_event {
    created("clCreateUserEvent", out, || {
        let event = driver::create(|code| forward!(clCreateUserEvent(context, code)))?;
        if Context::find(context.into()).is_some() {
            user_events::note_created(event, context.into());
        }
        Ok(event)
    })
}

unsafe extern "system" fn clSetUserEventStatus(event: cl_event, state: cl_int) -> cl_int {
    status("clSetUserEventStatus", || {
        let call = || forward!(clSetUserEventStatus(event, state));
        if fence_type(event.into()).is_some() {
            refuse!(CL_INVALID_EVENT, "a fence's event is no user event");
        }
        check(if state <= CL_COMPLETE { patience::set(event.into(), call) } else { call() })
    })
}

/// A query that the layer answers for a null event, which any loader refuses.
const IS_THE_LAYER: cl_uint = u32::from_be_bytes(*b"clgl");

/// Whether calls through `table` come to this layer, with or without others in between.
pub fn is_reached_through(table: &cl_icd::cl_icd_dispatch) -> bool {
    // SAFETY: nothing is asked for.
    let ask =
        |info: InfoFunction| unsafe { info(null_mut(), IS_THE_LAYER, 0, null_mut(), null_mut()) };
    table.clGetEventInfo.get().map(ask) == Some(CL_SUCCESS)
}

query!(clGetEventInfo => |event: EventId, name, reply: Reply| {
    if event.raw().is_null() && name == IS_THE_LAYER {
        return Ok(());
    }
    match (name == CL_EVENT_COMMAND_TYPE).then(|| EVENTS.get(event)).flatten().as_deref() {
        Some(Origin::Command { kind, .. } | Origin::Fence { kind, .. }) => reply.one(*kind),
        None => reply.forward(event, name),
    }
});

query!(clGetEventProfilingInfo => |event: EventId, name, reply: Reply| {
    let function = next!(clGetEventProfilingInfo);
    let origin = EVENTS.get(event);
    let Some(Origin::Command { earlier, .. }) = origin.as_deref() else {
        return reply.forward_to(function, event, name);
    };
    let time = |link: EventId, stage| link.info_from::<cl_ulong>(function, stage);
    // No time is available before the whole command has completed.
    if !event.has_ended() {
        refuse!(CL_PROFILING_INFO_NOT_AVAILABLE, "the command has not ended");
    }
    time(event, name)?;
    // NVIDIA's driver gives a command that had no work for the device times of 0, or those of an
    // older one. So no time is allowed to come before that of an earlier stage.
    let links = earlier.iter().map(Event::handle).chain([event]);
    let timed = links.filter(|&link| time(link, CL_PROFILING_COMMAND_END).is_ok_and(|it| it != 0));
    let counted = timed.take(if name <= CL_PROFILING_COMMAND_START { 1 } else { usize::MAX });
    let stages = |link| (CL_PROFILING_COMMAND_QUEUED..=name).filter_map(move |it| time(link, it).ok());
    reply.one(counted.flat_map(stages).max().unwrap_or(0))
});

/// The application may release an event before its callback runs, and still query it in there.
struct Callback {
    notify: <EventCallback as Declared>::System,
    data: *mut c_void,
    origin: Arc<Origin>,
}

unsafe extern "system" fn call_with_origin(event: cl_event, state: cl_int, callback: *mut c_void) {
    // SAFETY: the box from `clSetEventCallback`, which the driver hands back once.
    let Callback { notify, data, origin } = *unsafe { Box::from_raw(callback.cast::<Callback>()) };
    EVENTS.enter(event.into(), origin);
    // SAFETY: the application's own function and data.
    unsafe { notify(event, state, data) };
    EVENTS.release(event.into());
}

unsafe extern "system" fn clSetEventCallback(
    event: cl_event,
    state: cl_int,
    notify: EventCallback,
    data: *mut c_void,
) -> cl_int {
    status("clSetEventCallback", || {
        let (Some(notify), Some(origin)) = (notify.get(), EVENTS.get(event.into())) else {
            return check(forward!(clSetEventCallback(event, state, notify, data)));
        };
        let callback = Box::into_raw(Box::new(Callback { notify, data, origin }));
        let ours = EventCallback::of(call_with_origin);
        check(forward!(clSetEventCallback(event, state, ours, callback.cast())))
            // SAFETY: the driver did not take it.
            .inspect_err(|_| drop(unsafe { Box::from_raw(callback) }))
    })
}
