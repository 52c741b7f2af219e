//! The boundary of an entry point: arguments in, results and error codes out.

use std::ffi::c_void;
use std::ptr::null_mut;

use bytemuck::Pod;
use clgl_core::guard;
use opencl_sys::*;

use crate::handle::{Handle, InfoFunction};
use crate::report::{Result, check};

fn run<T>(function: &str, body: impl FnOnce() -> Result<T>) -> std::result::Result<T, cl_int> {
    guard(function, None, || Some(body()))
        .ok_or(CL_OUT_OF_RESOURCES)?
        .map_err(|refusal| refusal.logged(function))
}

/// Runs the body of an entry point that returns a status.
pub fn status(function: &str, body: impl FnOnce() -> Result) -> cl_int {
    run(function, body).err().unwrap_or(CL_SUCCESS)
}

/// Where an entry point that returns an object puts its status. Null or writable, as OpenCL demands.
pub type StatusOut = *mut cl_int;

/// Runs the body of an entry point that returns an object.
pub fn created<T: Into<*mut c_void>>(
    function: &str,
    out: StatusOut,
    body: impl FnOnce() -> Result<T>,
) -> *mut c_void {
    let (object, code) = match run(function, body) {
        Ok(object) => (object.into(), CL_SUCCESS),
        Err(code) => (null_mut(), code),
    };
    // SAFETY: see `StatusOut`.
    unsafe { put(out, code) };
    object
}

/// Stores a result that the caller may have declined.
///
/// # Safety
/// `out` is null or writable.
pub unsafe fn put<T>(out: *mut T, value: T) {
    if !out.is_null() {
        // SAFETY: as documented above.
        unsafe { out.write_unaligned(value) };
    }
}

/// A list of objects. `None` if its count and its pointer contradict each other.
///
/// # Safety
/// `list` is null, or has `count` items for the length of the call.
pub unsafe fn handles<'a, H: Handle>(count: cl_uint, list: *const *mut c_void) -> Option<&'a [H]> {
    match (count, list.is_null()) {
        (0, true) => Some(&[]),
        (0, false) | (_, true) => None,
        // SAFETY: as documented above.
        _ => Some(unsafe { std::slice::from_raw_parts(list.cast(), count as usize) }),
    }
}

/// Answers a function that takes a capacity, an array and a place for the count.
///
/// # Safety
/// `list` is null or has room for `capacity` items. `count` is null or writable.
pub unsafe fn put_list<T: Copy>(items: &[T], capacity: cl_uint, list: *mut T, count: *mut cl_uint) {
    // SAFETY: as documented above.
    unsafe {
        if !list.is_null() {
            items.as_ptr().copy_to_nonoverlapping(list, items.len().min(capacity as usize));
        }
        put(count, items.len() as cl_uint);
    }
}

/// The refusal of a query that a function does not have.
pub fn unknown_query(name: cl_uint) -> Result {
    refuse!(CL_INVALID_VALUE, "{name:#x} is no query of this function")
}

/// The last three arguments of a query.
#[derive(Clone, Copy)]
pub struct Reply {
    size: usize,
    value: *mut c_void,
    size_ret: *mut usize,
}

impl Reply {
    /// # Safety
    /// `value` is null or has room for `size` bytes. `size_ret` is null or writable.
    pub unsafe fn new(size: usize, value: *mut c_void, size_ret: *mut usize) -> Self {
        Self { size, value, size_ret }
    }

    pub fn asks_for_nothing(self) -> bool {
        self.value.is_null() && self.size_ret.is_null()
    }

    pub fn one<T: Pod>(self, value: T) -> Result {
        self.all(&[value])
    }

    pub fn text(self, text: &str) -> Result {
        self.all(&[text.as_bytes(), &[0]].concat())
    }

    pub fn all<T: Pod>(self, values: &[T]) -> Result {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        if !self.value.is_null() {
            if self.size < bytes.len() {
                refuse!(
                    CL_INVALID_VALUE,
                    "the answer takes {} bytes, not {}",
                    bytes.len(),
                    self.size
                );
            }
            // SAFETY: see `new`.
            unsafe { bytes.as_ptr().copy_to_nonoverlapping(self.value.cast(), bytes.len()) };
        }
        // SAFETY: see `new`.
        unsafe { put(self.size_ret, bytes.len()) };
        Ok(())
    }

    /// Lets the driver answer.
    pub fn forward<H: Handle>(self, object: H, name: cl_uint) -> Result {
        self.forward_to(H::info_function(), object, name)
    }

    /// Lets another function of the driver's answer, such as `clGetImageInfo`.
    pub fn forward_to(self, function: InfoFunction, object: impl Handle, name: cl_uint) -> Result {
        // SAFETY: see `new`.
        check(unsafe { function(object.raw(), name, self.size, self.value, self.size_ret) })
    }
}

/// Defines a `clGet...Info` entry point from a function of the object, the name and a [`Reply`].
macro_rules! query {
    ($function:ident => $answer:expr) => {
        pub unsafe extern "system" fn $function(
            object: *mut std::ffi::c_void,
            name: cl_uint,
            size: usize,
            value: *mut std::ffi::c_void,
            size_ret: *mut usize,
        ) -> cl_int {
            // SAFETY: OpenCL demands what `new` does.
            let reply = unsafe { Reply::new(size, value, size_ret) };
            $crate::api::reply::status(stringify!($function), || {
                $answer(object.into(), name, reply)
            })
        }
    };
}

/// Calls the function below us with the application's own arguments.
macro_rules! forward {
    ($function:ident($($argument:expr),* $(,)?)) => {
        // SAFETY: the application vouches for its arguments, as it would without the layer.
        unsafe { next!($function)($($argument),*) }
    };
}

/// Puts the functions of these names into a dispatch table.
macro_rules! install {
    ($($function:ident),* $(,)?) => {
        pub fn install(table: &mut opencl_sys::cl_icd::cl_icd_dispatch) {
            use $crate::driver::Declared as _;
            $(table.$function.set($function);)*
        }
    };
}

/// Defines a retain and a release entry point that keep these tables' counts.
macro_rules! counted {
    ($($table:ident),+: $retain:ident, $release:ident) => {
        unsafe extern "system" fn $retain(object: *mut std::ffi::c_void) -> cl_int {
            $crate::api::reply::status(stringify!($retain), || {
                $crate::report::check(forward!($retain(object)))?;
                $($table.retain(object.into());)+
                Ok(())
            })
        }

        unsafe extern "system" fn $release(object: *mut std::ffi::c_void) -> cl_int {
            $crate::api::reply::status(stringify!($release), || {
                $($table.release(object.into());)+
                $crate::report::check(forward!($release(object)))
            })
        }
    };
}
