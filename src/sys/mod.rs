//! Bindings to GL, EGL, OpenCL and the host program. With `src/libs`, the only home of `unsafe`.

pub mod cl;
pub mod egl;
pub mod gl;
pub mod host;
pub mod library;
pub mod memory;
pub mod simd;
pub mod stdio;
