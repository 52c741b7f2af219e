//! OpenCL, loaded at run time.

pub mod api;
mod device;
mod extensions;
mod names;
mod status;

pub use device::{Device, DeviceType, Platform};
pub use extensions::Extensions;
pub use names::{CL_DEPTH_STENCIL, CL_UNORM_INT24, name};
pub use status::{check, error_name};
