//! OpenCL calls with arguments that the Rust API rules out, such as null handles and wrong counts.

use std::ffi::{CStr, c_void};
use std::ptr::{null, null_mut};

use clgl_helpers::opencl::{self, Device, Event, Memory, Platform, Queue, check, error_name};
use clgl_helpers::sharing::Object;
use clgl_helpers::{Context, Error, ErrorKind, Result};
use opencl_sys::*;

use super::outcome::{Outcome, Stop, fail};
use super::trial::Trial;

/// What an answer holds before the driver gives it, so that one which is not given shows.
const UNANSWERED: u32 = 0xCDCD_CDCD;

/// Fails unless the status of `result` is one of `codes`, of which the first is the usual one.
pub fn refused<T>(result: Result<T>, codes: &[cl_int]) -> Outcome {
    let (call, code) = match result.as_ref().map_err(Error::kind) {
        Ok(_) => ("the call", CL_SUCCESS),
        Err(ErrorKind::Cl { call, code }) => (call, code),
        Err(_) => return result.map(drop).map_err(Stop::from),
    };
    if codes.contains(&code) {
        return Ok(());
    }
    let name = |code| error_name(code).map_or_else(|| code.to_string(), str::to_owned);
    fail(format_args!("{call} gave {}, not {}", name(code), name(codes[0])))
}

#[derive(Clone, Copy)]
pub enum Creator {
    /// `clCreateContext`.
    Device,
    /// `clCreateContextFromType`.
    Type,
}

/// A context on its way from the thread that made it.
pub struct NewContext(usize);

impl NewContext {
    pub fn into_context(self) -> opencl::Context {
        // SAFETY: it was just made, and this is its one reference.
        unsafe { opencl::Context::from_raw(self.0 as cl_context) }
    }
}

/// A count, and handles that may be null. With none, the list is null.
pub type List<'a, T> = (cl_uint, Vec<Option<&'a T>>);

/// The count and the address of `handles`. The count is never more than a list that exists has.
fn raw_list(count: cl_uint, handles: &[*mut c_void]) -> (cl_uint, *const *mut c_void) {
    match handles.len() {
        0 => (count, null()),
        length => (count.min(length as cl_uint), handles.as_ptr()),
    }
}

/// The arguments of an acquire or a release.
pub struct Arguments<'a> {
    pub queue: Option<&'a Queue>,
    pub objects: List<'a, Memory>,
    pub waits: List<'a, Event>,
}

/// The calls, for any thread, while the trial lasts.
pub struct RawCl {
    platform: Platform,
    device: Device,
    context: usize,
    /// Those of a context that shares: the platform, the display and the GL context.
    pub properties: Vec<[cl_context_properties; 2]>,
}

/// The function `$name` of the platform, with the type that the specification gives it.
macro_rules! function {
    ($raw:expr, $name:expr, ($($argument:ty),*) -> $result:ty) => {
        std::mem::transmute::<std::ptr::NonNull<c_void>, unsafe extern "system" fn($($argument),*) -> $result>(
            $raw.platform.function($name)?,
        )
    };
}

