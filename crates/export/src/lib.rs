//! Makes Rust tests callable from a C or C++ suite, so that it can move to Rust one test at a time.
//!
//! [`cts_tests!`] exports tests with the signature of the OpenCL CTS. [`tests!`] is for suites that
//! hand their tests only a generator. In CMake, `clgl_add_rust_tests` builds the crate.
//!
//! ```
//! use clgl_export::{Suite, skip};
//! use clgl_helpers::compare::check_read;
//! use clgl_helpers::sharing::Access;
//! use clgl_helpers::{Format, Random, Result, TextureDesc, cl};
//!
//! const SOURCE: &str = "kernel void read(read_only image2d_t from, sampler_t how, global float4 *to) {
//!     int x = get_global_id(0), y = get_global_id(1);
//!     to[y * get_image_width(from) + x] = read_imagef(from, how, (int2)(x, y));
//! }";
//!
//! fn test_images_read(suite: &Suite) -> Result<()> {
//!     if suite.device().value::<cl::cl_bool>(cl::CL_DEVICE_IMAGE_SUPPORT)? == 0 {
//!         return skip("the device has no images");
//!     }
//!     let (session, mut random) = (suite.session()?, suite.random());
//!     let kernel = session.kernel(SOURCE, "read")?;
//!     let sampler = session.sampler(cl::CL_ADDRESS_NONE, cl::CL_FILTER_NEAREST)?;
//!     for format in [Format::RGBA8, Format::RGBA32F] {
//!         let [width, height] = [random.in_range(16..=512), random.in_range(16..=512)];
//!         let desc = TextureDesc::new_2d(width, height, format);
//!         let Some((texture, expected)) = suite.texture(desc, &mut random)? else { continue };
//!         let image = session.share(&texture, Access::Read)?;
//!         let seen = session.output::<f32>(4 * width * height)?;
//!         let acquired = session.acquire(&[&image])?;
//!         acquired.run(&kernel, &[width, height], &[&image, &sampler, &seen])?;
//!         acquired.release()?;
//!         check_read(&expected, &seen.read::<f32>()?)?;
//!     }
//!     Ok(())
//! }
//!
//! clgl_export::cts_tests!(test_images_read);
//! # #[unsafe(export_name = "gRandomSeed")] static SEED: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
//! # #[unsafe(export_name = "gReSeed")] static RESEED: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
//! ```

mod entry;
mod seed;
mod suite;

/// OpenCL's functions and types, for direct calls on [`Suite::raw`]. The suite's own OpenCL supplies them.
pub use cl_sys;
/// Prints a line through C's `stdout`, in order with the suite's own.
pub use clgl_core::log;
#[doc(hidden)]
pub use entry::{run, run_in_cts};
pub use seed::RandomSeed;
pub use suite::{Suite, fail, skip};

/// Exports each `fn name(&Suite) -> Result<()>` with the CTS's signature:
///
/// ```cpp
/// extern "C" int name(cl_device_id, cl_context, cl_command_queue, int num_elements);
/// ```
///
/// It returns 0 for a pass, and `TEST_SKIPPED_ITSELF` after [`skip`]. An error or a panic is logged,
/// and gives -1. The suite must define `gRandomSeed` and `gReSeed`, as the CTS's harness does.
/// [The crate's page](crate) has an example.
#[macro_export]
macro_rules! cts_tests {
    ($($name:ident),+ $(,)?) => {$(
        const _: () = {
            #[allow(non_upper_case_globals)]
            unsafe extern "C" {
                safe static gRandomSeed: ::core::sync::atomic::AtomicU32;
                safe static gReSeed: ::core::sync::atomic::AtomicU32;
            }

            #[unsafe(export_name = stringify!($name))]
            unsafe extern "C" fn exported(
                device: $crate::cl_sys::cl_device_id,
                context: $crate::cl_sys::cl_context,
                queue: $crate::cl_sys::cl_command_queue,
                elements: ::core::ffi::c_int,
            ) -> ::core::ffi::c_int {
                let (raw, seeding) = ((device, context, queue), [&gRandomSeed, &gReSeed]);
                // SAFETY: the suite passes its handles, and waits.
                unsafe { $crate::run_in_cts(stringify!($name), $name, raw, elements, seeding) }
            }
        };
    )+};
}

/// Exports each named function as `extern "C" int name(MTdata)`.
///
/// A test gets the caller's current GL context and random numbers from the caller's `MTdata`, so the tests
/// after it see what they saw after the C test. Its results are those of [`cts_tests!`]. The names become
/// global symbols, so they must be unique in the program.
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
