//! What both front ends exchange with C.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ffi::{CStr, CString, OsString, c_char, c_int, c_void};
use std::ptr::null;
use std::sync::{Mutex, PoisonError};

use clgl_core::sys::memory::Block;
use clgl_core::{Error, Result};
use clgl_runner::process::from_c;

thread_local! {
    static ERROR: RefCell<Option<CString>> = const { RefCell::new(None) };
}

/// Runs the body of an exported `function`, and keeps an error for C++ to throw.
pub fn attempt<T>(function: &str, on_error: T, body: impl FnOnce() -> Result<T>) -> T {
    let result = clgl_core::guard(function, None, || Some(body()))
        .unwrap_or_else(|| Err(Error::unavailable(format!("internal error in {function}"))));
    let message = |error: &Error| CString::new(error.message().replace('\0', " ")).ok();
    // An exit handler may call after the thread's variables are gone.
    let _ = ERROR.try_with(|kept| kept.replace(result.as_ref().err().and_then(message)));
    result.unwrap_or(on_error)
}

/// The error of this thread's last [`attempt`], or null. It lasts until the next one.
pub fn last_error() -> *const c_char {
    ERROR.try_with(|kept| kept.borrow().as_deref().map_or(null(), CStr::as_ptr)).unwrap_or(null())
}

/// A C string, unless the pointer is null.
///
/// # Safety
/// `text` is null or a C string that outlives the result.
pub unsafe fn c_text<'a>(text: *const c_char) -> Option<&'a CStr> {
    // SAFETY: passed on to the caller.
    (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) })
}

/// A C array. A null pointer or a negative count gives an empty one.
///
/// # Safety
/// `values` is null or holds `count` values that outlive the result.
pub unsafe fn c_slice<'a, T>(values: *const T, count: impl TryInto<usize>) -> &'a [T] {
    match count.try_into() {
        // SAFETY: passed on to the caller.
        Ok(count) if !values.is_null() => unsafe { std::slice::from_raw_parts(values, count) },
        _ => &[],
    }
}

/// The arguments of `main`, without the program's name.
///
/// # Safety
/// `argv` is null, or holds `argc` pointers, each null or a C string.
pub unsafe fn arguments(argc: c_int, argv: *const *const c_char) -> Vec<OsString> {
    // SAFETY: passed on to the caller.
    let texts = unsafe { c_slice(argv, argc).iter().skip(1).filter_map(|&text| c_text(text)) };
    texts.map(from_c).collect()
}

/// A name from one of our tables, as a C string that lasts for good.
pub fn lasting(name: &'static str) -> *const c_char {
    static NAMES: Mutex<BTreeMap<&str, CString>> = Mutex::new(BTreeMap::new());
    let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
    names.entry(name).or_insert_with(|| CString::new(name).unwrap_or_default()).as_ptr()
}

/// The string argument that is described as `what`.
///
/// # Safety
/// `text` is null or a C string that outlives the result.
pub unsafe fn required<'a>(text: *const c_char, what: &str) -> Result<&'a CStr> {
    // SAFETY: passed on to the caller.
    unsafe { c_text(text) }.ok_or_else(|| Error::invalid(format!("{what} is NULL")))
}

/// A copy of `values` for the caller to `free`.
pub fn to_malloc<T: bytemuck::Pod>(values: &[T]) -> Result<*mut T> {
    let mut copy = Block::zeroed(size_of_val(values))?;
    copy.copy_from_slice(bytemuck::cast_slice(values));
    Ok(copy.into_raw().cast())
}

/// A path as a C string, for the caller to `free`.
pub fn path_to_malloc(path: &std::path::Path) -> Result<*mut c_char> {
    Ok(to_malloc(&[path.as_os_str().as_encoded_bytes(), b"\0"].concat())?.cast())
}

/// Releases an OpenCL object, unless the handle is null.
///
/// # Safety
/// `handle` is null or valid for `release`.
pub unsafe fn release(
    release: Result<unsafe extern "C" fn(*mut c_void) -> c_int>,
    handle: *mut c_void,
) {
    if let (Ok(release), false) = (release, handle.is_null()) {
        // SAFETY: passed on to the caller.
        unsafe { release(handle) };
    }
}
