//! OpenCL: choosing a device, building programs, naming errors.
//!
//! OpenCL is loaded when first used, so a program that never gets here runs without it.

mod choice;

pub use choice::Choice;

pub use crate::sys::cl::{Context, Device, DeviceType, Platform, Program, error_name};
