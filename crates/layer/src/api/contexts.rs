//! Contexts and their queues.

use std::ffi::{c_char, c_void};
use std::sync::Arc;

use opencl_sys::*;

use super::devices::suggest_as_gpu;
use super::reply::{Reply, StatusOut, created, handles, status, unknown_query};
use crate::context::Context;
use crate::device;
use crate::driver;
use crate::gl::{Home, Worker};
use crate::handle::{ContextId, DeviceId, Handle, PlatformId, QueueId};
use crate::properties::Properties;
use crate::report::{Result, check};
use crate::table::Table;

static CONTEXTS: Table<ContextId, Arc<Context>> = Table::new();
pub static QUEUES: Table<QueueId, Arc<Context>> = Table::new();

type Notify = Option<unsafe extern "C" fn(*const c_char, *const c_void, usize, *mut c_void)>;

install!(
    clCreateContext,
    clCreateContextFromType,
    clRetainContext,
    clReleaseContext,
    clGetContextInfo,
    clGetGLContextInfoKHR,
    clCreateCommandQueue,
    clCreateCommandQueueWithProperties,
    clRetainCommandQueue,
    clReleaseCommandQueue,
);

unsafe extern "system" fn clCreateContext(
    list: *const cl_context_properties,
    count: cl_uint,
    devices: *const cl_device_id,
    notify: Notify,
    data: *mut c_void,
    out: StatusOut,
) -> cl_context {
    created("clCreateContext", out, || {
        // SAFETY: OpenCL demands what these two do.
        let (properties, chosen) = unsafe { (Properties::read(list), handles(count, devices)) };
        let chosen = || chosen.unwrap_or_default().to_vec();
        create(&properties, chosen, |stripped, code| {
            forward!(clCreateContext(stripped.unwrap_or(list), count, devices, notify, data, code))
        })
    })
}

unsafe extern "system" fn clCreateContextFromType(
    list: *const cl_context_properties,
    kind: cl_device_type,
    notify: Notify,
    data: *mut c_void,
    out: StatusOut,
) -> cl_context {
    created("clCreateContextFromType", out, || {
        // SAFETY: OpenCL demands what `read` does.
        let properties = unsafe { Properties::read(list) };
        let platform = platform_of(&properties);
        if let Some(platform) = platform.filter(|_| device::shows_as_gpu()) {
            // The driver knows its devices by their real types.
            let chosen = device::presented(platform, kind);
            if chosen != platform.devices(kind) {
                if chosen.is_empty() {
                    refuse!(
                        CL_DEVICE_NOT_FOUND,
                        "CLGL_SHARING_AS_GPU leaves no device of that type"
                    );
                }
                let (count, chosen) = (chosen.len() as cl_uint, chosen.as_ptr().cast());
                // SAFETY: the application's own arguments, and a list of that length.
                return driver::create(|code| unsafe {
                    clCreateContext(list, count, chosen, notify, data, code)
                });
            }
        }
        let made = create(
            &properties,
            || devices_of(&properties, kind),
            |stripped, code| {
                forward!(clCreateContextFromType(
                    stripped.unwrap_or(list),
                    kind,
                    notify,
                    data,
                    code
                ))
            },
        );
        made.inspect_err(|refusal| suggest_as_gpu(kind, refusal))
    })
}

/// The platform in `properties`, or else the first, as the loaders choose.
fn platform_of(properties: &Properties) -> Option<PlatformId> {
    let mut known = PlatformId::all().into_iter();
    known.find(|&it| properties.platform().is_none_or(|named| named == it))
}

fn devices_of(properties: &Properties, kind: cl_device_type) -> Vec<DeviceId> {
    platform_of(properties).map(|platform| device::presented(platform, kind)).unwrap_or_default()
}

/// Creates a context with `call`, which gets the driver's property list if that is not the given one.
fn create(
    properties: &Properties,
    devices: impl FnOnce() -> Vec<DeviceId>,
    call: impl FnOnce(Option<*const cl_context_properties>, *mut cl_int) -> cl_context,
) -> Result<ContextId> {
    let devices = if properties.mentions_gl() { devices() } else { Vec::new() };
    if !devices.iter().any(|&device| device::is_emulated(device)) {
        let handle: ContextId = driver::create(|code| call(None, code))?;
        // EGL images need no properties, so any context may be given one.
        let devices = handle.devices().unwrap_or_default();
        if devices.iter().any(|&device| device::gains_egl(device)) {
            CONTEXTS.enter(handle, Context::register(handle, None, devices, None));
        }
        return Ok(handle);
    }
    let share = properties.share()?;
    let mut stripped = properties.without_gl();
    if properties.platform().is_none() {
        // NVIDIA's driver makes no context from a type unless it is told its own platform.
        let platform = devices[0].info(CL_DEVICE_PLATFORM)?;
        stripped.splice(..0, [CL_CONTEXT_PLATFORM, platform]);
    }
    let worker = share.map(Home::ShareGroup).map(Worker::start).transpose()?;
    let handle = driver::create(|code| call(Some(stripped.as_ptr()), code)).map_err(|refusal| {
        worker.iter().for_each(|worker| worker.finish());
        refusal.or_because("the driver refused the context")
    })?;
    CONTEXTS.enter(handle, Context::register(handle, Some(properties.whole()), devices, worker));
    Ok(handle)
}

