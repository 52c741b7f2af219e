//! The bodies of exported tests: from a suite's arguments to its status.

use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::AtomicU32;

use cl_sys::{cl_command_queue, cl_context, cl_device_id};
use clgl_core::log;
use clgl_core::sys::os;
use clgl_helpers::{Context, ErrorKind, HostGenerator, Result};

use crate::Suite;

const TEST_SKIPPED_ITSELF: c_int = -100;

/// Runs `test` with the suite's GL context, if it has one, and gives the suite its status.
///
/// # Safety
/// The suite keeps its GL context while it has tests to run.
unsafe fn status(name: &str, test: impl FnOnce(Result<Context>) -> Result<()>) -> c_int {
    // Rust's `println!` does not go through C's buffer.
    os::flush_stdout();
    // SAFETY: the caller's promise.
    let gl = unsafe { Context::borrow_current() };
    let ended = catch_unwind(AssertUnwindSafe(|| test(gl.clone())));
    // The test may have made contexts of its own, and the next one expects the suite's.
    match gl.map_or(Ok(()), |gl| gl.make_current()).map(|()| ended) {
        Ok(Ok(Ok(()))) => return 0,
        Ok(Ok(Err(skip))) if skip.kind() == ErrorKind::Skipped => {
            log!("Skipping test: {}", skip.message());
            return TEST_SKIPPED_ITSELF;
        }
        Err(error) | Ok(Ok(Err(error))) => log!("ERROR: {name}: {error}"),
        // The panic hook has printed the message and the line.
        Ok(Err(_)) => log!("ERROR: {name} panicked"),
    }
    -1
}

/// The body of a test in `tests!`.
///
/// # Safety
/// `state` is null, or an `MTdata` that nothing else uses during the call. The suite keeps its GL
/// context while it has tests to run.
pub unsafe fn run(
    name: &str,
    test: fn(&Context, &mut HostGenerator) -> Result<()>,
    state: *mut c_void,
) -> c_int {
    // SAFETY: the caller's promises.
    unsafe { status(name, |gl| test(&gl?, &mut HostGenerator::borrow(state)?)) }
}

/// The body of a test in `cts_tests!`. `seeding` is `gRandomSeed` and `gReSeed`.
///
/// # Safety
/// Each handle is null, or valid during the call. The suite keeps its GL context while it has tests to run.
pub unsafe fn run_in_cts(
    name: &str,
    test: fn(&Suite) -> Result<()>,
    raw: (cl_device_id, cl_context, cl_command_queue),
    elements: c_int,
    seeding: [&'static AtomicU32; 2],
) -> c_int {
    // SAFETY: the caller's promises, and the `Suite` ends with this call.
    unsafe { status(name, |gl| Suite::new(gl, raw, elements, seeding)?.judge(test)) }
}
