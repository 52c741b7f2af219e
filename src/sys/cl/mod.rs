//! OpenCL, loaded at run time.

pub mod api;
mod context;
mod device;
mod program;
mod status;

pub use context::Context;
pub use device::{Device, DeviceType, Platform};
pub use program::Program;
pub use status::{check, error_name};
