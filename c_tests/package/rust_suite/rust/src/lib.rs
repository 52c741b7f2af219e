//! A test that calls OpenCL directly, and names its library as `cl-sys` does.

use std::ffi::c_void;

#[link(name = "OpenCL")]
unsafe extern "C" {
    fn clGetPlatformIDs(capacity: u32, platforms: *mut *mut c_void, count: *mut u32) -> i32;
}

#[unsafe(no_mangle)]
extern "C" fn count_platforms() -> u32 {
    let mut count = 0;
    // SAFETY: only the count is asked for.
    assert_eq!(unsafe { clGetPlatformIDs(0, std::ptr::null_mut(), &mut count) }, 0);
    count
}
