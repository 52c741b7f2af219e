//! OpenCL calls with arguments that the Rust API rules out, such as null handles and wrong counts.

use std::ffi::{CString, c_void};
use std::fmt::Display;
use std::ptr::{NonNull, null, null_mut};

use clgl_helpers::calls::report;
use clgl_helpers::opencl::{
    self, Device, DeviceType, Event, Kernel, Memory, Platform, Queue, check,
};
use clgl_helpers::sharing::Object;
use clgl_helpers::{Context, Error, ErrorKind, Result, format};
use opencl_sys::cl_egl::{
    clCreateEventFromEGLSyncKHR_fn, clCreateFromEGLImageKHR_fn, clEnqueueAcquireEGLObjectsKHR_fn,
    clEnqueueReleaseEGLObjectsKHR_fn,
};
use opencl_sys::cl_function_types::{
    clCreateContext_fn, clCreateContextFromType_fn, clSetKernelArg_fn, clSetUserEventStatus_fn,
};
use opencl_sys::*;

use super::stop::{Checked, Failure, Stop, status_name};

/// What an answer holds before the driver gives it, so that one which is not given shows.
const UNANSWERED: u32 = 0xCDCD_CDCD;

/// Fails unless the status of `result` is one of `codes`, of which the first is the usual one.
pub fn refused<T>(result: Result<T>, codes: &[cl_int]) -> Checked {
    let (call, code) = match result.as_ref().map_err(Error::kind) {
        Ok(_) => ("the call", CL_SUCCESS),
        Err(ErrorKind::Cl { call, code }) => (call, code),
        Err(_) => return result.map(drop).map_err(Stop::from),
    };
    if codes.contains(&code) {
        return Ok(());
    }
    let symptom = format!("{}, not {}", status_name(code), status_name(codes[0]));
    Err(Failure::new(&symptom, format_args!("{call} gave {symptom}")).into())
}

/// A context on its way from the thread that made it.
pub struct NewContext(usize);