unsafe extern "system" fn clRetainContext(context: cl_context) -> cl_int {
    status("clRetainContext", || {
        check(forward!(clRetainContext(context)))?;
        // The application may have released it, and then got it back from a queue.
        track(&CONTEXTS, context.into(), context);
        Ok(())
    })
}

unsafe extern "system" fn clReleaseContext(context: cl_context) -> cl_int {
    status("clReleaseContext", || {
        CONTEXTS.release(context.into());
        check(forward!(clReleaseContext(context)))
    })
}

query!(clGetContextInfo => |handle: ContextId, name, reply: Reply| {
    match (Context::find(handle).as_deref(), name) {
        (Some(Context { properties: Some(given), .. }), CL_CONTEXT_PROPERTIES) => reply.all(given),
        // Less the layer's own.
        (Some(_), CL_CONTEXT_REFERENCE_COUNT) => reply.one(handle.info::<cl_uint>(name)? - 1),
        _ => reply.forward(handle, name),
    }
});

pub unsafe extern "system" fn clGetGLContextInfoKHR(
    list: *const cl_context_properties,
    name: cl_gl_context_info,
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
) -> cl_int {
    status("clGetGLContextInfoKHR", || {
        // SAFETY: OpenCL demands what these two do.
        let (properties, reply) =
            unsafe { (Properties::read(list), Reply::new(size, value, size_ret)) };
        let devices = devices_of(&properties, CL_DEVICE_TYPE_ALL);
        if devices.iter().any(|&device| device::is_native(device)) {
            return check(forward!(clGetGLContextInfoKHR(list, name, size, value, size_ret)));
        }
        gl_context_info(&properties, devices, name, reply)
    })
}

fn gl_context_info(
    properties: &Properties,
    mut devices: Vec<DeviceId>,
    name: cl_gl_context_info,
    reply: Reply,
) -> Result {
    if properties.platform().is_some_and(|platform| !PlatformId::all().contains(&platform)) {
        refuse!(CL_INVALID_PLATFORM, "CL_CONTEXT_PLATFORM names no platform");
    }
    let others = properties.without_gl();
    if let Some(pair) = others.chunks_exact(2).find(|pair| pair[0] != CL_CONTEXT_PLATFORM) {
        refuse!(CL_INVALID_VALUE, "the property {:#x} has no place here", pair[0]);
    }
    // This function has no CL_INVALID_PROPERTY.
    let share = properties.share().map_err(|mut refusal| {
        if refusal.code == CL_INVALID_PROPERTY {
            refusal.code = CL_INVALID_VALUE;
        }
        refusal
    })?;
    let Some(share) = share else {
        refuse!(CL_INVALID_GL_SHAREGROUP_REFERENCE_KHR, "the properties name no GL context");
    };
    share.validate()?;
    devices.retain(|&device| device::is_emulated(device));
    match name {
        CL_DEVICES_FOR_GL_CONTEXT_KHR => reply.all(&devices),
        CL_CURRENT_DEVICE_FOR_GL_CONTEXT_KHR => {
            // Copies tie no device to a GL context, but a context that the application made does.
            let in_use = Context::devices_sharing(share);
            let current = devices.iter().find(|it| in_use.contains(it)).or(devices.first());
            reply.all(current.copied().as_slice())
        }
        _ => unknown_query(name),
    }
}

/// Notes a reference to `handle` that keeps `context` alive, if that is one of ours.
fn track<H: Handle>(table: &Table<H, Arc<Context>>, handle: H, context: cl_context) -> H {
    if let Some(context) = Context::find(context.into()) {
        table.enter(handle, context);
    }
    handle
}

unsafe extern "system" fn clCreateCommandQueue(
    context: cl_context,
    device: cl_device_id,
    properties: cl_command_queue_properties,
    out: StatusOut,
) -> cl_command_queue {
    created("clCreateCommandQueue", out, || {
        let call = |code| forward!(clCreateCommandQueue(context, device, properties, code));
        Ok(track(&QUEUES, driver::create(call)?, context))
    })
}

unsafe extern "system" fn clCreateCommandQueueWithProperties(
    context: cl_context,
    device: cl_device_id,
    list: *const cl_queue_properties,
    out: StatusOut,
) -> cl_command_queue {
    created("clCreateCommandQueueWithProperties", out, || {
        let call = |code| forward!(clCreateCommandQueueWithProperties(context, device, list, code));
        Ok(track(&QUEUES, driver::create(call)?, context))
    })
}

counted!(QUEUES: clRetainCommandQueue, clReleaseCommandQueue);
