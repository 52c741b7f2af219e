//! Makes Rust tests callable from a C or C++ suite, on its GL context and its generator.

use std::ffi::{c_int, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};

use clgl_core::log;
use clgl_core::sys::os;
use clgl_helpers::{Context, HostGenerator, Result};

/// Exports each named function as `extern "C" int name(MTdata)`.
///
/// A test gets the caller's current GL context and random numbers from the caller's `MTdata`, so the tests
/// after it see what they saw after the C test. It returns 0, or logs its error or panic and
/// returns -1. The names become global symbols, so they must be unique in the program.
///
/// ```
/// use clgl_helpers::{Context, Format, HostGenerator, Result, Texture, TextureDesc};
///
/// fn rust_upload(gl: &Context, random: &mut HostGenerator) -> Result<()> {
///     let (texture, pixels) = Texture::random(gl, TextureDesc::new_2d(4, 4, Format::RGBA8), random)?;
///     assert_eq!(texture.read()?, pixels);
///     Ok(())
/// }
///
/// clgl_export::tests!(rust_upload);
/// ```
#[macro_export]
macro_rules! tests {
    ($($name:ident),+ $(,)?) => {$(
        const _: () = {
            #[unsafe(export_name = stringify!($name))]
            unsafe extern "C" fn exported(state: *mut ::core::ffi::c_void) -> ::core::ffi::c_int {
                // SAFETY: the C caller passes its `MTdata`, and waits.
                unsafe { $crate::run(stringify!($name), $name, state) }
            }
        };
    )+};
}

/// The body of an exported test.
///
/// # Safety
/// `state` is null, or an `MTdata` that nothing else uses during the call.
#[doc(hidden)]
pub unsafe fn run(
    name: &str,
    test: fn(&Context, &mut HostGenerator) -> Result<()>,
    state: *mut c_void,
) -> c_int {
    // Rust's `println!` does not go through C's buffer.
    os::flush_stdout();
    // SAFETY: a suite keeps its context while it has tests to run.
    let outcome = unsafe { Context::borrow_current() }.and_then(|gl| {
        // SAFETY: the caller's promise.
        let mut random = unsafe { HostGenerator::borrow(state) }?;
        let outcome = catch_unwind(AssertUnwindSafe(|| test(&gl, &mut random)));
        // The test may have made contexts of its own, and the next one expects the host's.
        gl.make_current().map(|()| outcome)
    });
    match outcome {
        Ok(Ok(Ok(()))) => return 0,
        Err(error) | Ok(Ok(Err(error))) => log!("ERROR: {name}: {error}"),
        // The panic hook has printed the message and the line.
        Ok(Err(_)) => log!("ERROR: {name} panicked"),
    }
    -1
}
