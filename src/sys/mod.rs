//! Bindings to GL, EGL, OpenCL and the host program. With `src/libs`, the only home of `unsafe`.

pub mod cl;
pub mod library;
pub mod stdio;
