//! The memory of `clProtectedArray`.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::{Mutex, PoisonError};

use clgl_helpers::{Error, ErrorKind};
use clgl_suites::ffi::attempt;
use region::{Allocation, Protection};

/// Memory with a guard page at each end.
struct Guarded(#[expect(dead_code, reason = "it is unmapped on drop")] Allocation);

// SAFETY: any thread may unmap pages.
unsafe impl Send for Guarded {}

/// By the address that the test has.
static GUARDED: Mutex<BTreeMap<usize, Guarded>> = Mutex::new(BTreeMap::new());

/// Whole pages, between two that fault on any access.
#[unsafe(no_mangle)]
extern "C" fn clgl_harness_guarded_allocate(size: usize) -> *mut c_void {
    let allocate = || {
        let page = region::page::size();
        let inner_size = size.checked_next_multiple_of(page)?;
        // On Windows, pages that begin with no access can never get any.
        let whole = inner_size.checked_add(2 * page)?;
        let mut all = region::alloc(whole, Protection::READ_WRITE).ok()?;
        let inner = all.as_mut_ptr::<c_void>().wrapping_byte_add(page);
        for guard in [inner.wrapping_byte_sub(page), inner.wrapping_byte_add(inner_size)] {
            // SAFETY: the pages are new.
            unsafe { region::protect(guard, page, Protection::NONE) }.ok()?;
        }
        GUARDED.lock().unwrap_or_else(PoisonError::into_inner).insert(inner.addr(), Guarded(all));
        Some(inner)
    };
    attempt("clProtectedArray", null_mut(), || {
        allocate()
            .ok_or_else(|| Error::new(ErrorKind::OutOfMemory, format!("cannot map {size} bytes")))
    })
}

#[unsafe(no_mangle)]
extern "C" fn clgl_harness_guarded_free(memory: *mut c_void, _size: usize) {
    GUARDED.lock().unwrap_or_else(PoisonError::into_inner).remove(&memory.addr());
}
