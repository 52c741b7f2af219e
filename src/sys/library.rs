//! Finding system libraries at run time, so that ours load on a machine without them.

use std::ffi::{CStr, c_void};
use std::ptr::NonNull;

use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_LAZY};

use crate::{Error, Result};

/// The address of a function or variable.
pub type Address = NonNull<c_void>;

/// Loads a library for good. Global scope, since Mesa's rusticl looks for EGL there.
pub fn load(file: &str) -> Result<Library> {
    open(file, RTLD_GLOBAL)
        .map_err(|cause| Error::unavailable(format!("cannot load {file}: {cause}")))
}

/// A library that the process has loaded already, in any scope.
pub fn loaded(file: &str) -> Option<Library> {
    open(file, libc::RTLD_NOLOAD).ok()
}

fn open(file: &str, flags: i32) -> Result<Library, libloading::Error> {
    // SAFETY: only the system's GL, EGL and OpenCL loaders are named, whose initialisers are sound.
    unsafe { Library::open(Some(file), RTLD_LAZY | libc::RTLD_NODELETE | flags) }
}

/// A symbol of one library.
pub fn symbol(library: &Library, name: &CStr) -> Option<Address> {
    // SAFETY: the symbol is taken as a bare address, and libraries are never unloaded.
    let found = unsafe { library.get::<*mut c_void>(name.to_bytes_with_nul()) };
    NonNull::new(found.ok()?.into_raw())
}

/// The definition that the host program itself would call: a tracer's, a vendor's or the loader's.
pub fn host_symbol(name: &CStr) -> Option<Address> {
    symbol(&Library::this(), name)
}
