//! Helpers that need no device: guarded memory, the program's path, property lists.

use std::collections::BTreeMap;
use std::ffi::{c_char, c_int, c_void};
use std::path::Path;
use std::ptr::null_mut;
use std::sync::{Mutex, PoisonError};

use clgl_core::log;
use clgl_helpers::{Error, ErrorKind, Result};
use clgl_suites::ffi::{attempt, c_slice, path_to_malloc};
use region::{Allocation, Protection};

use crate::{FAIL, PASS, logged};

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

fn own_path(part: fn(&Path) -> &Path) -> Result<*mut c_char> {
    let file = std::env::current_exe().map_err(|cause| Error::unavailable(cause.to_string()))?;
    path_to_malloc(part(&file))
}

#[unsafe(no_mangle)]
extern "C" fn get_exe_path() -> *mut c_char {
    attempt("get_exe_path", null_mut(), || own_path(|file| file))
}

#[unsafe(no_mangle)]
extern "C" fn get_exe_dir() -> *mut c_char {
    attempt("get_exe_dir", null_mut(), || own_path(|file| file.parent().unwrap_or(file)))
}

/// `compareProperties`: both lists are the same, and are empty or pairs that end in 0.
///
/// # Safety
/// Each list is null or holds its count.
#[unsafe(no_mangle)]
unsafe extern "C" fn clgl_harness_compare_properties(
    queried: *const u64,
    queried_count: usize,
    expected: *const u64,
    expected_count: usize,
) -> c_int {
    // SAFETY: passed on to the caller.
    let (queried, expected) =
        unsafe { (c_slice(queried, queried_count), c_slice(expected, expected_count)) };
    logged("compareProperties", FAIL, || {
        let well_formed = queried.last().is_none_or(|&end| end == 0 && queried.len() % 2 == 1);
        if well_formed && queried == expected {
            return Ok(PASS);
        }
        log!("ERROR: the properties are {queried:x?}; expected pairs that end in 0: {expected:x?}");
        Ok(FAIL)
    })
}