fn label(name: &'static CStr) -> &'static str {
    name.to_str().expect("the name is ASCII")
}

/// A handle that `call` made, which must be null exactly if `status` is an error.
fn created(call: &'static str, handle: *mut c_void, status: cl_int) -> Result<*mut c_void> {
    if handle.is_null() == (status == CL_SUCCESS) {
        return Err(Error::invalid(format!(
            "{call} gave the handle {handle:?} with the status {status}"
        )));
    }
    check(call, status).map(|()| handle)
}

impl RawCl {
    pub fn new(trial: &Trial<'_>) -> Result<Self> {
        Ok(Self::without_context(trial.gl(), trial.device())?.in_context(Some(trial.context())))
    }

    pub fn without_context(gl: &Context, device: Device) -> Result<Self> {
        let platform = device.platform()?;
        let (system, display, gl) = gl.handles().expect("the context is one of ours");
        let properties = vec![
            [CL_CONTEXT_PLATFORM, platform.raw() as _],
            [system.display_property(), display as _],
            [CL_GL_CONTEXT_KHR, gl as _],
        ];
        Ok(Self { platform, device, context: 0, properties })
    }

    /// The same calls in another context, which must outlast them, or in a null one.
    pub fn in_context(self, context: Option<&opencl::Context>) -> Self {
        Self { context: context.map_or(0, |context| context.raw() as usize), ..self }
    }

    pub fn create_context(
        &self,
        creator: Creator,
        properties: &[[isize; 2]],
    ) -> Result<NewContext> {
        type Properties = *const cl_context_properties;
        type Data = *mut c_void;
        let (list, mut status) = ([properties.as_flattened(), &[0]].concat(), UNANSWERED as cl_int);
        let kind: cl_device_type = self.device.value(CL_DEVICE_TYPE)?;
        // SAFETY: the list ends in 0, and its handles are valid or point to readable memory.
        let (call, context) = unsafe {
            match creator {
                Creator::Device => {
                    let create = function!(self, c"clCreateContext", (Properties, cl_uint, *const cl_device_id, Data, Data, *mut cl_int) -> cl_context);
                    (
                        "clCreateContext",
                        create(
                            list.as_ptr(),
                            1,
                            &self.device.raw(),
                            null_mut(),
                            null_mut(),
                            &mut status,
                        ),
                    )
                }
                Creator::Type => {
                    let create = function!(self, c"clCreateContextFromType", (Properties, cl_device_type, Data, Data, *mut cl_int) -> cl_context);
                    let kind = kind & !CL_DEVICE_TYPE_DEFAULT;
                    (
                        "clCreateContextFromType",
                        create(list.as_ptr(), kind, null_mut(), null_mut(), &mut status),
                    )
                }
            }
        };
        created(call, context, status).map(|context| NewContext(context as usize))
    }

    /// The addresses of the devices that `clGetGLContextInfoKHR` gives. Without `room`, the size is asked first.
    pub fn devices(
        &self,
        properties: &[[isize; 2]],
        query: cl_uint,
        room: Option<usize>,
    ) -> Result<Vec<usize>> {
        const NAME: &CStr = c"clGetGLContextInfoKHR";
        let (list, mut devices, mut size) =
            ([properties.as_flattened(), &[0]].concat(), [0_usize; 64], room.unwrap_or(0));
        // SAFETY: the list is as for `create_context`, and no more room is named than `devices` has.
        unsafe {
            let get = function!(self, NAME, (*const isize, cl_uint, usize, *mut usize, *mut usize) -> cl_int);
            if room.is_none() {
                check(label(NAME), get(list.as_ptr(), query, 0, null_mut(), &mut size))?;
            }
            size = size.min(size_of_val(&devices));
            if size > 0 {
                check(
                    label(NAME),
                    get(list.as_ptr(), query, size, devices.as_mut_ptr(), null_mut()),
                )?;
            }
        }
        Ok(devices[..size / size_of::<usize>()].to_vec())
    }

    /// Whether `CL_DEVICES_FOR_GL_CONTEXT_KHR` has the device.
    pub fn lists_device(&self) -> Result<bool> {
        let all = self.devices(&self.properties, CL_DEVICES_FOR_GL_CONTEXT_KHR, None)?;
        Ok(all.contains(&self.device.raw().addr()))
    }

    fn create_memory(
        &self,
        flags: cl_mem_flags,
        object: Object,
        status: Option<&mut cl_int>,
    ) -> Result<(&'static str, cl_mem)> {
        let (context, status) =
            (self.context as cl_context, status.map_or(null_mut(), std::ptr::from_mut));
        let call = match object {
            Object::Buffer(_) => c"clCreateFromGLBuffer",
            Object::Renderbuffer(_) => c"clCreateFromGLRenderbuffer",
            Object::Texture { .. } => c"clCreateFromGLTexture",
        };
        // SAFETY: the context is null or valid, the status null or writable, and the driver checks the rest.
        let memory = unsafe {
            match object {
                Object::Texture { target, name, level } => {
                    function!(self, call, (cl_context, cl_mem_flags, u32, i32, u32, *mut cl_int) -> cl_mem)(
                        context, flags, target, level, name, status,
                    )
                }
                Object::Buffer(name) | Object::Renderbuffer(name) => {
                    function!(self, call, (cl_context, cl_mem_flags, u32, *mut cl_int) -> cl_mem)(
                        context, flags, name, status,
                    )
                }
            }
        };
        Ok((label(call), memory))
    }

    pub fn share(&self, flags: cl_mem_flags, object: Object) -> Result<Memory> {
        let mut status = UNANSWERED as cl_int;
        let (call, memory) = self.create_memory(flags, object, Some(&mut status))?;
        // SAFETY: it has just been made.
        created(call, memory, status).map(|memory| unsafe { Memory::from_raw(memory) })
    }

    /// Whether `object` can be shared with a null `errcode_ret`.
    pub fn shares_without_code(&self, object: Object) -> Result<bool> {
        let (_, memory) = self.create_memory(CL_MEM_READ_ONLY, object, None)?;
        // SAFETY: it has just been made.
        Ok((!memory.is_null()).then(|| unsafe { Memory::from_raw(memory) }).is_some())
    }

    /// The type and the name from `clGetGLObjectInfo`, each if it is `wanted`.
    pub fn object_info(&self, memory: Option<&Memory>, wanted: [bool; 2]) -> Result<[u32; 2]> {
        let mut answers = [UNANSWERED; 2];
        let [kind, name] = answers.each_mut().map(std::ptr::from_mut);
        let (kind, name) =
            (if wanted[0] { kind } else { null_mut() }, if wanted[1] { name } else { null_mut() });
        // SAFETY: each argument is null or valid.
        let status = unsafe {
            function!(self, c"clGetGLObjectInfo", (cl_mem, *mut u32, *mut u32) -> cl_int)(
                memory.map_or(null_mut(), Memory::raw),
                kind,
                name,
            )
        };
        check("clGetGLObjectInfo", status).map(|()| answers)
    }

    /// The value from `clGetGLTextureInfo` if it has `room`, up to 8 bytes, and its size if that is wanted.
    pub fn texture_info(
        &self,
        memory: Option<&Memory>,
        query: cl_uint,
        room: Option<usize>,
        wants_size: bool,
    ) -> Result<(u32, usize)> {
        let (mut value, mut size) = ([UNANSWERED; 2], UNANSWERED as usize);
        let to = if room.is_some() { value.as_mut_ptr() } else { null_mut() };
        let size_to = if wants_size { &raw mut size } else { null_mut() };
        // SAFETY: each argument is null or valid, and no more room is named than `value` has.
        let status = unsafe {
            let get = function!(self, c"clGetGLTextureInfo", (cl_mem, cl_uint, usize, *mut u32, *mut usize) -> cl_int);
            get(
                memory.map_or(null_mut(), Memory::raw),
                query,
                room.unwrap_or(0).min(8),
                to,
                size_to,
            )
        };
        check("clGetGLTextureInfo", status).map(|()| (value[0], size))
    }

    /// The status of an acquire or a release, and whether it made an event.
    pub fn hand_over(&self, name: &'static CStr, call: &Arguments<'_>) -> (Result<()>, bool) {
        let objects: Vec<_> =
            call.objects.1.iter().map(|memory| memory.map_or(null_mut(), Memory::raw)).collect();
        let waits: Vec<_> =
            call.waits.1.iter().map(|event| event.map_or(null_mut(), Event::raw)).collect();
        let (objects, waits) = (raw_list(call.objects.0, &objects), raw_list(call.waits.0, &waits));
        let (queue, mut event) = (call.queue.map_or(null_mut(), Queue::raw), null_mut());
        // SAFETY: each handle is null or valid, and each list is null or as long as its count.
        let mut enqueue = || unsafe {
            let enqueue = function!(self, name, (cl_command_queue, cl_uint, *const cl_mem, cl_uint, *const cl_event, *mut cl_event) -> cl_int);
            check(label(name), enqueue(queue, objects.0, objects.1, waits.0, waits.1, &mut event))
        };
        let result = enqueue();
        // SAFETY: the call has just made it.
        (result, (!event.is_null()).then(|| unsafe { Event::from_raw(event) }).is_some())
    }

    /// `clSetUserEventStatus`, on any event.
    pub fn complete(&self, event: &Event) -> Result<()> {
        const NAME: &CStr = c"clSetUserEventStatus";
        // SAFETY: the event is valid.
        let status = unsafe {
            function!(self, NAME, (cl_event, cl_int) -> cl_int)(event.raw(), CL_COMPLETE)
        };
        check(label(NAME), status)
    }

    /// `clCreateEventFromGLsyncKHR`, of a sync that may be none.
    pub fn event(&self, sync: *mut c_void) -> Result<Event> {
        const NAME: &CStr = c"clCreateEventFromGLsyncKHR";
        let mut status = UNANSWERED as cl_int;
        // SAFETY: the context is null or valid, and the driver checks the sync. The event is then new.
        unsafe {
            let event = function!(self, NAME, (cl_context, *mut c_void, *mut cl_int) -> cl_event)(
                self.context as cl_context,
                sync,
                &mut status,
            );
            created(label(NAME), event, status).map(|event| Event::from_raw(event))
        }
    }
}
