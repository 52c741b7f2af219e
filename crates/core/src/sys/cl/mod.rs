//! OpenCL, loaded at run time.

pub mod api;
mod device;
mod status;

pub use device::{Device, DeviceType, Platform};
pub use status::{check, error_name};