impl NewContext {
    pub fn into_context(self) -> opencl::Context {
        // SAFETY: it was just made, this is its one reference, and the trial's GL context outlasts it.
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

/// An `EGLDisplay`, and an image or a fence. Each is valid, null or destroyed.
pub type EglHandles = (*mut c_void, *mut c_void);

/// The calls, for any thread, while the trial lasts.
pub struct RawCl {
    platform: Platform,
    device: Device,
    context: usize,
    /// Those of a context that shares: the platform, the display and the GL context.
    pub properties: Vec<[cl_context_properties; 2]>,
}

/// The name and the address of the platform's function whose type is `$type`. It needs an `unsafe` block.
macro_rules! function {
    ($raw:expr, $type:ident) => {{
        let name = stringify!($type).trim_end_matches("_fn");
        let address = $raw.platform.function(&CString::new(name).expect("it has no NUL"))?;
        (name, std::mem::transmute::<NonNull<c_void>, $type>(address).expect("it is not null"))
    }};
}

/// Makes a `call` that returns its status.
fn status(name: &'static str, shown: impl Display, call: impl FnOnce() -> cl_int) -> Result<()> {
    check(name, report(name, shown, call, |&code| status_name(code)))
}

/// Makes a `call` that returns a handle, which must be null exactly if the status is an error.
/// Without `has_room` for the status, a null handle is the result.
fn create(
    name: &'static str,
    shown: impl Display,
    has_room: bool,
    call: impl FnOnce(*mut cl_int) -> *mut c_void,
) -> Result<*mut c_void> {
    let call = || {
        let mut code = if has_room { UNANSWERED as cl_int } else { CL_SUCCESS };
        (call(if has_room { &raw mut code } else { null_mut() }), code)
    };
    let describe =
        |&(handle, code): &(*mut c_void, _)| format!("{handle:p}, {}", status_name(code));
    let (handle, code) = report(name, shown, call, describe);
    if has_room && handle.is_null() == (code == CL_SUCCESS) {
        let answer = format_args!("the handle {handle:?} with the status {code}");
        return Err(Error::bad_answer(name, answer));
    }
    check(name, code).map(|()| handle)
}

impl RawCl {
    /// In a null context.
    pub fn new(gl: &Context, device: Device) -> Result<Self> {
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

    /// `clCreateContext` for `devices`; with none, `clCreateContextFromType`.
    pub fn create_context(
        &self,
        devices: &[Device],
        properties: &[[isize; 2]],
    ) -> Result<NewContext> {
        let list = [properties.as_flattened(), &[0]].concat();
        let handles: Vec<cl_device_id> = devices.iter().map(|device| device.raw()).collect();
        // SAFETY: the list ends in 0, and its handles are valid or point to readable memory.
        let context = unsafe {
            if handles.is_empty() {
                let kind = self.device.value::<u64>(CL_DEVICE_TYPE)? & !CL_DEVICE_TYPE_DEFAULT;
                let (name, call) = function!(self, clCreateContextFromType_fn);
                create(name, format_args!("{list:x?}, type {kind}"), true, |code| {
                    call(list.as_ptr(), kind, None, null_mut(), code)
                })
            } else {
                let (name, call) = function!(self, clCreateContext_fn);
                create(name, format_args!("{list:x?}, {handles:?}"), true, |code| {
                    call(
                        list.as_ptr(),
                        handles.len() as _,
                        handles.as_ptr(),
                        None,
                        null_mut(),
                        code,
                    )
                })
            }
        };
        context.map(|context| NewContext(context as usize))
    }

    /// The devices that `clGetGLContextInfoKHR` gives. Without `room`, the size is asked first.
    pub fn devices(
        &self,
        properties: &[[isize; 2]],
        query: cl_uint,
        room: Option<usize>,
    ) -> Result<Vec<Device>> {
        let list = [properties.as_flattened(), &[0]].concat();
        let (mut handles, mut size) = ([UNANSWERED as usize; 64], UNANSWERED as usize);
        let most = size_of_val(&handles);
        // SAFETY: the type is that of the function.
        let (name, get) = unsafe { function!(self, clGetGLContextInfoKHR_fn) };
        let mut ask = |room: usize| {
            let to = if room == 0 { null_mut() } else { handles.as_mut_ptr().cast() };
            let shown = format_args!("{list:x?}, {}, {room} bytes", opencl::name(query));
            // SAFETY: the list is as for `create_context`, and no more room is named than `to` has.
            status(name, shown, || unsafe {
                get(list.as_ptr(), query, room.min(most), to, &mut size)
            })?;
            match size <= most && size.is_multiple_of(size_of::<usize>()) {
                true => Ok(size),
                false => Err(Error::bad_answer(name, format_args!("a list of {size} bytes"))),
            }
        };
        let size = match room.map_or_else(|| ask(0), Ok)? {
            0 => 0,
            room => ask(room)?,
        };
        let all = self.platform.devices(DeviceType::ALL)?;
        let known = |&handle: &usize| {
            let found = all.iter().copied().find(|device| device.raw().addr() == handle);
            found.ok_or_else(|| {
                Error::bad_answer(name, "a handle that is no device of the platform")
            })
        };
        handles[..size / size_of::<usize>()].iter().map(known).collect()
    }

    /// `CL_DEVICES_FOR_GL_CONTEXT_KHR`.
    pub fn sharing_devices(&self) -> Result<Vec<Device>> {
        self.devices(&self.properties, CL_DEVICES_FOR_GL_CONTEXT_KHR, None)
    }

    fn create_memory(
        &self,
        flags: cl_mem_flags,
        object: Object,
        has_room: bool,
    ) -> Result<Option<Memory>> {
        let context = self.context as cl_context;
        let shown = format!("{context:p}, flags {flags:#x}");
        // SAFETY: the context is null or valid, and the driver checks the rest. A result is new.
        unsafe {
            let memory = match object {
                Object::Texture { target, name: texture, level } => {
                    let (name, call) = function!(self, clCreateFromGLTexture_fn);
                    let shown =
                        format!("{shown}, {}, level {level}, {texture}", format::name(target));
                    create(name, shown, has_room, |code| {
                        call(context, flags, target, level, texture, code)
                    })
                }
                Object::Buffer(number) | Object::Renderbuffer(number) => {
                    let (name, call) = match object {
                        Object::Buffer(_) => function!(self, clCreateFromGLBuffer_fn),
                        _ => function!(self, clCreateFromGLRenderbuffer_fn),
                    };
                    create(name, format!("{shown}, {number}"), has_room, |code| {
                        call(context, flags, number, code)
                    })
                }
            }?;
            Ok((!memory.is_null()).then(|| Memory::from_raw(memory)))
        }
    }

    pub fn share(&self, flags: cl_mem_flags, object: Object) -> Result<Memory> {
        self.create_memory(flags, object, true).map(|made| made.expect("a null one is an error"))
    }

    /// Whether `object` can be shared with a null `errcode_ret`.
    pub fn shares_without_code(&self, object: Object) -> Result<bool> {
        self.create_memory(CL_MEM_READ_ONLY, object, false).map(|made| made.is_some())
    }

    /// Whether `clCreateFromEGLImageKHR` makes an object. Without `has_room`, `errcode_ret` is null.
    pub fn shares_egl_image(
        &self,
        (display, image): EglHandles,
        flags: cl_mem_flags,
        properties: &[[isize; 2]],
        has_room: bool,
    ) -> Result<bool> {
        let (context, list) =
            (self.context as cl_context, [properties.as_flattened(), &[0]].concat());
        let shown = format!("{context:p}, {display:p}, {image:p}, flags {flags:#x}, {list:x?}");
        // SAFETY: the context is null or valid, the list ends in 0, and the driver checks the rest.
        unsafe {
            let (name, call) = function!(self, clCreateFromEGLImageKHR_fn);
            let call = |code| call(context, display, image, flags, list.as_ptr(), code);
            let memory = create(name, shown, has_room, call)?;
            Ok((!memory.is_null()).then(|| Memory::from_raw(memory)).is_some())
        }
    }

    /// The type and the name from `clGetGLObjectInfo`, each if it is `wanted`.
    pub fn object_info(&self, memory: Option<&Memory>, wanted: [bool; 2]) -> Result<[u32; 2]> {
        let (mut answers, memory) = ([UNANSWERED; 2], memory.map_or(null_mut(), Memory::raw));
        let places = answers.each_mut().map(std::ptr::from_mut);
        let [kind, number] =
            [0, 1].map(|index| if wanted[index] { places[index] } else { null_mut() });
        // SAFETY: each argument is null or valid.
        unsafe {
            let (name, get) = function!(self, clGetGLObjectInfo_fn);
            status(name, format_args!("{memory:p}, {kind:p}, {number:p}"), || {
                get(memory, kind, number)
            })?;
        }
        Ok(answers)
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
        let to = if room.is_some() { value.as_mut_ptr().cast() } else { null_mut() };
        let size_to = if wants_size { &raw mut size } else { null_mut() };
        let (memory, room) = (memory.map_or(null_mut(), Memory::raw), room.unwrap_or(0).min(8));
        let shown = format!("{memory:p}, {}, {room}, {to:p}, {size_to:p}", opencl::name(query));
        // SAFETY: each argument is null or valid, and no more room is named than `value` has.
        unsafe {
            let (name, get) = function!(self, clGetGLTextureInfo_fn);
            status(name, shown, || get(memory, query, room, to, size_to))?;
        }
        Ok((value[0], size))
    }

    /// The status of an acquire or a release, and whether it made an event.
    pub fn hand_over(
        &self,
        is_egl: bool,
        is_release: bool,
        call: &Arguments<'_>,
    ) -> Result<(Result<()>, bool)> {
        let objects: Vec<cl_mem> =
            call.objects.1.iter().map(|memory| memory.map_or(null_mut(), Memory::raw)).collect();
        let waits: Vec<cl_event> =
            call.waits.1.iter().map(|event| event.map_or(null_mut(), Event::raw)).collect();
        let (queue, mut event) = (call.queue.map_or(null_mut(), Queue::raw), null_mut());
        let shown =
            format!("{queue:p}, {}, {objects:?}, {}, {waits:?}", call.objects.0, call.waits.0);
        let (objects, waits) = (raw_list(call.objects.0, &objects), raw_list(call.waits.0, &waits));
        // SAFETY: each handle is null or valid, each list is null or as long as its count, and an
        // event is new.
        unsafe {
            let (name, enqueue) = match (is_egl, is_release) {
                (false, false) => function!(self, clEnqueueAcquireGLObjects_fn),
                (false, true) => function!(self, clEnqueueReleaseGLObjects_fn),
                (true, false) => function!(self, clEnqueueAcquireEGLObjectsKHR_fn),
                (true, true) => function!(self, clEnqueueReleaseEGLObjectsKHR_fn),
            };
            let call = || enqueue(queue, objects.0, objects.1, waits.0, waits.1, &mut event);
            let result = status(name, shown, call);
            Ok((result, (!event.is_null()).then(|| Event::from_raw(event)).is_some()))
        }
    }

    /// `clSetKernelArg` of the first parameter, which is an image of any type.
    pub fn set_image(&self, kernel: &Kernel, image: &Memory) -> Result<()> {
        let handle = image.raw();
        // SAFETY: the kernel is valid, and is given a valid memory object.
        unsafe {
            let (name, set) = function!(self, clSetKernelArg_fn);
            let call = || set(kernel.raw(), 0, size_of::<cl_mem>(), (&raw const handle).cast());
            status(name, format_args!("0, {handle:p}"), call)
        }
    }

    /// `clSetUserEventStatus`, on any event.
    pub fn complete(&self, event: &Event) -> Result<()> {
        // SAFETY: the event is valid.
        unsafe {
            let (name, set) = function!(self, clSetUserEventStatus_fn);
            status(name, format_args!("{:p}, 0", event.raw()), || set(event.raw(), CL_COMPLETE))
        }
    }

    /// An event from a `sync` that may be none: one of EGL's if there is a `display`, and else of GL's.
    pub fn event(&self, display: Option<*mut c_void>, sync: *mut c_void) -> Result<Event> {
        let context = self.context as cl_context;
        // SAFETY: the context is null or valid, and the driver checks the sync. The event is then new.
        unsafe {
            let event = if let Some(display) = display {
                let (name, call) = function!(self, clCreateEventFromEGLSyncKHR_fn);
                let shown = format_args!("{context:p}, {sync:p}, {display:p}");
                create(name, shown, true, |code| call(context, sync, display, code))
            } else {
                let (name, call) = function!(self, clCreateEventFromGLsyncKHR_fn);
                create(name, format_args!("{context:p}, {sync:p}"), true, |code| {
                    call(context, sync, code)
                })
            };
            event.map(|event| Event::from_raw(event))
        }
    }
}
