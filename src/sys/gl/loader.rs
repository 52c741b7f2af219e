//! Finding GL's functions in the GL that the host uses.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::{NonNull, null_mut};
use std::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use crate::sys::library::{self, Address};

/// Each window system's library, with the function through which it hands out GL's.
const FINDERS: [(&str, &CStr); 3] = [
    ("libEGL.so.1", c"eglGetProcAddress"),
    ("libGLX.so.0", c"glXGetProcAddressARB"),
    ("libGL.so.1", c"glXGetProcAddressARB"),
];

/// The address of a GL function. Nothing is loaded for it: a process without GL has no context.
pub fn address(name: &CStr) -> Option<Address> {
    library::host_symbol(name).or_else(|| {
        FINDERS.iter().find_map(|(file, finder)| {
            let finder = library::host_symbol(finder)
                .or_else(|| library::symbol(&library::loaded(file)?, finder))?;
            // SAFETY: EGL and GLX both give their finder this signature, and `name` is a C string.
            NonNull::new(unsafe {
                let find: unsafe extern "C" fn(*const c_char) -> *mut c_void =
                    std::mem::transmute(finder);
                find(name.as_ptr())
            })
        })
    })
}

/// A function's address, looked up on first use. EGL and GLX make it the same for every context.
pub(super) struct Slot(AtomicPtr<c_void>);

impl Slot {
    pub const fn new() -> Self {
        Self(AtomicPtr::new(null_mut()))
    }

    #[inline]
    pub fn get(&self, name_with_nul: &str) -> Option<Address> {
        NonNull::new(self.0.load(Relaxed)).or_else(|| self.resolve(name_with_nul))
    }

    #[cold]
    fn resolve(&self, name_with_nul: &str) -> Option<Address> {
        let found = address(CStr::from_bytes_with_nul(name_with_nul.as_bytes()).ok()?)?;
        self.0.store(found.as_ptr(), Relaxed);
        Some(found)
    }
}
