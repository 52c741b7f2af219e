//! Helpers for testing OpenCL and OpenGL sharing, with or without a GPU.
//!
//! This test fills a texture in GL, has a kernel copy it to another, and compares what GL then reads:
//!
//! ```
//! use clgl_helpers::compare::{Tolerance, check};
//! use clgl_helpers::sharing::{Access, Session};
//! use clgl_helpers::{Context, Format, Generator, Profile, Texture, TextureDesc};
//!
//! const SOURCE: &str = "kernel void copy(read_only image2d_t from, write_only image2d_t to) {
//!     int2 at = (int2)(get_global_id(0), get_global_id(1));
//!     write_imagef(to, at, read_imagef(from, at));
//! }";
//!
//! let gl = Context::new(Profile::Gles3)?;
//! let desc = TextureDesc::new_2d(64, 48, Format::RGBA8);
//! let (input, expected) = Texture::random(&gl, desc, &mut Generator::new(1))?;
//! let output = Texture::new(&gl, desc)?;
//!
//! let cl = Session::new(&gl)?;
//! let (from, to) = (cl.share(&input, Access::Read)?, cl.share(&output, Access::Write)?);
//! let acquired = cl.acquire(&[&from, &to])?;
//! acquired.run(&cl.kernel(SOURCE, "copy")?, &[64, 48], &[&from, &to])?;
//! acquired.release()?;
//!
//! check(&expected, &output.read()?, Tolerance::EXACT)?;
//! # Ok::<(), clgl_helpers::Error>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | get GL without a display | [`Context`] |
//! | make GL objects | [`Texture`], [`Renderbuffer`], [`Buffer`] |
//! | draw the OpenCL CTS's random data | [`Generator`], [`Random`] |
//! | share objects and run kernels on them | [`sharing::Session`] |
//! | order commands with events, or use several threads | [`opencl::Queue`], [`Fence`] |
//! | judge a result | [`compare`] |
//!
//! GL and OpenCL are loaded when first used, so nothing is linked. Every [`Error`] names the failing
//! call and the line of the test. The crate `clgl-export` puts tests into a C or C++ suite.

#![deny(unsafe_code)]

mod buffer;
pub mod calls;
pub mod compare;
#[allow(unsafe_code)]
mod egl;
#[allow(unsafe_code)]
mod fence;
pub mod format;
#[allow(unsafe_code)]
pub mod headless;
#[allow(unsafe_code)]
pub mod opencl;
mod pixels;
pub mod random;
pub mod renderbuffer;
pub mod sharing;
pub mod texture;

pub use buffer::{Buffer, BufferStorage};
pub use clgl_core::sys::mtdata::HostGenerator;
pub use clgl_core::{Error, ErrorKind, Result};
pub use egl::{EglFence, EglImage};
pub use fence::Fence;
pub use format::{Format, Layout};
/// GL's constants and types, which this crate's functions take. Its functions are not loaded.
pub use gl;
pub use half::f16;
pub use headless::{Context, Place, Profile, WindowSystem};
/// OpenCL's constants and types, which this crate's functions take. Its functions are not linked.
pub use opencl_sys as cl;
pub use pixels::Pixels;
pub use random::{Generator, Random};
pub use renderbuffer::{Renderbuffer, RenderbufferDesc};
pub use texture::{Face, Texture, TextureDesc};
