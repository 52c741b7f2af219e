//! The OpenCL below the layer: the next layer or the driver.

use std::ffi::c_void;
use std::ptr::{null, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering::SeqCst};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use bytemuck::{Pod, Zeroable};
use opencl_sys::cl_icd::cl_icd_dispatch;
use opencl_sys::*;

use crate::report::{Result, check};

static NEXT: AtomicPtr<cl_icd_dispatch> = AtomicPtr::new(null_mut());

/// Keeps a table for good, where a leak checker can see it.
pub fn keep(table: cl_icd_dispatch) -> &'static cl_icd_dispatch {
    static KEPT: Mutex<Vec<&cl_icd_dispatch>> = Mutex::new(Vec::new());
    let table = Box::leak(Box::new(table));
    KEPT.lock().unwrap_or_else(PoisonError::into_inner).push(table);
    table
}

/// Remembers the table below us. A loader that is closed and opened again brings a new one.
pub fn attach(table: cl_icd_dispatch) {
    NEXT.store(std::ptr::from_ref(keep(table)).cast_mut(), SeqCst);
}

pub fn is_attached() -> bool {
    !NEXT.load(SeqCst).is_null()
}

pub fn table() -> &'static cl_icd_dispatch {
    // SAFETY: null, or a table that is never freed or changed.
    unsafe { NEXT.load(SeqCst).as_ref() }
        .expect("the loader initialises a layer before it calls it")
}

/// A function as `opencl-sys` declares it: `extern "C"`, which on 32-bit Windows OpenCL's are not.
/// The layer only passes such a pointer on, and calls or defines it as `System`.
pub trait Declared: Sized {
    type System;

    fn get(self) -> Option<Self::System>;
    fn of(function: Self::System) -> Self;

    fn set(&mut self, function: Self::System) {
        *self = Self::of(function);
    }
}

macro_rules! declared {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<R, $first, $($rest),*> Declared for Option<unsafe extern "C" fn($first, $($rest),*) -> R> {
            type System = unsafe extern "system" fn($first, $($rest),*) -> R;

            fn get(self) -> Option<Self::System> {
                // SAFETY: this is the function's real type.
                unsafe { std::mem::transmute(self) }
            }

            fn of(function: Self::System) -> Self {
                // SAFETY: OpenCL calls it by its real type.
                unsafe { std::mem::transmute(function) }
            }
        }
        declared!($($rest)*);
    };
}

declared!(A B C D E F G H I J K L M N);

/// The function of that name below us.
macro_rules! next {
    ($function:ident) => {
        $crate::driver::Declared::get($crate::driver::table().$function)
            .expect(concat!("the loader has ", stringify!($function)))
    };
}

/// An OpenCL object. It comes from the driver, or from the application, which vouches for it as it
/// would without the layer: that is what makes every call on one sound.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(transparent)]
pub struct Handle(usize);

// SAFETY: a transparent integer.
unsafe impl Zeroable for Handle {}
// SAFETY: likewise.
unsafe impl Pod for Handle {}

impl Handle {
    pub fn raw(self) -> *mut c_void {
        self.0 as *mut c_void
    }
}

impl From<*mut c_void> for Handle {
    fn from(raw: *mut c_void) -> Self {
        Self(raw as usize)
    }
}

pub type EventCallback = Option<unsafe extern "C" fn(cl_event, cl_int, *mut c_void)>;

/// The shape that all `clGet...Info` functions share.
pub type InfoFunction =
    unsafe extern "system" fn(*mut c_void, cl_uint, usize, *mut c_void, *mut usize) -> cl_int;

/// A query's value of fixed size.
pub fn info<T: Pod>(function: InfoFunction, object: Handle, name: cl_uint) -> Result<T> {
    let mut value = T::zeroed();
    let out = (&raw mut value).cast();
    // SAFETY: `value` has the size that we pass.
    check(unsafe { function(object.raw(), name, size_of::<T>(), out, null_mut()) })?;
    Ok(value)
}

/// A query's list or text.
pub fn list<T: Pod>(function: InfoFunction, object: Handle, name: cl_uint) -> Result<Vec<T>> {
    let mut size = 0;
    // SAFETY: only the size is written.
    check(unsafe { function(object.raw(), name, 0, null_mut(), &mut size) })?;
    let mut values = vec![T::zeroed(); size.div_ceil(size_of::<T>())];
    if size > 0 {
        // SAFETY: `values` has at least `size` bytes.
        check(unsafe {
            function(object.raw(), name, size, values.as_mut_ptr().cast(), null_mut())
        })?;
    }
    Ok(values)
}

