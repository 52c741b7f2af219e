//! Helpers for testing OpenCL and OpenGL sharing, with or without a GPU.

#![deny(unsafe_code)]

mod buffer;
pub mod compare;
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
pub use fence::Fence;
pub use format::{Format, Layout};
pub use half::f16;
pub use headless::{Context, Profile, WindowSystem};
pub use pixels::Pixels;
pub use random::{Generator, Random};
pub use renderbuffer::{Renderbuffer, RenderbufferDesc};
pub use texture::{Face, Texture, TextureDesc};
