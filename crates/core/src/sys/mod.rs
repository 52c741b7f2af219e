//! Bindings to GL, OpenCL, the window system, the operating system and the host program: all of
//! the core's `unsafe`.

pub mod cl;
mod functions;
pub mod gl;
pub mod memory;
pub mod mtdata;
pub mod os;
pub(crate) mod simd;
pub mod window;
