//! Property lists that a test has read back.

use std::ffi::c_int;

use clgl_core::log;
use clgl_suites::ffi::c_slice;

use crate::status::{FAIL, PASS, logged};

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
