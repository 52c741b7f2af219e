//! Helpers for testing OpenCL and OpenGL sharing, with or without a GPU.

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