/// A query's text.
pub fn text(function: InfoFunction, object: Handle, name: cl_uint) -> Result<String> {
    let bytes = list::<u8>(function, object, name)?;
    Ok(String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_owned())
}

/// The type of a kernel's parameter. A driver need tell it only under `-cl-kernel-arg-info`.
pub fn parameter_type(kernel: Handle, index: cl_uint) -> Option<String> {
    let (mut name, query) = ([0u8; 128], CL_KERNEL_ARG_TYPE_NAME);
    let (size, out) = (name.len(), name.as_mut_ptr().cast());
    // SAFETY: `name` has the size that we pass.
    check(unsafe { next!(clGetKernelArgInfo)(kernel.raw(), index, query, size, out, null_mut()) })
        .ok()?;
    Some(std::ffi::CStr::from_bytes_until_nul(&name).ok()?.to_string_lossy().into_owned())
}

/// The items of a function that takes a capacity, an array and a place for the count.
pub fn enumerate<T: Pod>(call: impl Fn(cl_uint, *mut T, *mut cl_uint) -> cl_int) -> Result<Vec<T>> {
    let mut count = 0;
    check(call(0, null_mut(), &mut count))?;
    let mut items = vec![T::zeroed(); count as usize];
    if count > 0 {
        check(call(count, items.as_mut_ptr(), null_mut()))?;
    }
    Ok(items)
}

/// The object from a function that reports its status through a pointer.
pub fn create(call: impl FnOnce(*mut cl_int) -> *mut c_void) -> Result<Handle> {
    let mut code = CL_SUCCESS;
    let object = call(&mut code);
    check(code)?;
    Ok(object.into())
}

pub fn flush(queue: Handle) -> Result {
    // SAFETY: see `Handle`.
    check(unsafe { next!(clFlush)(queue.raw()) })
}

pub fn has_ended(event: Handle) -> bool {
    let state = info::<cl_int>(next!(clGetEventInfo), event, CL_EVENT_COMMAND_EXECUTION_STATUS);
    !state.is_ok_and(|state| state > CL_COMPLETE)
}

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
pub struct ContextReference(Handle);

impl ContextReference {
    pub fn new(context: Handle) -> Self {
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
pub struct Event(Handle);

impl Event {
    /// Runs an enqueue function, given as a function of its last three arguments.
    pub fn enqueue(
        after: &[Handle],
        call: impl FnOnce(cl_uint, *const cl_event, *mut cl_event) -> cl_int,
    ) -> Result<Self> {
        let list = if after.is_empty() { null() } else { after.as_ptr().cast() };
        let mut event = null_mut();
        check(call(after.len() as cl_uint, list, &mut event))?;
        Ok(Self(event.into()))
    }

    pub fn marker(queue: Handle, after: &[Handle]) -> Result<Self> {
        // SAFETY: `enqueue` passes a valid list and a place for the event.
        Self::enqueue(after, |count, list, event| unsafe {
            next!(clEnqueueMarkerWithWaitList)(queue.raw(), count, list, event)
        })
    }

    pub fn handle(&self) -> Handle {
        self.0
    }

    /// Hands our reference to the application.
    pub fn into_handle(self) -> Handle {
        std::mem::ManuallyDrop::new(self).0
    }

    /// Blocks until the command has ended, and tells whether it succeeded. Its state would not:
    /// Intel's runtime calls a terminated command complete.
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
}

impl PendingEvent {
    pub fn new(context: Handle) -> Result<Self> {
        // SAFETY: see `Handle`.
        let event = create(|code| unsafe { next!(clCreateUserEvent)(context.raw(), code) })?;
        Ok(Self { event: Event(event), held: None, status: CL_OUT_OF_RESOURCES })
    }

    pub fn event(&self) -> &Event {
        &self.event
    }

    /// Enqueues a command that waits for `previous` and for this event.
    pub fn hold(
        &mut self,
        previous: &Event,
        enqueue: impl FnOnce(&[Handle]) -> Result<Event>,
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
        if self.status < 0 && self.held.as_ref().is_some_and(|held| has_ended(held.0)) {
            self.status = CL_COMPLETE;
        }
        // SAFETY: a user event of our own, set once.
        unsafe { next!(clSetUserEventStatus)(self.event.0.raw(), self.status) };
    }
}
